"""The API server's side of a write: the two hooks, and then a store that may be late, or never happen."""

import asyncio
import itertools
from collections import Counter
from typing import NamedTuple

from tests.support.helm import HELM
from tests.support.simulation.oracle import Oracle
from tests.support.simulation.replica import NOTES_KEPT, REQUEST_TIMEOUT, SimulatedLink, SimulatedReplica
from tests.support.simulation.storage import SimulatedConnection, Storage
from webhook.admission.write import Write
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.kube.raw import ref_of
from webhook.model.kube.review import AdmissionRequest
from webhook.model.names import Action
from webhook.model.stored.ledger import Note
from webhook.rules.helm.record import Record

NAMESPACE = "n"
# Our share of each hook's timeoutSeconds.
_MUTATE_TIMEOUT, _GRAPH_TIMEOUT = 1.6, 8.0


class Writer(NamedTuple):
    dry_run: AdmissionRequest
    real: AdmissionRequest
    labels: dict

    @classmethod
    def named(cls, user, manager, labels=None):
        fields = {"uid": "1", "kind": {}, "operation": "UPDATE", "userInfo": {"username": user}}
        requests = (
            AdmissionRequest(**fields, options={"fieldManager": manager}, dryRun=dry) for dry in (True, False)
        )
        return cls(*requests, labels or {})


class SimulatedCluster:
    """Kustomizations are known by their bare names, and a graph maps each name to its dependencies."""

    def __init__(self, rng, policy):
        self.rng, self.policy, self.settings = rng, policy, policy.settings(NAMESPACE, {})
        self.tally, self.trace = Counter(), []
        self.storage, self.replicas = Storage(), []
        self.oracle = Oracle(self.settings.graph.max_depth)
        self.unreliable = False
        """Whether the mutating hook may fail open, and an admitted write be slow or come to nothing."""
        self.silence = rng.choice((0, 0, 0.2, 1))
        """The share of the messages between replicas that get no answer, while it is unreliable."""
        self.loses_batches = rng.random() < 0.4
        """Then only the real writes are judged, while it is unreliable."""
        self.armed = False
        self._numbers = itertools.count()

    def log(self, *words):
        self.trace.append((round(asyncio.get_running_loop().time(), 3), *words))

    def start_replica(self):
        async def is_armed():
            return self.armed

        connection = SimulatedConnection(self.storage, self.rng, self.tally)
        self.replicas.append(
            SimulatedReplica(connection, f"replica-{next(self._numbers)}", is_armed, SimulatedLink(self))
        )

    def stored(self, name):
        return self.storage.objects[KUSTOMIZATION].get(f"{NAMESPACE}/{name}")

    def build(self, name, dependencies, labels):
        old = self.stored(name)
        before = (
            old["metadata"] if old else {"uid": f"uid-{next(self._numbers)}", "generation": 0, "labels": {}}
        )
        changes = {"generation": before["generation"] + 1, "labels": labels or before["labels"]}
        metadata = before | changes | {"namespace": NAMESPACE, "name": name}
        return {"metadata": metadata, "spec": {"dependsOn": [{"name": below} for below in dependencies]}}

    def store(self, obj, excusable=False):
        self.storage.put(KUSTOMIZATION, obj)
        names = tuple(entry["name"] for entry in obj["spec"]["dependsOn"])
        self.oracle.stored(obj["metadata"]["name"], names, excusable)

    def delete(self, name):
        self.log("delete", name)
        self.storage.delete(KUSTOMIZATION, f"{NAMESPACE}/{name}")
        self.oracle.deleted(name)

    def write_status(self, name):
        if obj := self.stored(name):
            self.storage.put(KUSTOMIZATION, obj)

    def flood(self):
        """Other owners' dry runs reach most replicas, and push out the notes that they have so far."""
        self.tally["floods of dry runs"] += 1
        for replica in self.replicas:
            if self.rng.random() < 0.8:
                self.log("flood", self.replicas.index(replica))
                for number in range(NOTES_KEPT + 1):
                    replica.dry_runs.note("others", f"other/{number}", Note(uid="", generation=0, names=None))

    async def dry_run(self, writer, name, dependencies):
        """Whether it passed."""
        obj, old = self.build(name, dependencies, writer.labels), self.stored(name)
        adds = self.oracle.adds(name, dependencies)
        if (replica := self._route()) and not self.happens(0.05, "mutating hook skipped"):
            rulings = await replica.mutate(self._write(writer.dry_run, obj, old, _MUTATE_TIMEOUT))
            if denials := [ruling.finding.message for ruling in rulings if ruling.action is Action.ENFORCE]:
                self.tally["unchanged dry runs denied"] += 1
                self.log("dry run refused", name, *denials)
                if not self.happens(0.2, "denials that came too late"):
                    return False
        return not adds or await self._review(writer.dry_run, obj, old) is not None

    async def store_record(self, writer, commit, fails_closed):
        """Whether Helm's record passed, or None if it was stored with no review."""
        replica = self._route()
        if replica is None or self.happens(0.2, "lost notices"):
            return False if fails_closed and replica is None else None
        objects = [(KUSTOMIZATION, self.build(name, names, writer.labels)) for name, names in commit.items()]
        secret = {"metadata": {"namespace": NAMESPACE, "labels": {"name": "owner"}}}
        rulings = await replica.judge(self._write(writer.real, secret, None, _GRAPH_TIMEOUT), Record(objects))
        self.tally["records denied"] += bool(rulings)
        self.log("record", *(ruling.finding.message for ruling in rulings or ()))
        return rulings == []

    async def apply(self, writer, name, dependencies, may_excuse=lambda since: False):
        """Whether the writer was told that it is stored. `may_excuse` knows what the commit really holds."""
        loop = asyncio.get_running_loop()
        deadline = loop.time() + REQUEST_TIMEOUT
        while True:
            obj, old, since = (
                self.build(name, dependencies, writer.labels),
                self.stored(name),
                self.oracle.now,
            )
            rulings = (
                await self._review(writer.real, obj, old) if self.oracle.adds(name, dependencies) else []
            )
            if rulings is None or self.happens(0.03, "admitted but never stored"):
                return False
            excused = any(ruling.excused for ruling in rulings)
            self.tally["writes excused"] += excused
            self.oracle.checks_depth &= not excused
            excusable = excused and may_excuse(since)
            slow = self.happens(0.05, "slow stores")
            await asyncio.sleep(self.rng.uniform(0, REQUEST_TIMEOUT / 3 if slow else 0.02))
            if loop.time() > deadline:
                return False
            # If the object has changed meanwhile, the API server starts again from the new one.
            if self.stored(name) is old:
                self.log("stored", name, dependencies, "excused" if excused else "")
                self.tally["writes stored"] += 1
                self.store(obj, excusable)
                return not self.happens(0.02, "lost replies")

    async def _review(self, request, obj, old):
        """The graph hook's rulings if it admits the write, and else None."""
        replica = self._route()
        rulings = await replica.judge(self._write(request, obj, old, _GRAPH_TIMEOUT)) if replica else None
        denials = [ruling.finding.message for ruling in rulings or () if ruling.action is Action.ENFORCE]
        if rulings is not None and not denials:
            return rulings
        self.tally["denials" if denials else "requests to retry"] += 1
        self.tally["denials of Helm's writes"] += bool(denials) and request.options["fieldManager"] == HELM
        self.log("dry run" if request.dry_run else "write", "refused", ref_of(obj), *denials)
        return None

    def _write(self, request, obj, old, timeout):
        request = request.model_copy(update={"uid": str(next(self._numbers))})
        return Write(request, KUSTOMIZATION, obj, old, self.policy, self.settings, timeout)

    def _route(self):
        ready = [replica for replica in self.replicas if replica.ready]
        return self.rng.choice(ready) if ready else None

    def happens(self, chance, name):
        happens = self.unreliable and self.rng.random() < chance
        self.tally[name] += happens
        return happens
