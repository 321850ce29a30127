"""The parts of a replica that judge edges, put together as `webhook.server.replica` does."""

import asyncio

from webhook.admission.batches import Batches
from webhook.admission.dependencies import DependencyValidator
from webhook.admission.notes import note_dry_run
from webhook.admission.releases import ReleaseValidator
from webhook.admission.write import CannotJudge
from webhook.cluster.batches import BatchStore
from webhook.cluster.cache import Cache
from webhook.cluster.client import ApiError
from webhook.cluster.ledger.dry_runs import DryRunStore
from webhook.cluster.ledger.note_cache import NoteCache
from webhook.cluster.ledger.reservations import Reservations
from webhook.cluster.ledger.store import Ledger
from webhook.cluster.replicas import PATIENCE
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.names import NAMESPACE

# The API server's, which is 60 s by default. Every second of a run costs each replica a timer.
REQUEST_TIMEOUT = 12
# Room for the notes of a run, but not for a flood as well.
NOTES_KEPT = 12
LATEST_MESSAGE = 3


class KustomizationCache(Cache):
    """The kinds share nothing but the ledger, so the simulation watches one."""

    def __init__(self, client):
        super().__init__(client)
        self.watches = {KUSTOMIZATION: self.watches[KUSTOMIZATION]}

    @property
    def synced(self):
        return self.watches[KUSTOMIZATION].synced


class SimulatedLink:
    """The network between the replicas. A message may be lost, or arrive after its sender has given up."""

    has_peers = True

    def __init__(self, cluster):
        self.cluster, self.on_message = cluster, None

    async def send(self, message):
        links = [replica.link for replica in self.cluster.replicas if replica.link is not self]
        return await asyncio.gather(*(self._send(link, message) for link in links))

    async def _send(self, link, message):
        cluster = self.cluster
        if cluster.happens(cluster.silence, "peers that do not answer"):
            if cluster.rng.random() < 0.5:
                asyncio.get_running_loop().call_later(
                    cluster.rng.uniform(0, LATEST_MESSAGE), link.on_message, message
                )
            await asyncio.sleep(cluster.rng.choice((0, PATIENCE)))
            return None
        await asyncio.sleep(cluster.rng.uniform(0, 0.003))
        return link.on_message(message)


class SimulatedReplica:
    def __init__(self, connection, identity, is_armed, link):
        self.connection = connection
        self.cache = KustomizationCache(connection)
        self.ledger = Ledger(connection, NAMESPACE, is_armed)
        reservations = Reservations(connection, self.cache, self.ledger, REQUEST_TIMEOUT)
        self.dry_runs = DryRunStore(self.ledger, identity, NoteCache(most_bytes=NOTES_KEPT * 650))
        self.validator = DependencyValidator(connection, self.cache, self.ledger, reservations, self.dry_runs)
        self.releases = ReleaseValidator(connection, self.cache, reservations, self.dry_runs, _no_rulings)
        self.link, store = link, BatchStore(link, self.dry_runs.disown)
        self.batches = Batches(connection, self.cache, reservations, store)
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

    async def mutate(self, write):
        """The mutate hook's rulings on a dry run."""
        dry_run = await self._join(write)
        await note_dry_run(self.dry_runs, write)
        return await dry_run.after_lint(write.object, []) if dry_run else []

    async def judge(self, write, record=None):
        """The rulings, or None if the API server got a request to retry, or no answer."""
        try:
            dry_run = await self._join(write)
            earlier = dry_run.earlier_objects(adds_edges=True) if dry_run else ()
            rulings = await (
                self.releases.judge(write, record) if record else self.validator.judge(write, earlier)
            )
            rulings = await dry_run.after_graph(rulings) if dry_run else rulings
        except CannotJudge:
            return None
        return rulings if self.alive else None

    async def _join(self, write):
        cluster = self.link.cluster
        return None if cluster.unreliable and cluster.loses_batches else await self.batches.join(write)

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


async def _no_rulings(write, earlier):
    return []


async def _keep_running(loop):
    """Unlike the product's, this lets a bug end the loop, so that `crash` raises it."""
    while True:
        try:
            await loop()
        except ApiError:
            await asyncio.sleep(1)
