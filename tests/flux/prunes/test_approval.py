"""Deleting what holds data waits for a person."""

from tests.flux.prunes.tree import Tree, config, uids, until_gone, waits
from tests.support.helpers import events
from tests.support.prunes import uid
from tests.support.refactorings import claim
from webhook.model.names import PRUNE


def test_an_emptied_folder_waits_for_a_person_and_a_revert_ends_the_wait(site, guard, fluxward):
    guard("confirm")
    data, release = claim(f"{site.ns}/data"), site.release("db")
    scratch = claim(f"default/{site.ns}", annotations={PRUNE: "allow"})
    everything = [data, release, scratch, config(site, "key", annotations={PRUNE: "confirm"})]
    tree = Tree(site, root=[site.kustomization("a"), site.kustomization("b", "a")], a=everything, b=[])
    site.reaches(release, "InstallSucceeded")
    before = uids(site, data, release, config(site, "db-release"))
    tree.until_applied(tree.commit(a=[]), "ab")
    until_gone(site, scratch)
    assert {name: found[0] for name, found in waits(fluxward, site).items()} == dict.fromkeys(
        ("data", "db", "key"), "approval"
    )
    site.until(
        lambda: any(
            "prunes approve kustomization/a" in it["message"]
            for it in events(site.api, site.ns, "PruneDeferred")
        )
    )
    assert f"fluxward prunes -n {site.ns}" in fluxward("why", "-n", site.ns)
    tree.commit(a=everything)
    tree.until_quiet()
    assert uids(site, data, release, config(site, "db-release")) == before


def test_an_approval_lets_only_what_was_listed_go(site, guard, fluxward):
    guard("confirm")
    data, later, team = claim(f"{site.ns}/data"), claim(f"{site.ns}/later"), site.kustomization("team")
    kept = config(site, "kept", annotations={"kustomize.toolkit.fluxcd.io/prune": "disabled"})
    tree = Tree(site, root=[team, later], team=[data, kept])
    tree.until_applied(tree.commit(root=[later]), ["root"])
    listed = fluxward("prunes", "approve", "kustomization/root", "-n", site.ns, "--yes")
    assert f"  Kustomization {site.ns}/team\n    PersistentVolumeClaim {site.ns}/data\n  These wait" in listed
    tree.commit(root=[])
    until_gone(site, team, data)
    site.until(lambda: waits(fluxward, site) == {"later": ["approval"]})
    assert uid(site.api, later)
    site.until(
        lambda: any("admin approved" in it["message"] for it in events(site.api, site.ns, "PruneApproved"))
    )
