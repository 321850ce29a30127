"""`check` finds every cycle of needs, and passes what converges."""

import pytest
import yaml

from tests.check.files import ENTRY, cluster, config_map, hr, ks, line_at, source
from tests.support import fleets
from webhook.sandbox import samples

SETTINGS = {"substituteFrom": [{"kind": "ConfigMap", "name": "settings"}]}
WIDGETS = samples.sample(
    "apiextensions.k8s.io/v1",
    "CustomResourceDefinition",
    "/widgets.example.test",
    spec={"group": "example.test", "names": {"kind": "Widget", "plural": "widgets"}},
)
ACROSS_KINDS = cluster(ks("infra", path="./infra", wait=True), ks("apps", "infra", path="./apps")) | {
    "infra/release.yaml": hr("ingress", "monitoring"),
    "apps/release.yaml": hr("monitoring"),
}


def test_a_deadlock_across_kinds_is_an_error_with_each_step_in_words(repo, check):
    repo(ACROSS_KINDS)
    outcome = check(ENTRY)
    assert (outcome.status, outcome.verdicts) == (1, [("wait-deadlock", "error")])
    assert (
        "Kustomization flux-system/apps: deadlock: it depends on Kustomization flux-system/infra, which "
        "health-checks HelmRelease apps/ingress, which depends on HelmRelease apps/monitoring, which is "
        "applied by Kustomization flux-system/apps."
    ) in outcome.finding["message"]
    assert line_at(outcome.finding) in ("dependsOn:", "- name: infra")


def test_the_policy_can_make_it_a_warning(repo, check):
    repo(ACROSS_KINDS | {f"{ENTRY}/policy.yaml": samples.policy(lint={"wait-deadlock": "warn"})})
    assert check(ENTRY).verdicts == [("wait-deadlock", "warning")]


def test_a_parent_that_depends_on_its_own_child(repo, check):
    repo(cluster(ks("parent", "child", path="./parent")) | {"parent/child.yaml": ks("child")})
    outcome = check(ENTRY)
    assert (outcome.verdicts, outcome.finding["object"]) == (
        [("wait-deadlock", "error")],
        "flux-system/parent",
    )


@pytest.mark.parametrize(
    ("spec", "first", "later", "words"),
    [
        ({"postBuild": SETTINGS}, [config_map("settings")], [], "needs ConfigMap flux-system/settings"),
        ({"postBuild": SETTINGS}, [], [config_map("settings")], "needs ConfigMap flux-system/settings"),
        (
            {},
            [samples.sample("example.test/v1", "Widget", "default/one")],
            [WIDGETS],
            "needs CustomResourceDefinition widgets.example.test",
        ),
        (
            {},
            [samples.sample("v1", "ConfigMap", "shop/one")],
            [samples.namespace("shop")],
            "needs Namespace shop",
        ),
        (
            {"sourceRef": {"kind": "GitRepository", "name": "other"}},
            [],
            [source("other", "https://other.invalid/git")],
            "reads the source",
        ),
    ],
    ids=["its own settings", "a dependent's settings", "a CRD", "a namespace", "a source"],
)
def test_what_a_bootstrap_may_make_by_hand_is_a_warning(repo, check, spec, first, later, words):
    files = {"first/all.yaml": [config_map("a"), *first], "later/all.yaml": [config_map("b"), *later]}
    repo(cluster(ks("first", path="./first", **spec), ks("later", "first", path="./later")) | files)
    outcome = check(ENTRY)
    assert (outcome.status, outcome.verdicts) == (0, [("wait-deadlock", "warning")])
    assert words in outcome.finding["message"]


def test_two_layers_can_each_bring_the_others_crd_or_namespace(repo, check):
    """Flux applies a layer's CRDs and namespaces first, and they stay when the rest of it fails."""
    files = {
        "first/all.yaml": [WIDGETS, samples.sample("v1", "ConfigMap", "shop/one")],
        "later/all.yaml": [
            samples.namespace("shop"),
            samples.sample("example.test/v1", "Widget", "shop/one"),
        ],
    }
    repo(cluster(ks("first", path="./first"), ks("later", path="./later")) | files)
    assert check(ENTRY).verdicts == []


@pytest.mark.parametrize(("kind", "hangs"), [("Deployment", True), ("ClusterIssuer", False)])
def test_a_health_check_of_a_namespaced_kind_needs_a_namespace(repo, check, kind, hangs):
    repo(cluster(ks("app", healthChecks=[{"kind": kind, "name": "web"}])))
    assert check(ENTRY).verdicts == [("wait-deadlock", "error")] * hangs


def test_what_arrives_in_time_is_no_deadlock(repo, check):
    """The root applies itself and its source, one layer has its own CRD, and two apply one namespace."""
    own = source("flux-system", "https://fleet.invalid/git")
    layers = [
        ks("flux-system", path=f"./{ENTRY}", wait=True),
        ks("first", path="./first"),
        ks("later", "first", path="./later", postBuild=SETTINGS),
    ]
    first = [WIDGETS, samples.sample("example.test/v1", "Widget", "shop/one"), config_map("settings")]
    repo(
        cluster(own, samples.namespace("shop"), *layers)
        | {"first/all.yaml": first, "later/all.yaml": samples.namespace("shop")}
    )
    assert "wait-deadlock" not in dict(check(ENTRY).verdicts)


@pytest.mark.parametrize(
    ("parents", "chained", "warned"), [(4, False, True), (3, False, False), (4, True, False)]
)
def test_waiting_parents_that_can_hold_every_worker(repo, check, parents, chained, warned):
    waiting = [
        ks(f"p{n}", *[f"p{n - 1}"] * (chained and n > 0), path=f"./p{n}", wait=True) for n in range(parents)
    ]
    repo(cluster(*waiting) | {f"p{n}/child.yaml": ks(f"c{n}") for n in range(parents)})
    assert check(ENTRY).verdicts == [("worker-starvation", "warning")] * warned


@pytest.mark.parametrize("seed", fleets.SEEDS)
def test_it_finds_a_deadlock_in_just_those_fleets_that_real_flux_could_not_bring_up(repo, check, seed):
    made = fleets.fleet(seed, "fleet")
    repo(made.files | {f"{fleets.ENTRY}/root.yaml": made.root})
    outcome = check(fleets.ENTRY, "--source", "GitRepository/fleet/fleet=.")
    assert outcome.report["clusters"][0]["objects"]["Kustomization"] > 2
    assert ("wait-deadlock" not in dict(outcome.verdicts)) == yaml.safe_load(fleets.OUTCOMES.read_text())[
        seed
    ]


def test_ignore_silences_a_deadlock_that_the_webhook_would_only_warn_of(repo, check):
    parent = ks("parent", "child", path="./parent", annotations={"fluxward.io/ignore": "wait-deadlock"})
    repo(cluster(parent) | {"parent/child.yaml": ks("child")})
    assert check(ENTRY).verdicts == []


def test_a_step_of_a_resource_set_that_depends_on_a_later_one(repo, check):
    steps = [{"name": "one", "resources": [hr("one", "two")]}, {"name": "two", "resources": [hr("two")]}]
    repo(cluster(samples.resource_set("flux-system/set", steps=steps)))
    outcome = check(ENTRY)
    assert outcome.verdicts == [("wait-deadlock", "error")]
    assert "comes in a later step than HelmRelease apps/one" in outcome.finding["message"]


@pytest.mark.parametrize("namespace", ["flux-system", None])
def test_a_resource_set_that_waits_for_itself_or_for_an_entry_with_no_namespace(repo, check, namespace):
    entry = {"apiVersion": "fluxcd.controlplane.io/v1", "kind": "ResourceSet", "name": "set", "ready": True}
    entry |= {"namespace": namespace} if namespace else {}
    repo(cluster(ks("a"), samples.resource_set("flux-system/set", dependsOn=[entry], resources=[hr("one")])))
    outcome = check(ENTRY)
    assert (outcome.verdicts, outcome.finding["file"]) == ([("wait-deadlock", "error")], f"{ENTRY}/sync.yaml")
