"""Flux's part: one owner, and its attempts at a commit.

Each applier also says when docs/guarantee.md allows one of its writes to close a cycle. It answers from
what the commit really holds, which the replicas have to work out from their notes.
"""

import asyncio
from functools import partial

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

    def __init__(self, cluster, prunes):
        self.cluster, self.prunes = cluster, prunes
        self._user = f"system:serviceaccount:flux-system:{self.manager}"
        prefix = OWNER_LABELS[self.owner_kind.name]
        labels = {f"{prefix}/name": "owner", f"{prefix}/namespace": NAMESPACE}
        self.writer = Writer.named(self._user, self.manager, labels)
        self._attempts = 0
        self._announced = {}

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
            for name in self.owned():
                if name not in commit:
                    self.cluster.delete(name)
        self._report("ProgressingWithRetry", "")
        return landed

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

    def _report(self, reason, message, **spec):
        condition = {"type": "Reconciling", "status": "True", "reason": reason, "message": message}
        owner = {
            "metadata": {"namespace": NAMESPACE, "name": "owner", "uid": "owner", "generation": 1},
            "spec": {"prune": self.prunes, **spec},
            "status": {"conditions": [condition], "history": [{"totalReconciliations": self._attempts}]},
        }
        self.cluster.storage.put(self.owner_kind, owner)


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
    """Upgrades a release: no dry runs, and the writes all at once."""

    manager, owner_kind = "helm-controller", HELM_RELEASE
    has_depth_promise = False

    async def _apply(self, commit, flaw):
        self._report("Progressing", "Running 'upgrade' action with timeout of 5m0s")
        older = [name for name in self.owned() if self.cluster.oracle.graph[name]]

        def may_excuse(name, since):
            """No cycle is left without the edges of the release's other objects."""
            graph = self.cluster.oracle.throughout(since)
            kept = {other: () if other in (*older, *commit) else names for other, names in graph.items()}
            new = [(name, below) for below in self.cluster.oracle.adds(name, commit[name])]
            return not on_a_cycle(kept | {name: commit[name]}, new)

        writes = (
            self.cluster.apply(self.writer, name, commit[name], partial(may_excuse, name)) for name in commit
        )
        return all(await asyncio.gather(*writes))
