"""Finding the objects that still carry something of ours, and patching it off."""

import asyncio
from typing import NamedTuple

from webhook.cluster.client import ApiError, Client
from webhook.errors import FluxwardError
from webhook.kinds import SPECS
from webhook.model.kinds import Kind
from webhook.model.kube.raw import ref_of
from webhook.rules.inject.uninject import UninjectStep, next_step

_KINDS = tuple(kind for kind, spec in SPECS.items() if spec.injections or spec.woken)
_AT_ONCE = 8
# Two patches do it. The rest allow for conflicts, and for an API server that has not yet dropped our hook.
_MOST_PATCHES = 20


class Marked(NamedTuple):
    kind: Kind
    ref: str
    step: UninjectStep


class Cleanup:
    def __init__(self, client: Client, *, keep_windows: bool) -> None:
        self._client, self._keep_windows = client, keep_windows
        self._turns = asyncio.Semaphore(_AT_ONCE)

    async def find(self) -> list[Marked]:
        return [
            Marked(kind, ref_of(obj), step)
            for kind in _KINDS
            async for obj in self._client.list(kind)
            if (step := next_step(kind, obj, keep_windows=self._keep_windows))
        ]

    async def run(self) -> None:
        """Clean until a new list shows nothing. One object that cannot be written does not stop the rest."""
        failures: list[str] = []
        for _ in range(3):
            if not (marked := await self.find()):
                return
            outcomes = await asyncio.gather(*(self._clean(item.kind, item.ref) for item in marked))
            if failures := [outcome for outcome in outcomes if outcome]:
                break
        raise FluxwardError(
            "the server and the hooks are gone, but some objects still have our fields:\n  "
            + "\n  ".join(failures or ["something keeps putting them back"])
            + "\nPut that right, and run this again."
        )

    async def _clean(self, kind: Kind, ref: str) -> str:
        """Why it could not be cleaned, or an empty string."""
        async with self._turns:
            obj = None
            for attempt in range(_MOST_PATCHES):
                try:
                    obj = obj or await self._client.get(kind, ref)
                    if not (step := obj and next_step(kind, obj, keep_windows=self._keep_windows)):
                        return ""
                    await asyncio.sleep(0.2 if attempt > 2 else 0)
                    obj = await self._client.patch(kind, ref, step.patch)
                except ApiError as error:
                    if error.status not in (404, 409):
                        return f"{kind} {ref}: {error}"
                    obj = None
        return f"{kind} {ref}: it keeps changing"
