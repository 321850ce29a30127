"""Writes wake-ups, and remembers them."""

import logging
import time
from dataclasses import dataclass, field

from webhook.cluster.client import ApiError, Client
from webhook.model.names import REQUESTED_AT, RESET_AT
from webhook.model.objects import Target
from webhook.rules.wake.pacing import WakeHistory, next_wakeup
from webhook.rules.wake.waking import WakeRequest
from webhook.server import metrics

log = logging.getLogger(__name__)

_LONGEST_ERROR_PAUSE = 60.0


@dataclass(slots=True)
class _Recipient:
    history: WakeHistory = field(default_factory=WakeHistory)
    version: int = 0
    """The resourceVersion that the latest patch was for. It is not patched twice."""
    error_pause: float = 0
    not_before: float = 0


class Sender:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._recipients: dict[Target, _Recipient] = {}

    def __contains__(self, target: Target) -> bool:
        return target in self._recipients

    def history(self, target: Target, request: str) -> WakeHistory:
        """`request` is the object's `requestedAt`. An object that was never woken takes no memory."""
        recipient = self._recipients.get(target) or _Recipient()
        recipient.history.read(request)
        if recipient.history.last:
            self._recipients[target] = recipient
        return recipient.history

    def forget(self, target: Target) -> None:
        self._recipients.pop(target, None)

    def due(self, wake: WakeRequest, gap: float, since: float, now: float) -> float | None:
        at = self.history(wake.target, wake.request).due(wake, gap, since, now)
        recipient = self._recipients.get(wake.target)
        if at is None or recipient is None:
            return at
        return None if recipient.version == wake.version else max(at, recipient.not_before)

    async def send(self, wake: WakeRequest) -> None:
        recipient = self._recipients.setdefault(wake.target, _Recipient())
        history = recipient.history
        before = history.last, dict(history.woken_for)
        wakeup = next_wakeup(wake, history.last, time.time())
        # Recorded first, as Flux's run can be seen before the patch returns.
        history.add(wakeup, wake.subjects)
        recipient.version = wake.version
        # helm-controller resets a release only if both annotations have the same value.
        annotations = dict.fromkeys((REQUESTED_AT, RESET_AT) if wake.reset else (REQUESTED_AT,), str(wakeup))
        # With the resourceVersion, the patch fails if Flux has started or a user has made a request.
        metadata = {"resourceVersion": str(wake.version), "annotations": annotations}
        try:
            await self._client.patch(wake.kind, wake.ref, {"metadata": metadata})
        except ApiError as error:
            history.restore(*before)
            if error.status not in (404, 409):
                log.warning("cannot wake %s: %s", wake.target, error)
                recipient.error_pause = min(max(1, 2 * recipient.error_pause), _LONGEST_ERROR_PAUSE)
                recipient.version, recipient.not_before = 0, time.time() + recipient.error_pause
        else:
            recipient.error_pause = 0
            metrics.WAKEUPS.labels(wake.kind.name, wake.reason).inc()
            log.info("%s %s (%s)", "reset" if wake.reset else "woke", wake.target, wake.reason)
