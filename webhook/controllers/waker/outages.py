"""Sets going again what failed because fluxward did not answer, or could not judge."""

from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from webhook.cluster.cache import Cache
from webhook.cluster.client import Client
from webhook.cluster.policy import PolicySource
from webhook.controllers.waker.loop import Waker
from webhook.model.names import REQUESTED_AT
from webhook.model.objects import FluxObject
from webhook.rules.wake.recovery import Recovery, failure_reason


class OutageWaker(Waker):
    """Every replica runs one, as after a crash there is no leader until the old lease has run out.

    A wake-up carries a resourceVersion and is recorded on the object, so only one replica's is stored.
    """

    def __init__(
        self,
        client: Client,
        cache: Cache,
        policies: PolicySource,
        is_serving: Callable[[], Awaitable[bool]],
        could_not_judge_at: Callable[[], float],
    ) -> None:
        super().__init__(client, cache, policies, secrets=False, is_serving=is_serving)
        self._could_not_judge_at = could_not_judge_at

    async def _start_watches(self, start: Callable[[Coroutine[Any, Any, None]], object]) -> None:
        """None: the cache is enough. Flux itself checks the source and values when it runs."""

    def _takes(self, obj: FluxObject) -> bool:
        return failure_reason(obj) is Recovery.OUTAGE

    def _remembers(self, obj: FluxObject) -> bool:
        """It must also see the end of a failure for which another replica sent the wake-up."""
        return f":{Recovery.OUTAGE}:" in obj.annotations.get(REQUESTED_AT, "") or super()._remembers(obj)

    def _known_lack(self, obj: FluxObject) -> float:
        """A probe shows neither a refusal by this replica, nor a failure from before it started."""
        ready = obj.progress.condition("Ready")
        failed_at = (ready and ready.since) or 0
        return max(self._could_not_judge_at(), failed_at if failed_at < self._started else 0)
