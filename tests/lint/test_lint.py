"""Each lint rule, on the objects that it is about and on their near misses."""

import pytest

from tests.support.helpers import chain, owned_by, warned
from tests.support.recordings import recorded
from webhook.kinds import kind_of
from webhook.kinds.flux import read_object
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.kube.duration import parse_time
from webhook.rules.checks import audit_cluster, check_cluster
from webhook.rules.graph.index import index_of
from webhook.rules.lint import reconcile_overrun
from webhook.rules.policy import Policy
from webhook.sandbox.samples import dashboard, helm_release, kustomization
from webhook.sandbox.storm import at


def found(rule, *objects):
    cluster = index_of(read_object(kind_of(obj), obj) for obj in objects)
    return {
        finding.ref: finding.detail for finding in check_cluster(cluster, Policy()) if finding.rule == rule
    }


def child(name, *below, of="parent", **spec):
    return kustomization(f"n/{name}", *below, labels=owned_by(f"n/{of}"), **spec)


CHECKS_CHILD = {"healthChecks": [{"kind": "Kustomization", "name": "child", "namespace": "n"}]}


@pytest.mark.parametrize(
    ("objects", "culprit"),
    [
        ([kustomization("n/parent", wait=True), child("child", "parent")], "child"),
        ([kustomization("n/parent", **CHECKS_CHILD), child("child", "parent")], "child"),
        (
            [kustomization("n/parent", wait=True), kustomization("n/x", "parent"), child("child", "x")],
            "child",
        ),
        (
            [kustomization("n/parent", wait=True), child("m", wait=True), child("child", "parent", of="m")],
            "child",
        ),
        ([kustomization("n/parent", **CHECKS_CHILD), kustomization("n/child", "parent")], "parent"),
        ([kustomization("n/parent"), child("child", "parent")], None),
        ([kustomization("n/parent", wait=True), child("m"), child("child", "parent", of="m")], None),
        ([child("parent", wait=True), child("child", "other")], None),
    ],
)
def test_wait_deadlock(objects, culprit):
    assert list(found("wait-deadlock", *objects)) == ([f"n/{culprit}"] if culprit else [])


def test_slow_retry():
    objects = [
        kustomization("n/slow", interval="1h"),
        kustomization("n/short", interval="10m"),
        kustomization("n/set", interval="1h", retryInterval="2m"),
        helm_release("n/release", interval="1h"),
    ]
    assert list(found("slow-retry", *objects)) == ["n/slow"]


def test_sops_ambient_credentials():
    ways = {"ambient": {}, "secret": {"secretRef": {"name": "age"}}, "account": {"serviceAccountName": "kms"}}
    objects = [
        kustomization(f"n/{name}", decryption={"provider": "sops", **way}) for name, way in ways.items()
    ]
    assert list(found("sops-ambient-credentials", *objects)) == ["n/ambient"]


def test_shared_source_chain_is_reported_at_the_top_with_the_wait():
    ((ref, detail),) = found("shared-source-chain", *chain("n", 7)).items()
    assert ref == "n/c6"
    assert "a chain of 7 Kustomizations" in detail
    assert "up to 3m." in detail


@pytest.mark.parametrize(
    "middle",
    [
        kustomization("n/c3", {"name": "c2", "readyExpr": "true"}),
        kustomization("n/c3", "c2", sourceRef={"kind": "OCIRepository", "name": "other"}),
    ],
)
def test_a_relaxed_edge_or_another_source_breaks_the_chain(middle):
    assert found("shared-source-chain", *chain("n", 7), middle) == {}


def overrun(status, minute, **spec):
    obj = read_object(KUSTOMIZATION, kustomization("n/a", **spec) | {"status": status})
    return [
        finding.detail
        for finding in reconcile_overrun.check(obj, parse_time(at(minute)), phase_is_current=True)
    ]


def test_a_run_that_is_still_stuck_is_flagged_with_its_phase():
    running = recorded("kustomization/building")["conditions"]
    assert overrun({"conditions": running}, 1.5, timeout="1m") == []
    assert overrun({"conditions": running}, 7) == []
    (detail,) = overrun({"conditions": running}, 7, timeout="1m")
    assert "still in building and decrypting" in detail
    running = recorded("kustomization/build-failed")["conditions"]
    assert overrun({"conditions": running}, 7, timeout="1m") == []


def test_a_slow_run_that_reported_success_is_flagged():
    (detail,) = overrun({"history": [{"lastReconciledDuration": "7m30.2s"}]}, 0, timeout="1m")
    assert "took 7m30s" in detail
    assert overrun({"history": [{"lastReconciledDuration": "1m2s"}]}, 0, timeout="1m") == []


def test_lint_findings_are_warnings_on_the_write(api, ns):
    reply = api.apply(kustomization(f"{ns}/a", interval="1h", decryption={"provider": "sops"}), dry_run=True)
    assert warned(reply, "slow-retry")
    assert warned(reply, "sops-ambient-credentials")
    periods = ("30s", "5m", "0s")
    replies = [api.apply(dashboard(f"{ns}/d", resyncPeriod=period), dry_run=True) for period in periods]
    assert [len(warned(reply, "fast-resync")) for reply in replies] == [1, 0, 0]


SHARDED = {"labels": {"sharding.fluxcd.io/key": "shard2"}}
WAITING = {"conditions": [{"type": "Ready", "status": "False", "observedGeneration": 1}]}


@pytest.mark.parametrize(
    ("spec", "status", "minutes", "warns"),
    [
        (SHARDED, {}, 20, True),
        (SHARDED, {}, 5, False),
        (SHARDED, WAITING, 20, False),
        (SHARDED | {"suspend": True}, {}, 20, False),
        ({}, {}, 20, False),
    ],
)
def test_the_audit_finds_a_shard_that_nothing_has_served(spec, status, minutes, warns):
    obj, made = kustomization("n/app", **spec) | {"status": status}, "2030-01-01T00:00:00Z"
    obj["metadata"] |= {"generation": 1, "creationTimestamp": made}
    cluster = index_of([read_object(KUSTOMIZATION, obj)])
    batches = audit_cluster(cluster, Policy(), parse_time(made) + 60 * minutes)
    assert ("no-such-shard" in {item.finding.rule for batch in batches for item in batch}) == warns
