"""With every replica dead the cluster is stock Flux, except that a new edge or window is refused."""

import pytest

from tests.support.helpers import eventually, flux, set_policy
from tests.support.windows import apply_and_export
from webhook.model.names import BYPASS_LABEL, DEPENDENCY_MODE, WINDOW_LABEL
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.samples import helm_release, kustomization, provider, sample

RELAXED = {DEPENDENCY_MODE: "settled"}
WINDOWED = {WINDOW_LABEL: "night"}
MANY = [f"{'long-' * 12}{number}" for number in range(500)]
RBAC = "rbac.authorization.k8s.io"


@pytest.fixture(scope="module")
def sandbox(tmp_path_factory):
    with Sandbox(tmp_path_factory.mktemp("outage"), replica_count=0) as running:
        api = running.api
        running.before_first_replica = api.apply(kustomization("default/cni", "crds"))
        replica = running.start_replica()
        running.wait_for_hooks()
        set_policy(running, {"windows": {"night": [{"cron": "0 1 * * *", "window": "3h"}]}})
        for name in ("reapplied", "suspended", "shortened", "deleted", "extended"):
            for make in (kustomization, helm_release):
                api.apply(make(f"default/{name}", "x", "default/y", annotations=RELAXED)).checked()
        api.apply(kustomization("default/crowded", *MANY)).checked()
        apply_and_export(api, provider("default/windowed", labels=WINDOWED)).checked()
        apply_and_export(api, provider("default/blank", labels=WINDOWED, schedule=[{"cron": ""}])).checked()
        replica.process.end()
        yield running


def assert_refused(reply, hook="graph"):
    assert reply.status == 500
    assert f'failed calling webhook "{hook}.fluxward.io"' in reply.message


def test_before_a_first_replica_was_ready_even_a_new_edge_passes(sandbox):
    assert sandbox.before_first_replica.ok


@pytest.mark.parametrize("make", [kustomization, helm_release])
def test_everything_but_a_new_edge_passes(api, make):
    stripped = api.apply(make("default/reapplied", "y", "default/x", annotations=RELAXED)).checked()
    assert not any("readyExpr" in entry for entry in stripped["spec"]["dependsOn"])
    assert api.patch(make("default/suspended"), {"spec": {"suspend": True}}).ok
    assert api.patch(
        make("default/suspended"), {"status": {"observedGeneration": 2}}, subresource="status"
    ).ok
    assert api.apply(make("default/shortened", "x")).ok
    assert api.apply(make("default/independent")).ok
    assert api.delete(make("default/deleted")).ok
    assert_refused(api.apply(make("default/extended", "x", "y", "z")))
    assert_refused(api.apply(make("default/extended", "x", "other/y")))
    assert_refused(api.apply(make("default/new", "x")))


def test_five_hundred_dependencies_can_be_compared_without_us(api):
    assert api.apply(kustomization("default/crowded", *reversed(MANY))).ok


def test_flux_can_apply_our_own_install_again_and_the_hooks_stay_armed(sandbox, api):
    for obj in sandbox.objects:
        assert flux(api).apply(obj, manager="kustomize-controller").ok
    assert_refused(api.apply(kustomization("default/new", "x")))


def test_our_own_namespace_is_exempt(api):
    assert api.apply(kustomization("fluxward-system/repair", "x")).ok


def test_the_bypass_label_works_only_with_the_rbac_verb(api):
    def grant(name, rule):
        reference = {"apiGroup": RBAC, "kind": "ClusterRole", "name": name}
        api.create(sample(f"{RBAC}/v1", "ClusterRole", f"/{name}", rules=[rule])).checked()
        subjects = [{"kind": "User", "name": "tenant"}]
        api.create(
            sample(f"{RBAC}/v1", "ClusterRoleBinding", f"/{name}", roleRef=reference, subjects=subjects)
        ).checked()

    tenant, labelled = (
        api.as_user("tenant"),
        kustomization("default/urgent", "x", labels={BYPASS_LABEL: "true"}),
    )
    grant(
        "write",
        {"apiGroups": ["kustomize.toolkit.fluxcd.io"], "resources": ["kustomizations"], "verbs": ["*"]},
    )
    eventually(lambda: tenant.apply(kustomization("default/tenants")).ok)
    assert_refused(tenant.apply(labelled))
    grant("bypass", {"apiGroups": ["fluxward.io"], "resources": ["fluxwardpolicies"], "verbs": ["bypass"]})
    eventually(lambda: tenant.apply(labelled).ok)
    assert_refused(tenant.apply(kustomization("default/not-labelled", "x")))


def test_a_labelled_provider_cannot_lose_its_schedule(api):
    windowed = provider("default/windowed", labels=WINDOWED)
    assert api.apply(windowed).checked()["spec"]["schedule"][0]["cron"] == "0 1 * * *"
    assert_refused(api.patch(windowed, {"spec": {"schedule": None}}), "window")
    assert_refused(api.apply(provider("default/blank", labels=WINDOWED, schedule=[{"cron": ""}])), "window")
    assert_refused(api.apply(provider("default/new", labels=WINDOWED)), "window")
    assert api.apply(provider("default/unlabelled")).ok
