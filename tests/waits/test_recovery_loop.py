"""Recovery from failures on a real API server, with the shipped rights, replaying what Flux wrote."""

import socket
import time
from contextlib import contextmanager
from itertools import permutations

import pytest

from tests.support import causes, recordings
from tests.support.helpers import annotations, eventually
from tests.support.recordings import recorded
from tests.waits.states import fetched, ready, repository, running, unready
from webhook.model.failure_messages import CANNOT_JUDGE
from webhook.model.names import REQUESTED_AT, REQUEUE_AFTER, RESET_AT
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox

PROBE_HOOK = "probe.fluxward.io"
QUICK = {REQUEUE_AFTER: "10ms"}
# Longer than the waker holds back any first wake-up that is not a guess.
SETTLE = 1.5


@pytest.fixture(scope="module")
def sandbox(tmp_path_factory):
    """Its own: some tests stop the replica, or count every access review."""
    components = ["manifests/components/read-workloads"]
    folder = tmp_path_factory.mktemp("recovery")
    with Sandbox(folder, components=components, serve_flags=["--shutdown-delay=0"]) as started:
        yield started
        assert started.metric("fluxward_internal_errors_total") == 0, f"see the logs in {started.state}"


@pytest.fixture(autouse=True)
def source(stage):
    """Objects are deleted afterwards, so that the waker stops asking on their behalf."""
    stage.put(repository(f"{stage.ns}/fleet"), fetched())
    yield
    for make in (samples.kustomization, samples.helm_release):
        for obj in stage.api.items(make(f"{stage.ns}/any")):
            stage.api.delete(obj)


def status_of(stage, state, replace=None):
    status = recorded(f"failures/{state}", {recordings.NAMESPACE: stage.ns, **(replace or {})})
    conditions = [item | {"observedGeneration": 1} for item in status["conditions"]]
    return {"conditions": conditions, "lastAttemptedRevision": "r1"}


def fail(stage, state, replace=None, name="app", **spec):
    spec = {"annotations": QUICK, **spec}
    if state.startswith("kustomization"):
        return stage.layer(name, status=status_of(stage, state, replace), **spec)
    stage.put(
        samples.sample(
            "source.toolkit.fluxcd.io/v1",
            "OCIRepository",
            f"{stage.ns}/chart",
            spec={"interval": "1h", "url": "oci://charts.invalid/a"},
        ),
        fetched(),
    )
    return stage.put(samples.helm_release(f"{stage.ns}/{name}", **spec), status_of(stage, state, replace))


def fail_again(stage, obj, state, replace=None):
    stage.report(obj, running())
    stage.handle(obj, status_of(stage, state, replace))


def assert_left_alone(stage, *objects):
    before = [stage.request(obj) for obj in objects]
    time.sleep(SETTLE)
    stage.catch_up()
    assert [stage.request(obj) for obj in objects] == before


def counted(api, metric, *labels):
    lines = api.request("GET", "/metrics").body.splitlines()
    wanted = (
        line for line in lines if line.startswith(metric) and all(f'"{item}"' in line for item in labels)
    )
    return sum(float(line.rpartition(" ")[2]) for line in wanted)


def access_reviews(api):
    return counted(api, "apiserver_request_total{", "subjectaccessreviews")


def failed_probes(api):
    return counted(api, "apiserver_admission_webhook_rejection_count{", PROBE_HOOK, "calling_webhook_error")


@contextmanager
def probe_unanswered(api):
    hooks = samples.sample("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "/fluxward")
    stored = api.get(hooks).checked()["webhooks"]
    index = [hook["name"] for hook in stored].index(PROBE_HOOK)

    def point(url):
        path = f"/webhooks/{index}/clientConfig/url"
        api.patch(hooks, [{"op": "replace", "path": path, "value": url}]).checked()

    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        point(f"https://127.0.0.1:{closed.getsockname()[1]}/probe")
        try:
            yield
        finally:
            point(stored[index]["clientConfig"]["url"])


@contextmanager
def ledger_unwritable(api):
    """The replica goes on answering, and cannot judge a write that adds a dependency."""
    role = samples.sample(f"{causes.RBAC}/v1", "Role", "fluxward-system/fluxward")
    rules = api.get(role).checked()["rules"]
    kept = [rule for rule in rules if "configmaps" not in rule["resources"] or "update" not in rule["verbs"]]
    api.patch(role, {"rules": kept}).checked()
    try:
        yield
    finally:
        api.patch(role, {"rules": rules}).checked()


def refusal_of(api, obj):
    reply = api.create(obj)
    if reply.ok:
        api.delete(obj).checked()
    return CANNOT_JUDGE in reply.message and reply.message


def test_a_crd_wakes_those_that_lacked_its_kind_once_it_serves_their_version(stage):
    group = f"{stage.ns}.example.com"
    failed = [fail(stage, f"{kind}-no-crd", {"example.com": group}) for kind in ("kustomization", "release")]
    stage.put(causes.widget_crd(group, "v1beta1"))
    assert_left_alone(stage, *failed)
    assert [stage.request(obj) for obj in failed] == ["", ""]
    stage.put(causes.widget_crd(group, "v1beta1", "v1"))
    assert [stage.woken(obj).reason for obj in failed] == ["crd", "crd"]
    assert RESET_AT not in annotations(stage.live(failed[1]))


def test_a_namespace_wakes_once_and_a_wake_up_that_did_not_help_is_not_repeated(stage):
    late = {"late": f"{stage.ns}-late"}
    app = fail(stage, "kustomization-no-namespace", late)
    remote = fail(
        stage, "kustomization-no-namespace", late, "remote", kubeConfig={"secretRef": {"name": "a"}}
    )
    forced = fail(stage, "kustomization-no-namespace", late, "forced", annotations={REQUESTED_AT: "mine"})
    stage.catch_up()
    assert stage.request(app) == ""
    stage.put(samples.namespace(late["late"]))
    assert stage.woken(app).reason == "namespace"
    fail_again(stage, app, "kustomization-no-namespace", late)
    assert_left_alone(stage, app)
    assert (stage.woken(app).streak, stage.request(remote), stage.request(forced)) == (1, "", "mine")


@pytest.mark.parametrize("through", ["the account", "its group"])
def test_rights_are_asked_about_and_not_tried(stage, through):
    asked = access_reviews(stage.api)
    failed = [fail(stage, f"{kind}-no-rights") for kind in ("kustomization", "release")]
    eventually(lambda: access_reviews(stage.api) >= asked + 4)
    assert [stage.request(obj) for obj in failed] == ["", ""]
    group = {"kind": "Group", "name": f"system:serviceaccounts:{stage.ns}"}
    stage.put(causes.binding(stage.ns, group if through == "its group" else None))
    assert [stage.woken(obj).reason for obj in failed] == ["rights", "rights"]


def test_impossible_names_and_objects_that_we_may_not_wake_ask_nothing(stage):
    stage.catch_up()
    asked = access_reviews(stage.api)
    stage.put(causes.binding(stage.ns))
    failed = [
        fail(
            stage, "kustomization-no-rights", {'resource "configmaps"': 'resource "../secrets"'}, "bad-name"
        ),
        fail(stage, "kustomization-no-rights", None, "remote", kubeConfig={"secretRef": {"name": "a"}}),
        fail(stage, "kustomization-no-rights", None, "off", annotations={REQUEUE_AFTER: "off"}),
    ]
    assert_left_alone(stage, *failed)
    assert ([stage.request(obj) for obj in failed], access_reviews(stage.api)) == (["", "", ""], asked)


def test_a_parent_is_woken_after_the_last_of_its_children_of_every_kind(stage):
    ref = f"{stage.ns}/child"
    children = [
        (samples.kustomization(ref), ready()),
        (samples.helm_release(ref), {key: ready()[key] for key in ("observedGeneration", "conditions")}),
        (repository(ref), fetched()),
        (samples.resource_set(ref), {"conditions": ready()["conditions"]}),
        *((causes.workload(kind, ref), status) for kind, status in causes.HEALTHY.items()),
    ]
    parents = []
    for obj, _ in children:
        stage.put(obj)
        message = f"timeout waiting for: [{obj['kind']}/{ref} status: 'InProgress']"
        parents.append(stage.layer(obj["kind"].lower(), status=unready("HealthCheckFailed", message)))
    listed = ", ".join(f"{obj['kind']}/{ref} status: 'InProgress'" for obj, _ in children)
    of_all = stage.layer("all", status=unready("HealthCheckFailed", f"timeout waiting for: [{listed}]"))
    for (obj, status), parent in zip(children, parents, strict=True):
        assert stage.request(parent) == stage.request(of_all) == ""
        stage.report(obj, status)
        assert stage.woken(parent).reason == "health"
    assert stage.woken(of_all).streak == 1


def test_parents_that_name_the_same_workloads_in_any_order_are_all_woken(stage):
    names = ["a", "b", "c"]
    for name in names:
        stage.put(causes.workload("Deployment", f"{stage.ns}/{name}"), causes.HEALTHY["Deployment"])
    parents = []
    for order in permutations(names):
        listed = ", ".join(f"Deployment/{stage.ns}/{name} status: 'InProgress'" for name in order)
        status = unready("HealthCheckFailed", f"timeout waiting for: [{listed}]")
        parents.append(stage.layer("".join(order), status=status))
    assert {stage.woken(parent).reason for parent in parents} == {"health"}


def test_a_flapping_child_wakes_its_parent_once_in_a_retry_interval(stage):
    state, as_layer = "kustomization-child-unhealthy", {"HelmRelease": "Kustomization"}
    child = stage.layer("child", status=unready("BuildFailed"))
    slow = fail(stage, state, as_layer, "slow", retryInterval="1h")
    quick = fail(stage, state, as_layer, "quick", retryInterval="2s")
    stage.report(child, ready())
    first = {"slow": stage.woken(slow), "quick": stage.woken(quick)}

    stage.report(child, unready("BuildFailed"))
    for parent in (slow, quick):
        fail_again(stage, parent, state, as_layer)
    stage.catch_up()
    stage.report(child, ready())
    assert stage.woken(quick, first["quick"]).time >= first["quick"].time + 2 - 0.002
    assert stage.woken(slow) == first["slow"]


def test_a_stalled_release_is_reset_once_if_the_policy_says_so(stage, policy):
    late = {"late": stage.ns}
    app = fail(stage, "release-no-namespace", late)
    assert_left_alone(stage, app)
    assert stage.request(app) == ""
    policy(wake={"resetStalled": True})
    stage.woken(app)
    assert annotations(stage.live(app))[RESET_AT] == stage.request(app)
    fail_again(stage, app, "release-no-namespace", late)
    assert_left_alone(stage, app)
    assert stage.woken(app).streak == 1


def test_what_we_could_not_judge_is_woken_again_only_if_we_have_refused_again(stage):
    edge = samples.kustomization(f"{stage.ns}/child", "other")
    with ledger_unwritable(stage.api):
        refusal = eventually(lambda: refusal_of(stage.api, edge))
        failure = unready("ReconciliationFailed", refusal)
        app = stage.layer("app", status=failure, annotations=QUICK)
        first = stage.woken(app)
        assert first.reason == "outage"
        assert refusal_of(stage.api, edge)
    stage.report(app, running())
    stage.handle(app, failure)
    assert stage.woken(app, first).streak == 2

    stage.report(app, running())
    stage.handle(app, failure)
    assert_left_alone(stage, app)
    assert stage.woken(app).streak == 2


def test_our_outage_is_made_good_once_and_before_there_is_a_leader(stage, sandbox):
    lease = samples.sample("coordination.k8s.io/v1", "Lease", "fluxward-system/fluxward-leader")
    for replica in sandbox.live_replicas():
        replica.process.end()
    sandbox.api.patch(lease, {"spec": {"holderIdentity": "crashed", "leaseDurationSeconds": 3600}}).checked()
    try:
        release, layer = fail(stage, "release-own-outage"), fail(stage, "kustomization-own-outage")
        started = [sandbox.start_replica(wait=False) for _ in range(2)]
        wakeups = [stage.woken(obj, seconds=90) for obj in (release, layer)]
        assert [wakeup.reason for wakeup in wakeups] == ["outage", "outage"]
        assert annotations(stage.live(release))[RESET_AT] == stage.request(release)
        for replica in started:
            replica.wait_ready()
        assert sandbox.metric("fluxward_leader") == 0
    finally:
        sandbox.api.patch(lease, {"spec": {"holderIdentity": ""}}).checked()

    fail_again(stage, release, "release-own-outage")
    fail_again(stage, layer, "kustomization-own-outage")
    assert_left_alone(stage, release, layer)
    assert [stage.woken(obj) for obj in (release, layer)] == wakeups


def test_a_probe_that_fails_after_a_wake_up_earns_another(stage):
    """As while a dead replica is still in the Service, and only some of the API server's calls reach it."""
    app = fail(stage, "kustomization-own-outage")
    first = stage.woken(app)
    fail_again(stage, app, "kustomization-own-outage")
    assert_left_alone(stage, app)
    assert stage.woken(app) == first
    before = failed_probes(stage.api)
    with probe_unanswered(stage.api):
        eventually(lambda: failed_probes(stage.api) > before, 20)
    assert stage.woken(app, first).streak == 2
