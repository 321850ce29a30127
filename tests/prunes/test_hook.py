"""The prune hooks and the leader on a real API server. The test plays kustomize-controller's part."""

import json
import time

import pytest

from tests.prunes.simulation import id_of
from tests.support.causes import widget_crd
from tests.support.helpers import annotations, assert_denied, eventually, flux, owned_by, set_policy
from tests.support.holds import install, status_of, tenant
from tests.support.prunes import deferred, is_prune_hook_called, wait_for_prune_hook
from tests.support.refactorings import claim
from webhook.cli.main import main
from webhook.model.inventory import inventory_of
from webhook.model.names import DEFERRED, FIELD_MANAGER, PRUNE, REQUESTED_AT
from webhook.model.stored.deferred import encode_deferred
from webhook.rules.holds.deletion import FLUX_FINALIZER
from webhook.rules.prunes.steps import inventory_status
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.manifests import default_crds

VALIDATING = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/fluxward"


def crds_of_flux_2_9():
    crds = default_crds()
    for crd in (item for item in crds if item["spec"]["names"]["kind"] == "Kustomization"):
        for version in crd["spec"]["versions"]:
            version["schema"]["openAPIV3Schema"]["properties"]["spec"]["properties"].setdefault(
                "ignore", {"type": "string"}
            )
    return crds


@pytest.fixture(scope="module")
def sandbox(tmp_path_factory):
    with Sandbox(tmp_path_factory.mktemp("prunes"), crds=crds_of_flux_2_9()) as running:
        flux(running.api)
        assert not is_prune_hook_called(running), "with no guard and no hold, no delete is reviewed"
        set_policy(running, {"prune": {"guard": "confirm"}})
        wait_for_prune_hook(running)
        yield running
        assert running.metric("fluxward_internal_errors_total") == 0, f"see the logs in {running.state}"


def entries(objects):
    return {id_of(obj): obj["apiVersion"].rpartition("/")[2] for obj in objects}


class Owner:
    def __init__(self, api, ref, *objects, **spec):
        self.api, self.flux, self.obj = api, flux(api), install(api, samples.kustomization(ref, **spec))
        for obj in objects:
            api.apply(obj | {"metadata": obj["metadata"] | {"labels": owned_by(ref)}}).checked()
        self.ends("ReconciliationSucceeded", *objects)

    def _store(self, ready, reason, **status):
        live = self.api.get(self.obj).checked()
        condition = status_of(self.obj, generation=live["metadata"]["generation"])["conditions"][0]
        status["conditions"] = [condition | {"type": "Ready", "status": ready, "reason": reason}]
        status["lastHandledReconcileAt"] = annotations(live).get(REQUESTED_AT)
        self.api.patch(self.obj, {"status": status}, subresource="status").checked()

    def begins(self):
        self._store("Unknown", "Progressing")

    def ends(self, reason, *objects):
        listed = inventory_status(entries(objects))
        self._store(str(reason == "ReconciliationSucceeded"), reason, **listed)

    def lists(self):
        return [entry.split("_")[1] for entry in inventory_of(self.api.get(self.obj).checked())]

    def defers(self, obj):
        self.begins()
        assert_denied(self.flux.delete(obj), "waits for a person's approval")
        self.ends("PruneFailed", obj)
        eventually(lambda: not self.lists() and REQUESTED_AT in annotations(self.api.get(self.obj).body))
        self.ends("ReconciliationSucceeded")


@pytest.fixture
def fluxward(sandbox, capsys):
    def run(*arguments):
        status = main([*arguments, f"--kubeconfig={sandbox.plane.kubeconfig}"])
        output = capsys.readouterr()
        return status, output.out + output.err

    return run


def test_a_prune_waits_until_it_is_approved_and_is_then_put_back_for_flux(sandbox, ns, fluxward, monkeypatch):
    def seen():
        return [sandbox.metric("fluxward_prunes_total", decision=name) for name in ("deferred", "admitted")]

    owner = Owner(sandbox.api, f"{ns}/db", data := claim(f"{ns}/data"))
    refused, admitted = seen()
    owner.defers(data)
    assert seen() == [refused + 1, admitted]
    [listed] = json.loads(fluxward("prunes", "-n", ns, "-o", "json")[1])["prunes"]
    assert (listed["object"], listed["owner"], listed["waits"][0]["reason"]) == (
        f"{ns}/data",
        f"{ns}/db",
        "approval",
    )
    eventually(lambda: sandbox.metric("fluxward_deferred_prunes", reason="approval") >= 1)
    monkeypatch.setattr("builtins.input", lambda _: "n")
    status, said = fluxward("prunes", "approve", "ks/db", "-n", ns)
    assert (status, owner.lists()) == (1, []) and f"PersistentVolumeClaim {ns}/data" in said
    assert fluxward("prunes", "approve", "ks/db", "-n", ns, "--yes")[0] == 0
    eventually(
        lambda: (
            owner.lists() == ["data"] and all(it.returns for it in deferred(sandbox.api, owner.obj).values())
        )
    )
    owner.begins()
    assert owner.flux.delete(data).ok
    assert seen() == [refused + 1, admitted + 1]
    eventually(lambda: not deferred(sandbox.api, owner.obj))


def test_another_replica_knows_at_once_of_each_namespace_in_which_data_waits(sandbox, ns):
    """Flux deletes the Namespaces next, and one that is marked `allow` waits only for what is in it."""
    namespaces = [f"{ns}-{number}" for number in range(4)]
    for name in namespaces:
        sandbox.api.create(samples.namespace(name)).checked()
    claims = [claim(f"{name}/data") for name in namespaces]
    owner = Owner(sandbox.api, f"{ns}/db", *claims)
    owner.begins()
    for data in claims:
        assert_denied(owner.flux.delete(data), "waits for a person's approval")
        assert id_of(data) in deferred(sandbox.api, owner.obj)


def test_an_approval_names_the_crds_that_helm_deletes_with_a_release(sandbox, ns, fluxward, monkeypatch):
    api, release = sandbox.api, samples.helm_release(f"{ns}/db")
    crds = templated, apart = [widget_crd(f"{name}.{ns}.example.com") for name in ("templated", "apart")]
    templated["metadata"]["annotations"] = {"meta.helm.sh/release-name": "db"}
    sandbox.add_crds(crds)
    owner = Owner(api, f"{ns}/db", release)
    install(api, release)
    api.patch(release, {"status": inventory_status(entries(crds))}, subresource="status").checked()
    owner.defers(release)
    monkeypatch.setattr("builtins.input", lambda _: "n")
    said = fluxward("prunes", "approve", "ks/db", "-n", ns)[1]
    assert templated["metadata"]["name"] in said and "with every object of its kind" in said
    assert apart["metadata"]["name"] not in said


def grant_everything(api, ns, name):
    account = samples.sample("v1", "ServiceAccount", f"{ns}/{name}")
    api.apply(account).checked()
    rbac = "rbac.authorization.k8s.io"
    binding = {
        "roleRef": {"apiGroup": rbac, "kind": "ClusterRole", "name": "cluster-admin"},
        "subjects": [{"kind": "ServiceAccount", "name": name, "namespace": ns}],
    }
    api.apply(samples.sample(f"{rbac}/v1", "RoleBinding", f"{ns}/{name}", **binding)).checked()
    eventually(lambda: api.as_user(f"system:serviceaccount:{ns}:{name}").get(account).ok)
    return account


def test_only_flux_is_ever_refused(sandbox, ns):
    api, claims = sandbox.api, [claim(f"{ns}/{name}") for name in ("person", "operator", "idle", "flux")]
    owner, account = Owner(api, f"{ns}/db", *claims), grant_everything(api, ns, "operator")
    with_token = type(api)(sandbox.plane.port, sandbox.plane.ca, sandbox.plane.account_token(ns, "operator"))
    eventually(lambda: with_token.get(account).ok)
    assert owner.flux.delete(claims[2]).ok
    owner.begins()
    assert api.delete(claims[0]).ok and with_token.delete(claims[1]).ok
    assert_denied(api.as_user(f"system:serviceaccount:{ns}:operator").delete(claims[3]), "defers this prune")


def test_what_a_tenants_chart_has_adopted_is_helms_to_delete_until_a_kustomization_takes_it_back(sandbox, ns):
    api, claims = sandbox.api, [claim(f"{ns}/{name}") for name in ("helms", "taken-back")]
    owner, labels = Owner(api, f"{ns}/db", *claims), {"helm.toolkit.fluxcd.io/name": "db"}
    grant_everything(api, ns, "deployer")
    for obj in claims:
        api.patch(obj, {"metadata": {"labels": labels}}, manager="helm-controller").checked()
    time.sleep(1.1)  # managedFields has whole seconds
    api.patch(claims[1], {"metadata": {"labels": {"a": "b"}}}, manager="kustomize-controller").checked()
    owner.begins()
    impersonated = api.as_user(f"system:serviceaccount:{ns}:deployer")
    assert_denied(impersonated.delete(claims[1]), "defers this prune")
    assert impersonated.delete(claims[0]).ok


def test_nobody_approves_without_the_verb_bypass(sandbox, ns):
    owner, client = Owner(sandbox.api, f"{ns}/db", data := claim(f"{ns}/data")), tenant(sandbox.api, ns)
    owner.defers(data)
    before = dict(deferred(sandbox.api, owner.obj))
    forged = encode_deferred({entry: item._replace(approved_by="admin") for entry, item in before.items()})
    for value in (forged, None):
        patch = {"metadata": {"annotations": {DEFERRED: value}}}
        assert client.patch(owner.obj, patch).warnings
        assert_denied(client.patch(owner.obj, patch, manager=FIELD_MANAGER), "verb bypass")
    assert deferred(sandbox.api, owner.obj) == before


def test_a_deleted_owner_stays_until_flux_has_had_its_deferred_objects_back(sandbox, ns):
    owner = Owner(sandbox.api, f"{ns}/db", data := claim(f"{ns}/data"))
    owner.defers(data)
    sandbox.api.delete(owner.obj).checked()
    reply = owner.flux.patch(owner.obj, {"metadata": {"finalizers": None}}, manager="kustomize-controller")
    assert reply.checked()["metadata"]["finalizers"] == [FLUX_FINALIZER]
    eventually(lambda: owner.lists() == ["data"])
    assert owner.flux.delete(data).ok


def test_nothing_of_a_secret_is_kept_but_its_name(sandbox, ns):
    marks = {PRUNE: "confirm", "note": "hunter2"}
    secret = samples.sample("v1", "Secret", f"{ns}/key", stringData={"key": "hunter2"}, annotations=marks)
    owner = Owner(sandbox.api, f"{ns}/db", secret)
    owner.defers(secret)
    kept = json.dumps(sandbox.api.get(owner.obj).body) + sandbox.replicas[0].process.log.read_text()
    assert f"{ns}_key__Secret" in kept and "hunter2" not in kept and "aHVudGVyMg" not in kept


def test_an_outage_refuses_prunes_but_not_force_and_breaking_the_glass_puts_everything_back(
    sandbox, ns, fluxward, monkeypatch
):
    api, (early, late, forced) = sandbox.api, (claim(f"{ns}/{name}") for name in ("early", "late", "forced"))
    forcing = Owner(api, f"{ns}/forcing", forced, force=True)
    owner, other = Owner(api, f"{ns}/db", early), Owner(api, f"{ns}/other", late)
    owner.defers(early)
    eventually(lambda: f"{ns}/forcing" in json.dumps(api.request("GET", VALIDATING).body))
    sandbox.live_replicas()[0].process.stop()
    try:
        assert "prune.fluxward.io" in other.flux.delete(late).message
        assert forcing.flux.delete(forced).ok
        forged = {DEFERRED: annotations(api.get(owner.obj).body)[DEFERRED]}
        assert "hold-guard" in api.create(samples.kustomization(f"{ns}/forged", annotations=forged)).message
        for name in ("LONGEST_ORDERING", "_LAST_RUNS"):  # nothing here echoes a request
            monkeypatch.setattr(f"webhook.cluster.prunes.steps.{name}", 2)
        assert fluxward("break-glass")[0] == 0
        assert (owner.lists(), deferred(api, owner.obj)) == (["early"], {})
        assert owner.flux.delete(early).ok
    finally:
        sandbox.start_replica()
        eventually(lambda: fluxward("break-glass", "--undo")[0] == 0)
        wait_for_prune_hook(sandbox)
