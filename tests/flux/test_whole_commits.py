"""Under the real appliers a denied commit applies nothing, and `flux diff` foretells how it ends."""

import os
import random

import pytest

from tests.flux.site import Site
from tests.flux.test_commits import BEFORE, REVERSED, children, has_tried, lands, stored
from tests.support.changes import POLICY, flux_diff, is_valid, seeded_change
from tests.support.flux_version import needs_flux
from webhook.model.names import WINDOW_LABEL
from webhook.sandbox import samples
from webhook.sandbox.flux import ready_condition

CHANGES = int(os.environ.get("FLUXWARD_CHANGES", "6"))
CYCLIC = {"a": ["b"], "b": ["a"]}


def commit(site, graph, version):
    return [samples.config_map(f"{site.ns}/app", {"version": str(version)}), *children(site, graph)]


def assert_applies_nothing(site, parent, graph, *words, others=()):
    before = stored(site)
    assert not lands(site, {"parent/all.yaml": [*commit(site, graph, 2), *others]}, parent)
    assert (site.delivered("app"), stored(site)) == ("1", before)
    message = ready_condition(site.live(parent))["message"]
    assert [word for word in ("dry-run failed", *words) if word not in message] == [], message


def start(site, graph=BEFORE, **spec):
    parent = site.kustomization("parent", prune=True, **spec)
    assert lands(site, {"parent/all.yaml": commit(site, graph, 1)}, parent)
    return parent


@pytest.mark.parametrize("force", [False, True])
def test_one_commit_changes_a_config_map_and_closes_a_cycle(site, force):
    parent = start(site, force=force)
    assert_applies_nothing(site, parent, CYCLIC, f"{site.ns}/a -> {site.ns}/b -> {site.ns}/a")
    revision = site.commit({"parent/all.yaml": commit(site, REVERSED, 3)})
    site.until(lambda: has_tried(site.live(parent), revision))
    assert (site.delivered("app"), stored(site)) == ("3", REVERSED)


def test_a_denied_commit_of_new_objects_writes_and_prunes_nothing(site):
    assert_applies_nothing(site, start(site, {"old": []}), CYCLIC | {"c": []}, "[cycle]")


def test_a_cycle_through_an_object_that_was_made_by_hand(site):
    parent = start(site)
    site.api.apply(*children(site, {"z": ["b"]}), manager="kubectl").checked()
    assert_applies_nothing(site, parent, BEFORE | {"a": ["z"]}, "dependency cycle")


@pytest.mark.parametrize("make", [samples.kustomization, samples.helm_release])
def test_an_unknown_window_applies_nothing(site, make):
    typo = make(f"{site.ns}/c", labels={WINDOW_LABEL: "nihgt"})
    assert_applies_nothing(site, start(site), BEFORE, "[unknown-window]", others=[typo])


def test_nor_does_what_an_enforced_rule_about_other_objects_denies(site, policy):
    policy(lint={"missing-dependency": "enforce", "wait-deadlock": "enforce"})
    parent = start(site)
    assert_applies_nothing(site, parent, BEFORE | {"a": ["z"]}, "[missing-dependency]")
    checker = site.kustomization(
        "m", healthChecks=[{"kind": "Kustomization", "namespace": site.ns, "name": "n"}]
    )
    assert_applies_nothing(site, parent, BEFORE | {"n": ["m"]}, "[wait-deadlock]", others=[checker])
    revision = site.commit({"parent/all.yaml": commit(site, REVERSED | {"c": ["z"], "z": []}, 3)})
    site.until(lambda: has_tried(site.live(parent), revision))
    assert site.delivered("app") == "3"


@pytest.mark.usefixtures("policy")
def test_a_commit_brings_the_first_policy_and_a_chain_that_only_it_allows(site):
    start(site, retryInterval="2s")
    chain = {"m00": []} | {f"m{number:02}": [f"m{number - 1:02}"] for number in range(1, 51)}
    objects = [site.kustomization("config", prune=False), *commit(site, chain, 2)]
    site.commit({"parent/all.yaml": objects, "config/policy.yaml": [samples.policy(graph={"maxDepth": 60})]})
    site.until(lambda: "m50" in stored(site))
    site.apply(site.kustomization("config", suspend=True))
    site.apply(site.kustomization("parent", suspend=True))
    assert site.live(samples.policy())["spec"]["graph"]["maxDepth"] == 60


@pytest.mark.parametrize("target", [{"name": "b"}, {"name": "b.*"}], ids=["by-name", "by-pattern"])
@needs_flux("2.9", "spec.ignore")
def test_a_removal_that_the_parent_ignores_excuses_nothing(site, target):
    parent = start(
        site, ignore=[{"paths": ["/spec/dependsOn"], "target": {"kind": "Kustomization", **target}}]
    )
    if target["name"] == "b":
        assert_applies_nothing(site, parent, REVERSED, "spec.ignore")
    assert not lands(site, {"parent/all.yaml": commit(site, REVERSED, 3)}, parent)
    assert "spec.ignore" in ready_condition(site.live(parent))["message"]
    assert stored(site) == BEFORE


def test_a_step_of_a_resource_set_with_a_cycle_applies_nothing(flux_operator, site):
    steps = [{"name": "first", "resources": [samples.config_map(f"{site.ns}/first", {"version": "1"})]}]
    steps += [{"name": "second", "resources": commit(site, CYCLIC, 1)}]
    site.reaches(
        site.apply(samples.resource_set(f"{site.ns}/set", steps=steps)), "ReconciliationFailed", "cycle"
    )
    assert (site.delivered("first"), site.delivered("app"), stored(site)) == ("1", None, {})


def test_seeded_changes_end_the_same_in_flux_diff_and_in_the_commit(flux, new_namespace, policy, tmp_path):
    policy(**POLICY)
    outcomes = []
    for seed in range(1000, 1000 + CHANGES):
        site, (before, after) = Site(flux, new_namespace()), seeded_change(random.Random(seed))
        parent = start(site, before)
        previewed = flux_diff(flux.sandbox, f"{site.ns}/parent", tmp_path / site.ns, commit(site, after, 2))
        landed = lands(site, {"parent/all.yaml": commit(site, after, 2)}, parent)
        assert (previewed.returncode < 2, landed) == (is_valid(after),) * 2, (seed, before, after)
        if landed:  # what Flux has pruned may still have its finalizer
            site.until(lambda site=site, after=after: stored(site).keys() == after.keys())
        assert (site.delivered("app"), stored(site)) == (("2", after) if landed else ("1", before)), seed
        outcomes.append(landed)
    print({"landed": sum(outcomes), "denied": len(outcomes) - sum(outcomes)})
    assert set(outcomes) == {True, False}
