"""The waker and `why` understand each wait as Flux really reports it."""

import time

import pytest

from tests.flux.registry import registry
from tests.support import flux_samples
from webhook.cli.main import main
from webhook.model.names import REQUEUE_AFTER
from webhook.sandbox import samples
from webhook.sandbox.flux import SOURCE_API


@pytest.fixture
def why(site, capsys):
    def ask(obj):
        target = f"{obj['kind']}/{obj['metadata']['name']}"
        assert main(["why", target, "-n", site.ns, f"--kubeconfig={site.flux.sandbox.plane.kubeconfig}"]) == 0
        return capsys.readouterr().out

    return ask


def holding(site, kind, name, data):
    field = "stringData" if kind == "Secret" else "data"
    return site.apply(samples.sample("v1", kind, f"{site.ns}/{name}", **{field: data}))


@pytest.mark.parametrize("kind", ["ConfigMap", "Secret"])
def test_a_release_is_woken_when_its_values_have_their_key(site, why, kind):
    site.commit(flux_samples.chart())
    app = site.apply(site.release("app", valuesFrom=[{"kind": kind, "name": "values"}]))
    site.reaches(app, "ValuesError", '"values" not found')
    assert f"{kind} {site.ns}/values, which does not exist" in why(app)

    holding(site, kind, "values", {"other.yaml": ""})
    site.reaches(app, "ValuesError", "key not found")
    assert "has no key values.yaml" in why(app)
    assert site.wakeup(app) is None

    holding(site, kind, "values", {"values.yaml": "greeting: late"})
    site.reaches(app, "InstallSucceeded")
    assert site.delivered("app-release", "greeting") == "late"
    assert site.wakeup(app).reason == "values"


@pytest.mark.parametrize(
    ("kind", "spec"),
    [
        ("ConfigMap", {"postBuild": {"substituteFrom": [{"kind": "ConfigMap", "name": "late"}]}}),
        ("Secret", {"postBuild": {"substituteFrom": [{"kind": "Secret", "name": "late"}]}}),
        ("Secret", {"decryption": {"provider": "sops", "secretRef": {"name": "late"}}}),
    ],
    ids=["substituteFrom ConfigMap", "substituteFrom Secret", "decryption"],
)
def test_a_kustomization_is_woken_when_its_input_arrives(site, why, kind, spec):
    """Flux would try again after the interval, which is an hour."""
    site.commit(site.layers(["app"], "first"))
    app = site.apply(site.kustomization("app", **spec))
    site.reaches(app, "BuildFailed", "not found")
    assert f"{kind} {site.ns}/late, which does not exist" in why(app)

    holding(site, kind, "late", {"region": "north"})
    site.reaches(app, "ReconciliationSucceeded")
    assert site.wakeup(app).reason == "values"


def test_a_generated_chart_is_woken_when_its_oci_repository_arrives(site, why):
    template = {
        "chart": "sample",
        "version": "1.0.0",
        "sourceRef": {"kind": "HelmRepository", "name": "charts"},
    }
    app = site.apply(site.release("app", chart={"spec": template}))
    chart = samples.sample(SOURCE_API, "HelmChart", f"{site.ns}/{site.ns}-app")
    site.reaches(app, "SourceNotReady")
    site.reaches(chart, "SourceUnavailable")
    assert f"HelmRepository {site.ns}/charts is missing" in why(app)

    with registry() as url:
        spec = {"type": "oci", "url": url, "insecure": True}
        site.apply(samples.sample(SOURCE_API, "HelmRepository", f"{site.ns}/charts", spec=spec))
        site.reaches(app, "InstallSucceeded")
    assert site.wakeup(chart).reason == "source"


def test_flux_itself_acts_on_a_first_artifact(site, why):
    """That is why the waker lets Flux go first when a source arrives."""
    off = {"annotations": {REQUEUE_AFTER: "off"}}
    layer, app = site.apply(site.kustomization("layer", **off)), site.apply(site.release("app", **off))
    site.reaches(layer, "ArtifactFailed", "not found")
    site.reaches(app, "SourceNotReady")
    assert f"GitRepository {site.ns}/fleet is missing" in why(layer)

    site.commit(site.layers(["layer"], 0) | flux_samples.chart())
    site.reaches(layer, "ReconciliationSucceeded")
    site.reaches(app, "InstallSucceeded")
    assert site.wakeup(layer) is site.wakeup(app) is None


def test_a_release_is_woken_when_its_chart_comes_back_with_the_same_revision(site):
    """Flux's own watch takes that for no change."""
    site.commit(flux_samples.chart())
    spec = {"chart": "chart", "interval": "1h", "sourceRef": {"kind": "GitRepository", "name": "fleet"}}
    chart = site.apply(samples.sample(SOURCE_API, "HelmChart", f"{site.ns}/chart", spec=spec))
    app = site.apply(samples.helm_release(f"{site.ns}/app", chartRef={"kind": "HelmChart", "name": "chart"}))
    site.reaches(app, "InstallSucceeded")
    site.api.delete(chart).checked()
    site.until(lambda: site.api.get(chart).status == 404)
    site.apply(chart | {"spec": spec | {"suspend": True}})
    site.request(app)
    site.reaches(app, "SourceNotReady")

    site.apply(chart)
    site.reaches(app, "InstallSucceeded")
    assert site.wakeup(app).reason == "source"


def test_a_users_own_expression_is_tried_again_when_its_dependency_changes(site, why):
    site.commit(site.layers(["db", "app"], 0))
    site.reaches(site.apply(site.kustomization("db")), "ReconciliationSucceeded")
    expression = "'approved' in dep.metadata.annotations"
    app = site.apply(site.kustomization("app", {"name": "db", "readyExpr": expression}))
    site.reaches(app, "DependencyNotReady")
    assert expression in why(app)

    site.apply(site.kustomization("db", annotations={"approved": "yes"}))
    site.reaches(app, "ReconciliationSucceeded")


def test_failures_are_left_to_flux(site, why):
    site.commit({"bad-build/config.yaml": "kind: [unfinished"} | flux_samples.chart())
    values = holding(site, "ConfigMap", "values", {"values.yaml": "[unfinished"})
    inputs = [{"kind": "ConfigMap", "name": "values"}]
    failing = {
        "ValuesError": site.release("bad-values", valuesFrom=inputs),
        "InstallFailed": site.release("bad-install", values={"broken": True}),
        "BuildFailed": site.kustomization("bad-build", postBuild={"substituteFrom": inputs}),
        "ArtifactFailed": site.kustomization("no-such-path"),
    }
    for reason, obj in failing.items():
        site.reaches(site.apply(obj), reason)
    before = [site.wakeup(obj) for obj in failing.values()]

    site.api.patch(values, {"data": {"more": ""}}).checked()
    time.sleep(3)  # longer than the waker ever holds a first wake-up back
    assert [site.wakeup(obj) for obj in failing.values()] == before
    for reason, obj in failing.items():
        assert f"failed ({reason})" in why(obj)
