"""The entry that makes a ResourceSet wait for its provider's first export. tests/flux runs the operator."""

import json

import pytest

from tests.install import wire
from tests.support.helpers import eventually, flux, owned_by, reconcile, set_policy, warned
from tests.support.recordings import recorded
from tests.support.windows import guard, opening_in
from webhook.model.kube.raw import entries
from webhook.model.names import WINDOW_LABEL
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox

WINDOWS = {"night": opening_in(6)}
LABEL = {WINDOW_LABEL: "night"}
OWN = {"apiVersion": "v1", "kind": "ConfigMap", "name": "settings", "namespace": "default"}


def reader(ref, *providers, **spec):
    return samples.resource_set(ref, inputsFrom=[{"name": name} for name in providers], **spec)


def guarded(stored):
    """The providers that a stored set waits for."""
    return [
        entry["name"]
        for entry in entries(stored, "spec", "dependsOn")
        if entry.get("ready") and entry["readyExpr"].startswith("has(status.lastExportedRevision)")
    ]


@pytest.mark.parametrize("own", [{}, {"dependsOn": [OWN]}], ids=["no entries", "own entries"])
def test_a_set_is_guarded_without_drift_while_the_policy_has_a_window(api, ns, policy, own):
    obj = reader(f"{ns}/s", "a", "b", "a", **own)
    assert api.apply(obj).checked()["spec"] == obj["spec"]

    policy(windows=WINDOWS)
    eventually(lambda: guarded(api.get(obj).body) == ["a", "b"])
    stored = api.get(obj).checked()
    assert stored["spec"]["dependsOn"][:-2] == own.get("dependsOn", [])
    assert [entry["manager"] for entry in stored["metadata"]["managedFields"]] == ["sandbox"]
    assert api.apply(obj, dry_run=True).checked()["spec"] == stored["spec"]
    assert api.apply(obj).checked()["metadata"]["generation"] == stored["metadata"]["generation"]
    assert guarded(api.apply(reader(f"{ns}/s", "b", **own)).checked()) == ["b"]

    policy()
    assert api.apply(obj).checked()["spec"] == obj["spec"]


def test_a_labelled_provider_and_its_set_get_no_warning(api, ns, policy):
    policy(windows=WINDOWS)
    for obj in (reader(f"{ns}/s", "p"), samples.provider(f"{ns}/p", labels=LABEL)) * 2:
        assert not warned(api.apply(obj), "unguarded-provider")


def test_the_users_own_expression_wins_but_a_plain_entry_is_no_guard(api, ns, policy):
    policy(windows=WINDOWS)
    own = [guard(f"{ns}/a"), guard(f"{ns}/b") | {"readyExpr": "true"}, guard(f"{ns}/c") | {"readyExpr": ""}]
    stored = api.apply(reader(f"{ns}/s", "a", "b", "c", dependsOn=own)).checked()
    assert stored["spec"]["dependsOn"][:3] == own
    assert guarded(stored) == ["a", "c"]


def test_why_names_the_provider_that_a_guard_waits_for_and_no_entry_of_ours(sandbox, api, ns, policy):
    policy(windows=WINDOWS)
    obj, provider = reader(f"{ns}/s", "p"), samples.provider(f"{ns}/p")
    (entry,) = api.apply(obj).checked()["spec"]["dependsOn"]
    message = (
        f"Retrying dependency check: dependency {entry['apiVersion']}/{entry['kind']}/{ns}/p "
        f"not ready: expression '{entry['readyExpr']}'"
    )
    ready = {"type": "Ready", "status": "False", "reason": "DependencyNotReady", "observedGeneration": 1}
    api.patch(obj, {"status": {"conditions": [ready | {"message": message}]}}, subresource="status").checked()
    missing = wire.fluxward(sandbox, "why", "-n", ns).stdout
    assert ("spec.inputsFrom[0]" in missing, "dependsOn" in missing) == (True, False), missing

    api.apply(provider).checked()
    api.patch(provider, {"status": recorded("provider/first-fetch-failed")}, subresource="status").checked()
    waiting = wire.fluxward(sandbox, "why", "-n", ns).stdout
    assert f"ResourceSetInputProvider {ns}/p has not exported" in waiting
    assert "404" in waiting


@pytest.mark.parametrize("is_ours", [True, False])
def test_why_names_the_entry_whose_expression_the_operator_could_not_evaluate(
    sandbox, api, ns, policy, is_ours
):
    """The operator then names no dependency. A guard fails so on a provider that has no status yet."""
    policy(windows=WINDOWS)
    obj, new, old = reader(f"{ns}/s", "new", "old"), *(samples.provider(f"{ns}/{n}") for n in ("new", "old"))
    own = {"apiVersion": "v1", "kind": "ConfigMap", "name": "gate", "namespace": ns}
    obj["spec"]["dependsOn"] = [own | {"ready": True, "readyExpr": "data.open == 'yes'"}]
    for other in (new, old, samples.config_map(f"{ns}/gate")):
        api.apply(other).checked()
    for provider, state in ((new, "first-fetch-failed"), (old, "exported")):
        api.patch(provider, {"status": recorded(f"provider/{state}")}, subresource="status").checked()
    expression = api.apply(obj).checked()["spec"]["dependsOn"][int(is_ours)]["readyExpr"]
    message = f"Retrying dependency check: failed to evaluate the CEL expression '{expression}': no such key"
    ready = {"type": "Ready", "status": "False", "reason": "DependencyNotReady", "observedGeneration": 1}
    api.patch(obj, {"status": {"conditions": [ready | {"message": message}]}}, subresource="status").checked()

    causes = json.loads(wire.fluxward(sandbox, "why", "-n", ns, "-o", "json").stdout)["causes"]
    assert [(cause["object"], cause["reason"]) for cause in causes] == [
        (f"{ns}/new", "NoExport") if is_ours else (f"{ns}/s", "ReadyExprFalse")
    ]


def test_the_commit_that_brings_the_first_window_guards_its_set_before_the_policy_lands(api, ns, policy):
    """Flux writes the set, then the provider, and the policy last."""
    owner, controller = owned_by(f"{ns}/root"), flux(api)
    assert reconcile(controller, [samples.resource_set(f"{ns}/a", inputs=[{"v": "1"}], labels=owner)]) is None
    obj, seen = reader(f"{ns}/a", "p", labels=owner), []
    provider = samples.provider(f"{ns}/p", labels=LABEL | owner)
    commit = [obj, provider, samples.policy(windows=WINDOWS, labels=owner)]

    def look():
        if api.get(provider).ok:
            seen.append(guarded(api.get(obj).body))

    assert reconcile(controller, commit, between=look) is None
    assert seen == [["p"], ["p"]]


def test_an_outage_loses_no_guard_that_counts_and_the_uninstall_takes_all_back(tmp_path):
    with Sandbox(tmp_path, serve_flags=["--shutdown-delay=0"]) as box:
        api = box.api
        set_policy(box, {"windows": WINDOWS})
        plain = reader("default/plain", "p")
        waiting, done = (reader(f"default/{name}", name, dependsOn=[OWN]) for name in ("waiting", "done"))
        for obj, reason in ((plain, "DependencyNotReady"), (waiting, "DependencyNotReady"), (done, "Done")):
            api.apply(obj).checked()
            status = {"conditions": [{"type": "Ready", "reason": reason}]}
            api.patch(obj, {"status": status}, subresource="status").checked()
        eventually(lambda: wire.hooks(api).get("provider-guard.fluxward.io", {}).get("rules"))
        box.replicas[0].process.end()

        eventually(lambda: "provider-guard.fluxward.io" in api.apply(waiting, dry_run=True).message)
        assert "provider-guard.fluxward.io" in api.apply(reader("default/plain", "p", "new")).message
        assert guarded(api.apply(plain).checked()) == ["p"]
        assert guarded(api.apply(done).checked()) == [], "its provider has exported, so Flux may go on"

        # The dead leader's lease has yet to run out, so only the provider's own review can do this in time.
        box.start_replica()
        eventually(lambda: api.apply(samples.provider("default/done", labels=LABEL)).ok)
        assert guarded(api.get(done).body) == ["done"]

        result = wire.uninstall(box, "--yes")
        assert result.returncode == 0, result.stderr
        for obj in (plain, waiting, done):
            stored = api.get(obj).checked()
            assert (stored["spec"], stored["metadata"].get("annotations")) == (obj["spec"], None)
        assert "dependsOn" not in api.apply(reader("default/done", "done")).checked()["spec"]
