"""One run: commits, raced writes and faults at once. Then the faults end, and a valid commit must land."""

import asyncio
import gc
import random
from collections import Counter
from functools import cache

from tests.support.simulation.appliers import FluxOperatorSteps, HelmController, Hub, KustomizeController
from tests.support.simulation.clock import fake_time
from tests.support.simulation.cluster import SimulatedCluster, Writer
from tests.support.simulation.oracle import is_valid
from tests.support.simulation.replica import LATEST_MESSAGE, REQUEST_TIMEOUT
from webhook.cluster.batches import PAUSE
from webhook.cluster.ledger.store import LEDGER_NAME
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.kinds import CONFIG_MAP
from webhook.model.names import NAMESPACE
from webhook.model.stored.policy import GraphPolicy, PolicySpec
from webhook.rules.policy import Policy

IN_GIT, BY_HAND = "abcde", "pq"
PERSON = Writer.named("person", "kubectl")

_APPLIERS = [KustomizeController] * 7 + [Hub, FluxOperatorSteps] + [HelmController] * 2


def run_seeds(seeds):
    """What happened in all, and each failure as (seed, problem, graph)."""
    counts, failures = Counter(), []
    # A run is all cyclic garbage once it ends. One collection then is cheaper than several during it.
    gc.disable()
    try:
        for seed in seeds:
            cluster = run_seed(seed)
            counts.update(cluster.tally, runs=1)
            failures += [(seed, *failure) for failure in cluster.oracle.failures[:1]]
            del cluster
            gc.collect(0)
    finally:
        gc.enable()
    return counts, failures


def run_seed(seed):
    rng = random.Random(seed)
    with fake_time(rng) as loop:
        scenario = Scenario(rng)
        loop.run_until_complete(scenario.run())
    return scenario.cluster


@cache
def _policy(max_depth):
    return Policy(PolicySpec(graph=GraphPolicy(maxDepth=max_depth)))


class Scenario:
    def __init__(self, rng):
        applier = rng.choice(_APPLIERS)
        self.rng, self.max_depth = rng, rng.choice((3, 4, 50)) if applier.has_depth_promise else 50
        self.cluster = SimulatedCluster(rng, _policy(self.max_depth))
        self.applier = applier(self.cluster, prunes=rng.random() < 0.5)
        self.names = IN_GIT[: rng.randint(3, 4)]

    async def run(self):
        cluster, rng = self.cluster, self.rng
        self._populate()
        for _ in range(rng.choice((1, 2, 2, 3))):
            cluster.start_replica()
        await self._until(lambda: all(replica.ready for replica in cluster.replicas), 0.1)
        cluster.armed = cluster.unreliable = True
        others = [self._fault() for _ in range(rng.randint(0, 2))]
        if rng.random() < 0.4:
            others += self._raced_writes()
        if rng.random() < 0.3:
            others.append(self._dry_run(self._reversal()))
        await asyncio.gather(self._commits(), *others)
        await self._heal()
        if await self._land_a_valid_commit():
            await rng.choice((self._deny_a_cyclic_commit, self._deny_a_cyclic_commit, self._preview))()
        for replica in cluster.replicas:
            replica.crash()

    def _populate(self):
        graph = self._valid_commit({}, self.names + BY_HAND[0])
        self.cluster.oracle.assume(graph)
        for name, dependencies in graph.items():
            # Some objects of the commit were made by hand, and are still to be adopted.
            owned = name in IN_GIT and (self.rng.random() < 0.9 or not self.applier.has_depth_promise)
            self.cluster.store(
                self.cluster.build(name, dependencies, self.applier.writer.labels if owned else {})
            )

    async def _commits(self):
        rng, commit = self.rng, self._reversal()
        flaw = rng.choice((None, None, None, "typo", "typo", "lint"))
        self.cluster.tally["commits with a flaw"] += bool(flaw)
        landed = await self.applier.attempt(commit, flaw)
        await asyncio.sleep(rng.uniform(0, 0.3))
        if landed and rng.random() < 0.3:
            await self.applier.attempt(self._reversal())
        elif not landed:
            await self.applier.attempt(self._amended(commit) if rng.random() < 0.7 else commit)

    def _amended(self, commit):
        """The next commit has lost one of the changed objects, or has it as it is stored."""
        stored = self.cluster.oracle.graph
        name = self.rng.choice([name for name in commit if commit[name] != stored.get(name)] or list(commit))
        amended = {other: names for other, names in commit.items() if other != name}
        return amended | {name: stored[name]} if name in stored and self.rng.random() < 0.3 else amended

    def _reversal(self):
        """A commit that reverses an edge. It may also lead the old edge through a third object."""
        rng, stored = self.rng, self.cluster.oracle.graph
        commit = {name: stored.get(name, ()) for name in self.names}
        edges = [(name, below) for name in commit for below in commit[name] if below in commit]
        above, below = rng.choice(edges) if edges else rng.sample(self.names, 2)
        commit[above] = tuple(name for name in commit[above] if name != below)
        new = [(below, above)]
        if rng.random() < 0.45:
            third = rng.choice([name for name in self.names if name not in (above, below)])
            new += [(above, third), (third, below)]
        for name, dependency in new:
            commit[name] = tuple(dict.fromkeys((*commit[name], dependency)))
        return commit

    def _raced_writes(self):
        """People write the edges of a cycle at nearly one instant, and sometimes delete an object."""
        rng, cluster = self.rng, self.cluster
        cycle, start = rng.sample(BY_HAND + self.names[:2], rng.randint(2, 3)), rng.uniform(0, 0.3)

        async def write(name, below):
            await asyncio.sleep(start + rng.choice((0, 0.01, 0.2, 2)) * rng.random())
            if rng.random() < 0.1:
                cluster.delete(name)
            await cluster.apply(PERSON, name, (below,))
            cluster.write_status(rng.choice(cycle))

        cluster.tally["raced cycles"] += 1
        return list(map(write, cycle, cycle[1:] + cycle[:1]))

    async def _fault(self):
        rng, cluster = self.rng, self.cluster
        fault = rng.choices(
            (
                "lagging watches",
                "lossy connections",
                "cut connections",
                "crashes",
                "restarts",
                "lost ledgers",
            ),
            weights=(10, 3, 3, 3, 2, 1),
        )[0]
        await asyncio.sleep(rng.choice((0, 0.3)) * rng.random())
        if not cluster.replicas:
            return
        replica = rng.choice(cluster.replicas)
        cluster.tally[fault] += 1
        cluster.log(fault, cluster.replicas.index(replica))
        if fault == "lagging watches":
            replica.connection.lag[rng.choice((KUSTOMIZATION, CONFIG_MAP))] = rng.choice((0.05, 0.5, 4))
        elif fault == "lossy connections":
            replica.connection.lost_replies = 0.3
        elif fault == "cut connections":
            replica.connection.cut = True
        elif fault == "lost ledgers":
            cluster.storage.delete(CONFIG_MAP, f"{NAMESPACE}/{LEDGER_NAME}")
        else:
            cluster.replicas.remove(replica)
            cluster.start_replica()
            if fault == "restarts":
                await replica.stop()
            replica.crash()

    async def _heal(self):
        """End the faults, and wait for what they left: lagging watches, and writes that were never stored."""
        cluster = self.cluster
        cluster.unreliable = False
        for replica in cluster.replicas:
            replica.connection.heal()

        def settled(replica):
            ledger = cluster.storage.objects[CONFIG_MAP].get(f"{NAMESPACE}/{LEDGER_NAME}")
            return (
                ledger
                and replica.ready
                and replica.dry_runs.registered
                and str(replica.ledger.version) == ledger["metadata"]["resourceVersion"]
                and not replica.ledger.state.recovering
                and not replica.cache.cluster[KUSTOMIZATION].reserved
            )

        if cluster.tally["lagging watches"] or cluster.tally["cut connections"]:
            await asyncio.sleep(4)
        await self._until(lambda: all(map(settled, cluster.replicas)), 2)

    async def _until(self, condition, gap):
        async with asyncio.timeout(5 * REQUEST_TIMEOUT):
            while not condition():  # noqa: ASYNC110 (time is fake)
                await asyncio.sleep(gap)

    async def _land_a_valid_commit(self):
        cluster, stored, owned = self.cluster, self.cluster.oracle.graph, self.applier.owned()
        names = [name for name in IN_GIT if name in self.names or self.rng.random() < 0.2]
        others = {name: stored[name] for name in stored if name in BY_HAND}
        if leaving := self.applier.leaving():
            gone = self.rng.choice(leaving)
            if self.rng.random() < 0.3 and not any(gone in below for below in others.values()):
                names.remove(gone)
        # Later steps announce nothing, so the edges of an object that they adopt must go first.
        adopts = not self.applier.has_depth_promise and any(
            stored.get(name) for name in names if name not in owned
        )
        if (
            adopts
            or not is_valid(others, self.max_depth)
            or not (commit := self._valid_commit(others, names))
        ):
            return None
        cluster.tally["valid commits"] += 1
        await asyncio.sleep(LATEST_MESSAGE + PAUSE if isinstance(self.applier, Hub) else 0)
        for number in range(1, self.applier.reconciles + 1):
            if await self.applier.attempt(commit):
                cluster.tally[f"landed at reconcile {number}"] += 1
                return True
            if self.applier.stopped_in_dry_runs:
                cluster.oracle.failures.append(("valid dry run denied", f"{commit} on {stored}"))
            await asyncio.sleep(0.2)
        cluster.oracle.failures.append(("wedged", f"{commit} on {cluster.oracle.graph}"))
        return False

    async def _deny_a_cyclic_commit(self):
        """Its cycle runs through the owner's objects alone, and nothing of it may be stored."""
        cluster, before = self.cluster, self.cluster.oracle.graph
        commit = {name: before[name] for name in self.applier.owned()}
        if type(self.applier) is not KustomizeController or len(commit) < 2:
            return
        cycle = self.rng.sample(list(commit), self.rng.randint(2, len(commit)))
        for name, below in zip(cycle, cycle[1:] + cycle[:1], strict=True):
            commit[name] = tuple(dict.fromkeys((*commit[name], below)))
        if commit == {name: before[name] for name in commit}:
            return
        await asyncio.sleep(0.2)
        cluster.tally["cyclic commits"] += 1
        for _ in range(2):
            if await self.applier.attempt(commit) or cluster.oracle.graph != before:
                cluster.oracle.failures.append(("half applied", f"{commit} on {before}"))

    async def _dry_run(self, change):
        """A person's, in the order of the file."""
        self.cluster.tally["dry runs of a file"] += 1
        return [await self.cluster.dry_run(PERSON, name, names) for name, names in change.items()]

    async def _preview(self):
        """A person's dry run ends as the apply does, object by object."""
        cluster, stored = self.cluster, self.cluster.oracle.graph
        change = dict(self.rng.sample(list(self._reversal().items()), len(self.names)))
        await asyncio.sleep(LATEST_MESSAGE + PAUSE + 0.1)
        cluster.tally["previews"] += 1
        previewed = await self._dry_run(change)
        applied = []
        for name, names in change.items():
            applied.append(await cluster.apply(PERSON, name, names))
            await asyncio.sleep(0.1)
        if previewed != applied:
            cluster.oracle.failures.append(("wrong preview", f"{change} on {stored}"))

    def _valid_commit(self, others, names):
        density = self.rng.choice((0.25, 0.5))
        for tries in range(20):
            order = self.rng.sample(names, len(names))
            commit = {
                name: tuple(
                    below
                    for below in (*order[:place], *others)
                    if self.rng.random() < density * (1 - tries / 19)
                )
                for place, name in enumerate(order)
            }
            if is_valid(others | commit, self.max_depth):
                return dict(sorted(commit.items()))
        return None
