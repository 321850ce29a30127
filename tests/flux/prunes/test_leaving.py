"""Deferred prunes when a person deletes, when fluxward leaves, and in an outage."""

import time
from contextlib import contextmanager

import pytest

from tests.flux.prunes.tree import Tree, config, uids, until_gone, until_held
from tests.support.flux_version import needs_flux
from tests.support.holds import NIGHT, OPEN, shut
from tests.support.prunes import deferred, uid
from tests.support.refactorings import claim
from webhook.model.names import PRUNE, PRUNE_HOOK
from webhook.sandbox import samples


def test_deleting_the_owner_by_hand_takes_its_deferred_objects_with_it(site, guard):
    guard("confirm")
    data, own = claim(f"{site.ns}/data"), claim(f"{site.ns}/own")
    tree = Tree(site, root=[data, own])
    tree.until_applied(tree.commit(root=[own]), ["root"])
    assert deferred(site.api, tree.root)
    site.api.delete(tree.root).checked()
    until_gone(site, tree.root, data, own)


def test_deleting_the_namespace_and_force_are_never_refused(site, guard):
    guard("confirm")
    frozen = config(site, "frozen", annotations={PRUNE: "confirm"}) | {"immutable": True}
    tree = Tree(
        site, root=[site.kustomization("forced", force=True), claim(f"{site.ns}/data")], forced=[frozen]
    )
    tree.until_applied(
        tree.commit(
            root=[site.kustomization("forced", force=True)], forced=[frozen | {"data": {"version": "2"}}]
        ),
        ["root", "forced"],
    )
    assert site.delivered("frozen") == "2"
    assert deferred(site.api, tree.root)
    site.api.delete(samples.namespace(site.ns)).checked()
    until_gone(site, samples.namespace(site.ns))


@pytest.mark.parametrize("way", ["guard off", "audit-only", "break-glass"])
def test_leaving_hands_everything_back_to_flux(site, guard, policy, fluxward, way):
    guard("confirm")
    data, team, inner = claim(f"{site.ns}/data"), site.kustomization("team"), config(site, "inner")
    tree = Tree(site, root=[data, team], team=[inner])
    tree.until_applied(tree.commit(root=[]), ["root"])
    until_held(site, team)
    try:
        if way == "break-glass":
            assert "2 deferred prunes" in fluxward("break-glass")
        else:
            policy(auditOnly=way == "audit-only")
        until_gone(site, data, team, inner)
        tree.until_quiet()
    finally:
        fluxward("break-glass", "--undo")


@pytest.fixture
def outage(site):
    """With `fails_open`, prunes pass meanwhile, as they do before Flux 2.9."""
    sandbox = site.flux.sandbox
    hooks = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/fluxward"

    def set_failure_policy(value):
        names = [hook["name"] for hook in site.api.request("GET", hooks).checked()["webhooks"]]
        patch = [
            {"op": "replace", "path": f"/webhooks/{names.index(PRUNE_HOOK)}/failurePolicy", "value": value}
        ]
        site.api.request("PATCH", hooks, patch, "application/json-patch+json").checked()

    @contextmanager
    def lasting(*, fails_open):
        set_failure_policy("Ignore" if fails_open else "Fail")
        for replica in sandbox.live_replicas():
            replica.process.stop()
        try:
            yield
        finally:
            set_failure_policy("Fail")
            for replica in [sandbox.start_replica(wait=False) for _ in range(2)]:
                replica.wait_ready()

    return lasting


@pytest.mark.parametrize("fails_open", [False, True])
@needs_flux("2.9", "an inventory that keeps what could not be pruned")
def test_held_objects_that_are_removed_and_reverted_or_renamed_in_an_outage_keep_their_workloads(
    site, guard, policy, outage, fails_open
):
    policy(windows={"night": OPEN})
    team, release = site.kustomization("team", labels=NIGHT), site.release("db", labels=NIGHT)
    old, new = (site.release(name, releaseName="web", labels=NIGHT) for name in ("old", "new"))
    tree = Tree(site, root=[team, release, old], team=[config(site, "team")])
    before = uids(
        site, *(workloads := [config(site, name) for name in ("team", "db-release", "web-release")])
    )
    guard("none", windows={"night": shut()})
    until_held(site, team, release, old)
    with outage(fails_open=fails_open):
        for objects in ([new], [team, release, new]):
            time.sleep(1)  # a status has its times in whole seconds
            tree.commit(root=objects)
            site.request(tree.root)
    policy(windows={"night": OPEN})
    until_gone(site, old)
    tree.until_quiet()
    uids(site, team, release, new)
    assert [uid(site.api, obj) for obj in workloads] == before
