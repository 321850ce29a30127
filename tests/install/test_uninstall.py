"""`fluxward uninstall` on a real API server. The tests play Flux's part by applying under its name."""

import json
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from tests.install import variants, wire
from tests.install.populated import FLUX, POLICY, objects
from tests.install.wire import uninstall
from tests.support.helpers import annotations, eventually, set_policy
from tests.support.windows import apply_and_export
from webhook.kinds.grafana import DASHBOARD
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model import names
from webhook.model.stored.break_glass import is_switched_off
from webhook.rules.inject.uninject import next_step
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.manifests import default_crds

DEPLOYMENT = samples.sample("apps/v1", "Deployment", "fluxward-system/fluxward")


def populate(api, ns):
    api.apply(samples.namespace(ns)).checked()
    for obj, manager in objects(ns):
        api.apply(obj, manager=manager).checked()
        if obj["kind"] == "ResourceSetInputProvider":
            apply_and_export(api, obj, manager).checked()
    shared = samples.kustomization(f"{ns}/shared")
    shared["spec"] = {"dependsOn": api.get(shared).checked()["spec"]["dependsOn"]}
    api.apply(shared, manager="a-second-owner").checked()
    # This manager owns nothing but the field that the uninstall has to change.
    patched = samples.kustomization(f"{ns}/patched")
    api.apply(patched, manager=FLUX).checked()
    api.patch(patched, {"spec": {"dependsOn": [{"name": "db"}]}}, manager="a-script").checked()
    return [*(obj for obj, _ in objects(ns)), patched]


def essence(api, obj):
    stored = api.get(obj).checked()
    owners = {
        (entry["manager"], entry["operation"]): entry["fieldsV1"]
        for entry in stored["metadata"]["managedFields"]
    }
    return {"spec": stored["spec"], "annotations": annotations(stored), "owners": owners}


def versions(box, listed):
    return [box.api.get(obj).checked()["metadata"]["resourceVersion"] for obj in listed]


@contextmanager
def installed(folder):
    components = [*variants.ALL_COMPONENTS, "certs/cert-manager"]
    crds = [*default_crds(), *variants.other_crds()]
    with Sandbox(folder, crds=crds, installed=False) as box:
        stock = populate(box.api, "stock")
        expected = [essence(box.api, obj) for obj in stock]
        box.install()
        everything = variants.render(components)
        for obj in everything:
            if not box.api.get(obj).ok:
                box.api.apply(obj).checked()
        set_policy(box, POLICY)
        marked = populate(box.api, "marked")
        waker = box.api.as_user("system:serviceaccount:fluxward-system:fluxward")
        wakeup = {"metadata": {"annotations": {names.REQUESTED_AT: "now"}}}
        waker.patch(samples.kustomization("marked/woken"), wakeup, manager=names.FIELD_MANAGER).checked()
        for obj in stock:
            box.api.delete(obj)
        yield SimpleNamespace(box=box, marked=marked, expected=expected, everything=everything)


@pytest.fixture
def cluster(tmp_path):
    """For a test that really uninstalls."""
    with installed(tmp_path) as running:
        yield running


@pytest.fixture(scope="module")
def shared_cluster(tmp_path_factory):
    with installed(tmp_path_factory.mktemp("uninstall")) as running:
        yield running


@pytest.fixture
def untouched(shared_cluster):
    box = shared_cluster.box

    def state():
        # The leader edits its lists in the hooks by itself, so their versions say nothing.
        stored = [box.api.get(obj).checked() for obj in wire.CONFIGURATIONS]
        hooks = [(obj["metadata"]["uid"], list(map(is_switched_off, obj["webhooks"]))) for obj in stored]
        return versions(box, shared_cluster.marked), hooks

    before = state()
    yield box
    assert state() == before


def test_a_dry_run_says_what_will_change(untouched):
    result = uninstall(untouched, "--dry-run")
    assert result.returncode == 0, result.stderr
    lines = {line.strip().partition(": ")[0]: line for line in result.stdout.splitlines()}
    assert "readyExpr" in lines["Kustomization marked/shop"]
    assert "back to 30s" in lines["GrafanaDashboard marked/fast"]
    assert "delivery window" in lines["ResourceSetInputProvider marked/windowed"]
    assert "ResourceSetInputProvider marked/scheduled" not in lines
    assert "retryInterval" not in lines["Kustomization marked/same-as-ours"]
    assert result.stdout.index("ValidatingWebhook") < result.stdout.index("Deployment")


@pytest.mark.parametrize(("answer", "code", "words"), [("n\n", 1, "Nothing has changed"), ("", 2, "--yes")])
def test_it_asks_before_it_removes_a_delivery_window(untouched, answer, code, words):
    result = uninstall(untouched, answer=answer)
    assert result.returncode == code
    assert "1 provider loses its delivery window" in result.stdout
    assert words in result.stdout + result.stderr


def test_it_refuses_while_flux_would_put_us_back(untouched):
    api, owner = untouched.api, samples.kustomization("default/platform")
    labels = {f"{KUSTOMIZATION.group}/name": "platform", f"{KUSTOMIZATION.group}/namespace": "default"}
    api.apply(owner).checked()
    api.patch(DEPLOYMENT, {"metadata": {"labels": labels}}).checked()
    result = uninstall(untouched, "--yes")
    assert result.returncode == 2
    assert "flux suspend kustomization platform -n default" in result.stderr
    preview = uninstall(untouched, "--dry-run")
    assert (preview.returncode, "marked/shop" in preview.stdout) == (2, True)

    api.patch(owner, {"spec": {"suspend": True}}).checked()
    assert "Kustomization default/platform is suspended" in uninstall(untouched, "--dry-run").stdout

    api.patch(owner, {"spec": {"suspend": False}}).checked()
    api.patch(owner, {"status": {"inventory": {"entries": []}}}, subresource="status").checked()
    assert uninstall(untouched, "--dry-run").returncode == 0, "it left Git, and was not pruned"
    api.delete(owner).checked()


def test_it_names_the_cluster_and_stops_if_the_kubeconfig_moves_on_while_it_asks(
    untouched, monkeypatch, tmp_path
):
    config = json.loads(untouched.plane.kubeconfig.read_text())
    config["contexts"].append(config["contexts"][0] | {"name": "production"})
    (tmp_path / "config").write_text(json.dumps(config))

    def switch_context_and_agree(_):
        (tmp_path / "config").write_text(json.dumps(config | {"current-context": "production"}))
        return "y"

    monkeypatch.setattr("builtins.input", switch_context_and_agree)
    result = uninstall(untouched, f"--kubeconfig={tmp_path / 'config'}")
    assert result.stdout.startswith(
        f"Cluster: context sandbox, server https://127.0.0.1:{untouched.plane.port}\n"
    )
    assert (result.returncode, "moved on to context production" in result.stderr) == (2, True)


def test_it_names_the_namespace_that_fluxward_runs_in(untouched):
    result = uninstall(untouched, "--yes", "--namespace=elsewhere")
    assert (result.returncode, "--namespace fluxward-system" in result.stderr) == (2, True)


def test_a_namespace_that_holds_something_else_stays(untouched):
    notes = samples.sample("v1", "ConfigMap", "fluxward-system/notes")
    untouched.api.create(notes).checked()
    result = uninstall(untouched, "--dry-run", "--keep-windows")
    untouched.api.delete(notes).checked()
    assert "Namespace fluxward-system stays: it also holds ConfigMap notes" in result.stdout
    assert "spec.schedule" not in result.stdout


def test_it_leaves_each_object_as_if_fluxward_had_never_been_there(cluster):
    """A first run is refused one object, and a second finds another one half done."""
    box, api = cluster.box, cluster.box.api
    pairs = zip(cluster.marked, cluster.expected, strict=True)
    assert [obj["metadata"]["name"] for obj, stock in pairs if essence(api, obj) == stock] == ["scheduled"]
    blocked, half_done = samples.dashboard("marked/slow"), samples.dashboard("marked/fast")
    raised = api.get(half_done).checked()
    guard = variants.refuse_updates(api, blocked, half_done)
    result = uninstall(box, answer="y\n")
    assert result.returncode == 2
    assert "GrafanaDashboard marked/slow" in result.stderr
    assert not any(api.get(obj).ok for obj in [*wire.CONFIGURATIONS, DEPLOYMENT])

    api.delete(guard).checked()
    first_patch = next_step(DASHBOARD, raised).patch
    eventually(lambda: api.patch(half_done, first_patch, manager=names.FIELD_MANAGER).ok)
    result = uninstall(box)
    assert result.returncode == 0, result.stderr
    for obj, stock in zip(cluster.marked, cluster.expected, strict=True):
        assert essence(api, obj) == stock, obj["metadata"]["name"]

    def is_gone(obj):
        reply = api.get(obj)
        return reply.status == 404 or "deletionTimestamp" in reply.body["metadata"]

    assert [obj["kind"] for obj in [*cluster.everything, wire.SECRET] if not is_gone(obj)] == []
    api.apply(samples.kustomization("marked/shop"), manager=FLUX).checked()
    assert "dependsOn" not in api.get(samples.kustomization("marked/shop")).checked()["spec"]
    eventually(lambda: "nothing of fluxward" in uninstall(box).stdout)
