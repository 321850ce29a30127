"""The waker's record of who waits for what, so that a change brings back only those that it concerns."""

import logging
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from aiolimiter import AsyncLimiter

from webhook.cluster.client import ApiError, Client
from webhook.controllers.base import Parts, Queue, Result, limiter
from webhook.kinds.health import WORKLOAD_KINDS, is_healthy_workload
from webhook.model.failure_messages import MissingKind, MissingRight, OwnRefusal, UnhealthyObject
from webhook.model.kube.raw import dig
from webhook.model.objects import Target
from webhook.rules.waits.waiting import WaitContext
from webhook.rules.wake.recovery import Question
from webhook.rules.wake.relevance import ExpressionInput, HealthInput, Watched, visible_state

log = logging.getLogger(__name__)

# Each type of question has this budget to itself: 200 open ones are each still asked within 10 s.
_RATE, _BURST = 20, 50
# The pause is this share of a question's age. That adds little to a short wait, and makes a long one cheap.
_SHARE_OF_AGE = 1 / 8
_PAUSES = {
    MissingKind: (0.2, 5.0),
    MissingRight: (0.5, 5.0),
    UnhealthyObject: (0.5, 5.0),
    OwnRefusal: (0.25, 1.0),
}
# A yes is checked again in case the object is kept waiting by something else. An error is unlikely to pass.
_AFTER_YES = _AFTER_REFUSAL = 30.0
AT_ONCE = 8

Awaited = Watched | Question


class _OpenQuestion(NamedTuple):
    since: float


class Poller:
    """Asks the API server about the causes that no watch shows, for as long as some object waits on them.

    It keeps the answers in `Causes` up to date, and calls `changed` with each question whose answer is new.
    None of its requests stores anything.
    """

    def __init__(self, parts: Parts, changed: Callable[[Question], None]) -> None:
        self._client, self._is_serving, self._now = parts.client, parts.is_serving, parts.clock.now
        self._answers, self._changed = parts.causes.known.answers, changed
        self._open: dict[Question, _OpenQuestion] = {}
        self.queues: dict[type, Queue[Question]] = {
            kind: Queue("waker", partial(self._poll, limiter(at_once=_BURST, per_second=_RATE)), AT_ONCE)
            for kind in _PAUSES
        }

    def ask(self, question: Question) -> None:
        """Drop the answer that there is, and ask now and from now on."""
        self.forget(question)
        self._open[question] = _OpenQuestion(self._now())
        self.queues[type(question)].add(question)

    def forget(self, question: Question) -> None:
        self._answers.pop(question, None)
        self._open.pop(question, None)
        self.queues[type(question)].forget(question)

    def group_changed(self, group: str) -> None:
        """A CRD of this API group has changed, so one of its kinds may be served in a moment."""
        for question in [
            item for item in self._open if isinstance(item, MissingKind) and item.group == group
        ]:
            self.ask(question)

    async def _poll(self, requests: AsyncLimiter, question: Question) -> Result:
        opened = self._open.get(question)
        if opened is None:
            return None
        await requests.acquire()
        least, most = _PAUSES[type(question)]
        by_age = max(least, (self._now() - opened.since) * _SHARE_OF_AGE)
        try:
            answer = await self._answer(question)
        except ApiError as error:
            log.warning("cannot learn whether %s still stands: %s", question, error)
            return _AFTER_REFUSAL if error.status == 403 else most
        if self._open.get(question) is not opened:
            return None
        if answer != self._answers.get(question):
            self._answers[question] = answer
            self._changed(question)
        if not answer:
            return min(by_age, most)
        # While a dead replica is still in the Service, some probes pass and others fail.
        return min(by_age, _AFTER_YES) if isinstance(question, OwnRefusal) else _AFTER_YES

    async def _answer(self, question: Question) -> bool:
        match question:
            case MissingKind():
                return await _is_served(self._client, question)
            case MissingRight():
                return await _has_right(self._client, question)
            case UnhealthyObject():
                return await _is_workload_healthy(self._client, question)
            case OwnRefusal():
                return await self._is_serving()


@dataclass(slots=True)
class Waiter:
    awaits: frozenset[Awaited] = frozenset()
    asked: set[Question] = field(default_factory=set)
    """The questions that have been put again since it failed."""
    first_seen: dict[str, float] = field(default_factory=dict)
    """By evidence."""


class WaiterIndex:
    """`enqueue` is called with each waiting object that must be looked at again."""

    def __init__(self, context: WaitContext, poller: Poller, enqueue: Callable[[Target], None]) -> None:
        self._context, self._poller, self._enqueue = context, poller, enqueue
        self._waiters: dict[Target, Waiter] = {}
        self._awaited_by: dict[Awaited, set[Target]] = {}
        self._states: dict[Awaited, object] = {}

    @property
    def targets(self) -> Collection[Target]:
        return self._waiters.keys()

    @property
    def awaited(self) -> Collection[Awaited]:
        """It follows later changes."""
        return self._awaited_by.keys()

    def put(self, target: Target, awaits: frozenset[Awaited]) -> Waiter:
        """Replace what an object waits for."""
        waiter = self._waiters.setdefault(target, Waiter())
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


_ACCESS_REVIEWS = "/apis/authorization.k8s.io/v1/subjectaccessreviews"


async def _is_served(client: Client, missing: MissingKind) -> bool:
    """By discovery, which is where Flux looks, and which any account may read."""
    named = f"{missing.group}/{missing.version}".removeprefix("/")
    try:
        for version in [named] if missing.version else await client.versions(missing.group):
            if any(item.get("kind") == missing.kind for item in await client.resources(version)):
                return True
    except ApiError as error:
        if error.status != 503:  # an aggregated API that is registered and not yet running
            raise
    return False


async def _has_right(client: Client, right: MissingRight) -> bool:
    """For a service account, in the groups that the API server gives one that Flux impersonates."""
    resource, _, subresource = right.resource.partition("/")
    namespace = right.user.split(":")[2]
    spec = {
        "user": right.user,
        "groups": ["system:serviceaccounts", f"system:serviceaccounts:{namespace}", "system:authenticated"],
        "resourceAttributes": {
            "verb": right.verb,
            "group": right.group,
            "resource": resource,
            "subresource": subresource,
            "namespace": right.namespace,
            "name": right.name,
        },
    }
    review = await client.request("POST", _ACCESS_REVIEWS, body={"spec": spec})
    return dig(review, "status", "allowed") is True


async def _is_workload_healthy(client: Client, workload: UnhealthyObject) -> bool:
    kind = WORKLOAD_KINDS[workload.kind]
    obj = await client.get(kind, workload.ref)
    return obj is not None and is_healthy_workload(kind, obj)
