"""The parts of a replica that judge edges, put together as `webhook.server.replica` does."""

import asyncio

from webhook.admission.dependencies import DependencyValidator
from webhook.admission.releases import ReleaseValidator
from webhook.admission.write import CannotJudge
from webhook.cluster.cache import Cache
from webhook.cluster.client import ApiError
from webhook.cluster.ledger.dry_runs import DryRunStore
from webhook.cluster.ledger.note_cache import NoteCache
from webhook.cluster.ledger.reservations import Reservations
from webhook.cluster.ledger.store import Ledger
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.names import NAMESPACE

# The API server's, which is 60 s by default. Every second of a run costs each replica a timer.
REQUEST_TIMEOUT = 12
# Room for the notes of a run, but not for a flood as well.
NOTES_KEPT = 12


class KustomizationCache(Cache):
    """The kinds share nothing but the ledger, so the simulation watches one."""

    def __init__(self, client):
        super().__init__(client)
        self.watches = {KUSTOMIZATION: self.watches[KUSTOMIZATION]}

    @property
    def synced(self):
        return self.watches[KUSTOMIZATION].synced


class SimulatedReplica:
    def __init__(self, connection, identity, is_armed):
        self.connection = connection
        self.cache = KustomizationCache(connection)
        self.ledger = Ledger(connection, NAMESPACE, is_armed)
        reservations = Reservations(connection, self.cache, self.ledger, REQUEST_TIMEOUT)
        self.dry_runs = DryRunStore(self.ledger, identity, NoteCache(most_bytes=NOTES_KEPT * 650))
        self.validator = DependencyValidator(connection, self.cache, self.ledger, reservations, self.dry_runs)
        self.releases = ReleaseValidator(connection, self.cache, reservations, self.dry_runs, _no_rulings)
        self.has_started = False
        self.alive = True
        loops = (
            self.cache.watches[KUSTOMIZATION].run,
            self.ledger.watch.run,
            reservations.run,
            self.dry_runs.run,
        )
        self._tasks = [asyncio.create_task(_keep_running(loop)) for loop in loops]

    @property
    def ready(self):
        self.has_started = self.has_started or (self.cache.synced and self.dry_runs.registered)
        return self.has_started

    async def judge(self, write, record=None):
        """The rulings, or None if the API server got a request to retry, or no answer."""
        try:
            rulings = await (self.releases.judge(write, record) if record else self.validator.judge(write))
        except CannotJudge:
            return None
        return rulings if self.alive else None

    def crash(self):
        """It stores nothing more, and its answers go nowhere."""
        self.alive, self.connection.cut = False, True
        for task in self._tasks:
            if task.done():
                task.result()
            task.cancel()

    async def stop(self):
        await self.dry_runs.leave()
        self.crash()


async def _no_rulings(write):
    return []


async def _keep_running(loop):
    """Unlike the product's, this lets a bug end the loop, so that `crash` raises it."""
    while True:
        try:
            await loop()
        except ApiError:
            await asyncio.sleep(1)
