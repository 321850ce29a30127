"""A Helm upgrade is judged by its record. The tests play helm-controller, with what it really wrote.

tests/flux/test_helm_upgrades.py has the same cases on the real controller, and makes the recordings.
"""

import itertools
import json

import pytest

from tests.install import wire
from tests.races.faults import routed, start_replicas
from tests.support import recordings
from tests.support.helm import (
    HELM,
    HELM_GROUP,
    UNINSTALLS,
    packed,
    record,
    record_of_objects,
    wait_until_listed,
)
from tests.support.helpers import PASS_PATIENCE, assert_denied, events, eventually, flux, owned_by, warned
from tests.support.recordings import recorded
from webhook.cluster.client import STRATEGIC_PATCH
from webhook.cluster.hooks import LISTED
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model import names
from webhook.model.helm import Inventory
from webhook.model.kube.raw import entries
from webhook.rules.graph.index import index_of
from webhook.rules.helm.lists import MOST_LETTERS, release_conditions
from webhook.rules.policy import Policy
from webhook.sandbox import samples
from webhook.sandbox.api import path_of
from webhook.sandbox.samples import kustomization

BEFORE, REVERSED = {"a": [], "b": ["a"]}, {"a": ["b"], "b": []}
NEW_CYCLE = {"x": ["z"], "z": ["x"]}
NIGHT = {names.WINDOW_LABEL: "night"}

_versions = itertools.count(2)


class Release:
    def __init__(self, api, ns, graph=BEFORE, **spec):
        self.api, self.ns, self.ref, self.client = api, ns, f"{ns}/umbrella", flux(api, HELM)
        self.labels = owned_by(self.ref, HELM_GROUP)
        for name, below in graph.items():
            self.write(name, *below).checked()
        self.object = api.apply(samples.helm_release(self.ref, **spec)).checked()
        self.shows("owners/first-upgrade")
        self.is_guarded = bool(graph) and spec.get("upgrade") == UNINSTALLS

    def listed(self):
        hook = names.RELEASE_GUARD_HOOK if self.is_guarded else names.RELEASE_HOOK
        wait_until_listed(self.api, self.ref, hook)
        return self

    def shows(self, state, **changes):
        """Each call is another attempt."""
        status = recorded(state, {recordings.NAMESPACE: self.ns}) | {"failures": next(_versions)} | changes
        self.api.replace(self.api.get(self.object).body | {"status": status}, subresource="status").checked()

    def announce(self, graph, *others, status="pending-upgrade"):
        objects = [kustomization(f"{self.ns}/{name}", *below) for name, below in graph.items()]
        return self.store(record_of_objects(self.ref, [*objects, *others], status))

    def store(self, secret):
        secret["metadata"]["name"] += f"-{next(_versions)}"
        return self.client.create(secret, manager=HELM)

    def write(self, name, *below, labels=(), **spec):
        obj = kustomization(f"{self.ns}/{name}", *below, labels=self.labels | dict(labels), **spec)
        return self.client.apply(obj, manager=HELM)

    def hook(self, name, *below):
        """With no labels, as before Flux 2.8."""
        return kustomization(f"{self.ns}/{name}", *below, annotations={"helm.sh/hook": "post-upgrade"})


@pytest.fixture
def release(api, ns):
    return Release(api, ns).listed()


@pytest.fixture
def fragile_release(api, ns):
    return Release(api, ns, upgrade=UNINSTALLS).listed()


class TestTheRecord:
    @pytest.mark.parametrize(
        ("graph", "cycle"),
        [({"a": ["b"], "b": ["a"]}, "aba"), (BEFORE | NEW_CYCLE, "xzx"), (BEFORE | {"x": ["x"]}, "xx")],
    )
    @pytest.mark.parametrize("upgrade", [{}, UNINSTALLS], ids=["", "uninstalls"])
    def test_a_cyclic_one_is_denied_with_the_whole_cycle(self, api, ns, upgrade, graph, cycle):
        reply = Release(api, ns, upgrade=upgrade).listed().announce(graph)
        assert_denied(reply, " -> ".join(f"{ns}/{name}" for name in cycle), "[cycle]")

    def test_so_is_one_that_brings_the_first_flux_objects(self, api, ns, policy):
        release = Release(api, ns, {}).listed()
        assert_denied(release.announce(NEW_CYCLE), "[cycle]")
        cyclic = record_of_objects(release.ref, [kustomization(f"{ns}/x", "x")])
        api.create(cyclic, manager="helm").checked()  # the command's records are not sent
        policy(graph={"helmUpgrades": "off"})
        eventually(lambda: release.announce(NEW_CYCLE).ok)

    def test_so_is_one_whose_only_flux_objects_are_hooks_with_no_labels(self, api, ns):
        release = Release(api, ns, {}).listed()
        hooks = [{"events": ["post-upgrade"], "manifest": json.dumps(release.hook("x", "x"))}]
        assert_denied(release.store(record(release.ref, {"namespace": ns, "hooks": hooks})), "[cycle]")

    def test_helms_own_record_of_a_reversal_lets_its_writes_pass_on_another_replica(self, sandbox, release):
        real = recorded("upgrades/record-of-a-reversal", {recordings.NAMESPACE: release.ns})
        secret = record(release.ref, real["release"])
        assert (secret["metadata"]["name"], secret["metadata"]["labels"]) == (real["name"], real["labels"])
        first, second = sandbox.live_replicas()[:2]
        with routed(sandbox, first, first):
            assert_denied(release.write("a", "b"), "[cycle]", "has not seen the record")
            release.store(secret).checked()
        with routed(sandbox, second, second):
            assert not warned(release.write("a", "b"), "cycle")
        release.write("b").checked()

    def test_it_excuses_only_its_own_attempt_and_its_own_edges(self, release):
        release.announce(REVERSED).checked()
        assert_denied(release.write("a", "b", "other"), "[cycle]")
        release.shows("owners/first-upgrade")
        assert_denied(release.write("a", "b"), "[cycle]")

    def test_what_left_the_chart_counts_as_deleted_unless_helm_keeps_it(self, api, ns, release):
        api.apply(kustomization(f"{ns}/outside", "b")).checked()
        release.write("b", "a", annotations={"helm.sh/resource-policy": "keep"}).checked()
        assert_denied(release.announce({"a": ["outside"]}), "[cycle]")
        release.write("b", "a").checked()
        release.announce({"a": ["outside"]}).checked()
        release.write("a", "outside").checked()

    def test_the_old_inventory_that_a_denial_leaves_changes_no_verdict(self, api, ns, release):
        api.apply(kustomization(f"{ns}/outside", "b", "stray")).checked()
        release.shows("upgrades/full-history")
        spoilt = recorded("upgrades/denied-on-full-history", {recordings.NAMESPACE: ns})
        assert "_b_" not in json.dumps(spoilt["inventory"])
        spoilt["inventory"]["entries"].append(
            {"id": f"{ns}_stray_{KUSTOMIZATION.group}_Kustomization", "v": "v1"}
        )
        release.shows("owners/first-upgrade", history=spoilt["history"], inventory=spoilt["inventory"])
        release.write("stray", "a").checked()
        assert_denied(release.announce({"a": ["outside"]}), f"{ns}/stray", "[cycle]")
        release.write("stray").checked()
        release.announce({"a": ["outside"]}).checked()

    def test_nor_on_a_replica_that_started_after_the_denial(self, sandbox, api, ns, release):
        api.apply(kustomization(f"{ns}/outside", "b")).checked()
        full, spoilt = (
            recorded(f"upgrades/{state}", {recordings.NAMESPACE: ns})
            for state in ("full-history", "denied-on-full-history")
        )
        for status in (full, spoilt):
            status["history"][0]["digest"] = ns
        release.shows("owners/first-upgrade", **full)
        ledger = samples.config_map(f"{names.NAMESPACE}/fluxward-ledger")
        eventually(lambda: Inventory(ns, ()).key(release.ref) in json.dumps(api.get(ledger).body))
        release.shows("owners/first-upgrade", history=spoilt["history"], inventory=spoilt["inventory"])
        release.write("stray").checked()
        for replica in sandbox.live_replicas():
            replica.process.stop()
        sandbox.start_replica()
        eventually(lambda: "[cycle]" in release.announce({"a": ["outside"]}).message)
        api.delete(kustomization(f"{ns}/stray")).checked()
        eventually(lambda: release.announce({"a": ["outside"]}).ok)
        assert_denied(release.announce(NEW_CYCLE), "[cycle]")

    def test_it_passes_if_a_denial_would_uninstall_a_release_that_has_failed(self, api, ns, fragile_release):
        history = recorded("upgrades/full-history", {recordings.NAMESPACE: ns})["history"]
        fragile_release.shows(
            "owners/first-upgrade", history=[history[0] | {"status": "failed", "version": 4}]
        )
        assert_denied(fragile_release.announce(NEW_CYCLE), "[cycle]")
        fragile_release.shows("owners/first-upgrade", history=[history[0] | {"status": "failed"}])
        fragile_release.announce(NEW_CYCLE).checked()
        guard = names.RELEASE_GUARD_HOOK
        eventually(lambda: fragile_release.ref not in json.dumps(wire.hooks(api)[guard]), 30)

    def test_an_edge_that_a_person_added_stays(self, api, ns, release):
        api.patch(kustomization(f"{ns}/b"), {"spec": {"dependsOn": [{"name": "a"}, {"name": "c"}]}}).checked()
        assert_denied(release.announce(REVERSED), "[cycle]")

    def test_the_other_enforced_rules_deny_what_is_new(self, ns, release, policy):
        release.write("old", interval="1h").checked()
        policy(lint={"slow-retry": "enforce", "missing-dependency": "enforce"}, graph={"maxDepth": 2})
        release.announce(BEFORE | {"c": ["d"], "d": []}, kustomization(f"{ns}/old", interval="1h")).checked()
        for rule, obj in (
            ("slow-retry", kustomization(f"{ns}/new", interval="1h")),
            ("missing-dependency", kustomization(f"{ns}/new", "absent")),
            ("depth", kustomization(f"{ns}/new", "b")),
            ("unknown-window", samples.provider(f"{ns}/new", labels=NIGHT)),
            ("invalid-policy", samples.policy(graph={"maxDepth": 0})),
        ):
            assert_denied(release.announce(BEFORE, obj), f"[{rule}]")

    def test_a_rule_about_other_objects_counts_those_that_helm_writes_first(self, ns, release, policy):
        def checking(name, other):
            checks = [{"kind": "Kustomization", "namespace": ns, "name": other}]
            return kustomization(f"{ns}/{name}", healthChecks=checks)

        policy(lint={"wait-deadlock": "enforce"})
        assert_denied(release.announce(BEFORE | {"p": ["q"]}, checking("q", "p")), "[wait-deadlock]")
        assert_denied(release.announce({"b": ["a"]}, checking("a", "b")), "[wait-deadlock]")
        release.announce({"b": []}, checking("a", "b")).checked()

    def test_a_policy_that_it_brings_is_the_one_that_counts(self, release, policy):
        policy(graph={"maxDepth": 2})
        release.announce(BEFORE | {"c": ["b"]}, samples.policy(graph={"maxDepth": 3})).checked()

    def test_a_rollback_and_a_reinstall_are_never_refused(self, api, ns, release):
        assert_denied(release.announce(NEW_CYCLE, status="pending-install"), "[cycle]")
        for name, state, status in (("x", "after-rollback", "rollback"), ("z", "after-uninstall", "install")):
            release.shows(f"upgrades/{state}")
            release.announce(NEW_CYCLE, status=f"pending-{status}").checked()
            assert warned(release.write(name, name), "cycle")

    def test_one_that_cannot_be_read_passes_and_none_of_any_record_is_logged(self, sandbox, fragile_release):
        release = fragile_release
        broken = record(release.ref, {"manifest": "kind: Kustomization\npassword: *hunter2"})
        bomb = record(release.ref, {}) | {"data": {"release": packed(b"hunter2 " * 2**22)}}
        for secret in (broken, bomb):
            release.store(secret).checked()
        labelled = kustomization(f"{release.ns}/c", labels={names.WINDOW_LABEL: "hunter2"})
        assert_denied(release.announce(BEFORE, labelled), "[unknown-window]")
        logs = "".join(replica.process.log.read_text() for replica in sandbox.replicas)
        assert ("judged write by write" in logs, "hunter2" in logs) == (True, False)


class TestAWriteWithNoNotice:
    def test_is_denied(self, release):
        release.write("x", "z").checked()
        assert_denied(release.write("z", "x"), "[cycle]")

    def test_is_admitted_and_reported_if_a_denial_would_uninstall_the_release(self, api, ns, fragile_release):
        assert warned(fragile_release.write("x", "x"), "cycle")
        assert warned(fragile_release.write("z", labels=NIGHT), "unknown-window")
        assert (
            "uninstalled" in eventually(lambda: events(api, ns, "UnknownWindow"), PASS_PATIENCE)[0]["message"]
        )

    def test_also_if_it_is_a_hook_with_no_labels(self, api, fragile_release):
        client, hook = fragile_release.client, fragile_release.hook("x", "x")
        assert_denied(api.apply(hook, manager=HELM), "[cycle]")
        assert warned(client.apply(hook, manager=HELM), "cycle")

    def test_keeps_what_is_injected_when_it_is_spared(self, fragile_release, policy):
        policy(lint={"slow-retry": "enforce"}, inject={"dependencyMode": "once"})
        reply = fragile_release.write("c", "a", interval="1h")
        assert warned(reply, "slow-retry")
        assert "readyExpr" in reply.body["spec"]["dependsOn"][0]

    def test_is_not_spared_outside_an_upgrade_or_for_a_person(self, api, ns, fragile_release):
        assert_denied(api.apply(kustomization(f"{ns}/x", "x", labels=fragile_release.labels), manager=HELM))
        fragile_release.shows("upgrades/denied")
        assert_denied(fragile_release.write("x", "x"), "[cycle]")

    def test_is_spared_a_request_to_retry_too(self, api, ns, fragile_release):
        api.delete(samples.config_map(f"{names.NAMESPACE}/fluxward-ledger")).checked()
        fragile_release.write("c", "a").checked()
        assert_denied(fragile_release.announce(BEFORE | {"d": ["a"]}), "cannot judge")
        reported = eventually(lambda: events(api, ns, "WriteNotJudged"), PASS_PATIENCE)
        assert reported[0]["involvedObject"]["name"] == "umbrella"
        eventually(lambda: api.apply(kustomization(f"{ns}/d", "a")).ok, 90)


def test_an_outage_stops_only_the_upgrade_that_it_could_make_uninstall(sandbox, api, new_namespace):
    both, owner, fragile = (
        Release(api, new_namespace(), graph, upgrade=upgrade).listed()
        for graph, upgrade in ((BEFORE, UNINSTALLS), (BEFORE, {}), ({}, UNINSTALLS))
    )
    eventually(lambda: owner.ref in json.dumps(wire.hooks(api)[names.REMEDIATION_HOOK]))
    renamed = Release(api, new_namespace())
    eventually(lambda: renamed.ref in json.dumps(wire.hooks(api)[names.REMEDIATION_HOOK]))
    api.patch(renamed.object, {"spec": {"releaseName": "other"}}).checked()
    by_renamed = kustomization(f"{renamed.ns}/x", "x", labels=renamed.labels)
    eventually(lambda: '"helm-graph.' in renamed.client.apply(by_renamed, dry_run=True, manager=HELM).message)
    by_helm = kustomization(f"{owner.ns}/x", "x", labels=owner.labels)
    eventually(lambda: '"graph.' in owner.client.apply(by_helm, dry_run=True, manager=HELM).message)
    new_ns = new_namespace()
    for replica in sandbox.live_replicas():
        replica.process.stop()
    assert 'failed calling webhook "release-guard' in both.announce(BEFORE).message
    for status in ("pending-rollback", "pending-install"):
        both.announce(BEFORE, status=status).checked()
    owner.announce(BEFORE).checked()
    assert 'failed calling webhook "graph' in owner.write("c", "a").message
    fragile.announce(BEFORE).checked()
    fragile.write("b", "a").checked()
    fragile.client.apply(fragile.hook("hook", "a"), manager=HELM).checked()
    unmarked = fragile.client.apply(kustomization(f"{fragile.ns}/no-hook", "a"), manager=HELM)
    assert 'failed calling webhook "graph' in unmarked.message
    provider = samples.provider(f"{fragile.ns}/p", labels=fragile.labels | NIGHT)
    fragile.client.apply(provider, dry_run=True, manager=HELM).checked()

    # The lists stand still, so a new release's writes pass, and a listed one cannot come to uninstall.
    Release(api, new_ns, {}, upgrade=UNINSTALLS).write("b", "a").checked()
    retries = {"remediation": {"retries": 3}}
    gains = samples.helm_release(owner.ref, upgrade=UNINSTALLS)
    assert 'failed calling webhook "remediation' in api.apply(gains).message
    api.apply(samples.helm_release(owner.ref, install=retries, upgrade=retries)).checked()
    # Flux would uninstall it for each of these, and the new install's dependencies would be refused.
    other_chart = {"chartRef": {"name": "other"}}
    for edit in ({"releaseName": "b"}, {"targetNamespace": "b"}, {"storageNamespace": "b"}, other_chart):
        assert 'failed calling webhook "remediation' in api.patch(owner.object, {"spec": edit}).message
    renamed.write("c", "a").checked()
    api.delete(owner.object).checked()
    assert (
        'failed calling webhook "remediation'
        in api.apply(samples.helm_release(owner.ref, install=retries)).message
    )

    # With no replica, nothing could put back what an apply wiped.
    listed = wire.hooks(api)
    for obj in (obj for obj in sandbox.objects if "webhooks" in obj):
        api.apply(obj, manager="kustomize-controller").checked()
    assert wire.hooks(api) == listed

    assert names.RELEASE_GUARD_HOOK in wire.fluxward(sandbox, "break-glass").stdout
    try:
        eventually(lambda: both.announce(BEFORE).ok)
        assert names.RELEASE_GUARD_HOOK in wire.fluxward(sandbox, "doctor").stdout
    finally:
        assert wire.fluxward(sandbox, "break-glass", "--undo", "--force").returncode == 0
        start_replicas(sandbox, 3)


def test_a_release_leaves_the_lists_and_audit_only_empties_them(api, fragile_release, policy):
    def listing():
        hooks = wire.hooks(api).values()
        return [hook for hook in hooks if fragile_release.ref in json.dumps(entries(hook, "matchConditions"))]

    assert len(listing()) == 2
    policy(auditOnly=True)
    eventually(lambda: not listing())
    assert "rules" not in wire.hooks(api)[names.RELEASE_GUARD_HOOK]
    policy()
    eventually(listing)
    api.delete(fragile_release.object).checked()
    eventually(lambda: not listing())


def test_the_api_server_takes_the_longest_lists(api):
    cluster = index_of()
    for number in range(8000):
        cluster.put(HELM_RELEASE, samples.helm_release(f"n/{number}"))
    hooks = [
        {"name": name, "matchConditions": [{"name": LISTED, "expression": expression}]}
        for name, expression in release_conditions(cluster, Policy(), cluster[HELM_RELEASE].objects).items()
        if len(expression) > MOST_LETTERS
    ]
    assert len(hooks) == 6
    path = f"{path_of(wire.CONFIGURATIONS[1])}?dryRun=All"
    api.request("PATCH", path, {"webhooks": hooks}, STRATEGIC_PATCH).checked()
