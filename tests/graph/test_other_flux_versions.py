"""fluxward starts before Flux is installed, and serves whichever API versions the cluster has."""

import copy

import pytest

from tests.support.helpers import annotations, assert_denied, eventually, warned
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.manifests import default_crds
from webhook.sandbox.samples import dashboard, kustomization


@pytest.fixture(scope="module")
def sandbox(tmp_path_factory):
    with Sandbox(tmp_path_factory.mktemp("no-crds"), crds=[]) as running:
        yield running


@pytest.fixture(scope="module")
def crds():
    return {crd["spec"]["names"]["kind"]: crd for crd in default_crds()}


@pytest.fixture
def install(sandbox, crds):
    """Installs the Kustomization CRD with these versions, and with other `dependsOn` fields."""

    def install(*versions, **fields):
        crd = copy.deepcopy(crds["Kustomization"])
        (version,) = (item for item in crd["spec"]["versions"] if item["name"] == "v1")
        entry = version["schema"]["openAPIV3Schema"]["properties"]["spec"]["properties"]["dependsOn"]["items"]
        entry["properties"] = {key: value for key, value in (entry["properties"] | fields).items() if value}
        crd["spec"]["versions"] = [
            version | {"name": name, "storage": name == versions[0]} for name in versions
        ]
        sandbox.add_crds([crd])

    yield install
    sandbox.api.delete(crds["Kustomization"])
    eventually(lambda: sandbox.api.get(crds["Kustomization"]).status == 404)


def in_version(version, obj):
    return obj | {"apiVersion": f"kustomize.toolkit.fluxcd.io/{version}"}


def test_the_very_first_writes_of_a_new_kind_are_judged(api, ns, install):
    install("v1")
    api.apply(kustomization(f"{ns}/a", "b")).checked()
    assert_denied(api.apply(kustomization(f"{ns}/b", "a")), "cycle")


def test_dashboards_are_picked_up_later(sandbox, api, ns, crds):
    sandbox.add_crds([crds["GrafanaDashboard"]])
    assert "fluxward.io/status-heartbeat" in annotations(api.apply(dashboard(f"{ns}/d")).checked())


def test_two_served_versions_share_one_graph(api, ns, install):
    install("v1", "v1beta2")
    api.apply(in_version("v1beta2", kustomization(f"{ns}/a", "b"))).checked()
    assert_denied(api.apply(kustomization(f"{ns}/b", "a")), "cycle")


def test_a_flux_too_old_for_ready_expr_gets_a_warning(api, ns, install):
    install("v1beta2", readyExpr=None)
    relaxed = in_version(
        "v1beta2", kustomization(f"{ns}/a", "b", annotations={"fluxward.io/dependency-mode": "once"})
    )
    (warning,) = eventually(lambda: warned(api.apply(relaxed, dry_run=True), "ready-expr-unsupported"))
    assert "Flux 2.7" in warning
    assert [api.apply(relaxed).checked()["metadata"]["generation"] for _ in range(2)] == [1, 1]
    assert_denied(api.apply(in_version("v1beta2", kustomization(f"{ns}/b", "a"))), "cycle")


def test_fields_from_a_newer_flux_are_kept_and_other_kinds_skipped(api, ns, install):
    install("v1", kind={"type": "string"}, future={"type": "string"})
    entries = [{"name": "a", "kind": "HelmRelease"}, {"name": "b", "future": "kept"}]
    obj = kustomization(f"{ns}/a", *entries, annotations={"fluxward.io/dependency-mode": "once"})
    eventually(lambda: not warned(api.apply(obj, dry_run=True), "ready-expr-unsupported"))
    other_kind, ours = api.apply(obj).checked()["spec"]["dependsOn"]
    assert other_kind == entries[0]
    assert ours.keys() == {"name", "future", "readyExpr"}
    assert_denied(api.apply(kustomization(f"{ns}/a", {"name": "a", "kind": "Kustomization"})), "cycle")
