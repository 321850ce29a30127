"""Changes of leader, faults, and Secrets with and without the component. The tests play Flux's part."""

from contextlib import closing

import pytest

from tests.races.faults import FaultyProxy
from tests.support.helpers import eventually
from tests.waits.states import fetched, no_values, ready, repository, unready, waiting
from webhook.model.names import REQUESTED_AT, REQUEUE_AFTER
from webhook.sandbox import manifests
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.manifests import default_crds
from webhook.sandbox.samples import config_map, helm_release, sample


@pytest.fixture(scope="module")
def sandbox(tmp_path_factory):
    with Sandbox(tmp_path_factory.mktemp("leader"), serve_flags=["--shutdown-delay=0"]) as running:
        yield running


@pytest.fixture
def watch_secrets_component(sandbox):
    """Its rights, and its flags for the replicas that start meanwhile."""

    def use(objects):
        sandbox.objects = objects
        for role in (obj for obj in objects if obj["kind"] == "ClusterRole"):
            sandbox.api.apply(role).checked()

    default = sandbox.objects
    use(manifests.render(["manifests/components/watch-secrets"]))
    yield
    use(default)


def stop(sandbox):
    for replica in sandbox.live_replicas():
        assert replica.metric("fluxward_internal_errors_total") == 0
        replica.process.stop()


def needs_secret(stage):
    release = helm_release(f"{stage.ns}/app", valuesFrom=[{"kind": "Secret", "name": "values"}])
    return stage.put(release, no_values(f"{stage.ns}/values", "Secret"))


def test_a_new_leader_sends_what_was_missed_and_keeps_the_old_ones_pace(sandbox, stage):
    db = stage.layer("db", status=ready())
    slow = stage.layer("slow", "db", status=waiting(), annotations={REQUEUE_AFTER: "1h"})
    missed = stage.layer("missed", "cache", status=waiting())
    first = stage.woken(slow)
    stop(sandbox)

    stage.handle(slow)
    stage.report(db, ready("r2"))
    stage.layer("cache", status=ready())
    sandbox.start_replica()
    stage.woken(missed)
    stage.catch_up()
    assert stage.woken(slow) == first


def test_without_the_right_to_list_secrets_their_waiters_are_retried_and_the_rest_go_on(sandbox, stage):
    """The flag without its permission, which is no better than the default install and no worse."""
    app = needs_secret(stage)
    stop(sandbox)
    replica = sandbox.start_replica("--watch-secrets")
    stage.catch_up()
    assert stage.woken(app, seconds=60).reason == "retry"
    assert "no list of the kind Secret" in replica.process.log.read_text()


@pytest.mark.usefixtures("watch_secrets_component")
def test_with_the_component_a_secret_wakes_its_waiter_and_is_never_logged(sandbox, stage):
    stop(sandbox)
    replica = sandbox.start_replica("--log-level=debug")
    app = needs_secret(stage)
    stage.catch_up()
    assert stage.request(app) == ""

    stage.put(sample("v1", "Secret", f"{stage.ns}/values", stringData={"values.yaml": "password: hunter2"}))
    assert stage.woken(app).reason == "values"
    assert "hunter2" not in replica.process.log.read_text()


def test_a_wake_up_from_a_stale_cache_cannot_overwrite_a_users_request(sandbox, stage):
    """The replica's watch of Kustomizations is held up, so only the API server can tell."""
    stop(sandbox)
    needs = {"substituteFrom": [{"kind": "ConfigMap", "name": "vars"}]}
    lacking = unready("BuildFailed", 'configmaps "vars" not found')
    app, control = (stage.layer(name, status=lacking, postBuild=needs) for name in ("app", "control"))
    with closing(FaultyProxy(sandbox)) as proxy:
        sandbox.start_replica(f"--kubeconfig={proxy.kubeconfig}")
        stage.catch_up()
        proxy.stalled = (b"/kustomizations?", b"watch=true")
        stage.api.patch(app, {"metadata": {"annotations": {REQUESTED_AT: "mine"}}}).checked()
        stage.put(config_map(f"{stage.ns}/vars"))
        stage.woken(control)
        proxy.stalled = ()
        stage.catch_up()
        assert stage.request(app) == "mine"
        stop(sandbox)


def test_a_source_kind_that_is_installed_later_is_watched_when_an_object_needs_it(sandbox, stage):
    stop(sandbox)
    [crd] = [item for item in default_crds() if item["spec"]["names"]["kind"] == "GitRepository"]
    sandbox.api.delete(crd).checked()
    eventually(lambda: sandbox.api.get(crd).status == 404)
    sandbox.start_replica()
    stage.catch_up()

    sandbox.add_crds([crd])
    stage.put(repository(f"{stage.ns}/fleet"), fetched())
    assert stage.woken(stage.layer("app", status=unready("ArtifactFailed", "not found"))).reason == "source"
