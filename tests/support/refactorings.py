"""Seeded refactorings of a small repository, for the simulation and for real Flux alike."""

import copy
import random
from dataclasses import dataclass, field

from tests.support import flux_samples
from webhook.model.names import WINDOW_LABEL
from webhook.sandbox import samples

ROOT = "root"
CHANGES = (
    "move",
    "swap",
    "rename",
    "rename-release",
    "split",
    "merge",
    "move-owner",
    "remove",
    "remove-owner",
)
TROUBLES = ("none", "none", "reverted", "held", "fails-at-first", "bystander-fails", "bystander-suspended")
BYSTANDER = "bystander"


@dataclass
class Layer:
    """A Kustomization."""

    parent: str
    folder: str
    dependencies: list = field(default_factory=list)
    windowed: bool = False


@dataclass
class Thing:
    kind: str
    owner: str
    name: str
    """A HelmRelease can be renamed, and its release keeps the thing's key as its name."""


@dataclass
class Repository:
    ns: str
    layers: dict
    things: dict
    broken: set = field(default_factory=set)

    def kustomization(self, name):
        layer = self.layers.get(name) or Layer("", ROOT)
        labels = {WINDOW_LABEL: self.ns} if layer.windowed else None
        spec = {"path": layer.folder, "interval": "1h", "labels": labels}
        return samples.kustomization(f"{self.ns}/{name}", *layer.dependencies, **spec)

    def manifest(self, key):
        kind, ref = self.things[key].kind, f"{self.ns}/{self.things[key].name}"
        if kind == "HelmRelease":
            return flux_samples.release(ref, releaseName=key)
        return claim(ref) if kind == "PersistentVolumeClaim" else samples.config_map(ref)

    def workloads(self):
        """What must keep its uid: each plain object, and what each release installs."""
        return {
            key: samples.config_map(f"{self.ns}/{key}-release")
            if thing.kind == "HelmRelease"
            else self.manifest(key)
            for key, thing in self.things.items()
        }

    def builds(self):
        """By folder. None for one that does not build."""
        folders = {ROOT: ROOT} | {name: layer.folder for name, layer in self.layers.items()}
        return {
            folder: None
            if name in self.broken
            else [self.kustomization(child) for child, layer in self.layers.items() if layer.parent == name]
            + [self.manifest(key) for key, thing in self.things.items() if thing.owner == name]
            for name, folder in folders.items()
        }

    def files(self, before=None):
        gone = dict.fromkeys(before.files() if before else ())
        built = {
            f"{folder}/all.yaml": "a: [" if objects is None else objects or ""
            for folder, objects in self.builds().items()
        }
        return gone | built | flux_samples.chart()

    def below(self, name):
        return [
            name,
            *(low for child, it in self.layers.items() if it.parent == name for low in self.below(child)),
        ]


def claim(ref, **marks):
    spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    return samples.sample("v1", "PersistentVolumeClaim", ref, spec=spec, **marks)


@dataclass
class Refactoring:
    before: Repository
    commits: list
    """The last one is what the cluster must end as."""
    trouble: str
    changes: list

    @property
    def after(self):
        return self.commits[-1]

    @property
    def kept(self):
        return [key for key in self.before.things if all(key in commit.things for commit in self.commits)]

    def __str__(self):
        return f"{self.before.ns}: {', '.join(self.changes)}; trouble: {self.trouble}"


def refactoring(seed, prefix="r"):
    rng = random.Random(seed)
    before, trouble = _repository(rng, f"{prefix}{seed}"), rng.choice(TROUBLES)
    before.layers[BYSTANDER] = Layer(ROOT, BYSTANDER)
    before.things["aside"] = Thing("ConfigMap", BYSTANDER, "aside")
    if trouble == "held":
        before.layers[rng.choice(_names(before))].windowed = True
    after, changes = copy.deepcopy(before), []
    while len(changes) < rng.randint(1, 3):
        change = rng.choice(CHANGES)
        if done := _CHANGES[change](rng, after, f"n{len(changes)}"):
            changes.append(f"{change} {done}")
    commits = [after]
    if trouble == "reverted":
        commits.append(before)
    elif trouble == "bystander-fails":
        after.broken = {BYSTANDER}
        commits.insert(0, copy.deepcopy(before))
        commits[0].broken = {BYSTANDER}
    elif trouble == "fails-at-first" and _names(after):
        commits.insert(0, copy.deepcopy(after))
        commits[0].broken = {rng.choice(_names(after))}
    return Refactoring(before, commits, trouble, changes)


def _repository(rng, ns):
    layers = {}
    for name in "abcd"[: rng.randint(2, 4)]:
        parent = rng.choice([ROOT, ROOT, ROOT, *layers])
        layers[name] = Layer(parent, name, rng.sample(list(layers), min(len(layers), rng.randint(0, 1))))
    kinds = ["ConfigMap", "ConfigMap", "PersistentVolumeClaim", "PersistentVolumeClaim", "HelmRelease"]
    things = {f"t{i}": Thing(kind, rng.choice(list(layers)), f"t{i}") for i, kind in enumerate(kinds)}
    # A held peer is waited for only where it writes already.
    things |= {f"own-{name}": Thing("ConfigMap", name, f"own-{name}") for name in layers}
    return Repository(ns, layers, things)


def _names(repo):
    return [name for name in repo.layers if name != BYSTANDER]


def _keys(repo, kind=None):
    return [key for key, thing in repo.things.items() if key[0] == "t" and kind in (None, thing.kind)]


def _needed(repo, name):
    """What must have applied before it can."""
    if name == ROOT:
        return set()
    direct = {repo.layers[name].parent, *repo.layers[name].dependencies}
    return direct.union(*(_needed(repo, other) for other in direct))


def _move(rng, repo, _):
    if not _keys(repo):
        return None
    key, owner = rng.choice(_keys(repo)), rng.choice([ROOT, *_names(repo)])
    old, repo.things[key].owner = repo.things[key].owner, owner
    return old != owner and f"{key} from {old} to {owner}"


def _swap(rng, repo, _):
    if len(_keys(repo)) < 2:
        return None
    one, other = (repo.things[key] for key in rng.sample(_keys(repo), 2))
    one.owner, other.owner = other.owner, one.owner
    return one.owner != other.owner and f"{one.name} and {other.name}"


def _replace(repo, old, new):
    for thing in repo.things.values():
        thing.owner = new if thing.owner == old else thing.owner
    for layer in repo.layers.values():
        layer.parent = new if layer.parent == old else layer.parent


def _rename(rng, repo, new):
    old = rng.choice(_names(repo))
    repo.layers[new] = repo.layers.pop(old)
    repo.layers[new].folder = rng.choice([new, repo.layers[new].folder])
    _replace(repo, old, new)
    for layer in repo.layers.values():
        layer.dependencies = [new if name == old else name for name in layer.dependencies]
    return f"{old} to {new} in {repo.layers[new].folder}"


def _rename_release(rng, repo, new):
    for key in _keys(repo, "HelmRelease"):
        repo.things[key].name = f"{key}-{new}"
    return " ".join(_keys(repo, "HelmRelease"))


def _split(rng, repo, new):
    old = rng.choice(_names(repo))
    repo.layers[new] = Layer(rng.choice([old, repo.layers[old].parent]), new, rng.choice([[], [old]]))
    for key in _keys(repo):
        if repo.things[key].owner == old and rng.random() < 0.7:
            repo.things[key].owner = new
    return f"{old}, with {new} under {repo.layers[new].parent}"


def _forget(repo, names):
    for name in names:
        del repo.layers[name]
    for layer in repo.layers.values():
        layer.dependencies = [name for name in layer.dependencies if name in repo.layers]


def _merge(rng, repo, _):
    old, into = rng.choice(_names(repo)), rng.choice([ROOT, *_names(repo)])
    if len(_names(repo)) < 2 or old == into or old in _needed(repo, into):
        return None
    _replace(repo, old, into)
    _forget(repo, [old])
    return f"{old} into {into}"


def _move_owner(rng, repo, _):
    name, parent = rng.choice(_names(repo)), rng.choice([ROOT, *_names(repo)])
    if parent in (name, repo.layers[name].parent) or name in _needed(repo, parent):
        return None
    repo.layers[name].parent = parent
    return f"{name} under {parent}"


def _remove(rng, repo, _):
    return _keys(repo) and repo.things.pop(rng.choice(_keys(repo))).name


def _remove_owner(rng, repo, _):
    names = repo.below(rng.choice(_names(repo)))
    if len(names) == len(_names(repo)):
        return None
    repo.things = {key: thing for key, thing in repo.things.items() if thing.owner not in names}
    _forget(repo, names)
    return " ".join(names)


_CHANGES = dict(
    zip(
        CHANGES,
        (_move, _swap, _rename, _rename_release, _split, _merge, _move_owner, _remove, _remove_owner),
        strict=True,
    )
)
