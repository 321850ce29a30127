"""Who waits for what, so that a change brings back only the objects that it concerns."""

import asyncio
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from webhook.controllers.waker.poller import Poller
from webhook.model.objects import Target
from webhook.rules.waits.waiting import WaitContext
from webhook.rules.wake.recovery import Question
from webhook.rules.wake.relevance import ExpressionInput, HealthInput, Watched, visible_state

Awaited = Watched | Question


@dataclass(slots=True)
class Waiter:
    awaits: frozenset[Awaited] = frozenset()
    asked: set[Question] = field(default_factory=set)
    """The questions that have been put again since it failed."""
    first_seen: dict[str, float] = field(default_factory=dict)
    """By evidence."""
    timer: asyncio.TimerHandle | None = None


class WaiterIndex:
    """`enqueue` is called with each waiting object that must be looked at again."""

    def __init__(self, context: WaitContext, poller: Poller, enqueue: Callable[[Target], None]) -> None:
        self._context, self._poller, self._enqueue = context, poller, enqueue
        self._waiters: dict[Target, Waiter] = {}
        self._awaited_by: dict[Awaited, set[Target]] = {}
        self._states: dict[Awaited, object] = {}

    @property
    def awaited(self) -> Collection[Awaited]:
        """It follows later changes."""
        return self._awaited_by.keys()

    def put(self, target: Target, awaits: frozenset[Awaited]) -> Waiter:
        """Replace what an object waits for, and stop its timer."""
        waiter = self._waiters.setdefault(target, Waiter())
        if waiter.timer:
            waiter.timer.cancel()
        for added in awaits - waiter.awaits:
            self._link(target, waiter, added)
        for removed in waiter.awaits - awaits:
            self._unlink(target, removed)
        waiter.awaits = awaits
        return waiter

    def remove(self, target: Target) -> None:
        if target in self._waiters:
            self.put(target, frozenset())
            del self._waiters[target]

    def clear(self) -> None:
        for target in list(self._waiters):
            self.remove(target)

    def object_changed(self, target: Target) -> None:
        """Takes constant time unless the change is one that the object's waiters can see."""
        for awaited in (target, ExpressionInput(target), HealthInput(target)):
            if (
                awaited in self._states
                and (state := visible_state(awaited, self._context)) != self._states[awaited]
            ):
                self._states[awaited] = state
                self.notify(awaited)

    def notify(self, awaited: Awaited) -> None:
        for target in self._awaited_by.get(awaited, ()):
            self._enqueue(target)

    def notify_all(self) -> None:
        for target in self._waiters:
            self._enqueue(target)

    def _link(self, target: Target, waiter: Waiter, awaited: Awaited) -> None:
        is_new = awaited not in self._awaited_by
        self._awaited_by.setdefault(awaited, set()).add(target)
        if isinstance(awaited, Watched):
            if is_new:
                self._states[awaited] = visible_state(awaited, self._context)
        # An answer from before this object failed says nothing about now. It is dropped only once, or two
        # objects with the same causes could drop each other's answers without end.
        elif is_new or awaited not in waiter.asked:
            waiter.asked.add(awaited)
            self._poller.ask(awaited)

    def _unlink(self, target: Target, awaited: Awaited) -> None:
        self._awaited_by[awaited].remove(target)
        if self._awaited_by[awaited]:
            return
        del self._awaited_by[awaited]
        if isinstance(awaited, Watched):
            del self._states[awaited]
        else:
            self._poller.forget(awaited)
