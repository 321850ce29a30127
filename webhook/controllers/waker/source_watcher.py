"""The leader's watches on what Flux objects wait for: sources, and the metadata of ConfigMaps and Secrets."""

import asyncio
import logging
from collections.abc import Callable, Collection
from functools import partial

from webhook.cluster.client import Client
from webhook.cluster.ledger.store import LEDGER_NAME
from webhook.cluster.watch import Watch
from webhook.kinds.sources import SOURCE_KINDS, read_config, read_source
from webhook.model.kinds import CONFIG_MAP, SECRET, Kind
from webhook.model.kube.raw import Json, ref_of
from webhook.model.objects import Target
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.waits.waiting import WaitContext

log = logging.getLogger(__name__)

# A kind that the cluster lacks is looked for when an object waits for it, so the poll can be slow.
_ABSENT_POLL = 600.0
_LOOK_GAP = 5.0
_SYNC_PATIENCE = 5.0


class SourceWatcher:
    """Keeps `context` up to date. `changed` is called with each object that changes, or None for any."""

    def __init__(
        self,
        client: Client,
        cluster: ClusterIndex,
        changed: Callable[[Target | None], None],
        *,
        secrets: bool,
    ) -> None:
        kinds = (*SOURCE_KINDS, CONFIG_MAP, *([SECRET] if secrets else []))
        self.context = WaitContext(cluster, hidden={SECRET.name, *(kind.name for kind in kinds)})
        self._changed = changed
        self._watches = {
            kind.name: Watch(
                client,
                kind,
                partial(self._put, kind),
                partial(self._drop, kind),
                unless_named=LEDGER_NAME if kind == CONFIG_MAP else "",  # it changes with every new edge
                metadata_only=kind not in SOURCE_KINDS,
                absent_poll=_ABSENT_POLL,
            )
            for kind in kinds
        }

    async def run(self) -> None:
        watches = self._watches.values()
        await asyncio.gather(*(watch.run() for watch in watches), *map(self._reveal, watches))

    async def listed(self) -> None:
        """Wait for the first lists. A kind that we may not list stays hidden, and the rest go on."""
        waits = (
            watch.changed.until(partial(_is_synced, watch), _SYNC_PATIENCE)
            for watch in self._watches.values()
        )
        for name, synced in zip(self._watches, await asyncio.gather(*waits), strict=True):
            if not synced:
                log.warning("the waker has no list of the kind %s yet, and goes on without it", name)

    async def look_for(self, awaited: Collection[object]) -> None:
        """Keep asking for absent kinds that someone waits for: Flux may be installed or upgraded after us."""
        while True:
            await asyncio.sleep(_LOOK_GAP)
            wanted = {item.kind for item in awaited if isinstance(item, Target)}
            for name, watch in self._watches.items():
                if watch.synced and not watch.served and name in wanted:
                    watch.request_list()

    async def _reveal(self, watch: Watch) -> None:
        await watch.changed.until(partial(_is_synced, watch))
        self.context.hidden.discard(watch.kind.name)
        self._changed(None)

    def _put(self, kind: Kind, raw: Json) -> None:
        target = Target(kind.name, ref_of(raw))
        if kind in SOURCE_KINDS:
            self.context.sources[target] = read_source(kind, raw)
        else:
            self.context.configs[target] = read_config(raw)
        self._changed(target)

    def _drop(self, kind: Kind, ref: str) -> None:
        target = Target(kind.name, ref)
        self.context.sources.pop(target, None)
        self.context.configs.pop(target, None)
        self._changed(target)


def _is_synced(watch: Watch) -> bool:
    return watch.synced
