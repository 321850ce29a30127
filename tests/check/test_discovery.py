"""Finding a repository's root, its clusters, and the sources that stand for it."""

import subprocess

import pytest

from tests.check.files import ENTRY, cluster, hr, ks, source
from webhook.sandbox import samples

APPS = {"apps/a.yaml": [hr("a", "b"), hr("b")]}
FOUND = ["apps/a -> apps/b"]
SYNC = {"url": "https://example.com/fleet", "path": "deploy/main"}


def other(name):
    return {"kind": "GitRepository", "name": name}


def test_each_cluster_is_judged_alone(repo, check):
    repo(
        cluster(ks("a", "b"), ks("b"), entry="clusters/eu")
        | cluster(ks("a"), ks("b", "a"), entry="clusters/us")
    )
    for outcome in (check("."), check(), check("clusters"), check("clusters/eu", "clusters/us")):
        assert (outcome.status, outcome.entries) == (0, ["clusters/eu", "clusters/us"])


APPLY = ks("apps", path="./apps")
LAYOUTS = {
    "bootstrap": (
        {
            "deploy/main/flux-system/gotk-sync.yaml": ks("flux-system", path="./deploy/main"),
            "deploy/main/a.yaml": APPLY,
            "old/a.yaml": APPLY,
        },
        ["deploy/main"],
    ),
    "Flux Operator": (
        {
            "setup/flux.yaml": samples.sample(
                "fluxcd.controlplane.io/v1", "FluxInstance", "flux-system/flux", spec={"sync": SYNC}
            ),
            "deploy/main/a.yaml": APPLY,
            "old/a.yaml": APPLY,
        },
        ["deploy/main"],
    ),
    "regions": (
        {"clusters/eu/one/a.yaml": APPLY, "clusters/eu/two/a.yaml": APPLY},
        ["clusters/eu/one", "clusters/eu/two"],
    ),
    "a base among the clusters": (
        {
            "clusters/base/kustomization.yaml": {"resources": ["a.yaml"]},
            "clusters/base/a.yaml": APPLY,
            "clusters/prod/kustomization.yaml": {"resources": ["../base"]},
        },
        [ENTRY],
    ),
    "nothing declared": (
        {"envs/dev/a.yaml": APPLY, "envs/live/x/a.yaml": APPLY, "envs/live/y/b.yaml": ks("b", path="./b")},
        ["envs/dev", "envs/live"],
    ),
    "overlays": (
        {
            "base/kustomization.yaml": {"resources": ["a.yaml"]},
            "base/a.yaml": APPLY,
            "dev/kustomization.yaml": {"resources": ["../base"]},
            "live/kustomization.yaml": {"resources": ["../base"]},
        },
        ["dev", "live"],
    ),
    "nested Kustomizations": ({"flux/a.yaml": ks("top", path="./middle"), "middle/a.yaml": APPLY}, ["flux"]),
    "the root is the entry": ({"a.yaml": APPLY}, ["."]),
}


@pytest.mark.parametrize(("files", "entries"), LAYOUTS.values(), ids=LAYOUTS)
def test_clusters_are_found_from_the_root(repo, check, files, entries):
    repo(files | APPS | {"b/.keep": ""})
    outcome = check(".")
    assert (outcome.verdicts, outcome.entries) == ([], entries)
    assert all(outcome.edges("HelmRelease", index) == FOUND for index in range(len(entries)))


def test_with_no_git_the_root_is_the_nearest_ancestor_from_which_the_path_resolves(repo, check):
    repo(
        {
            "k8s/flux/main/a.yaml": APPLY,
            "k8s/apps/a.yaml": APPS["apps/a.yaml"],
            "apps/decoy.yaml": hr("x", "x"),
        }
    )
    outcome = check("k8s/flux/main")
    assert (outcome.report["clusters"][0]["root"], outcome.edges("HelmRelease")) == ("k8s", FOUND)
    repo({".git/HEAD": ""})
    assert check("k8s/flux/main").edges("HelmRelease") == ["apps/x -> apps/x"]


def test_an_oci_artifact_of_a_subfolder_has_that_folder_as_its_root(repo, check):
    oci = {"kind": "OCIRepository", "name": "flux-system"}
    repo(
        {
            ".git/HEAD": "",
            f"k8s/{ENTRY}/a.yaml": ks("apps", path="./apps", sourceRef=oci),
            "k8s/apps/a.yaml": APPS["apps/a.yaml"],
        }
    )
    assert check(".").edges("HelmRelease") == FOUND


def test_a_source_of_any_name_is_this_repository_if_the_entry_s_paths_resolve_in_it(repo, check):
    repo(cluster(ks("apps", path="./apps", sourceRef=other("home"))) | APPS)
    assert check(ENTRY).edges("HelmRelease") == FOUND


@pytest.mark.parametrize(
    ("url", "branch", "edges"),
    [
        ("git@example.com:team/fleet.git", "main", FOUND),
        ("https://example.com/team/fleet", "release", []),
        ("https://example.com/team/shop", "main", []),
    ],
)
def test_a_second_source_is_followed_only_at_the_same_address_and_branch(repo, check, url, branch, edges):
    own = source("flux-system", "ssh://git@example.com/team/fleet", ref={"branch": "main"})
    second = source("second", url, ref={"branch": branch})
    repo(cluster(own, second, ks("base"), ks("apps", path="./apps", sourceRef=other("second"))) | APPS)
    outcome = check(ENTRY)
    assert (outcome.edges("HelmRelease"), outcome.unchecked) == (edges, [] if edges else ["other-source"])


def test_a_source_is_followed_if_it_is_the_checkout_s_remote(repo, check):
    config = '[remote "origin"]\n\turl = git@example.com:team/fleet.git\n'
    second = source("second", "https://example.com/team/fleet")
    repo(
        cluster(second, ks("base"), ks("apps", path="./apps", sourceRef=other("second")))
        | APPS
        | {".git/config": config}
    )
    assert check(ENTRY).edges("HelmRelease") == FOUND


def test_another_source_is_followed_into_the_checkout_that_the_user_names(repo, check):
    repo(
        cluster(ks("base"), ks("shop", path="./apps", sourceRef=other("shop")))
        | {"../shop/apps/a.yaml": APPS["apps/a.yaml"]}
    )
    outcome = check(ENTRY, "--source", "GitRepository/flux-system/shop=../shop")
    assert (outcome.edges("HelmRelease"), outcome.unchecked) == (FOUND, [])


def test_a_tenant_s_path_that_resolves_here_by_chance_is_not_followed(repo, check):
    tenant = ks("tenant", path="./prod", sourceRef=other("tenant"))
    repo(cluster(APPLY, tenant) | APPS)
    outcome = check(ENTRY)
    assert (outcome.edges("HelmRelease"), outcome.unchecked) == (FOUND, ["other-source"])

    config = '[remote "origin"]\n\turl = https://example.com/fleet\n'
    shop = [source("shop", "https://example.com/shop"), ks("shop", path="./apps", sourceRef=other("shop"))]
    repo(cluster(*shop) | {".git/config": config})
    assert check(ENTRY).unchecked == ["other-source"]


def test_a_folder_where_few_paths_resolve_is_read_as_loose_files(repo, check):
    repo(
        {
            "samples/all.yaml": [ks(name, path=f"./{name}") for name in ("docs", "db", "shop")],
            "docs/a.yaml": "- 1",
        }
    )
    assert check("samples").verdicts == []


def overlay(folder, *resources):
    return {f"{folder}/kustomization.yaml": {"resources": list(resources)}}


ROOT = ks("root", path="./clusters/prod/flux")
REAL_CLUSTERS = {
    "below the cluster's folder": (
        {"clusters/prod/flux/a.yaml": [ROOT, APPLY], "clusters/prod/talos/nodes.yaml": "nodes: []"},
        ["clusters/prod/flux"],
    ),
    "beside other tools' files": (
        {"clusters/prod/flux/a.yaml": APPLY, "clusters/prod/talos/nodes.yaml": "nodes: []"},
        ["clusters/prod/flux"],
    ),
    "a hub that applies the clusters' folders": (
        {
            "hub/a.yaml": [APPLY, ks("eu", path="./clusters/eu/infra")],
            "clusters/eu/infra/a.yaml": hr("infra"),
        },
        ["hub"],
    ),
    "a root for each cluster, side by side": (
        {f"roots/{name}.yaml": ks("root", path=f"./clusters/{name}") for name in ("eu", "us")}
        | {f"clusters/{name}/a.yaml": APPLY for name in ("eu", "us")},
        ["roots/eu.yaml", "roots/us.yaml"],
    ),
    "several roots in the sync file": (
        {"live/flux-system/gotk-sync.yaml": [ks("flux-system", path="./live"), APPLY]},
        ["live"],
    ),
    "a template beside a cluster": (
        {"clusters/prod/a.yaml": APPLY, "clusters/template/a.yaml": ks("apps", path="./apps/NAME")},
        [ENTRY],
    ),
    "a folder of clusters that holds nothing for Flux": (
        {"flux/a.yaml": APPLY} | overlay("clusters/kind", "gone.yaml"),
        ["flux"],
    ),
}


@pytest.mark.parametrize(("files", "entries"), REAL_CLUSTERS.values(), ids=REAL_CLUSTERS)
def test_clusters_are_found_from_what_the_objects_apply(repo, check, files, entries):
    repo(files | APPS)
    outcome = check()
    assert (outcome.verdicts, outcome.entries, outcome.edges("HelmRelease")) == ([], entries, FOUND)


@pytest.mark.parametrize(
    "files",
    [
        {"flux/a.yaml": APPLY} | overlay("flux", "gone.yaml"),
        {"flux/a.yaml": APPLY, "flux/kustomization.yaml": "resources: ["},
        {"flux/flux-system/gotk-sync.yaml": ks("flux-system", path="./flx")} | cluster(APPLY),
    ],
    ids=["a missing file", "broken YAML", "a wrong path beside a sound cluster"],
)
def test_a_broken_entry_is_never_dropped_for_another(repo, check, files):
    repo(files | APPS | {"spare/a.yaml": hr("spare")} | overlay("spare", "a.yaml"))
    outcome = check()
    assert (outcome.status, outcome.finding["cluster"]) == (1, "flux")


def test_flux_objects_that_no_cluster_reaches_are_listed_and_are_no_errors(repo, check, fluxward):
    broken = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: [\n"
    repo(cluster(APPLY) | APPS | {"old/a.yaml": hr("x", "x"), "old/b.yaml": broken})
    outcome = check()
    assert outcome.verdicts == []
    assert [(item["file"], item["object"]) for item in outcome.report["unreached"]] == [
        ("old/a.yaml", "apps/x"),
        ("old/b.yaml", ""),
    ]
    assert "old/a.yaml:1: HelmRelease apps/x" in fluxward("check").out


def test_a_broken_overlay_that_has_nothing_to_do_with_flux_is_unchecked(repo, check):
    repo(APPS | overlay("operator/config", "made-by-make.yaml"))
    outcome = check()
    assert (outcome.verdicts, outcome.unchecked) == ([], ["not-built"])


def test_what_git_ignores_never_reaches_flux_unless_it_is_tracked(repo, check):
    repo(
        cluster(APPLY)
        | APPS
        | {".gitignore": "wip/\n", "apps/wip/a.yaml": "- 1", "clusters/wip/a.yaml": APPLY}
    )
    subprocess.run(["git", "init", "-q"], check=True)
    assert (check().verdicts, check().entries) == ([], [ENTRY])
    repo(overlay("apps", "wip/a.yaml"))
    assert "Git ignores it" in check().finding["message"]
    subprocess.run(["git", "add", "-f", "apps/wip"], check=True)
    assert check().finding["file"] == "apps/wip/a.yaml"


def test_another_branch_of_the_checkout_s_remote_is_another_source(repo, check):
    config = '[remote "origin"]\n\turl = https://example.com/fleet\n'
    team = source("team", "https://example.com/fleet", ref={"branch": "team"})
    repo(
        cluster(team, ks("base"), ks("a", path="./only-there", sourceRef=other("team")))
        | {".git/config": config}
    )
    outcome = check()
    assert (outcome.verdicts, outcome.unchecked) == ([], ["other-source"])


def test_a_private_twin_with_the_same_folders_is_another_source(repo, check):
    twins = [
        [source(name, f"https://example.com/{name}"), ks(name, path=f"./{ENTRY}", sourceRef=other(name))]
        for name in ("home-private", "home")
    ]
    repo(cluster(*twins[0], *twins[1]))
    outcome = check()
    assert (outcome.verdicts, outcome.unchecked) == ([], ["other-source"])


def test_a_child_named_flux_system_is_no_cluster_and_no_deadlock(repo, check):
    sync = {"url": "https://example.com/fleet", "path": "live"}
    instance = samples.sample(
        "fluxcd.controlplane.io/v1", "FluxInstance", "flux-system/flux", spec={"sync": sync}
    )
    child = ks("flux-system", "apps", path="./live/operator")
    repo({"live/all.yaml": [APPLY, child], "live/operator/instance.yaml": instance} | APPS)
    outcome = check()
    assert (outcome.status, outcome.entries, outcome.edges("HelmRelease")) == (0, ["live"], FOUND)
