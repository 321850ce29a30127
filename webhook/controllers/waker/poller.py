"""Asks the API server about the causes that no watch shows, for as long as some object waits on them."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from webhook.cluster.client import ApiError, Client
from webhook.cluster.questions import has_right, is_served, is_workload_healthy
from webhook.controllers.waker.queue import PacedQueue
from webhook.model.failure_messages import MissingKind, MissingRight, OwnRefusal, UnhealthyObject
from webhook.rules.wake.recovery import Question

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


@dataclass(slots=True)
class _OpenQuestion:
    since: float
    timer: asyncio.TimerHandle | None = None


class Poller:
    """Keeps `answers` up to date, and calls `changed` with each question whose answer is new."""

    def __init__(
        self,
        client: Client,
        answers: dict[Question, bool],
        changed: Callable[[Question], None],
        is_serving: Callable[[], Awaitable[bool]],
    ) -> None:
        self._client, self._answers, self._changed, self._is_serving = client, answers, changed, is_serving
        self._open: dict[Question, _OpenQuestion] = {}
        self._queues: dict[type, PacedQueue[Question]] = {
            kind: PacedQueue(_RATE, _BURST, self._poll) for kind in _PAUSES
        }

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            for queue in self._queues.values():
                group.create_task(queue.run())

    def ask(self, question: Question) -> None:
        """Drop the answer that there is, and ask now and from now on."""
        self.forget(question)
        self._open[question] = _OpenQuestion(time.monotonic())
        self._queues[type(question)].add(question)

    def forget(self, question: Question) -> None:
        self._answers.pop(question, None)
        if (opened := self._open.pop(question, None)) and opened.timer:
            opened.timer.cancel()

    def group_changed(self, group: str) -> None:
        """A CRD of this API group has changed, so one of its kinds may be served in a moment."""
        for question in [
            item for item in self._open if isinstance(item, MissingKind) and item.group == group
        ]:
            self.ask(question)

    async def _poll(self, question: Question) -> bool:
        opened = self._open.get(question)
        if opened is None:
            return False
        least, most = _PAUSES[type(question)]
        by_age = max(least, (time.monotonic() - opened.since) * _SHARE_OF_AGE)
        answer, pause = None, min(by_age, most)
        try:
            if answer := await self._answer(question):
                # While a dead replica is still in the Service, some probes pass and others fail.
                pause = min(by_age, _AFTER_YES) if isinstance(question, OwnRefusal) else _AFTER_YES
        except ApiError as error:
            log.warning("cannot learn whether %s still stands: %s", question, error)
            pause = _AFTER_REFUSAL if error.status == 403 else most
        if self._open.get(question) is opened:
            queue = self._queues[type(question)]
            opened.timer = asyncio.get_running_loop().call_later(pause, queue.add, question)
            if answer is not None and answer != self._answers.get(question):
                self._answers[question] = answer
                self._changed(question)
        return True

    async def _answer(self, question: Question) -> bool:
        match question:
            case MissingKind():
                return await is_served(self._client, question)
            case MissingRight():
                return await has_right(self._client, question)
            case UnhealthyObject():
                return await is_workload_healthy(self._client, question)
            case OwnRefusal():
                return await self._is_serving()
