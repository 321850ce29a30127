"""The tenant rules in `check`."""

from tests.check.files import OWN, cluster, ks, line_at
from tests.support.tenants import app, binding
from webhook.sandbox import samples

POLICY = samples.policy(**binding("team-*", sharedNamespaces=["flux-system"]))
SOURCE = samples.sample(
    "source.toolkit.fluxcd.io/v1",
    "OCIRepository",
    "team-a/chart",
    spec={"url": "https://git.invalid/ours/chart", "interval": "5s"},
)
ALERT = samples.sample(
    "notification.toolkit.fluxcd.io/v1beta3",
    "Alert",
    "team-a/all",
    spec={"eventSources": [{"kind": "Kustomization", "name": "*", "namespace": "team-b"}]},
)
OBJECTS = [ks("team-a/app", annotations={"fluxward.io/ignore": "slow-retry"}), SOURCE, ALERT]
EXPECTED = {"no-service-account": "spec:", "short-interval": "interval: 5s", "cross-namespace-ref": "team-b"}


def assert_found(outcome):
    lines = {
        item["rule"]: line_at(item) for item in outcome.report["findings"] if item["severity"] == "error"
    }
    assert (outcome.status, len(outcome.verdicts), lines.keys()) == (1, 3, EXPECTED.keys())
    assert [rule for rule, words in EXPECTED.items() if words not in lines[rule]] == []


def test_what_a_cluster_renders_is_judged_by_the_policy_in_its_files(repo, check):
    repo(cluster(ks("tenants", path="./tenants")) | {"tenants/all.yaml": OBJECTS})
    assert check(".").verdicts == []
    repo({"clusters/prod/policy.yaml": POLICY})
    assert_found(check("."))


def test_so_is_a_loose_file(repo, check):
    repo({"all.yaml": OBJECTS, "policy.yaml": POLICY})
    assert_found(check("all.yaml", "--policy", "policy.yaml"))


def test_a_namespace_that_a_variable_hides_is_unchecked(repo, check):
    repo({"all.yaml": [POLICY, app("team-a/app", sourceRef=OWN, targetNamespace="${team}")]})
    outcome = check("all.yaml")
    assert (outcome.verdicts, outcome.unchecked) == ([], ["unresolved-variable"])
    assert check("all.yaml", "--set", "team=team-b").verdicts == [("cross-namespace-ref", "error")]
