"""The leader's watches on sources, and on the metadata of ConfigMaps, Secrets, namespaces and CRDs."""

import asyncio
import logging
from functools import partial

from webhook.cluster.ledger.store import LEDGER_NAME
from webhook.cluster.watch import Watch
from webhook.controllers.base import Controller, Result
from webhook.kinds.sources import SOURCE_KINDS, read_config, read_source
from webhook.model.kinds import CONFIG_MAP, CRD, NAMESPACE_KIND, Kind
from webhook.model.kube.raw import Json, is_terminating, ref_of
from webhook.model.objects import Target

log = logging.getLogger(__name__)

# A kind that the cluster lacks is looked for when an object waits for it, so the poll can be slow.
_ABSENT_POLL = 600.0
_LOOK_GAP = 5.0
_SYNC_PATIENCE = 4.0


class CauseWatcher(Controller):
    """Keeps `Causes` up to date, for the waker and the reports on deliveries."""

    name = "causes"
    turn = 1

    async def start(self) -> None:
        self._causes = causes = self.parts.causes
        self.on_stop.callback(causes.forget)
        self._watches = [
            Watch(
                self.client,
                kind,
                partial(self._put, kind),
                partial(self._drop, kind),
                unless_named=LEDGER_NAME if kind == CONFIG_MAP else "",  # it changes with every new edge
                metadata_only=kind not in SOURCE_KINDS,
                absent_poll=_ABSENT_POLL,
            )
            for kind in (*causes.kinds, NAMESPACE_KIND, CRD)
        ]
        for watch in self._watches:
            self.spawn(self._reveal(watch))
            await self.watch(watch)
        await asyncio.gather(*(watch.wait_synced(_SYNC_PATIENCE) for watch in self._watches))
        for watch in self._watches:
            if not watch.synced:  # a kind that we may not list stays hidden
                log.warning(
                    "the waker has no list of the kind %s yet, and goes on without it", watch.kind.name
                )
        causes.are_watched = True
        causes.tell(None)

    async def reconcile(self, target: Target) -> Result:
        """Ask for absent kinds that someone waits for: Flux may be installed or upgraded after us."""
        wanted = {item.kind for item in self._causes.awaited if isinstance(item, Target)}
        for watch in self._watches:
            if watch.synced and not watch.served and watch.kind.name in wanted:
                watch.request_list()
        return _LOOK_GAP

    async def _reveal(self, watch: Watch) -> None:
        await watch.wait_synced()
        self._causes.known.has_all_namespaces |= watch.kind == NAMESPACE_KIND
        self._causes.context.hidden.discard(watch.kind.name)
        if self._causes.are_watched:
            self._causes.tell(None)

    def _put(self, kind: Kind, raw: Json) -> None:
        target, causes = Target(kind.name, ref_of(raw)), self._causes
        if kind in SOURCE_KINDS:
            causes.context.sources[target] = read_source(kind, raw)
        elif kind == NAMESPACE_KIND:
            namespaces = causes.known.namespaces
            (namespaces.discard if is_terminating(raw) else namespaces.add)(target.ref)
        elif kind != CRD:  # which only prompts a look at what the API server serves
            causes.context.configs[target] = read_config(raw)
        causes.tell(target)

    def _drop(self, kind: Kind, ref: str) -> None:
        target, causes = Target(kind.name, ref), self._causes
        causes.context.sources.pop(target, None)
        causes.context.configs.pop(target, None)
        if kind == NAMESPACE_KIND:
            causes.known.namespaces.discard(ref)
        causes.tell(target)
