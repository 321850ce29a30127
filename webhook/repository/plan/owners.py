"""Which Kustomizations and ResourceSets will run after a change, and in what order."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.objects import Target
from webhook.repository.contents import FileRule
from webhook.repository.plan.content import surely_same
from webhook.repository.plan.state import ClusterState, is_suspended, key_of

_SUSPENDED = "is suspended"


class OwnerRuns:
    def __init__(
        self, before: ClusterState, after: ClusterState, failing: Mapping[Target, str] | None
    ) -> None:
        """`failing` has the owners whose apply will be refused. With None, all that can be built run."""
        self._before, self._after = before, after
        self._first: dict[Target, set[Target]] = {}
        self.dropped = self._dropped()
        """Those that are no longer applied. Their files may still be there."""
        self.stopped = dict.fromkeys(self._unbuilt(), "cannot be built")
        """Those that stay, and apply and prune nothing, each with the reason."""
        if failing is not None:
            self.stopped = dict(self._not_running()) | dict(failing) | self.stopped
        self.paused = {owner for owner, why in self.stopped.items() if why == _SUSPENDED}
        """Those that are suspended or were failing already, or wait for such. The guard does not wait."""
        if failing is not None:
            self.paused |= set(_failing_builds(before)) & set(_failing_builds(after))
        self._spread(to_dependents=failing is not None)

    def runs(self, owner: Target) -> bool:
        return owner in self._after.deliveries and owner not in self.dropped and owner not in self.stopped

    def follows(self, owner: Target, other: Target) -> bool:
        """Whether the owner cannot start on the new revision until the other has applied and pruned."""
        if owner not in self._first:
            found, queue = self._first.setdefault(owner, set()), [owner]
            while queue:
                new = set(self._ordered_after(queue.pop())) - found
                found |= new
                queue += new
        return other in self._first[owner]

    def _ordered_after(self, owner: Target) -> Iterator[Target]:
        """An owner may start before its parent has updated it, so an entry counts only if the base has it."""
        old, new = self._before.index.find(owner), self._after.index.find(owner)
        if new and new.kind == KUSTOMIZATION:
            for ref in new.dependencies:
                other = self._after.index.find(Target(owner.kind, ref))
                is_strict = all(
                    ref in obj.dependencies and ref not in dict(obj.ready_exprs) for obj in (old or new, new)
                )
                if other and is_strict and other.source == new.source:
                    yield other.target

    def _dropped(self) -> set[Target]:
        before, after = self._before, self._after
        queue = [
            owner
            for owner, delivery in after.deliveries.items()
            if not delivery.assumed and key_of(owner) in before.objects and key_of(owner) not in after.objects
        ]
        dropped = set(queue)
        while queue:
            for item in after.by_owner.get(queue.pop(), {}).values():
                child = item.as_owner
                if (
                    child
                    and child not in dropped
                    and all(it.owner in dropped for it in after.objects[item.key])
                ):
                    dropped.add(child)
                    queue.append(child)
        return dropped

    def _unbuilt(self) -> Iterator[Target]:
        yield from (owner for owner, delivery in self._after.deliveries.items() if delivery.broken)
        for owner in self._before.deliveries:
            if owner not in self._after.deliveries and key_of(owner) in self._after.objects:
                yield owner

    def _not_running(self) -> Iterator[tuple[Target, str]]:
        yield from ((owner, "fails to build") for owner in _failing_builds(self._after))
        for owner, delivery in self._after.deliveries.items():
            if is_suspended(delivery.applier) and not self.is_suspended_now(owner):
                yield owner, _SUSPENDED

    def is_suspended_now(self, owner: Target) -> bool:
        """A Kustomization that this change suspends may still run once, before its parent has done that."""
        old, new = self._before.applier(owner), self._after.applier(owner)
        if not (old and new and owner.kind == KUSTOMIZATION.name and is_suspended(new)) or is_suspended(old):
            return False
        parents = (item.owner for item in self._after.objects.get(key_of(owner), ()))
        return not any(self.follows(owner, parent) for parent in parents)

    def _spread(self, *, to_dependents: bool) -> None:
        queue = list(self.stopped)
        while queue:
            owner = queue.pop()
            waiting = [*self._unwritten_children(owner), *(self._waiting_for(owner) if to_dependents else ())]
            for other in waiting:
                if other not in self.stopped:
                    self.stopped[other] = f"waits for {owner}"
                    self.paused |= {other} if owner in self.paused else set()
                    queue.append(other)

    def _unwritten_children(self, owner: Target) -> Iterator[Target]:
        """A child whose own manifest is unchanged runs without its parent."""
        for item in self._after.by_owner.get(owner, {}).values():
            if child := item.as_owner:
                old = self._before.objects.get(item.key)
                if not (old and surely_same(old[0].manifest, item.manifest)):
                    yield child

    def _waiting_for(self, owner: Target) -> list[Target]:
        """An owner that only could not be rendered here may well run."""
        delivery, faulty = self._after.deliveries.get(owner), self._faulty
        return self._dependents.get(owner, []) if delivery or owner.ref in faulty else []

    @cached_property
    def _faulty(self) -> set[str]:
        return {fault.ref for fault in self._after.cluster.faults}

    @cached_property
    def _dependents(self) -> dict[Target, list[Target]]:
        found: dict[Target, list[Target]] = {}
        for owner in self._after.deliveries:
            for other in self._ordered_after(owner):
                found.setdefault(other, []).append(owner)
        return found


def _failing_builds(state: ClusterState) -> Iterator[Target]:
    for fault in state.cluster.faults:
        is_fatal = fault.rule is FileRule.BUILD_FAILED or (
            fault.rule is FileRule.UNSET_VARIABLE and state.cluster.flux.strict
        )
        if is_fatal and (owner := Target(KUSTOMIZATION.name, fault.ref)) in state.deliveries:
            yield owner
