"""The graph keeps its depths up to date edge by edge. networkx works them out afresh, as the oracle."""

import random

import networkx as nx
import pytest

from tests.support.helpers import set_policy
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.rules.graph.dependency_graph import Graph
from webhook.rules.graph.edges import Change, violation
from webhook.sandbox.samples import kustomization


def oracle(edges):
    return nx.DiGraph((ref, dependency) for ref, listed in edges.items() for dependency in listed)


def expected_rule(edges, ref, new, max_depth):
    after = oracle(edges | {ref: new})
    if not nx.is_directed_acyclic_graph(after):
        return "cycle"
    return "depth" if new and nx.dag_longest_path_length(after) + 1 > max_depth else None


def random_writes(rng, names, count):
    for _ in range(count):
        yield rng.choice(names), tuple(rng.sample(names, rng.choice([0, 0, 1, 1, 1, 2, 3])))


@pytest.mark.parametrize("seed", range(30))
def test_verdicts_and_depths_on_random_writes(seed):
    rng = random.Random(seed)
    names, max_depth = [f"n/{i}" for i in range(rng.randint(4, 25))], rng.randint(2, 8)
    graph, edges = Graph(), {}
    for ref, new in random_writes(rng, names, 150):
        finding = violation(graph, Change.between(KUSTOMIZATION, ref, edges.get(ref, ()), new), max_depth)
        assert (finding and finding.rule) == expected_rule(edges, ref, new, max_depth)
        if finding:
            assert nx.is_path(oracle(edges | {ref: new}), finding.path)
            continue
        edges[ref] = new
        graph.set(ref, new)
        known = oracle(edges)
        for node in rng.sample(sorted(known), min(3, len(known))):
            for ours, reach in ((graph.below, nx.descendants), (graph.above, nx.ancestors)):
                assert (
                    ours(node) == nx.dag_longest_path_length(known.subgraph({node, *reach(known, node)})) + 1
                )


@pytest.mark.parametrize("seed", range(30))
def test_reachability_and_cycles_where_cycles_are_stored(seed):
    rng = random.Random(seed)
    names = [f"n/{i}" for i in range(rng.randint(4, 14))]
    graph, edges = Graph(), {}
    for ref, new in random_writes(rng, names, 100):
        edges[ref] = new
        graph.set(ref, new)
        known = oracle(edges)
        known.add_nodes_from(names)
        groups = [group for group in nx.strongly_connected_components(known) if known.subgraph(group).size()]
        start, goal = rng.sample(names, 2)
        for built in (graph, Graph(edges)):
            assert bool(built.path([start], goal)) == nx.has_path(known, start, goal)
            assert all(nx.is_path(known, cycle) and cycle[0] == cycle[-1] for cycle in built.cycles())
            assert all(any(cycle[0] in group for cycle in built.cycles()) for group in groups)
            if not groups and known.size():
                assert len(built.longest_chain()) == nx.dag_longest_path_length(known) + 1


def test_millions_of_paths_are_not_enumerated():
    layers = [[f"n/{level}-{i}" for i in range(6)] for level in range(40)]
    graph = Graph()
    for upper, lower in zip(layers[1:], layers, strict=False):
        for ref in upper:
            graph.set(ref, lower)
    finding = violation(graph, Change.between(KUSTOMIZATION, layers[0][0], (), (layers[-1][0],)), 50)
    assert len(finding.path) == 41


@pytest.mark.parametrize("seed", range(3))
def test_back_to_back_writes_and_deletes_through_the_api_server(sandbox, api, ns, policy, seed):
    """Nothing waits between writes, so a just-added edge must count and a just-removed one must not."""
    set_policy(sandbox, {"graph": {"maxDepth": 4}})
    rng, edges = random.Random(seed), {}
    for name, new in random_writes(rng, list("abcdefg"), 100):
        obj = kustomization(f"{ns}/{name}", *new)
        if rng.random() < 0.15:
            api.delete(obj)
            edges.pop(name, None)
            continue
        reply, rule = api.apply(obj), expected_rule(edges, name, new, 4)
        assert reply.message.endswith(f"[{rule}]") if rule else reply.ok, (edges, name, new, reply)
        if reply.ok:
            edges[name] = new
