"""Listing kinds as widely as the user may: in the whole cluster, or else in one namespace."""

from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass, field

from webhook.cluster.client import ApiError, Client
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json


@dataclass
class VisibleObjects:
    """Iterate over it once. If it was refused a kind and found nothing else, it raises that refusal."""

    client: Client
    kinds: Iterable[Kind]
    namespace: str
    partial: list[Kind] = field(default_factory=list)
    """Those that could be listed in the namespace only."""
    refused: list[Kind] = field(default_factory=list)

    @property
    def unseen(self) -> list[str]:
        return [f"{kind}s outside {self.namespace}" for kind in self.partial] + [
            f"{kind}s" for kind in self.refused
        ]

    async def __aiter__(self) -> AsyncIterator[tuple[Kind, Json]]:
        refusal, found = None, False
        for kind in self.kinds:
            for scope in ("", self.namespace):
                try:
                    async for raw in self.client.list(kind, scope):
                        found = True
                        yield kind, raw
                except ApiError as error:
                    if error.status != 403:
                        raise
                    if scope:
                        refusal = refusal or error
                        self.refused.append(kind)
                else:
                    self.partial += [kind] if scope else []
                    break
        if refusal and not found:
            raise refusal
