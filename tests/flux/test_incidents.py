"""`fluxward why` names the root cause of each ordinary incident on real Flux and Flux Operator.

tests/waits/test_recorded_incidents.py replays what these record.
"""

import json
import socket
import time

import pytest

from tests.flux.site import PATIENCE, Site
from tests.support import advice, flux_samples
from tests.support.helpers import events, eventually
from tests.support.incidents import assert_explained, deployment, fluxward, record_incident
from webhook.model.names import DEPENDENCY_MODE
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.flux import SOURCE_API, Flux, ready_condition
from webhook.sandbox.processes import LOOPBACK

WAITS = {"wait": True, "timeout": "30s"}


def explained(site, name, seconds=45):
    """Flux takes a while to get there, so ask until the answer is right."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            assert_explained(site.flux.sandbox, name, site.ns)
            break
        except AssertionError:
            if time.monotonic() > deadline:
                raise
            time.sleep(2)
    record_incident(site.api, name, site.ns)


@pytest.fixture
def site(flux, ns):
    """A run that is left waiting would keep a worker from the next test, and count towards starving it."""
    site = Site(flux, ns)
    yield site
    for make in (samples.resource_set, samples.kustomization):
        for obj in site.api.items(make(f"{ns}/")):
            site.api.delete(obj | {key: make("/")[key] for key in ("apiVersion", "kind")})
    site.until(lambda: not site.api.items(samples.kustomization(f"{ns}/")))


def delivered_release(site, *dependencies):
    """The Kustomization `apps` has applied the HelmRelease `db`, and all is well."""
    site.commit(flux_samples.chart() | site.layers(dependencies, 0) | {"apps/db.yaml": site.release("db")})
    for name in dependencies:
        site.apply(site.kustomization(name))
    apps = site.apply(site.kustomization("apps", *dependencies))
    site.reaches(site.release("db"), "InstallSucceeded")
    site.reaches(apps, "ReconciliationSucceeded")
    assert fluxward(site.flux.sandbox, "why", "-n", site.ns, "--exit-code")[0] == 0
    return apps


def new_values(site, **more):
    return {"apps/db.yaml": site.release("db", values={"greeting": "new"}, **more)}


def test_a_chart_that_fails_to_render_under_a_health_check(site):
    site.commit(flux_samples.chart() | {"infra/db.yaml": site.release("db", values={"broken": True})})
    site.apply(site.kustomization("infra", **WAITS))
    for number in range(30):
        app = site.apply(
            site.kustomization(f"app-{number}", f"app-{number - 10}" if number >= 10 else "infra")
        )
    site.reaches(app, "DependencyNotReady")
    explained(site, "chart-fails")


def test_a_workload_that_fails_under_a_health_check(site):
    """The test plays the Deployment's controller, since the sandbox has none."""
    web = deployment(f"{site.ns}/web")
    site.commit({"web/web.yaml": web})
    site.apply(site.kustomization("web", **WAITS))
    site.reaches(site.apply(site.kustomization("app", "web")), "DependencyNotReady")
    site.until(
        lambda: "0 of 1 replicas are ready" in fluxward(site.flux.sandbox, "why", "ks/app", "-n", site.ns)[1]
    )
    message = 'ReplicaSet "web-1" has timed out progressing.'
    late = {
        "type": "Progressing",
        "status": "False",
        "reason": "ProgressDeadlineExceeded",
        "message": message,
    }
    site.api.patch(
        web, {"status": {"observedGeneration": 1, "conditions": [late]}}, subresource="status"
    ).checked()
    site.reaches(site.kustomization("web"), "HealthCheckFailed")
    explained(site, "workload-fails")


def test_a_git_server_that_answers_404_after_a_good_sync(site):
    delivered_release(site)
    folder = site.flux.sandbox.state / "flux/git" / site.source.replace("/", ".")
    folder.rename(folder.with_suffix(".gone"))
    site.flux.fetch(site.source)
    explained(site, "source-fails")
    site.api.delete(samples.sample(SOURCE_API, "GitRepository", site.source))


def test_a_suspended_source(site):
    delivered_release(site)
    assert site.cli("suspend", "source", "git", "fleet").returncode == 0
    explained(site, "source-suspended")
    assert ", since 20" in fluxward(site.flux.sandbox, "why", "-n", site.ns)[1]


def test_new_values_behind_a_suspended_parent(site):
    delivered_release(site)
    assert site.cli("suspend", "kustomization", "apps").returncode == 0
    site.commit(new_values(site))
    explained(site, "parent-suspended")


def test_new_values_behind_a_blocked_parent(site):
    apps = delivered_release(site, "base")
    site.commit(new_values(site) | {"base/config.yaml": "kind: [unfinished"})
    site.reaches(apps, "DependencyNotReady")
    explained(site, "parent-blocked")


def test_new_values_behind_a_denied_parent(site):
    delivered_release(site)
    site.commit(new_values(site, annotations={DEPENDENCY_MODE: "sometimes"}))
    explained(site, "parent-denied")


def test_a_missing_crd(site):
    site.commit({"widgets/widget.yaml": samples.sample("example.test/v1", "Widget", f"{site.ns}/one")})
    site.apply(site.kustomization("widgets"))
    explained(site, "no-crd")


def test_a_child_that_is_missing_because_its_write_was_denied(site):
    site.commit({"parent/a.yaml": site.kustomization("a", "b")})
    site.reaches(parent := site.apply(site.kustomization("parent")), "ReconciliationSucceeded")
    site.commit({"parent/b.yaml": site.kustomization("b", "a")})
    site.reaches(parent, "ReconciliationFailed")
    site.reaches(site.kustomization("a"), "DependencyNotReady")
    explained(site, "child-denied")


def test_a_chart_that_the_repository_lacks(site):
    site.commit(flux_samples.chart("elsewhere"))
    site.apply(site.release("db"))
    explained(site, "no-chart")


def test_a_health_check_of_a_crd_that_does_not_exist(site):
    site.commit(site.layers(["app"], 0))
    check = {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}
    checks = [check | {"name": "absent.example.test"}]
    site.reaches(
        site.apply(site.kustomization("app", healthChecks=checks, timeout="30s")), "HealthCheckFailed"
    )
    explained(site, "checks-a-missing-crd")


def test_a_health_check_with_no_namespace(site):
    site.commit(site.layers(["app"], 0))
    app = site.apply(site.kustomization("app", healthChecks=[{"kind": "Deployment", "name": "web"}]))
    site.reaches(app, "HealthCheckFailed", "namespace is not set")
    explained(site, "check-has-no-namespace")


def test_the_leader_names_the_same_workload_through_every_retry(site):
    """A cause that changed with each retry would bring new Events, and never raise the alert."""

    def blocked(**labels):
        return site.flux.sandbox.metric("fluxward_blocked_objects", object_namespace=site.ns, **labels)

    site.commit({"web/web.yaml": deployment(f"{site.ns}/web")})
    web = site.apply(site.kustomization("web", retryInterval="15s", **WAITS))
    site.apply(site.kustomization("app", "web"))
    eventually(lambda: blocked(cause="unhealthy", kind="Deployment") == 2, 2 * PATIENCE)
    site.until(lambda: ready_condition(site.live(web))["status"] == "Unknown")
    while ready_condition(site.live(web))["status"] == "Unknown":
        assert blocked(kind="Kustomization") == 0
        time.sleep(1)
    told = site.until(lambda: events(site.api, site.ns, "Blocked"))
    assert all(f"blocked by Deployment {site.ns}/web" in event["message"] for event in told)


def test_four_waiting_parents_that_hold_every_worker(site):
    """The first artifact starts all four at once."""
    for number in range(4):
        site.reaches(site.apply(site.kustomization(f"parent-{number}", **WAITS)), "ArtifactFailed")
    children = {f"parent-{number}/child.yaml": site.kustomization(f"child-{number}") for number in range(4)}
    site.commit(children | site.layers([f"child-{number}" for number in range(4)], 0))
    explained(site, "workers-starved")


def test_a_deadlock_across_kinds(site):
    site.commit(
        flux_samples.chart() | {"db/db.yaml": site.release("db", "app"), "app/app.yaml": site.release("app")}
    )
    site.apply(site.kustomization("db", **WAITS))
    site.apply(site.kustomization("app", "db"))
    explained(site, "deadlock")


def test_sops_that_hangs_on_its_key_server(flux, tmp_path):
    """In a sandbox of its own, because the shared one hides the phase of a run."""
    # By default Vault's client gives up after 60 s, just as the run becomes an overrun.
    with (
        Sandbox(tmp_path) as sandbox,
        Flux(sandbox, controllers=_NO_HELM, env={"VAULT_CLIENT_TIMEOUT": "10m"}) as own,
        socket.create_server((LOOPBACK, 0)) as silent,
    ):
        vault = {
            "vault_address": f"http://{LOOPBACK}:{silent.getsockname()[1]}",
            "engine_path": "transit",
            "key_name": "flux",
            "created_at": "2026-01-01T00:00:00Z",
            "enc": "vault:v1:AAAA",
        }
        sealed = "ENC[AES256_GCM,data:AAAA,iv:AAAA,tag:AAAA,type:str]"
        sops = {
            "hc_vault": [vault],
            "lastmodified": "2026-01-01T00:00:00Z",
            "mac": sealed,
            "version": "3.9.0",
        }
        site = _in_namespace(own, "sops-hangs")
        site.commit(
            {
                "secrets/secret.yaml": samples.sample(
                    "v1", "Secret", f"{site.ns}/sealed", stringData={"key": sealed}, sops=sops
                )
            }
        )
        site.apply(
            samples.sample("v1", "Secret", f"{site.ns}/keys", stringData={"sops.vault-token": "sandbox"})
        )
        site.apply(
            site.kustomization(
                "secrets", timeout="30s", decryption={"provider": "sops", "secretRef": {"name": "keys"}}
            )
        )
        time.sleep(65)  # over twice the shortest timeout that Flux has
        explained(site, "sops-hangs")


def test_a_commit_that_adds_an_edge_while_no_replica_runs(flux, tmp_path):
    with Sandbox(tmp_path) as sandbox, Flux(sandbox, controllers=_NO_HELM) as own:
        site = _in_namespace(own, "our-outage")
        site.commit(site.layers(["shop"], 0) | {"apps/shop.yaml": site.kustomization("shop")})
        site.apply(site.kustomization("apps"))
        site.reaches(site.kustomization("shop"), "ReconciliationSucceeded")
        for replica in sandbox.replicas:
            replica.process.end()
        site.commit({"apps/shop.yaml": site.kustomization("shop", "apps")})
        explained(site, "outage")


_NO_HELM = ("source-controller", "kustomize-controller")


def _in_namespace(flux, name):
    flux.sandbox.api.apply(samples.namespace(name)).checked()
    return Site(flux, name)


def entry(obj):
    return {
        "apiVersion": obj["apiVersion"],
        "kind": obj["kind"],
        "ready": True,
        **{key: obj["metadata"][key] for key in ("name", "namespace")},
    }


@pytest.fixture
def resource_set(site, flux_operator):
    site.commit(site.layers(["child", "first", "second", "middle"], 0))
    content = [samples.config_map(f"{site.ns}/from-set")]
    timeout = {"fluxcd.controlplane.io/reconcileTimeout": "30s"}

    def make(name, *needs, **spec):
        spec = spec if "steps" in spec else {"resources": content} | spec
        return samples.resource_set(
            f"{site.ns}/{name}", dependsOn=[entry(obj) for obj in needs], annotations=timeout, **spec
        )

    return make


def test_sets_that_wait_for_each_other(site, resource_set):
    site.apply(resource_set("a", resource_set("b")))
    site.reaches(site.apply(resource_set("b", resource_set("a"))), "DependencyNotReady")
    explained(site, "sets-wait-for-each-other")


def test_the_commands_for_a_set_resume_it_and_have_it_try_again(site, resource_set):
    def follow(reason):
        def first():
            found = json.loads(fluxward(site.flux.sandbox, "why", "-n", site.ns, "-o", "json")[1])["causes"]
            return found and found[0]["reason"] == reason and found[0]

        [command] = advice.commands_in(site.until(first))[1]
        advice.carry_out(site.flux.sandbox, command)

    obj = resource_set("set", resources=[samples.config_map(f"{site.ns}-absent/one")])
    obj["metadata"]["annotations"]["fluxcd.controlplane.io/reconcile"] = "disabled"
    site.apply(obj)
    follow("Suspended")
    follow("ReconciliationFailed")
    assert site.reaches(obj, "ReconciliationFailed")["status"]["lastHandledReconcileAt"].isdigit()


def test_sets_that_need_each_other_only_to_exist_converge(site, resource_set):
    sets = [
        resource_set("a", resource_set("b")),
        resource_set("b", resource_set("a"), resources=[samples.config_map(f"{site.ns}/b")]),
    ]
    for obj in sets:
        obj["spec"]["dependsOn"][0]["ready"] = False
        assert site.api.apply(obj).warnings == []
    site.until(lambda: fluxward(site.flux.sandbox, "why", "-n", site.ns)[1].endswith("(2 ready).\n"))


def test_a_set_that_waits_for_its_waiting_parent(site, resource_set):
    parent = site.kustomization("parent", **WAITS)
    site.commit({"parent/set.yaml": resource_set("set", parent)})
    site.apply(parent)
    site.reaches(parent, "HealthCheckFailed")
    explained(site, "set-waits-for-its-parent")


def test_a_waiting_set_whose_child_waits_for_the_parent(site, resource_set):
    site.commit(
        {"parent/set.yaml": resource_set("set", wait=True, resources=[site.kustomization("child", "parent")])}
    )
    site.reaches(site.apply(site.kustomization("parent", **WAITS)), "HealthCheckFailed")
    explained(site, "sets-child-waits-for-the-parent")


def test_a_set_that_waits_for_a_dependent_of_its_own_child(site, resource_set):
    middle = site.apply(site.kustomization("middle", "child"))
    site.reaches(
        site.apply(resource_set("set", middle, resources=[site.kustomization("child")])), "DependencyNotReady"
    )
    explained(site, "set-waits-for-its-child")


def test_a_step_that_waits_for_a_later_one(site, resource_set):
    steps = [
        {"name": "one", "resources": [site.kustomization("first", "second")]},
        {"name": "two", "resources": [site.kustomization("second")]},
    ]
    site.reaches(site.apply(resource_set("set", steps=steps)), "ReconciliationFailed")
    explained(site, "step-waits-for-a-later-one")


def test_an_entry_with_no_namespace(site, resource_set):
    obj = resource_set("set", site.apply(samples.config_map(f"{site.ns}/there")))
    del obj["spec"]["dependsOn"][0]["namespace"]
    site.reaches(site.apply(obj), "DependencyNotReady")
    explained(site, "entry-has-no-namespace")
