"""Flux's apply, and its command line, go on working with the hooks in their path."""

import json

import pytest

from tests.support import flux_samples
from tests.support.helpers import annotations, owned_by
from webhook.model.kube.raw import entries


def children(site, edges):
    """A commit in which the Kustomization `parent` has these children, with these dependencies."""
    listed = [site.kustomization(name, *dependencies) for name, dependencies in edges.items()]
    return site.commit(site.layers(edges, 0) | {"parent/children.yaml": listed})


def stored_edges(site, *names):
    live = {name: site.live(site.kustomization(name)) for name in names}
    return {
        name: [entry["name"] for entry in entries(obj, "spec", "dependsOn")] for name, obj in live.items()
    }


def applies(site, name):
    """What kustomize-controller logged about each object, for each run of this Kustomization."""
    lines = site.flux.processes["kustomize-controller"].log.read_text().split("\n")[:-1]
    logged = [json.loads(line) for line in lines if "server-side apply completed" in line]
    return [entry["output"] for entry in logged if (entry["namespace"], entry["name"]) == (site.ns, name)]


def test_a_parent_sees_no_drift_on_children_that_were_mutated_and_woken(site):
    family = [
        site.kustomization("db", suspend=True),
        site.kustomization("app", "db", mode="settled"),
        site.release("cache", suspend=True),
        site.release("web", "cache", mode="once"),
    ]
    files = site.layers(["db", "app"], 0) | flux_samples.chart()
    site.commit(files | {"parent/children.yaml": family})
    parent = site.apply(site.kustomization("parent"))
    for waiting in family[1::2]:
        site.reaches(waiting, "DependencyNotReady")
    for suspended in family[::2]:
        del suspended["spec"]["suspend"]
    site.commit({"parent/children.yaml": family})
    site.reaches(family[1], "ReconciliationSucceeded")
    site.reaches(family[3], "InstallSucceeded")
    for child in family[1::2]:
        assert site.wakeup(child)
        assert "readyExpr" in site.live(child)["spec"]["dependsOn"][0]

    before, runs = [site.live(child)["metadata"] for child in family], len(applies(site, "parent"))
    site.request(parent)
    site.request(parent)

    outcomes = [outcome for run in applies(site, "parent")[runs:] for outcome in run.values()]
    assert outcomes == ["unchanged"] * 8
    for child, metadata in zip(family, before, strict=True):
        assert site.live(child)["metadata"]["generation"] == metadata["generation"]
        assert annotations(site.live(child)) == metadata["annotations"]


@pytest.mark.parametrize("owner", ["the same parent", "someone else"])
def test_a_denial_under_force_deletes_nothing(site, owner):
    """Through someone else's object the dry run is denied, which is where `force` decides to delete."""
    if owner == "someone else":
        site.apply(site.kustomization("a", "b", labels=owned_by(f"{site.ns}/other")))
    others = {"a": ["b"]} if owner == "the same parent" else {}
    revision = children(site, others | {"b": []})
    parent = site.apply(site.kustomization("parent", force=True))
    site.flux.wait_applied(revision, f"{site.ns}/parent", f"{site.ns}/b")
    before = [site.live(site.kustomization(name))["metadata"]["uid"] for name in "ab"]

    children(site, others | {"b": ["a"]})
    site.reaches(parent, "ReconciliationFailed", "dependency cycle")
    site.request(parent)

    after = [site.live(site.kustomization(name))["metadata"] for name in "ab"]
    assert [metadata["uid"] for metadata in after] == before
    assert not any("deletionTimestamp" in metadata for metadata in after)
    assert stored_edges(site, "a", "b") == {"a": ["b"], "b": []}
    assert site.delivered("b") == "0"


def test_a_commit_that_reverses_an_edge_converges(site):
    """Flux applies in name order, so one of the two directions closes a cycle for a moment."""
    site.apply(site.kustomization("parent"))
    for edges in ({"a": ["b"], "b": []}, {"a": [], "b": ["a"]}, {"a": ["b"], "b": []}):
        revision = children(site, edges)
        site.flux.wait_applied(revision, *(f"{site.ns}/{name}" for name in ("parent", "a", "b")))
        assert stored_edges(site, "a", "b") == edges


def test_flux_reconcile_returns_while_status_writes_are_dropped(site):
    def dropped():
        return site.flux.sandbox.metric(
            "fluxward_status_writes_total", kind="Kustomization", result="dropped"
        )

    site.commit(site.layers(["app"], 0) | flux_samples.chart())
    site.reaches(site.apply(site.kustomization("app")), "ReconciliationSucceeded")
    site.reaches(site.apply(site.release("app")), "InstallSucceeded")
    before = dropped()

    for arguments in (["kustomization", "app"], ["helmrelease", "app"], ["helmrelease", "app", "--force"]):
        result = site.cli("reconcile", *arguments, "--timeout=60s")
        assert result.returncode == 0, result.stderr
        assert "applied revision" in result.stderr
    assert dropped() > before
    assert site.live(site.release("app"))["status"]["history"][0]["version"] == 2
