"""Valid commits converge and cyclic ones leave no cycle. The tests play the Flux controllers' part."""

import itertools
import random

import networkx as nx
import pytest

from tests.races.faults import routed
from tests.support.direct import Direct, review
from tests.support.helpers import (
    assert_denied,
    eventually,
    flux,
    owned_by,
    reconcile,
    warned,
)
from tests.support.recordings import recorded
from webhook.sandbox.samples import kustomization

KUSTOMIZE = "kustomize-controller"
FLUX_USER = f"system:serviceaccount:flux-system:{KUSTOMIZE}"
LIMIT = 4


def commit(ns, graph, owner="root"):
    return [
        kustomization(f"{ns}/{name}", *below, labels=owned_by(f"{ns}/{owner}"))
        for name, below in graph.items()
    ]


def stored(api, ns):
    objects = api.items(kustomization(f"{ns}/"))
    return {
        obj["metadata"]["name"]: [entry["name"] for entry in obj["spec"].get("dependsOn", [])]
        for obj in objects
        if obj["metadata"]["name"] != "root"
    }


def lands(api, ns, graph, between=lambda: None):
    """Reconcile up to three times, pruning last, and say how many it took."""
    client = flux(api)
    for attempt in (1, 2, 3):
        if (failure := reconcile(client, commit(ns, graph), between=between)) is None:
            for name in stored(api, ns).keys() - graph.keys():
                api.delete(kustomization(f"{ns}/{name}"))
            return attempt
        assert failure.status == 403
    return None


def leave_it_to_the_real_writes(api, ns):
    """No batch is denied while its owner shows no attempt."""
    api.apply(kustomization(f"{ns}/root", prune=True)).checked()
    eventually(lambda: api.apply(kustomization(f"{ns}/z0", "root"), dry_run=True).warnings == [])


def random_graph(rng):
    """Valid, and usually with a chain right at the limit."""
    while True:
        names = rng.sample("abcdefg", rng.randint(4, 7))
        graph = {name: [other for other in names[:i] if rng.random() < 0.4] for i, name in enumerate(names)}
        if LIMIT - (rng.random() < 0.1) <= nx.dag_longest_path_length(nx.DiGraph(graph)) + 1 <= LIMIT:
            return graph


@pytest.fixture
def apart(sandbox):
    """The dry runs' notes are taken by one replica, and the real writes are judged by another."""
    with routed(sandbox, *sandbox.live_replicas()[:2]):
        yield


@pytest.mark.parametrize("seed", range(3))
def test_any_valid_commit_lands_within_three_reconciles_and_no_cyclic_one_leaves_a_cycle(
    api, ns, policy, apart, seed
):
    policy(graph={"maxDepth": LIMIT})
    leave_it_to_the_real_writes(api, ns)
    rng, runs = random.Random(seed), itertools.count()

    def status_write():
        obj = kustomization(f"{ns}/{rng.choice('abcdefg')}")
        status = recorded("kustomization/ready") | {"lastHandledReconcileAt": str(next(runs))}
        api.patch(obj, {"status": status}, subresource="status")

    for _ in range(10):
        before, graph = stored(api, ns), random_graph(rng)
        if rng.random() < 0.3:
            top, *_, bottom = nx.dag_longest_path(nx.DiGraph(graph))
            graph[bottom] = [*graph[bottom], top]
            assert not lands(api, ns, graph, status_write), (before, graph)
            assert nx.is_directed_acyclic_graph(nx.DiGraph(stored(api, ns))), (before, graph)
        else:
            assert lands(api, ns, graph, status_write), (before, graph)
            assert stored(api, ns) == graph


def test_reversing_an_edge_lands_and_its_dry_run_only_warns(api, ns, apart):
    assert lands(api, ns, {"a": [], "b": ["a"]})
    (closing,) = commit(ns, {"a": ["b"]})
    assert warned(flux(api).apply(closing, dry_run=True, manager=KUSTOMIZE), "cycle")
    assert lands(api, ns, {"a": ["b"], "b": []})
    assert lands(api, ns, {"a": [], "b": ["a"]}) == 1


@pytest.mark.parametrize("top", [{"z": []}, {}], ids=["unlinked", "pruned"])
def test_one_end_of_a_chain_at_the_limit_shortens_and_the_other_lengthens(api, ns, policy, apart, top):
    policy(graph={"maxDepth": 3})
    assert lands(api, ns, {"z": ["y"], "y": ["b"], "b": []})
    assert lands(api, ns, {**top, "y": ["b"], "b": ["a"], "a": []})


def test_an_owner_that_does_not_prune_gets_no_excuse_for_what_left_git(api, ns, policy):
    policy(graph={"maxDepth": 3})
    assert lands(api, ns, {"z": ["y"], "y": ["b"], "b": []})
    api.apply(kustomization(f"{ns}/root", prune=False)).checked()
    assert not lands(api, ns, {"y": ["b"], "b": ["a"], "a": []})


def test_a_cyclic_commit_is_not_half_applied(api, ns, apart):
    assert lands(api, ns, {"a": [], "m": [], "z": ["a"]})
    assert not lands(api, ns, {"a": ["z"], "m": ["a"], "z": ["m"]})
    assert stored(api, ns) == {"a": [], "m": [], "z": ["a"]}


def test_a_replica_that_dies_with_its_notes_costs_one_reconcile(sandbox, api, ns):
    assert lands(api, ns, {"a": [], "b": ["a"]})
    sandbox.live_replicas()[0].process.end()
    sandbox.wait_for_hooks()
    assert lands(api, ns, {"a": ["b"], "b": []}) == 2


def test_a_person_with_fluxs_field_manager_gets_plain_denials(api, ns):
    assert lands(api, ns, {"a": [], "b": ["a"]})
    assert_denied(api.apply(*commit(ns, {"a": ["b"]}), dry_run=True, manager=KUSTOMIZE), "cycle")


def test_the_policy_says_who_is_an_applier(api, ns, policy):
    assert lands(api, ns, {"a": [], "b": ["a"]})
    policy(graph={"appliers": ["admin"]})
    assert not lands(api, ns, {"a": ["b"], "b": []})
    assert any(reconcile(api, commit(ns, {"a": ["b"], "b": []})) is None for _ in range(2))


def test_a_reversal_across_two_owners_is_told_to_take_two_commits(api, ns):
    assert reconcile(flux(api), commit(ns, {"b": ["a"]}, owner="other")) is None
    assert_denied(reconcile(flux(api), commit(ns, {"a": ["b"]})), "split it into two commits")


class TestWhatCouldLeaveACycle:
    """With `z -> a` stored, `a -> z` is excused only if the rest of its commit will undo the cycle."""

    CYCLIC = (("a", "z"), ("m", "a"), ("z", "m"))

    @pytest.fixture
    def dry_run(self, api, ns):
        leave_it_to_the_real_writes(api, ns)
        assert lands(api, ns, {"a": [], "m": [], "z": ["a"]})
        return lambda name, *below: (
            flux(api).apply(*commit(ns, {name: below}), dry_run=True, manager=KUSTOMIZE).checked()
        )

    @staticmethod
    def assert_not_excused(api, ns, *words):
        assert_denied(flux(api).apply(*commit(ns, {"a": ["z"]}), manager=KUSTOMIZE), "cycle", *words)

    def test_an_object_that_is_suspended_after_its_dry_run(self, api, ns, dry_run):
        for edge in self.CYCLIC:
            dry_run(*edge)
        api.patch(kustomization(f"{ns}/m"), {"spec": {"suspend": True}}).checked()
        self.assert_not_excused(api, ns)

    def test_a_dry_run_that_the_mutating_hook_missed(self, sandbox, api, ns, dry_run):
        dry_run("a", "z")
        dry_run("z", "m")
        (new,) = commit(ns, {"m": ["a"]})
        applier = {"userInfo": {"username": FLUX_USER}, "options": {"fieldManager": KUSTOMIZE}}
        Direct(sandbox, sandbox.live_replicas()[0].port).ask(
            "/validate", review(new, api.get(new).body, **applier)
        )
        self.assert_not_excused(api, ns)

    @pytest.mark.parametrize("ending", ["end", "stop"])
    def test_a_note_that_went_with_its_replica(self, sandbox, api, ns, new_namespace, dry_run, ending):
        going, staying = sandbox.live_replicas()[:2]
        with routed(sandbox, going, going):
            dry_run("m", "a")
        getattr(going.process, ending)()
        with routed(sandbox, staying, staying):
            elsewhere = new_namespace()
            assert lands(api, elsewhere, {"a": [], "b": ["a"]})
            assert lands(api, elsewhere, {"a": ["b"], "b": []}) == 2
            dry_run("a", "z")
            dry_run("z", "m")
            self.assert_not_excused(api, ns, "retry")

    def test_a_later_write_that_another_rule_will_deny(self, api, ns, policy, dry_run):
        policy(lint={"slow-retry": "enforce"})
        first, last = commit(ns, {"a": ["z"], "z": []})
        slow = last | {"spec": last["spec"] | {"interval": "1h"}}
        assert all(reconcile(flux(api), [first, slow]) for _ in range(3))
        assert stored(api, ns)["a"] == []
        assert lands(api, ns, {"a": ["z"], "z": []})


def test_a_reversal_that_ends_too_deep_is_told_so_unless_depth_only_warns(api, ns, policy):
    assert lands(api, ns, {"y": ["b"], "b": ["a"], "a": []})
    deeper = {"y": ["a"], "a": ["b"], "b": ["c"], "c": []}
    policy(graph={"maxDepth": 3})
    assert not lands(api, ns, deeper)
    assert_denied(reconcile(flux(api), commit(ns, deeper)), "dependency depth 4")
    leave_it_to_the_real_writes(api, ns)
    assert not lands(api, ns, deeper)
    denial = reconcile(flux(api), commit(ns, deeper))
    assert_denied(denial, "The whole commit is invalid too: dependency depth 4")
    policy(graph={"maxDepth": 3}, lint={"depth": "warn"})
    assert lands(api, ns, deeper)
