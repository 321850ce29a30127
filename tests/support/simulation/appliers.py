"""Flux's part: one owner, and its attempts at a commit.

Each applier also says when docs/design.md allows one of its writes to close a cycle. It answers from
what the commit really holds, which the replicas have to work out from their notes.
"""

import asyncio
from functools import partial

from tests.support.helm import UNINSTALLS
from tests.support.simulation.cluster import NAMESPACE, Writer
from tests.support.simulation.oracle import on_a_cycle
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.kinds.resourceset import RESOURCE_SET
from webhook.model.objects import OWNER_LABELS
from webhook.rules.graph.commits import Applier


class KustomizeController:
    """Dry-runs every object at once, writes the changed ones in name order, and prunes last."""

    manager, owner_kind = "kustomize-controller", KUSTOMIZATION
    has_depth_promise = True
    reconciles = 3
    """How many a valid commit may take."""

    def __init__(self, cluster, prunes):
        self.cluster, self.prunes = cluster, prunes
        self._user = f"system:serviceaccount:flux-system:{self.manager}"
        prefix = OWNER_LABELS[self.owner_kind.name]
        labels = {f"{prefix}/name": "owner", f"{prefix}/namespace": NAMESPACE}
        self.writer = Writer.named(self._user, self.manager, labels)
        self._attempts = 0
        self._announced = {}
        self._ended = 0
        self.stopped_in_dry_runs = False

    def owned(self):
        return [
            name
            for name in self.cluster.oracle.graph
            if self.cluster.stored(name)["metadata"]["labels"] == self.writer.labels
        ]

    async def attempt(self, commit, flaw=None):
        """Whether the commit landed. A "typo" fails a dry run, and a "lint" finding the last write."""
        self._attempts += 1
        self.cluster.log("attempt", commit, flaw)
        self._report("Progressing", "Reconciliation in progress")
        landed = await self._apply(commit, flaw)
        if landed and self.prunes:
            self._prune(commit)
        self._ended += 1
        self._report("ProgressingWithRetry", "")
        return landed

    def leaving(self):
        """The objects that a valid commit may count on being deleted."""
        return self.owned() if self.prunes else []

    def _prune(self, commit):
        for name in self.owned():
            if name not in commit:
                self.cluster.delete(name)

    async def _apply(self, commit, flaw):
        cluster, pending = self.cluster, {}
        before, self._announced = self._announced, {}

        async def dry_run(name):
            await asyncio.sleep(cluster.rng.uniform(0, 0.03))
            old = cluster.stored(name)
            if (
                not old
                or old["metadata"]["labels"] != self.writer.labels
                or cluster.oracle.graph[name] != commit[name]
            ):
                pending[name] = cluster.oracle.adds(name, commit[name])
            if not await cluster.dry_run(self.writer, name, commit[name]):
                return False
            self._announced[name] = pending.get(name) and commit[name]
            return True

        names, passed = cluster.rng.sample(list(commit), len(commit)), []
        if cluster.unreliable and names and cluster.rng.random() < 0.3:
            # The note that a flood evicts matters most if it adds an edge.
            names.sort(key=lambda name: bool(cluster.oracle.adds(name, commit[name])))
            passed.append(await dry_run(names.pop()))
            cluster.flood()
        passed += await asyncio.gather(*map(dry_run, names))
        self.stopped_in_dry_runs = not all(passed)
        if not all(passed) or flaw == "typo":
            return False
        if flaw == "lint" and cluster.replicas:
            applier = Applier(self._user, self.owner_kind.name, f"{NAMESPACE}/owner")
            cluster.rng.choice(cluster.replicas).dry_runs.mark_will_be_denied(applier.scope(KUSTOMIZATION))
        added = []
        for name in sorted(pending):
            if flaw == "lint" and len(pending) == 1:
                return False
            may_excuse = partial(self._may_excuse, commit, pending, name, before.get(name) == commit[name])
            added += [(name, below) for below in cluster.oracle.adds(name, commit[name])]
            if not await cluster.apply(self.writer, name, commit[name], may_excuse):
                return False
            del pending[name]
        self._completed(added)
        return True

    def _may_excuse(self, commit, pending, name, repeated, since):
        """The rest of this very attempt leaves no cycle through an edge that it adds."""
        graph = self.cluster.oracle.throughout(since)
        for other, added in pending.items():
            graph[other] = [below for below in commit[other] if below in (*added, *graph.get(other, ()))]
        stored = self.cluster.oracle.graph
        new = [
            (other, below)
            for other, added in pending.items()
            for below in added
            if below not in stored.get(other, ())
        ]
        return not on_a_cycle(graph, new)

    def _completed(self, added):
        self.cluster.oracle.completed(added)

    def _report(self, reason, message, status=(), **spec):
        condition = {"type": "Reconciling", "status": "True", "reason": reason, "message": message}
        last_run = {"totalReconciliations": self._attempts, "lastReconciledDuration": f"{self._ended}ms"}
        owner = {
            "metadata": {"namespace": NAMESPACE, "name": "owner", "uid": "owner", "generation": 1},
            "spec": {"prune": self.prunes, **spec},
            "status": {"conditions": [condition], "history": [last_run]} | dict(status),
        }
        self.cluster.storage.put(self.owner_kind, owner)
        for replica in self.cluster.replicas if self.owner_kind == RESOURCE_SET else ():
            replica.cache.cluster.put(RESOURCE_SET, owner)  # they watch only Kustomizations here


class Hub(KustomizeController):
    """Applies through a kubeConfig, so its owner is on another cluster."""

    def __init__(self, cluster, prunes):
        super().__init__(cluster, prunes=True)
        self._guessed = False

    def _report(self, reason, message):
        pass

    def _may_excuse(self, commit, pending, name, repeated, since):
        """Only a repeated dry run shows that the notes are of two attempts."""
        if super()._may_excuse(commit, pending, name, repeated, since):
            return True
        self._guessed |= self._attempts > 1 and not repeated
        return self._attempts > 1 and not repeated

    def _completed(self, added):
        if not self._guessed:
            super()._completed(added)


class FluxOperatorSteps(KustomizeController):
    """A ResourceSet of two steps. The second has its dry runs only after the first is written."""

    manager, owner_kind = "flux-operator", RESOURCE_SET
    has_depth_promise = False

    def __init__(self, cluster, prunes):
        super().__init__(cluster, prunes=True)
        self._first_step = cluster.rng.sample("abcde", 2)
        self._in_first_step = False

    async def _apply(self, commit, flaw):
        first = {name: names for name, names in commit.items() if name in self._first_step}
        self._report("Progressing", "Reconciliation in progress", steps=[{}, {}])
        self._in_first_step = True
        if not await super()._apply(first, None):
            return False
        self._report("Progressing", 'Applying step 1/2 "first"', steps=[{}, {}])
        self._in_first_step = False
        return await super()._apply({name: commit[name] for name in commit if name not in first}, flaw)

    def _may_excuse(self, *arguments):
        return self._in_first_step or super()._may_excuse(*arguments)

    def _completed(self, added):
        if not self._in_first_step:
            super()._completed(added)


class HelmController(KustomizeController):
    """Upgrades a release: its record, then the writes with no dry runs, and last the deletions."""

    manager, owner_kind = "helm-controller", HELM_RELEASE
    reconciles = 1

    def __init__(self, cluster, prunes):
        super().__init__(cluster, prunes=True)
        self.uninstalls = cluster.rng.random() < 0.3
        self._deployed = None
        """The names in the last manifest that was deployed."""
        self._failed, self._added = False, []

    def leaving(self):
        """After a failed upgrade nothing shows which of the release's objects Helm will delete."""
        return [] if self._failed else super().leaving()

    def _prune(self, commit):
        for name in self._deployed:
            if name not in commit and name in self.owned():
                self.cluster.delete(name)
        self._deployed, self._failed = list(commit), False
        self._completed(self._added)

    def _report(self, reason, message):
        if self._deployed is None:
            self._deployed = self.owned()
        entries = [
            {"id": f"{NAMESPACE}_{name}_{KUSTOMIZATION.group}_Kustomization"} for name in self._deployed
        ]
        status = {
            "history": [{"status": "failed" if self._failed else "deployed", "version": self._attempts}],
            "inventory": {"entries": entries},
        }
        super()._report(reason, message, status, upgrade=UNINSTALLS if self.uninstalls else {})

    async def _apply(self, commit, flaw):
        cluster, oracle = self.cluster, self.cluster.oracle
        self._report("Progressing", "Running 'upgrade' action with timeout of 5m0s")
        since = oracle.now
        noticed = await cluster.store_record(self.writer, commit, fails_closed=self.uninstalls)
        if noticed is False or flaw == "typo":
            return False
        gone = [name for name in self._deployed if name not in commit]
        pending = {name: oracle.adds(name, names) for name, names in commit.items()}
        self._added = [(name, below) for name in commit for below in pending[name]]
        if noticed and self._is_cyclic(commit, gone, since):
            oracle.failures.append(("cyclic record", f"{commit} on {oracle.graph}"))
        if cluster.unreliable and cluster.rng.random() < 0.15:
            cluster.flood()

        def may_excuse(since):
            """Only the record excuses a cycle, unless a denial would uninstall the release."""
            return self.uninstalls or (noticed and not self._is_cyclic(commit, gone, since))

        self._failed = True
        for name in cluster.rng.sample(list(commit), len(commit)):
            denials = cluster.tally["denials of Helm's writes"]
            if not await cluster.apply(self.writer, name, commit[name], may_excuse):
                if self.uninstalls and cluster.tally["denials of Helm's writes"] > denials:
                    oracle.failures.append(("uninstalled", f"{commit} on {oracle.graph}"))
                return False
        return flaw != "lint"

    def _is_cyclic(self, commit, gone, since):
        """Whether an edge that it adds lies on a cycle of the graph that it leaves."""
        oracle = self.cluster.oracle
        final = oracle.throughout(since) | commit | dict.fromkeys(gone, ())
        return on_a_cycle(final, [edge for edge in self._added if not oracle.has_had(*edge, since)])

    def _completed(self, added):
        if not self.uninstalls:
            super()._completed(added)
