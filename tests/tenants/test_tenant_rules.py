"""The tenant rules in memory."""

import pytest

from tests.support.helm import UNINSTALLS
from tests.support.recordings import recorded
from tests.support.tenants import BAD_VALUES, OURS, RULES, app, binding, lawful, policy_of, with_value
from webhook.kinds import JUDGED_KINDS
from webhook.kinds.claims import CLAIM_FIELDS, TENANT_KINDS, read_claims, tenant_kind_of
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model import names
from webhook.model.kinds import POLICY
from webhook.model.stored.policy import PolicyError
from webhook.rules.checks import check_object, check_tenant
from webhook.rules.graph.index import index_of
from webhook.rules.helm.lists import release_conditions
from webhook.rules.policy import Policy
from webhook.rules.tenants.conditions import tenant_conditions
from webhook.rules.tenants.limits import RULE_OF
from webhook.sandbox import samples
from webhook.sandbox.manifests import default_crds

BOUND = binding("team-*")
OPERATOR = "fluxcd.controlplane.io"
# These select within the object's own build, or say who may read the object.
NAME_NOTHING = ("target", "accessFrom", "createNamespace")


def findings(obj, spec=BOUND):
    return list(check_tenant(tenant_kind_of(obj), obj, policy_of(spec)))


def rules(obj, spec=BOUND):
    return [finding.rule for finding in findings(obj, spec)]


def test_every_judged_kind_is_covered():
    assert set(JUDGED_KINDS) - set(TENANT_KINDS) == {POLICY}


def fields_of(schema, path):
    for key, inner in schema.get("properties", {}).items():
        yield (*path, key)
        yield from fields_of(inner, (*path, key))
    if "items" in schema:
        yield from fields_of(schema["items"], (*path, "[]"))


def test_every_namespace_and_interval_in_fluxs_crds_is_covered():
    covered = {(kind.name, field.path) for field in CLAIM_FIELDS for kind in field.kinds}
    found = {
        (crd["spec"]["names"]["kind"], path)
        for crd in default_crds()
        for version in crd["spec"]["versions"]
        for path in fields_of(version["schema"]["openAPIV3Schema"]["properties"]["spec"], ("spec",))
        if path[-1].lower().endswith(("namespace", "interval", "period")) and not set(path) & {*NAME_NOTHING}
    }
    assert len(found) > 25
    assert found - covered == set()


def test_each_field_breaks_its_rule_only_where_the_policy_turns_that_on():
    for field in CLAIM_FIELDS:
        for kind in field.kinds:
            inside, outside = (
                with_value(lawful(kind, f"{namespace}/a"), field.path, BAD_VALUES.get(field.use, ""))
                for namespace in ("team-a", "platform")
            )
            assert rules(lawful(kind, "team-a/a")) == []
            assert rules(inside) == [RULE_OF[field.use].name], (kind, field.path)
            assert rules(outside) == rules(inside, {}) == []


@pytest.mark.parametrize(
    "obj",
    [
        app("team-a/a", "team-a/b", "shared-infra/c", "d", targetNamespace="team-a", interval="60s"),
        app("team-a/a", interval="0s"),
        samples.provider("team-a/a"),
        samples.provider("team-a/a", annotations={f"{OPERATOR}/reconcileEvery": "often"}),
        samples.provider("team-a/a", schedule=[{"cron": "@every 1m"}, {"cron": "* * * * *"}]),
        samples.dashboard("team-a/a", allowCrossNamespaceImport=False),
        samples.resource_set(
            "team-a/a", serviceAccountName="a", resources=[samples.config_map("<< inputs.team >>/a"), 7]
        ),
    ],
)
def test_what_is_lawful(obj):
    assert rules(obj) == []


@pytest.mark.parametrize(
    ("obj", "rule"),
    [
        (app("team-a/a", interval=f"{'0' * 70}1s"), "short-interval"),
        (app("team-a/a", "team-b/b"), "cross-namespace-ref"),
        (samples.provider("team-a/a", selectors=[{"namespace": "*"}]), "cross-namespace-ref"),
        (
            samples.resource_set(
                "team-a/a",
                serviceAccountName="a",
                commonMetadata={"annotations": {f"{OPERATOR}/copyFrom": "team-b/password"}},
            ),
            "cross-namespace-ref",
        ),
        # Flux Operator rounds this up to a second, and joins the zone and the expression before it parses.
        (samples.provider("team-a/a", schedule=[{"cron": "@every 0s"}]), "short-interval"),
        (samples.provider("team-a/a", schedule=[{"cron": "1s", "timeZone": "UTC @every"}]), "short-interval"),
    ],
)
def test_what_is_not(obj, rule):
    assert rules(obj) == [rule]


def source(url):
    return samples.sample("source.toolkit.fluxcd.io/v1", "GitRepository", "team-a/a", spec={"url": url})


@pytest.mark.parametrize(
    "url", [f"{OURS}/../../theirs", f"{OURS}/%2E%2E/x", "https://me:hunter2@git.invalid/x"]
)
def test_an_address_cannot_climb_out_of_a_pattern_and_its_password_is_not_kept(url):
    assert rules(source(url)) == ["source-not-allowed"]
    assert "hunter2" not in repr(
        (findings(source(url)), read_claims(tenant_kind_of(source(url)), source(url)))
    )


@pytest.mark.parametrize("end", "#?")
def test_another_host_cannot_hide_in_what_looks_like_a_password(end):
    spec = binding("team-*", sourceUrls=["ssh://git@git.invalid/ours/*"])
    assert rules(source("ssh://git:hunter2@git.invalid/ours/app"), spec) == []
    assert rules(source(f"ssh://git:@theirs.invalid{end}@git.invalid/ours/app"), spec) == [
        "source-not-allowed"
    ]


def test_the_policy_can_allow_each_thing():
    remote = app("team-a/a", kubeConfig={"secretRef": {"name": "edge"}})
    assert rules(remote, binding("team-*", allowKubeConfig=True)) == []
    imported = samples.dashboard("team-a/a", allowCrossNamespaceImport=True)
    assert rules(imported, binding("team-*", allowCrossNamespaceImport=True)) == []
    injected = BOUND | {"inject": {"retryInterval": "20s"}}
    assert rules(app("team-a/a", retryInterval="20s"), injected) == []
    assert rules(app("team-a/a", retryInterval="19s", interval="20s"), injected) == ["short-interval"] * 2


@pytest.mark.parametrize(
    "setting",
    [{"lint": {RULES[0]: "off"}}, {"lint": {RULES[1]: "enforce"}}, {"tenants": {"minInterval": "1s"}}],
)
def test_an_override_that_goes_by_labels_cannot_touch_them(setting):
    with pytest.raises(PolicyError, match=r"spec.overrides\[0\].*Match by namespaces alone"):
        policy_of({"overrides": [{"match": {"namespaces": ["a"], "labels": {"tier": "app"}}, **setting}]})


def test_no_annotation_silences_even_a_warning_and_its_writer_is_told():
    marks = {names.IGNORE: "no-service-account"}
    obj, policy = (
        samples.kustomization("team-a/a", annotations=marks),
        policy_of(binding("team-a", action="warn")),
    )
    [finding] = check_tenant(KUSTOMIZATION, obj, policy)
    assert policy.settings_for(obj).action(finding, marks) is names.Action.WARN
    [told] = check_object(KUSTOMIZATION, obj, index_of(), policy)
    assert "cannot silence the tenant rule no-service-account" in told.message


def test_which_hooks_have_anything_to_do():
    def armed(spec):
        return [bool(condition) for condition in tenant_conditions(index_of(), policy_of(spec)).values()]

    assert armed({}) == armed(binding("a", action="audit")) == [False, False]
    assert armed(binding("a", action="warn")) == armed(BOUND | {"auditOnly": True}) == [False, True]
    assert armed(BOUND) == [True, True]


def test_a_policy_that_is_too_long_for_cel_has_every_change_judged():
    overrides = [binding(f"team-{number}")["overrides"][0] for number in range(1000)]
    assert tenant_conditions(index_of(), policy_of({"overrides": overrides}))[names.TENANT_HOOK] == "true"


def test_an_outage_stops_a_tenants_upgrade_at_its_record_if_a_failure_would_uninstall_it():
    cluster, status = index_of(), {"status": recorded("owners/first-upgrade")}
    for ref, spec in {
        "team-a/fragile": UNINSTALLS,
        "team-a/plain": {},
        "platform/fragile": UNINSTALLS,
    }.items():
        cluster.put(HELM_RELEASE, samples.helm_release(ref, upgrade=spec) | status)
    assert release_conditions(cluster, policy_of(BOUND), ())[names.RELEASE_GUARD_HOOK].endswith(
        '["team-a/fragile"]'
    )
    assert release_conditions(cluster, Policy(), ())[names.RELEASE_GUARD_HOOK] == ""
