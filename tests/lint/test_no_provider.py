"""no-provider: a mistyped label leaves a ResourceSet's selector with nothing."""

import pytest

from tests.support.helpers import eventually, warned
from webhook.kinds import kind_of
from webhook.rules.checks import audit_cluster, check_object
from webhook.rules.graph.index import index_of
from webhook.rules.policy import Policy
from webhook.sandbox.samples import provider, resource_set

APPLIED = {"status": {"inventory": {"entries": [{"id": "a_b__ConfigMap", "v": "v1"}]}}}


def reader(ns, team="db"):
    return resource_set(f"{ns}/apps", inputsFrom=[{"selector": {"matchLabels": {"team": team}}}])


def labelled(ref, team="db"):
    return provider(ref, labels={"team": team})


def cluster_of(*objects):
    cluster = index_of()
    for obj in objects:
        cluster.put(kind_of(obj), obj)
    return cluster


@pytest.mark.parametrize(
    ("written", "stored", "count"),
    [
        (reader("a"), [], 0),
        (reader("a") | APPLIED, [labelled("b/p")], 1),
        (reader("a"), [labelled("a/p")], 0),
        (reader("a", "bd"), [labelled("a/p")], 1),
        (labelled("a/p", "bd"), [reader("a"), labelled("a/p")], 1),
        (labelled("a/p", "bd"), [reader("a"), labelled("a/p"), labelled("a/other")], 0),
        (labelled("a/p", "bd"), [reader("b"), labelled("a/p")], 0),
        (labelled("a/new", "web"), [reader("a")], 0),
    ],
)
def test_which_writes_are_warned(written, stored, count):
    found = check_object(kind_of(written), written, cluster_of(*stored), Policy())
    assert [item.rule for item in found] == ["no-provider"] * count


def test_the_audit_reports_it_on_the_set():
    batches = audit_cluster(cluster_of(reader("a"), labelled("a/p", "bd")), Policy(), 0)
    assert [(item.finding.rule, item.finding.ref) for batch in batches for item in batch] == [
        ("no-provider", "a/apps")
    ]


def test_either_write_is_warned_and_neither_is_denied(api, ns, policy):
    policy(lint={"no-provider": "enforce"})
    api.apply(labelled(f"{ns}/versions")).checked()
    assert warned(api.apply(reader(ns)), "no-provider") == []
    for typo in (reader(ns, "bd"), labelled(f"{ns}/versions", "bd")):
        assert eventually(lambda typo=typo: warned(api.apply(typo, dry_run=True), "no-provider"))
    for obj in (reader(ns), labelled(f"{ns}/versions")):
        api.delete(obj)
