"""Flux's controllers, an API server and a replica, in memory. A seed picks who goes next, and what crashes.

The controllers follow their source: a run works on the copy that it began with, stores its conditions before
the rest of its status, and sends its inventory only if that has changed.
"""

import itertools
import random

from tests.support.refactorings import BYSTANDER, ROOT
from webhook.kinds import kind_of
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model import names
from webhook.model.inventory import entry_id, inventory_of
from webhook.model.kube.duration import format_time
from webhook.model.kube.raw import annotations_of, dig, is_terminating, labels_of, mapping, ref_of, text
from webhook.model.objects import ApiKind, Target
from webhook.model.stored.deferred import encode_deferred
from webhook.model.stored.hold import Hold, hold_of
from webhook.model.stored.policy import PolicySpec
from webhook.rules.graph.index import index_of
from webhook.rules.holds.deletion import FLUX_FINALIZER
from webhook.rules.holds.patch import hold_patch
from webhook.rules.holds.writes import keep_hold
from webhook.rules.policy import Policy
from webhook.rules.prunes.context import PruneContext, entry_of, record_of
from webhook.rules.prunes.deletes import judge_delete, pruner_of, read_delete
from webhook.rules.prunes.peers import note_failure, note_outage
from webhook.rules.prunes.steps import handover, inventory_status, involves, next_step, wake_patch

USER = "system:serviceaccount:flux-system:kustomize-controller"
_OWNER = "kustomize.toolkit.fluxcd.io/name"
_LONGEST = 20_000


def id_of(obj):
    return entry_id(obj["apiVersion"].rpartition("/")[0], obj["kind"], ref_of(obj))


def merged(obj, patch):
    result = dict(obj)
    for key, value in patch.items():
        if value is None:
            result.pop(key, None)
        else:
            result[key] = merged(mapping(obj, key), value) if isinstance(value, dict) else value
    return result


class World:
    def __init__(self, seed, guard="moves", crashes=True):
        self.rng, self.now, self.versions = random.Random(seed), 1_900_000_000.0, itertools.count(1)
        self.policy = Policy(PolicySpec.model_validate({"prune": {"guard": guard}})) if guard else None
        self.remembers_refusals, self.crashes = self.rng.random() < 0.7, crashes
        self.live, self.cluster, self.failing, self.changed_at = {}, index_of(), {}, {}
        self.is_down, self.unjudged = False, set()
        self.revision, self.builds, self.source = "", {}, None
        self.queue, self.running, self.notes, self.trace = {}, {}, [], []

    # The API server.

    def store(self, obj):
        entry, old = id_of(obj), self.live.get(id_of(obj), {})
        if obj == old:
            return
        version = next(self.versions)
        metadata = {"uid": str(version), "creationTimestamp": format_time(self.now)} | obj["metadata"]
        generation = metadata.get("generation", 0) + (
            obj.get("spec") != old.get("spec") or is_terminating(obj) != is_terminating(old)
        )
        self.live[entry] = obj = obj | {
            "metadata": metadata | {"resourceVersion": str(version), "generation": generation}
        }
        if is_terminating(obj) and not metadata.get("finalizers"):
            self.trace.append(f"{entry} is gone")
            del self.live[entry]
        if (kind := kind_of(obj)) not in self.cluster:
            return
        if entry not in self.live:
            self.cluster.remove(kind, ref_of(obj))
            self.failing.pop(ref_of(obj), None)
            return
        self.cluster.put(kind, obj)
        self.changed_at[entry] = self.now
        if kind == KUSTOMIZATION:
            note_failure(self.failing, self.cluster[kind].objects[ref_of(obj)], self.now)
            note_outage(self.unjudged, self.cluster[kind].objects[ref_of(obj)])
        request = [annotations_of(item).get(names.REQUESTED_AT) for item in (obj, old)]
        if generation != dig(old, "metadata", "generation") or request[0] != request[1]:
            self.queue[entry] = None

    def patch(self, entry, patch, manager=None):
        old = self.live.get(entry)
        if old is None or dig(patch, "metadata", "resourceVersion") not in (
            None,
            old["metadata"]["resourceVersion"],
        ):
            return False
        new = merged(old, patch)
        if manager and self.policy and kind_of(old) in self.cluster:
            new = keep_hold(kind_of(old), new, old, manager, USER).object
        self.store(new)
        return True

    def context(self):
        return PruneContext(
            self.cluster,
            self.policy,
            self.now,
            revisions={self.source: self.revision},
            failing=self.failing,
            unjudged=self.unjudged,
        )

    def delete(self, entry):
        """As Flux's own. False if the hook refuses it."""
        obj = self.live[entry]
        if self.is_down:
            return False
        if self.policy:
            context = self.context()
            context.revisions = {}
            deletion = read_delete(ApiKind(obj["apiVersion"].rpartition("/")[0], obj["kind"]), obj)
            if owner := pruner_of(context, deletion, USER):
                waits, note = judge_delete(context, owner, deletion)
                if note != record_of(owner).get(entry):
                    self.notes.append((owner.ref, entry, note))
                    if not self.remembers_refusals or self.rng.random() < 0.5:
                        self.flush()
                if waits:
                    self.trace.append(f"{entry} waits for {waits[0].text}")
                    return False
        self.trace.append(f"{entry} is deleted")
        return self.patch(
            entry,
            {
                "metadata": {
                    "deletionTimestamp": text(obj, "metadata", "deletionTimestamp") or format_time(self.now)
                }
            },
        )

    # fluxward.

    def flush(self):
        for ref, entry, note in self.notes:
            if owner := self.cluster[KUSTOMIZATION].objects.get(ref):
                record = {key: item for key, item in {**record_of(owner), entry: note}.items() if item}
                self.patch(
                    entry_of(owner), {"metadata": {"annotations": {names.DEFERRED: encode_deferred(record)}}}
                )
        self.notes = []

    def lead(self):
        """One pass, which a crash can end between any two writes."""
        self.flush()
        context = self.context()
        objects = [obj for obj in self.cluster.all_objects() if involves(obj) or context.prune_of(obj)]
        for step in [
            step for obj in objects if (step := next_step(context, obj, self.changed_at[entry_of(obj)]))
        ]:
            entry, wakes = entry_of(step.obj), step.wakes
            marks = dig(step.patch, "metadata", "annotations")
            self.trace.append(f"leader: {entry} {step.inventory} {step.hands_over} {marks}")
            yield
            version, inventory = str(step.obj.version), inventory_of(self.live.get(entry, {}))
            status = inventory_status(inventory | step.inventory) if step.inventory else {}
            if step.hands_over:
                status, wakes = handover(context, step.obj, inventory)
            if not self.patch(entry, {"metadata": {"resourceVersion": version}, "status": status}):
                continue
            version = self.live[entry]["metadata"]["resourceVersion"]
            for other in wakes:
                yield
                self.patch(entry_of(other), wake_patch(other))
            yield
            self.patch(entry, merged(step.patch or {}, {"metadata": {"resourceVersion": version}}))
        for obj in self.cluster.all_objects():
            if (hold := hold_of(obj)) and not (hold.window or hold.pruned or obj.terminating):
                self.patch(entry_of(obj), hold_patch(obj, self.cluster, self.now))

    def set_window(self, *, shut, only=""):
        for obj in self.cluster.all_objects():
            hold = hold_of(obj)
            if names.WINDOW_LABEL in obj.labels and obj.ref.endswith(only) and not obj.terminating:
                wanted = (
                    Hold("night", since=self.now, generation=obj.generation + 1)
                    if shut
                    else hold and Hold(pruned=hold.pruned)
                )
                self.patch(entry_of(obj), hold_patch(obj, self.cluster, self.now, wanted) or {})

    # Flux.

    def commit(self, repo):
        self.revision, self.builds = f"main@sha1:{next(self.versions)}", repo.builds()
        self.trace.append(f"commit {self.revision}")
        self.source = Target("GitRepository", f"{repo.ns}/fleet")
        self.queue |= dict.fromkeys(entry for entry in self.live if entry.endswith("_Kustomization"))

    def conditions(self, entry, obj, ready, reason, message=""):
        common = {
            "observedGeneration": obj["metadata"]["generation"],
            "lastTransitionTime": format_time(self.now),
        }
        listed = [{"type": "Ready", "status": ready, "reason": reason, "message": message, **common}]
        if ready != "True" and reason != "DependencyNotReady":
            phase = "Progressing" if ready == "Unknown" else "ProgressingWithRetry"
            listed.append(
                {"type": "Reconciling", "status": "True", "reason": phase, "message": "Applying", **common}
            )
        self.patch(entry, {"status": {"conditions": listed}})

    def reconcile(self, entry):
        obj, status = self.live[entry], {}
        yield  # its cache lags
        is_release = obj["kind"] == "HelmRelease"
        if is_terminating(obj):
            is_done = obj["spec"].get("suspend") or (
                yield from (self.uninstall if is_release else self.finalize)(obj)
            )
            if is_done:
                self.patch(entry, {"metadata": {"finalizers": None}}, "kustomize-controller")
            else:
                self.retries.add(entry)
        elif obj["spec"].get("suspend"):
            if text(next(iter(dig(obj, "status", "conditions") or [{}])), "status") == "True":
                status["observedGeneration"] = obj["metadata"]["generation"]
        else:
            yield from (self.install if is_release else self.run)(entry, obj, status)
        yield
        request = annotations_of(obj).get(names.REQUESTED_AT)
        self.patch(entry, {"status": status | ({"lastHandledReconcileAt": request} if request else {})})

    def install(self, entry, obj, status):
        name, namespace = obj["spec"]["releaseName"], obj["metadata"]["namespace"]
        workload = {
            "apiVersion": "v1",
            "kind": "ConfigMap",
            "metadata": {"name": f"{name}-release", "namespace": namespace},
        }
        self.store(self.live.get(id_of(workload), workload))
        yield
        self.conditions(entry, obj, "True", "InstallSucceeded")
        history = [{"version": 1, "status": "deployed", "digest": name}]
        status |= {
            "history": history,
            "storageNamespace": namespace,
            "observedGeneration": obj["metadata"]["generation"],
        }

    def uninstall(self, obj):
        yield
        if dig(obj, "status", "storageNamespace"):
            self.trace.append(f"{id_of(obj)} uninstalls")
            self.live.pop(
                f"{obj['metadata']['namespace']}_{obj['spec']['releaseName']}-release__ConfigMap", None
            )
        return True

    def finalize(self, obj):
        return not (yield from self.prune(obj, inventory_of(obj)))

    def prune(self, obj, stale):
        refused = {}
        for entry in sorted(stale, key=lambda item: (item.split("_")[2:], item), reverse=True):
            is_own = labels_of(self.live.get(entry, {})).get(_OWNER) == obj["metadata"]["name"]
            yield
            if is_own and entry in self.live and not self.delete(entry):
                refused[entry] = stale[entry]
        return refused

    def is_passed(self, namespace, name):
        found = self.cluster[KUSTOMIZATION].objects.get(f"{namespace}/{name}")
        is_ready = (
            found
            and found.progress.says("Ready", "True")
            and found.progress.observed_generation == found.generation
        )
        return is_ready and found.progress.applied == self.revision

    def run(self, entry, obj, status):
        (namespace, name), revision, began = ref_of(obj).split("/"), self.revision, self.now
        if not all(self.is_passed(namespace, item["name"]) for item in obj["spec"].get("dependsOn", ())):
            self.retries.add(entry)
            return self.conditions(entry, obj, "False", "DependencyNotReady")
        build = self.builds.get(obj["spec"]["path"], "absent")
        self.conditions(entry, obj, "Unknown", "Progressing")
        yield
        if build == "absent":
            return self.conditions(entry, obj, "False", "ArtifactFailed", "kustomization path not found")
        self.patch(entry, {"status": {"lastAttemptedRevision": revision}})
        yield
        if build is None:
            return self.conditions(entry, obj, "False", "BuildFailed")
        for item in build:
            self.apply(item, {_OWNER: name, "kustomize.toolkit.fluxcd.io/namespace": namespace})
            yield
        old, new = inventory_of(obj), {id_of(item): "v1" for item in build}
        stale = {key: v for key, v in old.items() if key not in new and obj["spec"]["prune"]}
        refused = yield from self.prune(obj, stale)
        new |= refused if self.remembers_refusals else {}
        status |= inventory_status(new) if new != old else {}
        if refused:
            said = 'failed calling webhook "{}"' if self.is_down else 'admission webhook "{}" denied'
            return self.conditions(entry, obj, "False", "PruneFailed", said.format(names.PRUNE_HOOK))
        self.conditions(entry, obj, "True", "ReconciliationSucceeded")
        last = {"lastReconciled": format_time(self.now), "lastReconciledDuration": f"{self.now - began:.1f}s"}
        status |= {"lastAppliedRevision": revision, "observedGeneration": obj["metadata"]["generation"]}
        status["history"] = [last | {"lastReconciledStatus": "ReconciliationSucceeded"}]
        return None

    def apply(self, item, labels):
        old = self.live.get(id_of(item))
        if old is None:
            finalizers = {"finalizers": [FLUX_FINALIZER]} if kind_of(item) in self.cluster else {}
            return self.store(merged(item, {"metadata": {"labels": labels, **finalizers}}))
        spec = {"dependsOn": None, **item.get("spec", {})}
        return self.patch(
            id_of(item), {"metadata": {"labels": labels}} | ({"spec": spec} if "spec" in item else {})
        )

    # Time.

    def settle(self, steps=None):
        """Go on for that many steps, or until nothing has been written for two minutes."""
        self.retries, quiet = getattr(self, "retries", set()), 0
        for _ in range(steps or _LONGEST):
            for entry in [entry for entry in self.queue if entry not in self.running]:
                del self.queue[entry]
                if entry in self.live:
                    self.running[entry] = self.reconcile(entry)
            if self.policy and "leader" not in self.running and (not self.running or self.rng.random() < 0.1):
                self.running["leader"] = self.lead()
            if self.crashes and self.rng.random() < 0.01:
                self.running.pop("leader", None)
                self.notes = []
                self.trace.append("a replica dies")
            if self.running.keys() <= {"leader"}:
                before = self.stamp()
                for _ in self.running.pop("leader", ()):
                    pass
                quiet = quiet + 1 if self.stamp() == before and not self.queue else 0
                self.now += 2**quiet - 1
                if quiet == 1 and self.retry():
                    quiet = 0
                if quiet > 6:
                    return
                continue
            who = self.rng.choice(list(self.running))
            self.now += 0.05
            if next(self.running[who], "over") == "over":
                del self.running[who]
        assert steps, "it never settled"

    def stamp(self):
        return [(entry, obj["metadata"]["resourceVersion"]) for entry, obj in self.live.items()]

    def retry(self):
        """As the waker and Flux's backoff would."""
        for entry in sorted(self.retries):
            obj = self.live.get(entry)
            waits = (
                obj
                and not is_terminating(obj)
                and not all(
                    self.is_passed(obj["metadata"]["namespace"], item["name"])
                    for item in obj["spec"].get("dependsOn", ())
                )
            )
            if not waits:
                self.retries.discard(entry)
                self.queue[entry] = None
        return bool(self.queue)

    def uids(self, objects):
        return {key: text(self.live.get(id_of(obj)), "metadata", "uid") for key, obj in objects.items()}


def play(refactoring, world):
    """Returns what was lost, and what is left that should not be."""
    before, ns = refactoring.before, refactoring.before.ns
    world.commit(before)
    world.apply(before.kustomization(ROOT), {})
    world.settle()
    uids = world.uids(before.workloads())
    assert all(uids.values()), refactoring
    if refactoring.trouble == "held":
        world.set_window(shut=True)
    elif refactoring.trouble == "bystander-suspended":
        world.patch(id_of(before.kustomization(BYSTANDER)), {"spec": {"suspend": True}})
    world.settle()
    for repo in refactoring.commits:
        world.commit(repo)
        world.settle(world.rng.randint(1, 150) if refactoring.trouble == "reverted" else None)
    world.set_window(shut=False)
    world.settle()
    after = refactoring.after
    now = world.uids(after.workloads())
    lost = [key for key in now if not now[key] or (key in refactoring.kept and now[key] != uids[key])]
    wanted = [
        *after.workloads().values(),
        *map(after.manifest, after.things),
        *map(after.kustomization, [ROOT, *after.layers]),
    ]
    left = sorted(world.live.keys() ^ set(map(id_of, wanted)))
    marked = [
        entry
        for entry, obj in world.live.items()
        if annotations_of(obj).keys() & {names.DEFERRED, names.HELD}
    ]
    return [f"{ns}/{key}" for key in lost], left + marked
