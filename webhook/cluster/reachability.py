"""Proof that the API server can call a replica, through the Service and whatever firewall lies between.

A replica cannot tell that from its own health. So it asks the API server for a dry run that only the hook
`probe.fluxward.io` matches. A replica always denies that request, and the denial is the proof.
"""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from webhook.cluster.client import ApiError, Client
from webhook.cluster.tasks import Signal
from webhook.model.findings import plain, shorten
from webhook.model.kinds import CONFIG_MAP
from webhook.model.names import PROBE_ANSWER, PROBE_LABEL
from webhook.server import metrics

log = logging.getLogger(__name__)

NO_ANSWER = (
    "the dry run passed with no answer from fluxward. The hook probe.fluxward.io is missing, "
    "or it fails open and could not be called"
)
# Long enough to arm both configurations. Hooks that someone disarms later need a new proof.
_FRESH_FOR = 3.0
# A new pod joins the Service after one period of its readiness probe, so the first tries may fail.
_REPORT_AFTER = 10.0
_REPORT_EVERY = 30 * 60.0  # the API server keeps an Event for an hour
_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 5.0


async def probe(client: Client, namespace: str) -> str:
    """Why the API server did not reach a replica, or an empty string if it did.

    Raises an ApiError if the request was refused before any hook was tried.
    """
    obj = {"metadata": {"name": "fluxward-probe", "labels": {PROBE_LABEL: "true"}}}
    path = await client.path(CONFIG_MAP, f"{namespace}/")
    try:
        await client.request("POST", path, query={"dryRun": "All"}, body=obj)
    except ApiError as error:
        if error.status == 403 and PROBE_ANSWER in str(error):
            return ""
        if error.status != 500:
            raise
        return plain(shorten(str(error), 600))
    return NO_ANSWER


class Reachability:
    """Probes once the replica is ready, and again before each arming. It is silent otherwise."""

    def __init__(self, client: Client, namespace: str, report: Callable[[str], Awaitable[None]]) -> None:
        self.problem = "the first dry run is under way"
        """Why the latest probe failed, or an empty string."""
        self._client, self._namespace, self._report = client, namespace, report
        self._proved_at = -math.inf
        self._wanted = True
        self._asked = Signal()
        metrics.REACHABLE.set_function(lambda: not self.problem)

    def is_proved(self) -> bool:
        """Whether a replica has just been reached. If not, this asks for a probe."""
        if time.monotonic() - self._proved_at < _FRESH_FOR:
            return True
        self._wanted = True
        self._asked.fire()
        return False

    async def run(self) -> None:
        while True:
            await self._asked.until(lambda: self._wanted)
            await self._probe_until_reached()
            self._proved_at, self._wanted = time.monotonic(), False

    async def _probe_until_reached(self) -> None:
        pause, report_at = _FIRST_PAUSE, time.monotonic() + _REPORT_AFTER
        while True:
            try:
                self.problem = await probe(self._client, self._namespace)
            except ApiError as error:
                self.problem = f"the dry run failed: {plain(shorten(str(error), 600))}"
            if not self.problem:
                log.info("the API server reached a replica")
                return
            if time.monotonic() >= report_at:
                log.warning("the API server has not reached a replica: %s", self.problem)
                with suppress(ApiError):  # the next failure tries again
                    await self._report(self.problem)
                    report_at = time.monotonic() + _REPORT_EVERY
            await asyncio.sleep(pause)
            pause = min(1.5 * pause, _LONGEST_PAUSE)
