"""The rules on health checks and release names, in the audit and on a write."""

import pytest

from tests.support.helpers import eventually, owned_by, warned
from webhook.kinds import kind_of
from webhook.kinds.flux import read_object
from webhook.rules.checks import audit_cluster, check_object
from webhook.rules.graph.index import index_of
from webhook.rules.policy import Policy
from webhook.sandbox.samples import helm_release, kustomization


def index(*objects):
    return index_of(read_object(kind_of(obj), obj) for obj in objects)


def audited(cluster):
    found = (item.finding for batch in audit_cluster(cluster, Policy(), 0, everywhere=True) for item in batch)
    return [(finding.rule, finding.ref) for finding in found]


def written(obj, cluster):
    return list(check_object(kind_of(obj), obj, cluster, Policy()))


def checking(name, ns="n", **spec):
    return kustomization(
        f"{ns}/db", healthChecks=[{"kind": "HelmRelease", "namespace": ns, "name": name}], **spec
    )


def test_a_write_is_told_only_of_a_typo_in_what_it_applies_and_the_audit_of_any_absence():
    own, other = helm_release("n/redis", labels=owned_by("n/db")), helm_release("n/queue")
    [typo] = written(checking("reids"), index(own, other))
    assert (typo.rule, typo.fix, typo.advisory) == ("missing-health-check", "Did you mean n/redis?", True)
    for name in ("queues", "new"):
        assert written(checking(name), index(own, other)) == []
        assert audited(index(checking(name), own, other)) == [("missing-health-check", "n/db")]


def test_with_wait_the_list_is_ignored_and_not_judged():
    assert audited(index(checking("gone", wait=True))) == [("ignored-health-checks", "n/db")]


@pytest.mark.parametrize(
    ("second", "shared"),
    [
        (helm_release("n/b", releaseName="n-a"), False),
        (helm_release("n/b", releaseName="a"), True),
        (helm_release("m/a"), False),
        (helm_release("m/a", storageNamespace="n"), True),
        (helm_release("n/b", releaseName="a", kubeConfig={"secretRef": {"name": "far"}}), False),
    ],
)
def test_two_releases_are_one_if_helm_stores_them_under_one_name(second, shared):
    first = helm_release("n/a")
    assert [rule for rule, _ in audited(index(first, second))] == ["two-owners"] * 2 * shared
    assert [finding.advisory for finding in written(first, index(second))] == [True] * shared


def test_the_index_follows_a_release_s_name_and_a_tenant_is_not_told_whose_it_is():
    first, second = helm_release("n/a"), helm_release("m/private", releaseName="a", storageNamespace="n")
    cluster, kind = index(), kind_of(first)
    cluster.has_tenant_readers = True
    cluster.put(kind, second)
    [finding] = written(first, cluster)
    assert "private" not in finding.message
    cluster.put(kind, helm_release("m/private", releaseName="b", storageNamespace="n"))
    assert written(first, cluster) == []
    cluster.put(kind, second)
    cluster.remove(kind, "m/private")
    assert written(first, cluster) == []


@pytest.mark.parametrize(("policy", "rules"), [("IfNotPresent", []), ("Merge", ["wait-deadlock"])])
def test_wait_leaves_out_a_child_that_its_parent_skips(policy, rules):
    marks = {"labels": owned_by("n/parent"), "annotations": {"kustomize.toolkit.fluxcd.io/ssa": policy}}
    cluster = index(kustomization("n/parent", wait=True), kustomization("n/child", "parent", **marks))
    assert [rule for rule, _ in audited(cluster)] == rules


def test_each_is_a_warning_on_a_write(api, ns):
    api.apply(helm_release(f"{ns}/redis", labels=owned_by(f"{ns}/db"))).checked()
    twin = helm_release(f"{ns}/twin", releaseName="redis")
    eventually(lambda: warned(api.apply(twin, dry_run=True), "two-owners"))
    eventually(lambda: warned(api.apply(checking("reids", ns), dry_run=True), "missing-health-check"))
    assert warned(api.apply(checking("redis", ns, wait=True), dry_run=True), "ignored-health-checks")
