"""wait-deadlock at admission and in the audit, where only labels say who applies what."""

import random
from itertools import chain

import networkx
import pytest

from tests.support.helpers import PASS_PATIENCE, assert_denied, events, eventually, owned_by, warned
from webhook.kinds import APPLIER_KINDS, KINDS_BY_NAME, read_applier
from webhook.kinds.resourceset import RESOURCE_SET
from webhook.rules.checks import check_object
from webhook.rules.graph.index import index_of
from webhook.rules.lint import wait_deadlock
from webhook.rules.policy import Policy
from webhook.rules.waits.traversal import strong_components
from webhook.sandbox.manifests import load_documents
from webhook.sandbox.samples import helm_release, kustomization, resource_set

IN_SET = owned_by("n/set", "resourceset.fluxcd.controlplane.io")


def read(objects):
    kinds = (KINDS_BY_NAME.get(obj["kind"]) for obj in objects)
    return [
        read_applier(kind, obj) for kind, obj in zip(kinds, objects, strict=True) if kind in APPLIER_KINDS
    ]


def audited(*objects):
    return list(chain.from_iterable(wait_deadlock.check_whole(index_of(read(objects)))))


def needs(*objects, **more):
    entries = [{"apiVersion": obj["apiVersion"], "kind": obj["kind"], **obj["metadata"]} for obj in objects]
    return {"dependsOn": [entry | {"ready": True} | more for entry in entries]}


def steps(*names):
    return {"steps": [{"name": name, "resources": [kustomization(f"n/{name}")]} for name in names]}


PARENT, A, B = kustomization("n/parent", wait=True), resource_set("n/a"), resource_set("n/b")
OF_PARENT = owned_by("n/parent")
DEADLOCKS = {
    "a parent depends on its child": [
        kustomization("n/parent", "child"),
        kustomization("n/child", labels=OF_PARENT),
    ],
    "across kinds": [
        kustomization("n/apps", "parent"),
        PARENT,
        helm_release("n/ingress", "metrics", labels=OF_PARENT),
        helm_release("n/metrics", labels=owned_by("n/apps")),
    ],
    "two sets": [resource_set("n/a", **needs(B)), resource_set("n/b", **needs(A))],
    "one set": [resource_set("n/a", **needs(A))],
    "a set and its parent": [resource_set("n/set", labels=OF_PARENT, **needs(PARENT)), PARENT],
    "a set's child and the parent": [
        kustomization("n/child", "parent", labels=IN_SET),
        resource_set("n/set", labels=OF_PARENT, wait=True),
        PARENT,
    ],
    "a set and a child that it has yet to apply": [
        resource_set("n/set", resources=[kustomization("n/child")], **needs(kustomization("n/middle"))),
        kustomization("n/middle", "child"),
    ],
}
HARMLESS = {
    "sets that need each other to exist": [
        resource_set("n/a", **needs(B, ready=False)),
        resource_set("n/b", **needs(A)),
    ],
    "a set's own expression": [resource_set("n/a", **needs(A, readyExpr="true"))],
    "a user's own readyExpr": [
        PARENT,
        kustomization("n/child", {"name": "parent", "readyExpr": "true"}, labels=OF_PARENT),
    ],
    "a user's own health check": [
        kustomization("n/parent", wait=True, healthCheckExprs=[{"kind": "Kustomization", "current": "true"}]),
        kustomization("n/child", "parent", labels=OF_PARENT),
    ],
    "a parent that deploys elsewhere": [
        kustomization("n/parent", wait=True, kubeConfig={"secretRef": {"name": "k"}}),
        kustomization("n/child", "parent", labels=OF_PARENT),
    ],
    "two that apply each other": [
        kustomization("n/parent", labels=owned_by("n/b")),
        kustomization("n/b", "parent", labels=OF_PARENT),
    ],
    "a set that does not wait": [
        kustomization("n/child", "parent", labels=IN_SET),
        resource_set("n/set", labels=OF_PARENT),
        PARENT,
    ],
    "steps in order": [
        kustomization("n/two", "one", labels=IN_SET),
        resource_set("n/set", **steps("one", "two")),
    ],
    "a plain cycle, which is another rule's": [
        kustomization("n/a", "b", labels=OF_PARENT),
        kustomization("n/b", "a"),
        PARENT,
    ],
    "a plain cycle through an object that waits for its own release": [
        kustomization("n/parent", "b", wait=True),
        kustomization("n/b", "parent"),
        helm_release("n/release", labels=OF_PARENT),
    ],
}


@pytest.mark.parametrize("objects", DEADLOCKS.values(), ids=DEADLOCKS)
def test_the_audit_reports_it_once_and_whichever_object_comes_last_is_warned(objects):
    [finding] = audited(*objects)
    assert finding.ref == read(objects)[0].ref
    for last in read(objects):
        others = index_of(obj for obj in read(objects) if obj.target != last.target)
        assert [item.ref for item in wait_deadlock.check(last, others)] == [last.ref]


@pytest.mark.parametrize("objects", HARMLESS.values(), ids=HARMLESS)
def test_what_converges_is_left_alone(objects):
    assert audited(*objects) == []
    assert [item for obj in read(objects) for item in wait_deadlock.check(obj, index_of(read(objects)))] == []


def test_a_step_that_depends_on_a_later_one_is_found_in_the_spec_and_on_the_stored_child():
    obj = resource_set("n/set", **steps("one", "two"))
    assert list(check_object(RESOURCE_SET, obj, index_of(), Policy())) == []
    obj["spec"]["steps"][0]["resources"] = [kustomization("n/one", "two")]
    [finding] = check_object(RESOURCE_SET, obj, index_of(), Policy())
    assert "Kustomization n/two, which comes in a later step than Kustomization n/one" in finding.message
    assert [item.ref for item in audited(obj, kustomization("n/one", "two", labels=IN_SET))] == ["n/one"]


def test_each_child_that_depends_on_its_waiting_parent_is_named():
    children = [kustomization(f"n/{name}", "parent", labels=OF_PARENT) for name in "abc"]
    assert sorted(finding.ref for finding in audited(PARENT, *children)) == ["n/a", "n/b", "n/c"]


def test_a_release_that_only_waits_behind_a_deadlock_is_neither_named_nor_warned():
    objects = [
        kustomization("n/a", "child", wait=True),
        kustomization("n/child", labels=owned_by("n/owner")),
        kustomization("n/owner", "a"),
        helm_release("n/bystander", labels=owned_by("n/a")),
    ]
    [finding] = audited(*objects)
    assert "bystander" not in finding.message
    assert "drop the wait" not in finding.message
    assert list(wait_deadlock.check(read(objects)[-1], index_of(read(objects)))) == []


@pytest.mark.parametrize(("api_version", "kind", "count"), [("v1", "ConfigMap", 1), ("v1", "Namespace", 0)])
def test_an_entry_for_a_namespaced_kind_needs_a_namespace(api_version, kind, count):
    found = audited(resource_set("n/set", dependsOn=[{"apiVersion": api_version, "kind": kind, "name": "x"}]))
    assert [finding.field for finding in found] == [("spec", "dependsOn", 0)] * count


@pytest.mark.parametrize("seed", range(20))
def test_strong_components_agree_with_networkx_and_come_after_what_they_lead_to(seed):
    graph = networkx.gnm_random_graph(30, random.Random(seed).randint(10, 60), seed, directed=True)
    found = list(strong_components(graph, graph.successors))
    assert set(map(frozenset, found)) == set(map(frozenset, networkx.strongly_connected_components(graph)))
    place = {node: at for at, group in enumerate(found) for node in group}
    assert all(place[to] <= place[node] for node, to in graph.edges)


def random_fleet(seed):
    """Its objects, and the graph of what each needs in order to apply and to be ready."""
    chance, objects, graph = random.Random(seed), [], networkx.DiGraph()
    owners = {number: chance.randrange(number) for number in range(1, 7) if chance.random() < 0.6}
    for number in range(7):
        dependencies = [other for other in range(7) if other != number and chance.random() < 0.12]
        waits, labels = chance.random() < 0.5, owned_by(f"n/k{owners[number]}") if number in owners else {}
        names = (f"k{other}" for other in dependencies)
        objects.append(kustomization(f"n/k{number}", *names, labels=labels, wait=waits))
        graph.add_edge((number, "ready"), (number, "applied"))
        graph.add_edges_from(((number, "applied"), (other, "ready")) for other in dependencies)
        for child in (child for child, owner in owners.items() if owner == number):
            graph.add_edge((child, "applied"), (number, "applied"))
            graph.add_edges_from([((number, "ready"), (child, "ready"))] * waits)
    return objects, graph


def test_random_fleets_have_a_finding_if_networkx_finds_a_deadlock_and_none_names_an_object_twice():
    deadlocked = 0
    for seed in range(500):
        objects, graph = random_fleet(seed)
        found = audited(*objects)
        assert all(len(set(item.path)) == len(item.path) - 1 for item in found), seed
        edges = [(obj.ref, ref) for obj in read(objects) for ref in obj.dependencies]
        if networkx.is_directed_acyclic_graph(networkx.DiGraph(edges)):
            assert bool(found) != networkx.is_directed_acyclic_graph(graph), seed
            deadlocked += bool(found)
    assert deadlocked > 50


def test_no_real_cluster_has_a_false_deadlock(shared):
    for file in (shared / "corpus").glob("*/objects.yaml"):
        assert audited(*load_documents(file.read_bytes())) == [], file


def test_a_parent_that_turns_on_wait_is_warned_and_the_audit_names_the_child(api, ns):
    api.apply(kustomization(f"{ns}/parent")).checked()
    assert api.apply(kustomization(f"{ns}/child", "parent", labels=owned_by(f"{ns}/parent"))).warnings == []
    waiting = kustomization(f"{ns}/parent", wait=True)
    [warning] = eventually(lambda: warned(api.apply(waiting, dry_run=True), "wait-deadlock"))
    assert f"it health-checks Kustomization {ns}/child, which depends on" in warning
    api.apply(waiting).checked()
    eventually(
        lambda: "child" in [item["involvedObject"]["name"] for item in events(api, ns, "WaitDeadlock")],
        PASS_PATIENCE,
    )
    api.delete(waiting)


def test_under_enforce_only_a_new_deadlock_is_denied(api, ns, policy):
    def child(name, *dependencies, **spec):
        return kustomization(f"{ns}/{name}", *dependencies, labels=owned_by(f"{ns}/parent"), **spec)

    api.apply(kustomization(f"{ns}/parent", wait=True)).checked()
    api.apply(child("old", "parent")).checked()
    policy(lint={"wait-deadlock": "enforce"})
    assert_denied(api.apply(child("new", "parent")), "[wait-deadlock]")
    assert api.apply(child("old", "parent", suspend=True)).ok
    assert api.apply(child("old")).ok


def test_a_resource_set_is_warned_at_admission(api, ns):
    obj = resource_set(f"{ns}/a", **needs(resource_set(f"{ns}/a")))
    assert warned(api.apply(obj, dry_run=True), "wait-deadlock")
