"""What nothing applies is followed or counted, so that `check` cannot pass on a small part of the files."""

import subprocess

import pytest

from tests.check.files import ENTRY, cluster, config_map, hr, ks

ROOT = {"flux/flux-system/gotk-sync.yaml": ks("flux-system", path="./flux")}
FOLDERS = {"a/x.yaml": config_map("a"), "b/x.yaml": config_map("b")}
LOOP = [ks("a", "b", path="./a"), ks("b", "a", path="./b")]
ELSEWHERE = {"kind": "GitRepository", "name": "other"}


def roots(outcome):
    return [item["further_roots"] for item in outcome.report["clusters"]]


@pytest.mark.parametrize(
    ("files", "followed"),
    [
        ({"hand/all.yaml": LOOP}, ["hand/all.yaml"]),
        ({"a/sync.yaml": LOOP[0], "b/sync.yaml": LOOP[1]}, ["a/sync.yaml", "b/sync.yaml"]),
        ({"hand/top.yaml": ks("top", path="./middle"), "middle/all.yaml": LOOP}, ["hand/top.yaml"]),
        ({"hand/kustomization.yaml": {"resources": ["all.yaml"]}, "hand/all.yaml": LOOP}, ["hand"]),
    ],
    ids=["a file", "each in its own folder", "below another", "an overlay"],
)
def test_what_is_applied_by_hand_is_followed(repo, check, files, followed):
    repo(ROOT | FOLDERS | files)
    outcome = check()
    assert (outcome.verdicts, roots(outcome)) == ([("cycle", "error")], [followed])
    assert (outcome.entries, outcome.report["unreached"]) == (["flux"], [])


@pytest.mark.parametrize(("applies_others", "severity"), [(False, "error"), (True, "warning")])
def test_only_a_cycle_is_an_error_in_what_may_be_left_over(repo, check, applies_others, severity):
    own = {"flux/own.yaml": ks("own"), "empty/.keep": ""} if applies_others else {}
    repo(ROOT | FOLDERS | own | {"hand/all.yaml": LOOP, "a/hr.yaml": hr("web", "gone")})
    assert sorted(check().verdicts) == [("cycle", "error"), ("missing-dependency", severity)]


def test_a_further_root_joins_the_cluster_that_its_path_names(repo, check):
    repo(cluster(ks("own")) | cluster(ks("own"), entry="clusters/dev") | FOLDERS | {"hand/prod/a.yaml": LOOP})
    assert roots(check()) == [[], ["hand/prod/a.yaml"]]


def test_what_a_cluster_passes_over_is_switched_off_and_does_not_stand_in_for_a_dependency(repo, check):
    files = {
        f"{ENTRY}/kustomization.yaml": {"resources": ["../../apps/a/ks.yaml", "sync.yaml"]},
        "apps/a/ks.yaml": LOOP[0],
        "apps/b/ks.yaml": LOOP[1],
    }
    repo(cluster(ks("own")) | FOLDERS | files)
    assert check().verdicts == [("missing-dependency", "error")]


@pytest.mark.parametrize(
    "files",
    [
        {"examples/all.yaml": LOOP},
        {"docs/all.yaml": ks("yours", path="./your/path")},
    ],
    ids=["an example", "no path resolves"],
)
def test_what_is_only_there_to_be_copied_is_not_followed(repo, check, files):
    repo(ROOT | FOLDERS | files)
    outcome = check()
    assert (outcome.verdicts, roots(outcome)) == ([], [[]])
    assert outcome.report["unreached"]


VARIANTS = {f"sites/{name}.yaml": ks("site", "site", path="./a") for name in ("east", "west")}


def test_a_check_that_reaches_less_than_half_says_so_first_and_does_not_pass(repo, check, fluxward):
    repo(ROOT | FOLDERS | VARIANTS)
    outcome, problem = check(), "2 of 3 Flux objects were not reached"
    assert (outcome.status, outcome.verdicts, outcome.report["incomplete"]) == (2, [], problem)
    assert fluxward("check").out.splitlines()[-2].startswith(f"Incomplete: {problem}.")
    assert fluxward("check", "-o", "markdown").out.startswith(f"### fluxward: incomplete, as {problem}")
    assert not fluxward("check", "-o", "sarif").report["runs"][0]["invocations"][0]["executionSuccessful"]


@pytest.mark.parametrize("pattern", ["sites", "./sites/", "sites/*.yaml", "**/*st.yaml"])
def test_what_the_user_excludes_is_neither_followed_nor_counted(repo, check, pattern):
    repo(ROOT | FOLDERS | VARIANTS)
    outcome = check("--exclude", pattern)
    assert (outcome.status, outcome.report["unreached"], roots(outcome)) == (0, [], [[]])


def test_exclude_drops_a_cluster_but_nothing_that_another_applies(repo, check):
    repo(
        cluster(ks("apps", path="./apps"))
        | cluster(*LOOP, entry="clusters/old")
        | {"apps/a.yaml": hr("a", "a")}
    )
    outcome = check("--exclude", "clusters/old/", "--exclude", "apps/")
    assert (outcome.entries, outcome.finding["file"]) == ([ENTRY], "apps/a.yaml")


@pytest.mark.parametrize("folder", [ENTRY, "loose"])
def test_a_folder_in_which_nothing_was_built_does_not_pass(repo, check, folder):
    repo(
        {f"{folder}/a.yaml": ks("a", path="./deploy", sourceRef=ELSEWHERE), "../other/deploy/a.yaml": hr("a")}
    )
    outcome = check()
    assert (outcome.status, outcome.report["incomplete"]) == (2, "no Kustomization was built")
    assert check(f"{folder}/a.yaml").status == 0
    if folder == ENTRY:
        assert check("--source", "GitRepository/flux-system/other=../other").status == 0
        assert check("--exclude", "a.yaml").status == 0


def test_a_change_cannot_pass_on_a_base_that_was_incomplete_too(repo, check):
    repo(ROOT | FOLDERS | VARIANTS)
    for words in ("init -q", "add -A", "-c user.name=t -c user.email=t@example.invalid commit -qm first"):
        subprocess.run(["git", *words.split()], check=True)
    assert check("--base", "HEAD", "--fail-on", "new").status == 2


@pytest.mark.parametrize("paths", [[], ["start"]])
def test_a_child_named_flux_system_is_not_the_entry(repo, check, paths):
    children = [ks("flux-system", "a", path="./flux"), ks("a", path="./a")]
    repo(
        {"start/top.yaml": ks("top", path="./all"), "all/x.yaml": children, "flux/x.yaml": hr("flux")}
        | FOLDERS
    )
    outcome = check(*paths)
    assert (outcome.status, outcome.entries, outcome.verdicts) == (0, ["start"], [])


def test_a_root_that_the_cluster_itself_keeps_up_to_date_is_still_the_root(repo, check):
    repo({"start/root.yaml": ks("flux-system", path="./live"), "live/x.yaml": ks("start", path="./start")})
    assert check().entries == ["live"]


def test_a_variable_in_a_path_does_not_make_the_folder_above_it_a_cluster(repo, check):
    for site in ("east", "west"):
        apps = ks("apps", path=f"./sites/{site}/apps", postBuild={"substitute": {"AT": site}})
        repo(
            {
                f"sites/{site}/start/all.yaml": [ks("root", path=f"./sites/{site}/start"), apps],
                f"sites/{site}/apps/ks.yaml": ks("db", path="./sites/${AT}/db"),
                f"sites/{site}/db/hr.yaml": hr("db"),
                f"sites/{site}/hosts.yaml": "- one",
            }
        )
    outcome = check()
    assert (outcome.status, outcome.entries) == (0, ["sites/east/start", "sites/west/start"])


def test_a_bootstrap_does_not_outweigh_the_one_object_that_it_misses(repo, check):
    repo(ROOT | {"apps/web.yaml": hr("web", "web")})
    outcome = check()
    assert (outcome.status, outcome.report["incomplete"]) == (2, "1 of 2 Flux objects were not reached")


def test_a_build_of_nothing_but_a_remote_base_has_built_nothing(repo, check):
    remote = {"a/kustomization.yaml": {"resources": ["https://git.invalid/base"]}}
    repo(cluster(ks("a", path="./a")) | remote)
    outcome = check()
    assert (outcome.status, outcome.report["incomplete"]) == (2, "no Kustomization was built")
    repo(cluster(ks("a", path="./a"), ks("b", path="./b")) | FOLDERS)
    assert check().status == 0
