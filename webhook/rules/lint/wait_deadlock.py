"""wait-deadlock: objects that wait for each other for ever, by any of the needs in rules/waits/needs.py."""

from collections.abc import Callable, Iterator
from itertools import chain, islice

from webhook.kinds import FLUX_KINDS, KINDS_BY_NAME, planned_children
from webhook.kinds.health import WORKLOAD_KINDS, is_known_namespaced
from webhook.kinds.resourceset import RESOURCE_SET, read_resource_set
from webhook.model.findings import Finding
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json, name_of, namespace_of, ref_of
from webhook.model.names import Action
from webhook.model.objects import OWNER_LABELS, FluxObject, Target
from webhook.model.rule import Rule, field_name
from webhook.rules.graph.index import ClusterIndex, index_of
from webhook.rules.registry import Context, declare, flux_check, manifest_check
from webhook.rules.waits.deadlocks import Deadlock, all_deadlocks, deadlocks_through, named
from webhook.rules.waits.needs import Goal, Need, NeedsGraph, RenderedContents, Via
from webhook.rules.waits.waiting import edge_modes

WAIT_DEADLOCK = declare(
    Rule(
        "wait-deadlock",
        summary="Objects wait for each other for ever",
        kinds=(*FLUX_KINDS, RESOURCE_SET),
        action=Action.WARN,
        field=("spec", "dependsOn"),
    )
)

# How many goals a review searches, at three an object. The audit has no limit. Nearly every write is
# Flux's routine dry run, which changes no need and so gets only a glance at its neighbours.
_SEARCHED, _SEARCHED_IF_UNCHANGED = 900, 24
_MOST_A_WRITE = 3


@flux_check(WAIT_DEADLOCK)
def findings(obj: FluxObject, context: Context) -> Iterator[Finding]:
    if obj.health_checks or obj.requirements:
        yield from entries_without_namespace(obj)
    if context.whole_cluster:
        return
    stored = context.cluster.find(obj.target)
    routine = stored is not None and _declared_needs(stored) == _declared_needs(obj)
    # A denial compares the old object's findings with the new one's, so both need the same search.
    glance = routine and context.settings.actions[WAIT_DEADLOCK.name] is not Action.ENFORCE
    if _asks_to_wait(obj) or not glance:
        yield from check(obj, context.cluster, _SEARCHED_IF_UNCHANGED if glance else _SEARCHED)


@manifest_check(WAIT_DEADLOCK)
def resource_set_findings(kind: Kind, raw: Json, context: Context) -> Iterator[Finding]:
    # The audit keeps no templates, so there the index has to speak for the object.
    stored = context.cluster.resource_sets.get(ref_of(raw)) if context.whole_cluster else None
    obj, searched = stored or read_resource_set(raw), context.whole_cluster or context.in_files
    if not searched:
        yield from findings(obj, context)
    # The search of a whole cluster finds these on the set's objects, once it has any.
    if obj.steps[1:] and not (searched and context.cluster.children(obj.target)):
        children = context.cluster.planned.get(obj.ref, []) if stored else planned_children(raw)
        yield from islice(_between_steps(obj, children), _MOST_A_WRITE)


def _between_steps(obj: FluxObject, children: list[FluxObject]) -> Iterator[Finding]:
    """The set's spec shows these before any of its objects exists."""
    if not children:
        return
    graph = NeedsGraph(index_of([obj, *children]), RenderedContents({obj.target: obj.steps}))
    for deadlock in chain.from_iterable(all_deadlocks(graph)):
        if obj.target not in deadlock.objects and not deadlock.may_be_bootstrapped:
            problem, first = f"deadlock: {deadlock.words}.", deadlock.steps[0]
            key = f"{first.of.target} {first.goal.target}"
            yield Finding.of(
                WAIT_DEADLOCK, obj.kind, obj.ref, problem, deadlock.fix, field=("spec", "steps"), key=key
            )


def check(obj: FluxObject, cluster: ClusterIndex, limit: int = _SEARCHED) -> Iterator[Finding]:
    """The deadlocks that this object would be in if it were stored."""
    if obj.owners or obj.health_checks or obj.requirements or obj.steps or cluster.has_other_needs:
        found = deadlocks_through(obj.target, NeedsGraph(cluster, written=obj), limit)
        yield from map(deadlock_finding, islice(found, _MOST_A_WRITE))


def dropped_entries(old: FluxObject, new: FluxObject) -> set[Target]:
    """What a write stops waiting for, or from now on needs only to exist."""
    return {target for target, _ in _entries(old) - _entries(new)}


def undone_by(obj: FluxObject, cluster: ClusterIndex, drops: Callable[[Target, Target], bool]) -> set[str]:
    """The keys of the object's deadlocks through a typed entry that end once other objects drop entries.

    `drops` says whether an object's entry for another one goes.
    """

    class Afterwards(NeedsGraph):
        def needs(self, goal: Goal) -> Iterator[Need]:
            for need in super().needs(goal):
                is_others = need.via is Via.DEPENDENCY and goal.target != obj.target
                if not (is_others and drops(goal.target, need.goal.target)):
                    yield need

    now = deadlocks_through(obj.target, NeedsGraph(cluster, written=obj), _SEARCHED)
    later = deadlocks_through(obj.target, Afterwards(cluster, written=obj), _SEARCHED)
    return {_key(item) for item in now if item.has_typed_entry} - set(map(_key, later))


def check_whole(cluster: ClusterIndex, rendered: RenderedContents | None = None) -> Iterator[list[Finding]]:
    """Every finding of a cluster, each once, in many small batches."""
    for obj in list(cluster.resource_sets.values()):
        yield list(entries_without_namespace(obj))
    if rendered or cluster.has_other_needs:
        for deadlocks in all_deadlocks(NeedsGraph(cluster, rendered)):
            yield [deadlock_finding(deadlock) for deadlock in deadlocks]


def deadlock_finding(deadlock: Deadlock) -> Finding:
    """On the object of its first step."""
    first = deadlock.steps[0]
    subject = first.of.target
    problem = f"deadlock: it {deadlock.words.removeprefix(f'{named(subject)} ')}."
    if deadlock.may_be_bootstrapped:
        problem += " A new cluster stops here unless you make one of these by hand."
    return Finding.of(
        WAIT_DEADLOCK,
        KINDS_BY_NAME[subject.kind],
        subject.ref,
        problem,
        deadlock.fix,
        field=first.field,
        key=_key(deadlock),
        advisory=deadlock.may_be_bootstrapped,
        path=tuple(target.ref for target in (*deadlock.objects, subject)),
    )


def entries_without_namespace(obj: FluxObject) -> Iterator[Finding]:
    """Only a Kustomization's or a HelmRelease's entry for its own kind has a default namespace."""
    entries = [
        (item.field, item.target)
        for item in obj.requirements
        if is_known_namespaced(item.api_version, item.target.kind)
    ]
    entries += [
        (("spec", "healthChecks", index), target)
        for index, target in enumerate(() if obj.waits else obj.health_checks)
        if target.kind in OWNER_LABELS or target.kind in WORKLOAD_KINDS
    ]
    for field, target in entries:
        if not namespace_of(target.ref):
            problem = (
                f"{field_name(field)} names {target.kind} {name_of(target.ref)} with no namespace. "
                "There is no default, so it can never pass."
            )
            fix = f"Add namespace: {namespace_of(obj.ref)}, or the one that you mean."
            yield Finding.of(WAIT_DEADLOCK, obj.kind, obj.ref, problem, fix, field=field, key=str(target))


def _key(deadlock: Deadlock) -> str:
    return f"{deadlock.steps[0].via} {deadlock.steps[0].goal.target}"


def _entries(obj: FluxObject) -> set[tuple[Target, bool]]:
    """Each object that it names, and each again with True if that must be ready."""
    named = [(Target(obj.kind.name, ref), bool(mode)) for ref, mode in edge_modes(obj).items()]
    named += [(item.target, item.ready) for item in obj.requirements]
    return {*named, *((target, False) for target, _ in named)}


def _asks_to_wait(obj: FluxObject) -> bool:
    return bool(obj.dependencies or obj.requirements or obj.waits or obj.health_checks or obj.steps[1:])


def _declared_needs(obj: FluxObject) -> object:
    return obj.dependencies, obj.requirements, obj.waits, obj.health_checks, obj.steps, obj.owners
