"""Cycles and over-deep chains are denied before they are stored, and nothing else is."""

import json

import pytest

from tests.support.helpers import assert_denied, chain, store_anyway
from webhook.sandbox.samples import helm_release, kustomization

both_kinds = pytest.mark.parametrize("make", [kustomization, helm_release])


@both_kinds
@pytest.mark.parametrize("dry_run", [False, True])
def test_a_cycle_is_denied_with_its_whole_path(api, ns, new_namespace, make, dry_run):
    other = new_namespace()
    api.apply(make(f"{ns}/a", f"{other}/b")).checked()
    api.apply(make(f"{other}/b", "c")).checked()
    closing = make(f"{other}/c", f"{ns}/a")
    cycle = f"{other}/c -> {ns}/a -> {other}/b -> {other}/c"
    assert_denied(
        api.apply(closing, dry_run=dry_run), f"{closing['kind']} {other}/c: dependency cycle: {cycle}."
    )
    assert api.get(closing).status == 404


def test_kubectl_shows_the_denial_on_a_server_dry_run(sandbox, api, ns):
    api.apply(kustomization(f"{ns}/a", "b")).checked()
    result = sandbox.plane.kubectl(
        "apply", "--dry-run=server", "-f-", stdin=json.dumps(kustomization(f"{ns}/b", "a"))
    )
    assert result.returncode == 1
    assert "(Forbidden)" in result.stderr
    assert f"{ns}/b -> {ns}/a -> {ns}/b" in result.stderr


def test_an_object_cannot_depend_on_itself(api, ns):
    assert_denied(api.create(kustomization(f"{ns}/a", "a")), f"{ns}/a -> {ns}/a.")


def test_kube_system_is_not_exempt(api):
    assert_denied(api.create(kustomization("kube-system/a", "a")), "cycle")


def test_a_dry_run_leaves_no_edge(api, ns):
    api.apply(kustomization(f"{ns}/a", "b"), dry_run=True).checked()
    assert api.apply(kustomization(f"{ns}/b", "a")).ok


def test_each_kind_has_its_own_graph(api, ns):
    api.apply(kustomization(f"{ns}/x", "y")).checked()
    assert api.apply(helm_release(f"{ns}/y", "x")).ok


def test_the_default_limit_is_fifty_objects(api, ns):
    *allowed, last = chain(ns, 51)
    for obj in allowed:
        api.apply(obj).checked()
    assert_denied(api.apply(last), "depth 51 is over the limit of 50", f"{ns}/c50 -> {ns}/c49", f"{ns}/c0.")


@both_kinds
def test_depth_counts_upwards_downwards_and_missing_dependencies(api, ns, policy, make):
    policy(graph={"maxDepth": 3})
    api.apply(make(f"{ns}/top", "middle")).checked()
    api.apply(make(f"{ns}/low", "absent")).checked()
    path = f"{ns}/top -> {ns}/middle -> {ns}/low -> {ns}/absent"
    assert_denied(api.apply(make(f"{ns}/middle", "low")), path)
    assert api.apply(make(f"{ns}/middle", "absent")).ok


def test_an_older_cycle_blocks_nothing_that_adds_no_violation(api, ns):
    a = kustomization(f"{ns}/a", "b")
    api.apply(a).checked()
    store_anyway(api, kustomization(f"{ns}/b", "a", "c"))
    assert api.patch(a, {"spec": {"suspend": True}}).ok
    assert api.patch(a, {"metadata": {"annotations": {"note": "x"}}}).ok
    assert api.apply(kustomization(f"{ns}/a", "b", "leaf")).ok
    assert api.apply(kustomization(f"{ns}/user", "a")).ok
    assert_denied(api.apply(kustomization(f"{ns}/c", "a")), "cycle")
    assert api.apply(kustomization(f"{ns}/b", "c")).ok


def test_an_older_deep_chain_can_be_repaired_but_not_deepened(api, ns, policy):
    for obj in chain(ns, 7):
        api.apply(obj).checked()
    policy(graph={"maxDepth": 3})
    assert api.apply(kustomization(f"{ns}/c6", "c3")).ok
    assert_denied(api.apply(kustomization(f"{ns}/c0", "deeper")), "[depth]")
    assert_denied(api.apply(kustomization(f"{ns}/new", "c3")), "[depth]")


def test_five_hundred_dependencies_are_the_limit(api, ns):
    names = [f"{'long-' * 10}{i}" for i in range(501)]
    api.apply(kustomization(f"{ns}/a", *names[:499])).checked()
    assert api.apply(kustomization(f"{ns}/a", *names[:500])).ok
    assert_denied(api.apply(kustomization(f"{ns}/a", *names)), "501 entries", "limit is 500")
    api.delete(kustomization(f"{ns}/a"))


def test_a_denial_never_holds_a_phrase_that_makes_flux_delete(api, ns):
    odd = ["x is immutable", "immutable field\nsecond line"]
    reply = api.apply(kustomization(f"{ns}/a", annotations={"fluxward.io/dependency-mode": odd[0]}))
    assert_denied(reply, "x is-immutable")
    reply = api.apply(kustomization(f"{ns}/a", *odd))
    assert len(reply.warnings) == 2
    assert "immutable-field\\nsecond line" in reply.warnings[1]


def test_opening_an_older_cycle_cannot_slip_in_a_deep_chain(api, ns, policy):
    policy(graph={"maxDepth": 3})
    for name, dependency in ("ta", "ba", "de"):
        api.apply(kustomization(f"{ns}/{name}", dependency)).checked()
    store_anyway(api, kustomization(f"{ns}/a", "b"))
    assert_denied(api.apply(kustomization(f"{ns}/b", "d")), "depth 5")
    assert api.apply(kustomization(f"{ns}/b")).ok


def test_an_older_overlong_list_may_shrink(api, ns):
    names = [f"d{i}" for i in range(600)]
    store_anyway(api, kustomization(f"{ns}/a", *names))
    assert api.apply(kustomization(f"{ns}/a", "group", *names[:520])).ok
    api.delete(kustomization(f"{ns}/a"))


@pytest.mark.parametrize(
    "entry", [{"name": "b", "namespace": "."}, {"name": ".."}, {"name": "a/b?c%"}, {"name": ""}]
)
def test_a_name_that_no_object_can_have_is_only_missing(api, ns, entry):
    assert "[missing-dependency]" in api.apply(kustomization(f"{ns}/a", entry)).warnings[0]
