"""`fluxward audit`, and the sample of findings in the policy's status."""

import json

import pytest

from tests.support.helpers import eventually, store_anyway
from tests.support.incidents import fluxward
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.findings import Finding
from webhook.model.kube.duration import parse_time
from webhook.model.names import IGNORE, Action
from webhook.model.stored.policy_status import policy_status
from webhook.rules.registry import all_rules
from webhook.sandbox.samples import dashboard, kustomization, sample


@pytest.fixture
def audit(sandbox, api, ns):
    """Of a namespace with 203 findings."""
    crowded = kustomization(f"{ns}/crowded", *(f"absent-{number}" for number in range(200)))
    quiet = kustomization(f"{ns}/quiet", interval="1h", annotations={IGNORE: "slow-retry"})
    objects = [
        crowded,
        quiet,
        kustomization(f"{ns}/slow", interval="1h"),
        dashboard(f"{ns}/d", resyncPeriod="10s"),
    ]
    for obj in objects:
        api.apply(obj).checked()
    objects.append(store_anyway(api, kustomization(f"{ns}/loop", "loop")))
    yield lambda *arguments: fluxward(sandbox, "audit", "-n", ns, *arguments)
    for obj in objects:
        api.delete(obj)


def test_two_hundred_findings_fit_on_a_screen_with_every_rule_and_errors_first(audit, ns):
    status, out = audit()
    lines = out.splitlines()
    headings = [line.partition(".")[0] for line in lines[1:-1] if line and line[0] != " "]
    assert headings == [
        "cycle: 1 error",
        "missing-dependency: 200 warnings",
        "fast-resync: 1 warning",
        "slow-retry: 1 warning",
    ]
    assert f"... and 197 more, in {ns} (197)" in out
    assert (status, lines[-1]) == (1, "1 error, 202 warnings, 0 notes")
    assert len(lines) < 24


def test_one_rule_is_listed_whole_in_each_of_checks_formats(audit, ns, capsys):
    status, out = audit("--rule", "missing-dependency")
    assert (status, out.count("[missing-dependency]")) == (0, 200)
    [finding] = json.loads(audit("--rule", "slow-retry", "-o", "json")[1])["findings"]
    assert (finding["object"], finding["severity"]) == (f"{ns}/slow", "warning")
    assert len(json.loads(audit("--rule", "cycle,slow-retry", "-o", "sarif")[1])["runs"][0]["results"]) == 2
    assert "[cycle]" in audit("-o", "markdown")[1]
    assert audit("--rule", "cylce")[0] == 2
    assert 'there is no rule "cylce"' in capsys.readouterr().err


def test_a_tenant_is_not_told_that_what_they_cannot_see_is_missing(sandbox, api, ns):
    group, user = "rbac.authorization.k8s.io", f"tenant-{ns}"
    rule = {"apiGroups": [KUSTOMIZATION.group], "resources": [KUSTOMIZATION.plural], "verbs": ["list"]}
    binding = {
        "roleRef": {"apiGroup": group, "kind": "Role", "name": "read"},
        "subjects": [{"kind": "User", "name": user}],
    }
    api.apply(sample(f"{group}/v1", "Role", f"{ns}/read", rules=[rule])).checked()
    api.apply(sample(f"{group}/v1", "RoleBinding", f"{ns}/read", **binding)).checked()
    api.apply(kustomization(f"{ns}/app", "infra/db", "absent")).checked()
    out = eventually(lambda: fluxward(sandbox, "audit", "-n", ns, "--as", user)[1])
    assert (f"{ns}/absent" in out, "infra/db" in out) == (True, False)
    assert f"unchecked: could not read Kustomizations outside {ns}" in out


def test_a_source_that_flux_may_not_read_is_an_error_until_the_spec_changes(sandbox, api, ns):
    def stalled(name, message):
        obj = kustomization(f"{ns}/{name}", sourceRef={"kind": "Bucket", "name": "a", "namespace": "other"})
        ready = {"type": "Ready", "status": "False", "reason": "AccessDenied", "message": message}
        ready |= {"observedGeneration": 1, "lastTransitionTime": "2030-01-01T00:00:00Z"}
        stored = api.apply(obj).checked() | {"status": {"conditions": [ready]}}
        api.replace(stored, subresource="status").checked()
        return obj

    locked = stalled("locked", "can't access 'Bucket/other/a', cross-namespace references have been blocked")
    gated = stalled("gated", "can't access 'Bucket/other/a', ExternalArtifact feature gate is disabled")
    status, out = fluxward(sandbox, "audit", "-n", ns, "--rule", "source-denied")
    assert (status, f"{ns}/locked: it reads Bucket other/a" in out, "gated" in out) == (1, True, False)
    api.apply(kustomization(f"{ns}/locked")).checked()
    assert fluxward(sandbox, "audit", "-n", ns, "--rule", "source-denied")[0] == 0
    for obj in (locked, gated):
        api.delete(obj)


def test_a_namespace_with_no_objects_is_no_success(sandbox, ns, capsys):
    assert fluxward(sandbox, "audit", "-n", ns) == (2, "")
    assert f'found no object to audit in namespace "{ns}"' in capsys.readouterr().err


def test_the_status_has_a_sample_of_every_rule_and_a_time_that_seldom_moves():
    counts = {"depth": 80, "missing-dependency": 80, "slow-retry": 1}
    findings = {
        Finding.of(all_rules()[rule], KUSTOMIZATION, f"n/k{number}", "A problem."): Action.WARN
        for rule, count in counts.items()
        for number in range(count)
    }

    def status(stored, now):
        return policy_status({"status": stored}, "", None, findings, now)

    first = status({}, 1000)
    assert (len(first["audit"]["findings"]), parse_time(first["audit"]["time"])) == (50, 1000)
    assert {item["rule"] for item in first["audit"]["findings"]} == set(counts)
    assert status(first, 1500) == first
    assert parse_time(status(first, 1700)["audit"]["time"]) == 1700
    findings.popitem()
    assert parse_time(status(first, 1001)["audit"]["time"]) == 1001
