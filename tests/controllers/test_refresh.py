"""Empty patches on a real API server. On the fake clock, only the test's controller has the new policy."""

from tests.support.helpers import eventually, owned_by
from tests.support.windows import apply_and_export
from webhook.controllers.refresh import Refresher
from webhook.model.names import WINDOW_LABEL
from webhook.sandbox.samples import kustomization, provider

NIGHT = {"night": [{"cron": "0 1 * * *", "window": "3h"}]}
BACKOFF = [0, 0.2, 0.6, 1.4, 3, 6.2, 12.6, 25.4, 51, 102.2]


def relaxing(ns):
    return [{"match": {"namespaces": [ns]}, "inject": {"dependencyMode": "settled"}}]


def apply_two(api, ns):
    by_helm = kustomization(f"{ns}/by-helm", "db", labels=owned_by(f"{ns}/chart", "helm.toolkit.fluxcd.io"))
    return [api.apply(obj).checked() for obj in (by_helm, kustomization(f"{ns}/by-hand", "db"))]


def test_a_policy_edit_reaches_what_helm_applied_and_nothing_else(api, ns, policy):
    by_helm, by_hand = apply_two(api, ns)
    policy(overrides=relaxing(ns))
    eventually(lambda: "readyExpr" in api.get(by_helm).checked()["spec"]["dependsOn"][0])
    assert api.get(by_hand).checked() == by_hand


def test_what_the_hook_does_not_update_gets_ten_tries_after_each_list(api, ns, connected_rig):
    rig = connected_rig
    apply_two(api, ns)
    rig.set_policy(overrides=relaxing(ns))
    rig.start(Refresher)
    rig.wait(1800)
    assert rig.times_of("PATCH", f"/{ns}/") == [*BACKOFF, 1800]
    rig.set_policy()
    rig.wait(200)
    rig.requests.clear()
    rig.wait(3600)
    assert rig.times_of("PATCH", f"/{ns}/") == []


def test_a_provider_is_patched_until_the_cache_shows_its_schedule(api, ns, policy, connected_rig):
    rig, obj = connected_rig, provider(f"{ns}/images", labels={WINDOW_LABEL: "night"})
    policy(windows=NIGHT)
    apply_and_export(api, obj).checked()
    eventually(lambda: api.get(obj).checked()["spec"].get("schedule"))
    rig.put(api.get(obj).checked())
    rig.set_policy(windows=NIGHT)
    rig.start(Refresher)
    assert rig.times_of("PATCH", f"/{ns}/") == []

    later = {"night": [{"cron": "0 2 * * *", "window": "3h"}]}
    rig.set_policy(windows=later)
    rig.wait(240)
    assert rig.times_of("PATCH", f"/{ns}/") == [*BACKOFF, 162.2, 222.2]
    policy(windows=later)
    rig.put(api.patch(obj, {}).checked())
    rig.wait(3600)
    assert len(rig.times_of("PATCH", f"/{ns}/")) == 12
