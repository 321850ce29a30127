"""`windows --policy` and `audit --policy`: what a policy would do, beside what the stored one does."""

import json

import pytest

from tests.support.helpers import set_policy
from tests.support.holds import NIGHT, freeze, hold_on, install, shut, tenant, wait_held, wait_released
from tests.support.incidents import fluxward
from tests.support.tenants import binding
from webhook.cluster.client import Client
from webhook.sandbox import samples
from webhook.sandbox.samples import helm_release, kustomization


@pytest.fixture
def preview(sandbox, ns, tmp_path, monkeypatch):
    """Every preview must only read."""
    methods, send = set(), Client._send

    def noting(self, method, *rest, **options):
        methods.add(method)
        return send(self, method, *rest, **options)

    monkeypatch.setattr(Client, "_send", noting)

    def run(command, spec, *flags):
        (tmp_path / "policy.yaml").write_text(json.dumps(samples.policy(**spec)))
        status, out = fluxward(sandbox, command, "-n", ns, "--policy", str(tmp_path / "policy.yaml"), *flags)
        assert methods == {"GET"}
        return status, json.loads(out) if "json" in flags else out

    return run


def test_windows_foretells_what_the_leader_then_holds_and_releases(sandbox, api, ns, policy, preview):
    stored = {"windows": {"night": shut()}}
    policy(**stored)
    nightly, plain = (
        install(api, kustomization(f"{ns}/nightly", labels=NIGHT)),
        install(api, helm_release(f"{ns}/plain")),
    )
    api.apply(kustomization(f"{ns}/young", labels={"tier": "app"})).checked()
    frozen = freeze(ns) | {"match": {"namespaces": [ns], "labels": {"tier": "app"}}}
    api.patch(plain, {"metadata": {"labels": {"tier": "app"}}}).checked()
    proposed = {"windows": {"night": []}, "freezes": [frozen]}
    wait_held(api, nightly)
    assert "does not differ" in (same := preview("windows", stored)[1]) and "No hold would change." in same

    status, out = preview("windows", proposed)
    assert status == 0
    assert f'HelmRelease {ns}/plain would be held by freeze "holidays" now, until' in out
    assert f'{ns}/young would not be held by freeze "holidays": it has yet to come up' in out
    assert f'{ns}/nightly would be open.\n  Without this change it is held by window "night" now' in out
    assert "  + spec.windows.night: []" in out
    data = preview("windows", proposed, "-o", "json")[1]
    assert [(item["object"], item["heldNow"]) for item in data["wouldHold"]] == [(f"{ns}/plain", True)]
    changed = {
        item["object"]: (bool(item["stored"]), bool(item["proposed"]))
        for item in data["policyChange"]["holds"]
    }
    assert changed == {f"{ns}/plain": (False, True), f"{ns}/nightly": (True, False)}
    assert (hold_on(api, plain), bool(hold_on(api, nightly))) == (None, True)

    policy(**proposed)
    wait_held(api, plain)
    wait_released(api, nightly)
    set_policy(sandbox, {})
    wait_released(api, plain)


def test_a_freeze_that_is_to_come_is_shown_to_someone_who_may_only_read(api, ns, preview):
    app = install(api, kustomization(f"{ns}/app"))
    tenant(api, ns)
    before = api.get(app).checked()
    _, out = preview("windows", {"freezes": [freeze(ns, 3600, 7200)]}, "--as", f"tenant-{ns}")
    assert f'{ns}/app would be held by freeze "holidays" from ' in out
    for words in ("Nothing would be held now.", "no policy of the cluster's is known", "hidden from you"):
        assert words in out
    assert api.get(app).checked() == before


def test_audit_shows_which_findings_come_go_and_change(api, ns, policy, preview):
    for obj in (kustomization(f"{ns}/slow", interval="1h"), kustomization(f"{ns}/orphan", "absent")):
        api.apply(obj).checked()
    policy(lint={"fast-resync": "off"})
    proposed = binding(ns) | {"lint": {"slow-retry": "enforce", "missing-dependency": "off"}}
    status, out = preview("audit", proposed)
    assert status == 1
    for line in (
        '  - spec.lint["fast-resync"]: "off"',
        "no-service-account: 2 would go from nothing to error.",
        "slow-retry: 1 would go from warning to error.",
        "missing-dependency: 1 would go from warning to nothing.",
    ):
        assert line in out.splitlines()
    [change] = preview("audit", proposed, "--rule", "slow-retry", "-o", "json")[1]["policyChange"]["findings"]
    assert (change["object"], change["stored"], change["proposed"]) == (f"{ns}/slow", "warning", "error")
    assert "No finding would change." in preview("audit", {"lint": {"fast-resync": "off"}})[1]
    assert api.get(samples.policy()).checked()["spec"] == {"lint": {"fast-resync": "off"}}
