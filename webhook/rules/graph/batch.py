"""A batch: the dry runs of one change, laid over the stored graph.

kubectl writes a file's objects one by one, so each of its dry runs is judged as a write would be, on top of
the batch so far. Flux's writes are judged by the graph that the whole commit leaves, so its dry run is denied
only once every object that could undo a violation has been seen to keep its edge.

A batch only ever denies sooner what the real write would deny. Losing one costs no guarantee.
"""

import json
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from webhook.kinds import KINDS_BY_NAME
from webhook.kinds.flux import kept_annotations, read_object
from webhook.model.findings import Finding
from webhook.model.kinds import POLICY, Kind
from webhook.model.kube.raw import Json, annotations_of, dig, entries, labels_of, mapping, namespace_of, text
from webhook.model.names import POLICY_NAME, Action
from webhook.model.objects import FluxObject, Target
from webhook.model.settings import Settings
from webhook.rules.graph.advice import IGNORED
from webhook.rules.graph.cycle import CYCLE
from webhook.rules.graph.edges import Change, violation
from webhook.rules.graph.index import ClusterIndex, KindIndex
from webhook.rules.graph.missing_dependency import missing_dependencies
from webhook.rules.policy import Policy

POLICY_TARGET = Target(POLICY.name, f"/{POLICY_NAME}")

# The fields that rules read of an object other than the one under review. Helm values are not among them.
_OUTLINED = (
    "chartRef",
    "dependsOn",
    "healthChecks",
    "interval",
    "kubeConfig",
    "prune",
    "sourceRef",
    "suspend",
    "targetNamespace",
    "timeout",
    "wait",
)
# Each search sets aside the unseen objects on one violation. What is left goes to the real write.
_MOST_SEARCHES = 20


class DryRun(NamedTuple):
    """What one dry run said about one object."""

    target: Target
    review: str
    """The review's uid."""
    names: tuple[str, ...] | None = None
    """The dependencies that it will have, or None if they are the stored ones."""
    changes_spec: bool = False
    labels: Json | None = None
    """Of one that adds an edge, since they select its settings."""
    base: tuple[str, int] = ("", 0)
    """The uid and the generation that were stored."""
    outline: str = ""
    """Of a dry run that changes the object and has passed: a person's, or Flux's under a strict policy."""
    adds_edges: bool = False
    """It is from the graph hook, which sees a dry run after the mutate hook has."""
    is_new_applier: bool = False
    """Nothing tells what a new object will apply, but one that has a window is not meant for the policy."""
    may_apply_more: bool = False
    """It is new, or changes in more than added dependencies."""
    policy: str = ""
    """The spec of a FluxwardPolicy that changes, as JSON."""


class Forecast(NamedTuple):
    finding: Finding | None = None
    """What the real write is sure to be denied for."""
    awaited: frozenset[Target] = frozenset()
    """Otherwise, the objects whose dry runs will decide."""


def outline_of(obj: Json) -> str:
    spec = {key: value for key, value in mapping(obj, "spec").items() if key in _OUTLINED}
    if source := dig(obj, "spec", "chart", "spec", "sourceRef"):
        spec["chart"] = {"spec": {"sourceRef": source}}
    metadata = {key: text(obj, "metadata", key) for key in ("namespace", "name")}
    marks = {"labels": labels_of(obj), "annotations": kept_annotations(annotations_of(obj))}
    return json.dumps({"metadata": metadata | marks, "spec": spec})


def read_outline(run: DryRun) -> FluxObject:
    return read_object(KINDS_BY_NAME[run.target.kind], json.loads(run.outline))


def as_stored(cluster: ClusterIndex, run: DryRun, obj: FluxObject) -> FluxObject | None:
    """The object after that write. None if it has been written or deleted since its dry run."""
    stored = cluster.find(run.target)
    if stored is None:
        return None if run.base[0] else obj
    if stored.uid != run.base[0] or stored.generation > run.base[1]:
        return None
    return replace(obj, uid=stored.uid, progress=stored.progress, footprint=stored.footprint)


def applied_dependencies(obj: Json, change: Change, manager: str) -> tuple[str, ...]:
    """A dry run keeps a list that only another manager has set. Flux takes that over, and drops it."""
    managers = entries(obj, "metadata", "managedFields") if change.new and not change.added else ()
    owners = [
        item.get("manager") for item in managers if "f:dependsOn" in mapping(item, "fieldsV1", "f:spec")
    ]
    return () if owners and manager not in owners else change.new


def only_adds_edges(obj: Json, old: Json | None, change: Change | None) -> bool:
    if old is None or change is None or not set(change.old).issubset(change.new):
        return False
    return mapping(obj, "spec") | {"dependsOn": None} == mapping(old, "spec") | {"dependsOn": None}


def sorts_before(first: Target, second: Target) -> bool:
    """Flux's order within a kind."""
    return first.kind == second.kind and first.ref.split("/") < second.ref.split("/")


def written_before(first: Target, second: Target) -> bool:
    """Flux's order across the kinds that we judge."""
    return write_order(first) < write_order(second)


def write_order(target: Target) -> tuple[str, ...]:
    kind = POLICY if target.kind == POLICY.name else KINDS_BY_NAME[target.kind]
    return kind.group, kind.name, *target.ref.split("/")


def judge_batch(
    index: KindIndex,
    kind: Kind,
    runs: Mapping[Target, DryRun],
    owner: FluxObject | None,
    policy: Policy,
    *,
    planned: Mapping[Target, tuple[str, ...]],
    may_change: Callable[[FluxObject], bool],
) -> Forecast:
    """`planned` are edges that the owner's spec spells out. `may_change` is asked of an unseen object."""
    said = {**planned, **{target: run.names for target, run in runs.items()}}
    edges = {
        target.ref: _applied(index.objects.get(target.ref), names, owner)
        for target, names in said.items()
        if names is not None and target.kind == kind.name
    }
    changes = [Change.between(kind, ref, index.stored(ref), names) for ref, names in edges.items()]
    settings = {
        change.ref: policy.settings(namespace_of(change.ref), _labels(index, runs, change))
        for change in changes
        if change.added
    }
    awaited: set[Target] = set()
    for _ in range(_MOST_SEARCHES):
        if (finding := _first_denial(index, edges, changes, settings)) is None:
            break
        unseen = filter(None, (index.objects.get(ref) for ref in finding.path[:-1]))
        doubtful = [obj for obj in unseen if obj.target not in said and may_change(obj)]
        if not doubtful:
            is_ignored = any(edges.get(ref) != said.get(Target(kind.name, ref)) for ref in finding.path)
            return Forecast(finding.with_note(IGNORED if is_ignored else ""))
        awaited.update(obj.target for obj in doubtful)
        edges |= {obj.ref: () for obj in doubtful}
    return Forecast(None, frozenset(awaited))


def judge_names(
    cluster: ClusterIndex,
    runs: Mapping[Target, DryRun],
    policy: Policy,
    *,
    planned: Container[Target],
    may_come: Callable[[Target], bool],
) -> Forecast:
    """Dependencies that do not exist. `may_come` is asked of one that has had no dry run.

    An object that Flux writes earlier may apply the dependency, and then the next attempt passes.
    """
    awaited: set[Target] = set()
    for run in sorted(runs.values(), key=lambda run: write_order(run.target)):
        if run.names and run.labels is not None:
            kind, ref = KINDS_BY_NAME[run.target.kind], run.target.ref
            index, settings = cluster[kind], policy.settings(namespace_of(ref), run.labels)
            added = (Target(kind.name, name) for name in run.names if name not in index.stored(ref))
            absent = [item.ref for item in added if item not in runs and item not in planned]
            for finding in missing_dependencies(cluster, kind, ref, absent):
                if settings.action(finding) is Action.ENFORCE:
                    if not may_come(wanted := Target(kind.name, finding.path[1])):
                        return Forecast(finding)
                    awaited.add(wanted)
        if run.may_apply_more:
            break
    return Forecast(None, frozenset(awaited))


def _applied(stored: FluxObject | None, names: tuple[str, ...], owner: FluxObject | None) -> tuple[str, ...]:
    """What the owner's `spec.ignore` covers is dry-run, and never applied to an object that exists."""
    rules = (
        [rule for rule in owner.ignores if rule.may_cover_edges(stored.target)] if owner and stored else []
    )
    if stored is None or not rules:
        return names
    if any(rule.is_exact for rule in rules):
        return stored.dependencies
    return tuple(ref for ref in names if ref in stored.dependencies)


def _labels(index: KindIndex, runs: Mapping[Target, DryRun], change: Change) -> Json:
    run, stored = runs.get(Target(change.kind.name, change.ref)), index.objects.get(change.ref)
    return run.labels if run and run.labels is not None else stored.labels if stored else {}


def _first_denial(
    index: KindIndex,
    edges: Mapping[str, tuple[str, ...]],
    changes: Iterable[Change],
    settings_of: Mapping[str, Settings],
) -> Finding | None:
    found: list[tuple[Finding, int]] = []
    with index.graph.assuming(edges):
        for change in (change for change in changes if change.added):
            settings = settings_of[change.ref]
            finding = violation(index.graph, change, settings.graph.max_depth)
            if finding and settings.action(finding) is Action.ENFORCE:
                if finding.rule == CYCLE.name:
                    return finding
                found.append((finding, settings.graph.max_depth))
    # A chain that is too deep already may be repaired in steps, so only the real writes can judge it.
    return next((item for item, limit in found if max(map(index.graph.depth, item.path)) <= limit), None)
