"""A move or a rename deletes nothing."""

from tests.flux.prunes.tree import Tree, config, uids, until_gone, until_held, waits
from tests.support import flux_samples
from tests.support.holds import NIGHT, OPEN, freeze, shut
from tests.support.prunes import uid
from tests.support.refactorings import claim
from webhook.sandbox import samples
from webhook.sandbox.flux import SOURCE_API


def test_a_renamed_kustomization_keeps_its_claim_and_prunes_the_rest(site, guard):
    guard("moves")
    data, old, dropped = claim(f"{site.ns}/data"), site.kustomization("db"), config(site, "dropped")
    tree = Tree(site, root=[old], db=[data, dropped])
    before = uids(site, data)
    tree.commit(root=[site.kustomization("database", path="db")], db=[data])
    until_gone(site, old, dropped)
    tree.until_quiet()
    assert [uid(site.api, data)] == before
    tree.commit(db=[])
    until_gone(site, data)


def test_a_release_moves_to_a_kustomization_that_depends_on_its_old_owner(site, guard):
    guard("moves")
    release, workload = site.release("db"), config(site, "db-release")
    tree = Tree(
        site, root=[site.kustomization("a"), site.kustomization("b", "a", wait=True)], a=[release], b=[]
    )
    before = uids(site, release, workload)
    tree.until_applied(tree.commit(a=[], b=[release]), "ab")
    tree.until_quiet()
    assert [uid(site.api, release), uid(site.api, workload)] == before
    assert "suspend" not in site.live(release)["spec"]


def test_a_renamed_release_stays_installed_and_leaves_no_chart_behind(site, guard):
    guard("confirm")
    old, new = (site.release(name, releaseName="db") for name in ("old", "new"))
    tree = Tree(site, root=[old])
    before = uids(site, workload := config(site, "db-release"))
    site.reaches(old, "InstallSucceeded")
    tree.commit(root=[new])
    until_gone(site, old, samples.sample(SOURCE_API, "HelmChart", f"{site.ns}/{site.ns}-old"))
    assert [uid(site.api, workload)] == before


def test_an_object_that_moves_to_a_held_owner_is_kept_with_no_setting(site, guard, policy, fluxward):
    policy(windows={"night": OPEN})
    data, other, elsewhere = (
        claim(f"{site.ns}/data"),
        config(site, "other"),
        samples.config_map(f"default/{site.ns}"),
    )
    held = site.kustomization("held", labels=NIGHT)
    tree = Tree(site, root=[site.kustomization("open"), held], open=[data, elsewhere], held=[other])
    guard("none", windows={"night": shut()})
    until_held(site, held)
    before = uids(site, data)
    tree.until_applied(tree.commit(open=[], held=[other, data]), ["open"])
    until_gone(site, elsewhere)
    assert waits(fluxward, site) == {"data": ["held-peer"]}
    policy(windows={"night": OPEN})
    tree.until_quiet()
    assert [uid(site.api, data)] == before
    assert site.live(data)["metadata"]["labels"]["kustomize.toolkit.fluxcd.io/name"] == "held"


def test_a_kustomization_that_is_renamed_behind_a_held_dependency_keeps_its_workload(site, guard, policy):
    policy(windows={"night": OPEN})
    infra, old = site.kustomization("infra", labels=NIGHT), site.kustomization("old", "infra", path="app")
    tree = Tree(site, root=[infra], infra=[config(site, "infra")])
    tree.until_applied(tree.commit(root=[infra, old], app=[workload := config(site, "app")]), ["old"])
    guard("none", windows={"night": shut()})
    until_held(site, infra)
    before = uids(site, workload)
    tree.until_applied(tree.commit(root=[infra, site.kustomization("new", "infra", path="app")]), ["root"])
    until_held(site, old)
    policy(windows={"night": OPEN})
    until_gone(site, old)
    assert [uid(site.api, workload)] == before


def test_a_removal_in_a_frozen_namespace_waits_for_the_end_of_the_freeze(site, guard, policy, fluxward):
    team, shared = f"{site.ns}-team", samples.config_map(f"default/{site.ns}")
    chart = {
        "spec": {
            "chart": "chart",
            "sourceRef": {"kind": "GitRepository", "name": "fleet", "namespace": site.ns},
        }
    }
    release, namespace = flux_samples.release(f"{team}/db", chart=chart), samples.namespace(team)
    tree = Tree(site, root=[namespace, release, shared, config(site, "own")])
    site.reaches(release, "InstallSucceeded")
    guard("none", freezes=[freeze(team)])
    until_held(site, release)
    tree.until_applied(tree.commit(root=[config(site, "own")]), ["root"])
    until_gone(site, shared)
    assert {name: found[0] for name, found in waits(fluxward, site).items()} == {
        "db": "freeze",
        team: "freeze",
    }
    assert uid(site.api, samples.config_map(f"{team}/db-release"))
    policy()
    until_gone(site, namespace)
    tree.until_quiet()
