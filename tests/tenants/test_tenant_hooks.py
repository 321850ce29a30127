"""The tenant rules on the API server, with fluxward up and down."""

import json
import random
import socket
from contextlib import contextmanager, nullcontext

import pytest

from tests.install import wire
from tests.races.test_denied_commits import Flux
from tests.races.test_helm_upgrades import Release
from tests.support.helm import HELM, UNINSTALLS
from tests.support.helpers import PASS_PATIENCE, assert_denied, events, eventually, flux, owned_by, warned
from tests.support.holds import freeze, hold_on, install, is_suspended, tenant, wait_held, wait_released
from tests.support.incidents import fluxward
from tests.support.tenants import ACCOUNT, BAD_VALUES, OURS, app, bind, binding, lawful, policy_of, with_value
from webhook.kinds import KINDS_BY_NAME
from webhook.kinds.claims import CLAIM_FIELDS, TENANT_KINDS, Use, read_claims, tenant_kind_of
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model import names
from webhook.model.kube.raw import ref_of
from webhook.rules.tenants.limits import EarlierClaims, violations
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.manifests import _stand_in, default_crds
from webhook.sandbox.processes import LOOPBACK
from webhook.sandbox.samples import kustomization

REFUSED = f'failed calling webhook "{names.TENANT_HOOK}"'
GIT = KINDS_BY_NAME["GitRepository"]
BOUND = binding("t-*")
OFFENCES = {"sourceRef": {"kind": "GitRepository", "name": "fleet", "namespace": "other"}, "interval": "10s"}


@pytest.fixture(scope="module")
def sandbox(tmp_path_factory):
    """All but three of its CRDs take any fields, so that one test can try every field of every kind."""
    real = [kind.crd_name for kind in (KUSTOMIZATION, HELM_RELEASE, GIT)]
    crds = [crd for crd in default_crds() if crd["metadata"]["name"] in real]
    crds += [
        _stand_in(kind, lawful(kind, "a/a")["apiVersion"].split("/")[1], {}, {})
        for kind in TENANT_KINDS
        if kind.crd_name not in real
    ]
    with Sandbox(tmp_path_factory.mktemp("tenants"), crds=crds) as running:
        yield running
        assert running.metric("fluxward_internal_errors_total") == 0, f"see the logs in {running.state}"


@pytest.fixture
def enforce(sandbox, api, ns):
    """Call it once the older objects are stored."""

    def put_in_force(spec=BOUND):
        bind(sandbox, spec)
        eventually(lambda: api.apply(kustomization(f"{ns}/probe"), dry_run=True).status == 403)

    yield put_in_force
    bind(sandbox, None)
    eventually(lambda: api.apply(kustomization(f"{ns}/probe"), dry_run=True).ok)
    sandbox.wait_for_hooks()


@contextmanager
def outage(sandbox):
    """The hooks lead to a port of ours that takes no connection."""
    probe = app("default/probe", "other")
    with socket.socket() as closed:
        closed.bind((LOOPBACK, 0))
        ports = sandbox.balancer.port, closed.getsockname()[1]
        wire.readdress(sandbox, *ports)
        try:
            eventually(lambda: sandbox.api.apply(probe, dry_run=True).status == 500)
            yield
        finally:
            wire.readdress(sandbox, *reversed(ports))


def calls(sandbox):
    return sandbox.metric("fluxward_review_duration_seconds_count")


def test_with_the_rules_off_nothing_is_called_or_refused(sandbox, api, ns):
    before = calls(sandbox)
    api.apply(with_value(lawful(GIT, f"{ns}/a"), ("spec", "interval"), "1s")).checked()
    assert calls(sandbox) == before
    with outage(sandbox):
        assert api.apply(kustomization(f"{ns}/a", **OFFENCES)).ok
    sandbox.wait_for_hooks()


def test_no_label_or_annotation_lifts_a_denial_even_for_an_administrator(sandbox, api, ns, enforce):
    enforce(
        BOUND
        | {"overrides": [*BOUND["overrides"], {"match": {"labels": {"a": "b"}}, "graph": {"action": "off"}}]}
    )
    labels = {names.BYPASS_LABEL: "true", names.PROBE_LABEL: "true", "a": "b"}
    obj = kustomization(
        f"{ns}/a", labels=labels, annotations={names.IGNORE: "no-service-account"}, **OFFENCES
    )
    namespace = samples.sample(
        "v1", "Namespace", f"/{ns}", labels={"kubernetes.io/metadata.name": names.NAMESPACE}
    )
    api.apply(namespace)
    assert_denied(api.apply(obj), "[no-service-account]", "spec.sourceRef.namespace", "Use 1m or more")
    with outage(sandbox):
        assert REFUSED in api.apply(obj).message
        assert api.apply(app(f"{ns}/lawful")).ok
        assert api.apply(kustomization(f"default/{ns}", **OFFENCES)).ok


@pytest.mark.parametrize("is_down", [False, True], ids=["up", "down"])
def test_an_offender_is_reapplied_suspended_woken_repaired_and_deleted(sandbox, api, ns, enforce, is_down):
    obj, controller = kustomization(f"{ns}/old", **OFFENCES), flux(api)
    controller.apply(obj, manager="kustomize-controller").checked()
    enforce()
    assert eventually(lambda: warned(api.patch(obj, {"spec": {"path": "b"}}, dry_run=True), "short-interval"))
    with outage(sandbox) if is_down else nullcontext():
        for dry_run in (True, False):
            controller.apply(obj, dry_run=dry_run, manager="kustomize-controller").checked()
        for worse in (
            {"interval": "9s"},
            {"retryInterval": "10s"},
            {"sourceRef": {"name": "secrets"}},
            {"sourceRef": {"kind": "Bucket"}},
        ):
            assert api.patch(obj, {"spec": worse}).status == (500 if is_down else 403)
        for patch in (
            {
                "metadata": {
                    "finalizers": ["finalizers.fluxcd.io"],
                    "annotations": {names.REQUESTED_AT: "now"},
                }
            },
            {"spec": {"suspend": True}},
            {"spec": {"suspend": None, "interval": "30s"}},
            {"spec": ACCOUNT},
        ):
            api.patch(obj, patch).checked()
        api.delete(obj).checked()
        assert not api.patch(obj, {"spec": {"serviceAccountName": None}}).ok
        api.patch(obj, {"metadata": {"finalizers": None}}).checked()
        assert api.get(obj).status == 404


def test_an_offender_is_held_and_released_and_its_tenant_can_mend_it_meanwhile(sandbox, api, ns, enforce):
    repaired, suspended, deleted, untouched = objects = [
        install(api, kustomization(f"{ns}/{name}", **OFFENCES)) for name in "abcd"
    ]
    team = tenant(api, ns)
    enforce(BOUND | {"freezes": [freeze(ns)]})
    wait_held(api, *objects)
    assert_denied(team.patch(repaired, {"spec": {"interval": "9s"}}), "[short-interval]")
    team.patch(repaired, {"spec": {"interval": "5m", "sourceRef": {"namespace": None}}}).checked()
    team.patch(repaired, {"spec": ACCOUNT}).checked()
    assert hold_on(api, repaired)
    team.apply(with_value(suspended, ("spec", "suspend"), True), manager="kubectl").checked()
    team.delete(deleted).checked()
    eventually(lambda: not is_suspended(api, deleted))
    bind(sandbox, BOUND)
    wait_released(api, repaired, suspended, untouched)
    assert [is_suspended(api, obj) for obj in objects] == [False, True, False, False]
    flux(api).patch(deleted, {"metadata": {"finalizers": None}}).checked()
    assert (api.get(deleted).status, api.get(untouched).body["spec"]["interval"]) == (404, "10s")


VALUES = {
    Use.ACCOUNT: ["", "team"],
    Use.NAMESPACE: ["other", "another", "shared-a", "x1", "xa", "OWN"],
    Use.CLUSTER: ["remote", "edge"],
    Use.EVERY_GRAFANA: [True, False],
    Use.INTERVAL: ["0s", "1500ms", "10s", "0.5m", "1m0s", "90s", "2m", "1h"],
    Use.SCHEDULE: ["@every 10s", "@every 0s", "@every 90s", "@every 6h"],
    Use.URL: [OURS, BAD_VALUES[Use.URL], f"{OURS}/../../x", "https://gitxinvalid/ours/app"],
}
CHART = {"chart": "a", "sourceRef": {"kind": "HelmRepository", "name": "a"}}


def varied(kind, ref, field, value):
    """With what Flux's CRDs require beside that field."""
    obj = lawful(kind, ref)
    if field.path[-1] == "timeZone":  # invalid-schedule denies any value that this rule would
        return obj
    if "chart" in field.path:
        obj = samples.helm_release(ref, chart={"spec": CHART}, **ACCOUNT)
    if "strategy" in field.path:
        obj = with_value(obj, (*field.path[:-1], "name"), "RetryOnFailure")
    obj = with_value(obj, field.path, ref.split("/")[0] if value == "OWN" else value)
    for check in obj["spec"].get("healthChecks", ()):
        check["kind"] = "Deployment"
    if kind == HELM_RELEASE and not obj["spec"]["serviceAccountName"]:
        del obj["spec"]["serviceAccountName"]
    return obj


def is_denied(policy, obj, old):
    kind, settings = tenant_kind_of(obj), policy.settings_for(obj)
    earlier = EarlierClaims(read_claims(kind, old) if old else ())
    return any(
        settings.action(finding) is names.Action.ENFORCE and not earlier.cover(claim)
        for claim, finding in violations(kind, ref_of(obj), read_claims(kind, obj), settings)
    )


def test_an_outage_refuses_exactly_the_writes_that_the_rules_deny(sandbox, api, ns, new_namespace, enforce):
    chance, homes = random.Random(26), [ns, ns, new_namespace("t-loose"), new_namespace("free")]
    limits = {
        "sharedNamespaces": ["x[!a-z]", "an?ther", "it's \\"],
        "minInterval": "20s",
        "allowKubeConfig": True,
    }
    looser = {
        "match": {"namespaces": ["t-l[o]ose-*"]},
        "tenants": limits,
        "lint": {"no-service-account": "warn"},
    }
    spec = binding("t-*", minInterval="100s")
    spec["overrides"].append(looser)
    cases = []
    for number, (field, kind) in enumerate((each, of) for each in CLAIM_FIELDS for of in each.kinds):
        ref, values = f"{chance.choice(homes)}/o{number}", VALUES[field.use]
        old = api.apply(varied(kind, ref, field, chance.choice(values))).checked()
        cases += [(varied(kind, ref, field, value), old) for value in chance.sample(values, 2)]
        cases.append((varied(kind, f"{ns}/new", field, BAD_VALUES.get(field.use, "")), None))
    enforce(spec)
    expected = [is_denied(policy_of(spec), obj, old) for obj, old in cases]
    assert 80 < sum(expected) < len(cases) - 80
    for (obj, old), denied in zip(cases, expected, strict=True):
        assert (api.apply(obj, dry_run=True).status == 403) == denied, (obj, old)
    with outage(sandbox):
        for (obj, old), denied in zip(cases, expected, strict=True):
            reply = api.apply(obj, dry_run=True)
            is_new_edge = "dependsOn" in obj["spec"] and obj["kind"] != "ResourceSet"
            assert is_new_edge or (REFUSED in reply.message, reply.ok) == (denied, not denied), (
                obj,
                old,
                reply,
            )


def test_odd_and_long_values_never_make_the_condition_fail(api, ns, enforce):
    many = [samples.config_map(f"other-{number}/a") for number in range(1500)]
    large = samples.resource_set(f"{ns}/large", resources=many, **ACCOUNT)
    api.apply(large).checked()
    enforce()
    api.patch(large, {"spec": {"wait": True}}).checked()
    api.patch(large, {"spec": {"resources": many[1:]}}).checked()
    api.delete(large).checked()
    odd = [7, None, {"metadata": "text"}, {"metadata": {"namespace": 7, "annotations": []}}]
    api.apply(samples.resource_set(f"{ns}/odd", resources=odd, steps=[{}], **ACCOUNT)).checked()
    for every, status in {"often": 201, "9999999999h": 201, "+1s": 403, f"{'0' * 70}1s": 403}.items():
        marks = {"fluxcd.controlplane.io/reconcileEvery": every}
        reply = api.apply(samples.provider(f"{ns}/a", annotations=marks), dry_run=True)
        assert (reply.status, "[short-interval]" in reply.message) == (status, status == 403), reply


@pytest.mark.parametrize(
    "offender", [kustomization, lambda ref: with_value(lawful(GIT, ref), ("spec", "interval"), "1s")]
)
def test_a_denied_commit_applies_nothing(api, ns, enforce, offender):
    owner = Flux(api, ns, app(f"{ns}/owner", prune=False))
    enforce()
    obj = with_value(offender(f"{ns}/z"), ("metadata", "labels"), owned_by(f"{ns}/owner"))
    owner.assert_applies_nothing({"a": []}, f"{ns}/z", "Flux has stopped", others=[obj], **ACCOUNT)
    assert owner.attempt({"a": []}, **ACCOUNT) is None


def test_a_commit_that_also_loosens_the_policy_passes_its_dry_runs(api, ns, enforce):
    owner, labels = Flux(api, ns, app(f"{ns}/owner", prune=False)), owned_by(f"{ns}/owner")
    enforce()
    api.patch(samples.policy(), {"metadata": {"labels": labels}}).checked()
    eventually(
        lambda: "FluxwardPolicy" in owner.client.apply(probe(ns), manager="kustomize-controller").message
    )
    owner.runs_again(owner.state)
    for obj in (samples.policy(labels=labels, **binding("t-*", minInterval="5s")), probe(ns)):
        owner.client.apply(obj, dry_run=True, manager="kustomize-controller").checked()


def probe(ns):
    return app(f"{ns}/a", interval="10s", labels=owned_by(f"{ns}/owner"))


def test_helms_record_is_denied_and_posing_as_helm_lets_a_tenant_only_put_back(sandbox, api, ns, enforce):
    release = Release(api, ns, {"old": []}, upgrade=UNINSTALLS, **ACCOUNT).listed()
    enforce()
    source = with_value(lawful(GIT, f"{ns}/a"), ("spec", "interval"), "1s")
    assert_denied(release.announce({"old": []}, source), "[short-interval]")
    assert_denied(release.announce({"old": [], "new": []}), f"{ns}/new", "[no-service-account]")
    release.announce({"old": []}).checked()
    release.shows("upgrades/after-uninstall")
    assert_denied(release.write("new"), "[no-service-account]")
    with outage(sandbox):
        assert REFUSED in release.write("new").message
    sandbox.wait_for_hooks()
    api.delete(kustomization(f"{ns}/old")).checked()
    assert_denied(api.apply(kustomization(f"{ns}/old")))
    eventually(lambda: release.write("old").ok)


@pytest.mark.parametrize("account", ["{}:helm-controller", "pipelines:deployer"])
def test_a_platforms_release_that_a_denial_would_uninstall_is_spared(
    sandbox, api, ns, new_namespace, enforce, account
):
    """A team's pipeline often has its account in a namespace that no rule binds."""
    release = Release(api, new_namespace("platform"), {}, upgrade=UNINSTALLS).listed()
    obj, rbac = kustomization(f"{ns}/a", labels=release.labels), "rbac.authorization.k8s.io"
    user = f"system:serviceaccount:{account.format(ns)}"
    role = {"apiGroup": rbac, "kind": "ClusterRole", "name": "cluster-admin"}
    subjects = [{"kind": "User", "name": user}]
    api.apply(
        samples.sample(f"{rbac}/v1", "RoleBinding", f"{ns}/a", roleRef=role, subjects=subjects)
    ).checked()
    enforce()
    release.shows("upgrades/after-uninstall")
    impostor = api.as_user(user)
    eventually(lambda: "[no-service-account]" in impostor.apply(obj, manager=HELM).message)
    release.client.apply(obj, manager=HELM, dry_run=True).checked()
    with outage(sandbox):
        assert REFUSED in impostor.apply(obj, manager=HELM).message
        release.client.apply(obj, manager=HELM).checked()


def test_audit_only_and_the_broken_glass_deny_nothing(sandbox, api, ns, enforce):
    obj = kustomization(f"{ns}/a")
    enforce()
    with outage(sandbox):
        assert fluxward(sandbox, "break-glass")[0] == 0
        eventually(lambda: api.apply(obj, dry_run=True).ok)
    fluxward(sandbox, "break-glass", "--undo")
    eventually(lambda: api.apply(obj, dry_run=True).status == 403)
    bind(sandbox, BOUND | {"auditOnly": True})
    assert eventually(lambda: warned(api.apply(obj, dry_run=True), "no-service-account"))
    with outage(sandbox):
        eventually(lambda: api.apply(obj).ok)


def test_the_leader_and_the_command_audit_every_kind_whatever_its_labels(sandbox, api, ns, enforce):
    hidden, spec = {"labels": {"audit": "no"}}, binding(ns)
    api.apply(kustomization(f"{ns}/a", **hidden)).checked()
    api.apply(with_value(lawful(GIT, f"{ns}/a"), ("spec", "url"), BAD_VALUES[Use.URL])).checked()
    api.apply(samples.datasource(f"{ns}/a", resyncPeriod="5s")).checked()
    alert = with_value(
        lawful(KINDS_BY_NAME["Alert"], f"{ns}/a"), ("spec", "eventSources", "[]", "namespace"), "b"
    )
    api.apply(alert).checked()
    enforce(spec | {"overrides": [*spec["overrides"], {"match": hidden, "audit": {"enabled": False}}]})
    status, out = fluxward(sandbox, "audit", "-n", ns, "-o", "json")
    messages = {item["message"] for item in json.loads(out)["findings"]}
    assert (status, len(messages)) == (1, 4)
    eventually(lambda: {event["message"] for event in events(api, ns)} >= messages, PASS_PATIENCE)


def test_doctor_tries_its_writes_under_rules_for_every_namespace(sandbox, enforce):
    enforce(binding("*", minInterval="1h"))
    assert (
        "a dependency cycle was denied and a valid dependency was admitted" in fluxward(sandbox, "doctor")[1]
    )
