"""Seeded changes to a small repository, to hold the plan of `check --base` to what real Flux deletes."""

import copy
import random
from pathlib import Path
from typing import NamedTuple

import yaml

from tests.support import flux_samples
from webhook.model.kube.raw import ref_of
from webhook.sandbox import samples

SEEDS = range(100)
RECORDING = Path(__file__).with_name("seeded_changes.yaml")
ROOT = "root"
_FLUX, _OPERATOR = "kustomize.toolkit.fluxcd.io", "fluxcd.controlplane.io"
_OWNER_KINDS = ("Kustomization", "ResourceSet")


class Change(NamedTuple):
    namespace: str
    first: dict
    """The files before anything is suspended or skipped, so that Flux has applied all of it."""
    base: dict
    after: dict
    edits: list[str]


def name_in_plan(obj):
    return f"{obj['kind']} {ref_of(obj).removeprefix('/')}"


def recorded():
    return yaml.safe_load(RECORDING.read_text())


def disagreements(plan, outcome):
    """A step that says `may` is a race, which can end either way. Every other one has to be exact."""
    steps = {f"{step['kind']} {step['object']}": step for step in plan}
    doomed = {name for name, step in steps.items() if step["action"] in ("delete", "recreate")}
    sure = {name for name in doomed if " may " not in steps[name]["reason"]}
    deleted = {*outcome["gone"], *outcome["recreated"]}
    said = {
        action: {name for name in steps if steps[name]["action"] == action} for action in ("create", "delete")
    }
    # A renamed HelmRelease is one step with its release, so neither of its two objects is created or deleted.
    handed_over = {
        name for name in steps if name.startswith("HelmRelease") and steps[name]["action"] == "move"
    }
    problems = {
        "deleted, and not in the plan": deleted - doomed,
        "in the plan, and not deleted": sure - deleted,
        "said to return, and gone": set(outcome["gone"]) - said["delete"],
        "said to go, and back": set(outcome["recreated"]) & said["delete"],
        "created, and not in the plan": set(outcome["created"]) - said["create"] - handed_over,
        "in the plan, and not created": said["create"] - set(outcome["created"]),
    }
    return {problem: sorted(names) for problem, names in problems.items() if names}


def seeded_change(seed):
    chance = random.Random(seed)
    fleet = _Fleet(f"seed-{seed}", chance)
    # Every kind of edit gets its share of the seeds. Some seeds get a second one.
    edits = [_EDITS[seed % len(_EDITS)]]
    fleet.populate(edits[0].__name__)
    first = fleet.files()
    fleet.mark_late(edits[0].__name__)
    base = fleet.files()
    if edits[0] not in _ALONE and chance.random() < 0.4:
        edits.insert(0, chance.choice([_Fleet.remove, _Fleet.add, _Fleet.edit]))
    for edit in edits:
        edit(fleet)
    return Change(fleet.ns, first, base, fleet.files(), [edit.__name__ for edit in edits])


class _Fleet:
    def __init__(self, ns, chance):
        self.ns, self.chance, self.data = ns, chance, f"{ns}-data"
        self.left = {}
        """Files that no owner applies."""
        self.owners = {}
        """Each Kustomization and ResourceSet, by name."""
        self.held = {}
        """What each of them applies."""
        self._add_owner(samples.kustomization(f"{ns}/{ROOT}", path="./clusters/prod", interval="1h"), ROOT)

    def populate(self, edit):
        chance, ns = self.chance, self.ns
        for index, name in enumerate("abc"):
            parent = "a" if name == "c" and chance.random() < 0.4 else ROOT
            earlier = [other for other in "abc"[:index] if chance.random() < 0.5]
            spec = {"path": f"./{name}", "interval": "1h", "prune": chance.random() < 0.85}
            if chance.random() < 0.35:
                spec["deletionPolicy"] = chance.choice(["Orphan", "Delete", "MirrorPrune"])
            if edit == "change_fixed_field":
                spec["force"] = chance.random() < 0.4
            self._add_owner(samples.kustomization(f"{ns}/{name}", *earlier, **spec), parent)
        if "set" in edit or chance.random() < 0.15:
            self._add_owner(samples.resource_set(f"{ns}/set"), chance.choice([ROOT, "a"]))
        for name in sorted(self.held.keys() - {ROOT}):
            self.held[name].append(samples.config_map(f"{ns}/{name}-anchor"))
        objects = [self._claim(f"{ns}/orders"), self._claim(f"{ns}/stock")]
        objects += (samples.config_map(f"{ns}/config-{number}", {"version": "1"}) for number in range(3))
        if "release" in edit or chance.random() < 0.3:
            objects.append(flux_samples.release(f"{ns}/db"))
        if "namespace" in edit:
            objects += [samples.namespace(self.data), self._claim(f"{self.data}/archive")]
            objects.append(samples.config_map(f"{self.data}/notes"))
        if "definition" in edit:
            objects += [self._definition(), samples.sample(f"{ns}.example.com/v1", "Widget", f"{ns}/blue")]
        for obj in objects:
            self.held[chance.choice(sorted(self.held.keys() - {ROOT}))].append(obj)
        if "set" in edit:
            self.held["set"].append(self._claim(f"{ns}/cache"))
        for obj in self._movable():
            if chance.random() < 0.2:
                where = chance.choice(["annotations", "labels"])
                obj["metadata"][where] = {f"{chance.choice([_FLUX, _FLUX, _OPERATOR])}/prune": "disabled"}
            elif chance.random() < 0.1 and obj["kind"] == "ConfigMap":
                obj["metadata"]["annotations"] = {f"{_FLUX}/ssa": "IfNotPresent"}
            elif chance.random() < 0.3 and edit == "change_fixed_field":
                obj["metadata"]["annotations"] = {f"{chance.choice([_FLUX, _OPERATOR])}/force": "enabled"}

    def mark_late(self, edit):
        chance = self.chance
        if chance.random() < 0.15:
            self.owners[chance.choice("bc")]["spec"]["suspend"] = True
        elif "release" in edit and chance.random() < 0.3:
            self._one("HelmRelease")["spec"]["suspend"] = True
        elif edit == "remove_set" and chance.random() < 0.3:
            self.owners["set"]["metadata"]["annotations"] = {f"{_OPERATOR}/reconcile": "disabled"}
        elif edit == "empty_a_folder":
            self._one("ConfigMap")["metadata"]["annotations"] = {f"{_FLUX}/reconcile": "disabled"}

    def files(self):
        files = flux_samples.chart() | flux_samples.chart("other") | self.left
        files["other/Chart.yaml"] = files["other/Chart.yaml"].replace("sample", "other")
        for name, owner in self.owners.items():
            if owner["kind"] == "ResourceSet":
                owner["spec"]["resources"] = self.held[name]
        for name, owner in self.owners.items():
            for obj in self.held[name] if owner["kind"] == "Kustomization" else ():
                files[f"{owner['spec']['path'][2:]}/{obj['kind']}-{obj['metadata']['name']}.yaml"] = obj
        return copy.deepcopy(files)

    def remove(self):
        self._take(self._one("ConfigMap"))

    def add(self):
        self.held[self.chance.choice("abc")].append(samples.config_map(f"{self.ns}/added"))

    def edit(self):
        self._one("ConfigMap")["data"] = {"version": "2"}

    def empty_a_folder(self):
        for obj in self._movable():
            if self._owner_of(obj) in "ab":
                self._take(obj)

    def remove_while_prune_flips(self):
        claim = self._one("PersistentVolumeClaim")
        spec = self.owners[self._take(claim)]["spec"]
        if "prune" in spec:
            spec["prune"] = not spec["prune"]

    def move(self):
        for obj in self.chance.sample(self._movable(), 3):
            self._move(obj)

    def move_release(self):
        self._move(self._one("HelmRelease"))

    def move_with_set(self):
        self._move(self.held["set"][-1])
        self._move(self._one("ConfigMap"), "set")

    def remove_set(self):
        self._drop_owner("set")

    def rename_owner(self):
        old = self.chance.choice("abc")
        self.owners["renamed"], self.held["renamed"] = self.owners.pop(old), self.held.pop(old)
        self.owners["renamed"]["metadata"]["name"] = "renamed"
        for owner in self.owners.values():
            for entry in owner["spec"].get("dependsOn", ()):
                entry["name"] = "renamed" if entry["name"] == old else entry["name"]

    def remove_owner(self):
        self._drop_owner(self.chance.choice("abc"))

    def merge_owners(self):
        old = self.chance.choice("bc")
        self.held[self.chance.choice([ROOT, "a"])] += self.held[old]
        self.held[old] = []
        self._drop_owner(old)

    def move_owner(self):
        self._move(self.owners["c"], "b" if self._owner_of(self.owners["c"]) == ROOT else ROOT)

    def remove_release(self):
        self._take(self._one("HelmRelease"))

    def rename_release(self):
        release = self._one("HelmRelease")
        release["metadata"]["name"] = "database"
        if self.chance.random() < 0.6:
            release["spec"]["releaseName"] = "db"

    def retarget_release(self):
        spec = self._one("HelmRelease")["spec"]
        other_chart = {"chart": {"spec": spec["chart"]["spec"] | {"chart": "other"}}}
        spec |= self.chance.choice(
            [
                {"targetNamespace": self.ns},
                {"targetNamespace": self.ns, "releaseName": "db"},
                {"releaseName": "postgres"},
                {"storageNamespace": self.data},
                {"storageNamespace": self.ns, "values": {"greeting": "hi"}},
                other_chart,
            ]
        )

    def change_fixed_field(self):
        self._one("PersistentVolumeClaim")["spec"]["accessModes"] = ["ReadWriteMany"]

    def change_path(self):
        self.owners["b"]["spec"]["path"] = "./moved"
        self.left = {"b/README.md": "This folder has moved."} if self.chance.random() < 0.7 else {}

    def add_prefix(self):
        self.owners["b"]["spec"]["namePrefix"] = "new-"

    def remove_namespace(self):
        self._take(self._one("Namespace"))

    def move_namespace(self):
        self._move(self._one("Namespace"))

    def remove_definition(self):
        self._take(self._one("CustomResourceDefinition"))

    def _add_owner(self, owner, parent):
        name = owner["metadata"]["name"]
        self.owners[name], self.held[name] = owner, []
        self.held[parent].append(owner)

    def _drop_owner(self, name):
        for child in [obj for obj in self.held[name] if obj["kind"] in _OWNER_KINDS]:
            self._drop_owner(child["metadata"]["name"])
        self._take(self.owners.pop(name))
        del self.held[name]
        for spec in (owner["spec"] for owner in self.owners.values() if "dependsOn" in owner["spec"]):
            spec["dependsOn"] = [entry for entry in spec["dependsOn"] if entry["name"] != name]

    def _movable(self):
        objects = (obj for name in sorted(self.held) for obj in self.held[name])
        return [obj for obj in objects if obj["kind"] not in _OWNER_KINDS and "anchor" not in ref_of(obj)]

    def _one(self, kind):
        return self.chance.choice([obj for obj in self._movable() if obj["kind"] == kind])

    def _owner_of(self, obj):
        return next(name for name, held in self.held.items() if obj in held)

    def _take(self, obj):
        owner = self._owner_of(obj)
        self.held[owner].remove(obj)
        return owner

    def _move(self, obj, to=None):
        old = self._take(obj)
        self.held[to or self.chance.choice([name for name in "abc" if name != old])].append(obj)

    def _claim(self, ref):
        spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
        return samples.sample("v1", "PersistentVolumeClaim", ref, spec=spec)

    def _definition(self):
        group, schema = f"{self.ns}.example.com", {"openAPIV3Schema": {"type": "object"}}
        spec = {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": "Widget", "plural": "widgets"},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        }
        return samples.sample(
            "apiextensions.k8s.io/v1", "CustomResourceDefinition", f"/widgets.{group}", spec=spec
        )


_ALONE = (_Fleet.remove_namespace, _Fleet.move_namespace, _Fleet.remove_definition)
_EDITS = (
    *_ALONE,
    *(_Fleet.empty_a_folder, _Fleet.remove_while_prune_flips, _Fleet.add_prefix),
    *(_Fleet.move, _Fleet.change_path, _Fleet.move_release, _Fleet.move_with_set, _Fleet.remove_set),
    *(_Fleet.rename_owner, _Fleet.remove_owner, _Fleet.merge_owners, _Fleet.move_owner),
    *(_Fleet.remove_release, _Fleet.rename_release, _Fleet.retarget_release, _Fleet.retarget_release),
    _Fleet.change_fixed_field,
)
