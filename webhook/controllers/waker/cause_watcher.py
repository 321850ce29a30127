"""The leader's watches on the metadata of namespaces and CRDs, for the objects that failed without them."""

import asyncio
from collections.abc import Callable

from webhook.cluster.client import Client
from webhook.cluster.watch import Watch
from webhook.model.kinds import CRD, NAMESPACE_KIND
from webhook.model.kube.raw import Json, is_terminating, ref_of, text
from webhook.model.objects import Target
from webhook.rules.wake.recovery import CauseIndex


class CauseWatcher:
    """Keeps `known.namespaces` up to date. A CRD only prompts a look at what the API server serves."""

    def __init__(
        self,
        client: Client,
        known: CauseIndex,
        namespace_changed: Callable[[Target], None],
        group_changed: Callable[[str], None],
    ) -> None:
        self._known, self._namespace_changed, self._group_changed = known, namespace_changed, group_changed
        self._watches = (
            Watch(client, NAMESPACE_KIND, self._put_namespace, self._drop_namespace, metadata_only=True),
            Watch(client, CRD, self._put_crd, lambda _: None, metadata_only=True),
        )

    async def run(self) -> None:
        await asyncio.gather(self._reveal_namespaces(), *(watch.run() for watch in self._watches))

    async def _reveal_namespaces(self) -> None:
        await self._watches[0].wait_synced()
        self._known.has_all_namespaces = True

    def _put_namespace(self, raw: Json) -> None:
        ref = ref_of(raw)
        if is_terminating(raw):
            self._drop_namespace(ref)
        elif ref not in self._known.namespaces:
            self._known.namespaces.add(ref)
            self._namespace_changed(Target(NAMESPACE_KIND.name, ref))

    def _drop_namespace(self, ref: str) -> None:
        self._known.namespaces.discard(ref)
        self._namespace_changed(Target(NAMESPACE_KIND.name, ref))

    def _put_crd(self, raw: Json) -> None:
        self._group_changed(text(raw, "metadata", "name").partition(".")[2])
