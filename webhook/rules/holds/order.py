"""The order in which held objects ship. Before its owner, a child could run a new chart with old values.

Flux calls a held object up to date. So an owner passes its health check before its held children have
shipped, and Flux would let the owner's dependents overtake them.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import IntEnum
from typing import NamedTuple

from webhook.kinds import FLUX_KINDS
from webhook.model.names import Mode
from webhook.model.objects import OWNER_LABELS, FluxObject, Target
from webhook.model.stored.hold import hold_of
from webhook.rules.graph.dependency_graph import Graph
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.holds.context import HoldContext
from webhook.rules.holds.exemptions import health_checked
from webhook.rules.holds.runs import is_under_way
from webhook.rules.waits.summary import DEPENDENCY_NOT_READY
from webhook.rules.waits.waiting import checked_dependencies, edge_modes, passes, typed_entries

# helm-controller's words for a source that has yet to be built. For one that has failed it gives the error.
_SOURCE_IS_COMING = ("has not been reconciled", "does not have an artifact")
# Of the children that one dependency has yet to ship. The next are named when these are through.
_MOST_NAMED = 4
_DEEPEST = 100


class _Prospect(IntEnum):
    """Whether an object will get to apply. The worst among its dependencies counts."""

    IDLE = 0
    """Nothing shows what it waits for: a worker, a retry or a source."""
    MOVING = 1
    STUCK = 2


class Blocker(NamedTuple):
    target: Target
    idle: bool = False
    """Nothing shows that it will ever go, so the wait for it needs a limit."""


class ReleaseOrder:
    """For one state of the cluster. It looks at each object once, however many others wait for it."""

    def __init__(
        self,
        context: HoldContext,
        is_due: Callable[[FluxObject], bool],
        is_shut: Callable[[FluxObject], bool] = lambda _: False,
    ) -> None:
        """`is_due`: it is held, and may open. `is_shut`: only its own window or freeze keeps it back."""
        self._context, self._cluster = context, context.cluster
        self._is_due, self._is_shut = is_due, is_shut
        self._unshipped: dict[Target, list[Target]] = {}
        self._kept_back: dict[Target, Target | None] = {}
        self._prospects: dict[Target, _Prospect] = {}

    def blockers(self, obj: FluxObject) -> list[Blocker]:
        """What a held object that is due to open must wait for."""
        found = self.unfinished_predecessors(obj)
        # A released dependency has a new generation, so from then on Flux itself makes its dependents wait.
        for other in _others((*obj.owners, *checked_dependencies(obj)), obj, self._cluster):
            if self._is_due(other):
                found.append(Blocker(other.target))
        for other in held_predecessors(obj, self._cluster):
            if not self._is_due(other) and self._context.waiting_change(other):
                found.append(Blocker(other.target))
        return list(dict.fromkeys(found))

    def unfinished_predecessors(self, obj: FluxObject) -> list[Blocker]:
        """An owner that has yet to apply, and what its dependencies health-check and has yet to ship."""
        found = []
        for owner in _others(obj.owners, obj, self._cluster):
            is_pending = _is_yet_to_apply(owner) and not _fix_has_arrived(obj, owner)
            if is_pending and (prospect := self._prospect(owner)) is not _Prospect.STUCK:
                found.append(Blocker(owner.target, prospect is _Prospect.IDLE))
        for dependency in _strict_dependencies(obj, self._cluster):
            children = self._unshipped_children(dependency)[:_MOST_NAMED]
            found += (Blocker(child) for child in children if child != obj.target)
        return found

    def would_overtake(self, obj: FluxObject, depth: int = 0) -> Target | None:
        """A shut object with a change waiting, which a strict dependency of this one health-checks."""
        for dependency in _strict_dependencies(obj, self._cluster) if depth < _DEEPEST else ():
            if dependency.target not in self._kept_back:
                self._kept_back[dependency.target] = None  # in case of a cycle
                found = (self._holds_back(child, depth) for child in self._checked(dependency))
                self._kept_back[dependency.target] = next(filter(None, found), None)
            if (child := self._kept_back[dependency.target]) and child != obj.target:
                return child
        return None

    def _holds_back(self, child: FluxObject, depth: int) -> Target | None:
        if self._is_shut(child):
            return child.target if self._context.waiting_change(child) else None
        earlier = self.would_overtake(child, depth + 1)
        return earlier if earlier and self._context.waiting_change(child) else None

    def _checked(self, dependency: FluxObject) -> Iterator[FluxObject]:
        """What it health-checks, at any depth. What a user has suspended checks nothing."""
        seen, parents = {dependency.target}, [dependency]
        for parent in parents:  # the list grows meanwhile
            if parent.suspended and not will_resume(parent):
                continue
            for child in health_checked(parent, self._cluster):
                if child.target not in seen:
                    seen.add(child.target)
                    parents.append(child)
                    yield child

    def _unshipped_children(self, dependency: FluxObject) -> list[Target]:
        if dependency.target not in self._unshipped:
            self._unshipped[dependency.target] = [
                child.target
                for child in self._checked(dependency)
                if self._is_due(child) or not _has_had_its_turn(child, dependency)
            ]
        return self._unshipped[dependency.target]

    def _prospect(self, obj: FluxObject, depth: int = 0) -> _Prospect:
        if obj.target not in self._prospects:
            self._prospects[obj.target] = _Prospect.STUCK  # in case of a cycle
            self._prospects[obj.target] = self._own_prospect(obj, depth)
        return self._prospects[obj.target]

    def _own_prospect(self, obj: FluxObject, depth: int) -> _Prospect:
        if will_resume(obj) or is_under_way(obj, self._context.now):
            return _Prospect.MOVING
        if obj.suspended or obj.terminating:
            return _Prospect.STUCK
        ready = obj.progress.condition("Ready")
        if not ready or ready.status != "False" or ready.generation != obj.generation or depth == _DEEPEST:
            return _Prospect.IDLE
        if ready.reason != DEPENDENCY_NOT_READY:
            is_coming = ready.reason == "SourceNotReady" and ready.message.endswith(_SOURCE_IS_COMING)
            return _Prospect.IDLE if is_coming else _Prospect.STUCK
        prospects = [_Prospect.IDLE]
        for ref, mode in edge_modes(obj).items():
            dependency = self._cluster[obj.kind].objects.get(ref)
            if dependency is None:
                return _Prospect.STUCK
            # Only Flux's message tells that a ready dependency is a revision behind.
            if f"'{ref}'" in ready.message or (mode and not passes(mode, dependency, obj)):
                prospects.append(self._prospect(dependency, depth + 1))
        for item in typed_entries(obj):
            other = self._cluster.find(item.target)
            if other is None and item.target.kind in OWNER_LABELS:
                return _Prospect.STUCK
            if other and item.ready and not passes(Mode.STRICT, other):
                prospects.append(self._prospect(other, depth + 1))
        return max(prospects)


def cycle_breakers(blockers: Mapping[Target, Iterable[Blocker]], cluster: ClusterIndex) -> list[Target]:
    """One held object in each cycle of waits, as when an owner depends on its own child."""
    awaited = {blocker.target for found in blockers.values() for blocker in found}
    pending, waits = list(awaited), dict[Target, list[Target]]()
    while pending:
        if (target := pending.pop()) in waits:
            continue
        obj = cluster.find(target)
        ready = obj.progress.condition("Ready") if obj and not obj.suspended else None
        if obj and ready and ready.reason == DEPENDENCY_NOT_READY:
            waits[target] = checked_dependencies(obj)
        else:
            waits[target] = [blocker.target for blocker in blockers.get(target, ())]
        pending += waits[target]
    by_name = {str(target): target for target in waits if target in blockers}
    graph = Graph({str(target): tuple(map(str, others)) for target, others in waits.items() if others})
    held = ([by_name[name] for name in cycle if name in by_name] for cycle in graph.cycles())
    return [min(members) for members in held if members]


def held_predecessors(obj: FluxObject, cluster: ClusterIndex) -> list[FluxObject]:
    """Its owners and strict dependencies that are held. A change that waits for one must ship first."""
    earlier = (*_others(obj.owners, obj, cluster), *_strict_dependencies(obj, cluster))
    return [other for other in earlier if will_resume(other)]


def will_resume(obj: FluxObject) -> bool:
    hold = hold_of(obj)
    return hold is not None and not hold.user_suspended and not obj.terminating


def _has_had_its_turn(child: FluxObject, dependency: FluxObject) -> bool:
    """It has shipped, or the dependency has since given its own verdict, on which Flux then goes."""
    own, verdict = child.progress.condition("Ready"), dependency.progress.condition("Ready")
    if child.suspended or child.terminating or (verdict and verdict.status == "False"):
        return True
    if own is None or own.status == "Unknown":
        return False
    if own.status == "True":
        return child.progress.observed_generation == child.generation
    passed_since = verdict and verdict.status == "True" and (verdict.since or 0) > (own.since or 0)
    return own.generation == child.generation and bool(passed_since)


def _strict_dependencies(obj: FluxObject, cluster: ClusterIndex) -> list[FluxObject]:
    if not (obj.dependencies or obj.requirements):
        return []
    strict = (ref for ref, mode in edge_modes(obj).items() if mode is Mode.STRICT and ref != obj.ref)
    found = list(filter(None, map(cluster[obj.kind].objects.get, strict)))
    if obj.requirements:
        found += _others((item.target for item in typed_entries(obj) if item.ready), obj, cluster)
    return found


def _others(targets: Iterable[Target], obj: FluxObject, cluster: ClusterIndex) -> list[FluxObject]:
    """The Kustomizations and HelmReleases among them, without the object itself."""
    found = (cluster.find(target) for target in targets if target != obj.target)
    return [other for other in found if other and other.kind in FLUX_KINDS]


def _is_yet_to_apply(owner: FluxObject) -> bool:
    """Releasing it raised its generation, and it has not applied at that generation."""
    status = owner.progress
    if owner.suspended or owner.terminating or status.observed_generation == owner.generation:
        return False
    # Health checks come after the apply, and they may be waiting for this very child.
    healthy, ready = status.condition("Healthy"), status.condition("Ready")
    has_applied = ready and ready.status == "True" and ready.generation == owner.generation
    return not (has_applied or (healthy and healthy.generation == owner.generation))


def _fix_has_arrived(child: FluxObject, owner: FluxObject) -> bool:
    """An umbrella chart waits for a failed child within its upgrade, and shows no phase that says so."""
    hold = hold_of(child)
    rewritten = hold is not None and child.generation > hold.generation
    return rewritten and not child.progress.says("Ready", "True") and owner.progress.says("Ready", "Unknown")
