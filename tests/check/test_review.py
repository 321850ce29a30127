"""`--base`: what a change adds, removes and breaks."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.check.files import ENTRY, cluster, config_map, git, hr, ks, line_at
from webhook.repository.render.builds import Builder
from webhook.sandbox import samples

PROJECT = Path(__file__).resolve().parents[2]
OLD_CYCLE = [ks("x", "y"), ks("y", "x")]


def test_edges_are_shown_and_only_new_findings_fail_with_fail_on_new(repo, commit, check, fluxward):
    commit(cluster(*OLD_CYCLE, ks("a", "b"), ks("b"), ks("c")))
    repo(cluster(ks("first", interval="1h"), *OLD_CYCLE, ks("a", "c"), ks("b"), ks("c")))
    outcome = check("--base", "main", "--fail-on", "new")
    assert (outcome.status, outcome.verdicts) == (0, [("slow-retry", "warning")])
    assert [item["rule"] for item in outcome.report["base"]["findings"]] == ["cycle"]

    text = fluxward("check", "--base", "main")
    assert "  + Kustomization flux-system/a -> flux-system/c\n" in text.out
    assert "  - Kustomization flux-system/a -> flux-system/b\n" in text.out
    assert ("[cycle]" in text.out, "which has 1 error already" in text.out) == (False, True)
    assert (text.status, "--fail-on new" in text.err) == (1, True)


def test_fail_on_warning(repo, check):
    repo(cluster(ks("a", interval="1h")))
    assert (check().status, check("--fail-on", "warning").status) == (0, 1)


def test_a_new_cycle_stands_on_the_added_entry_even_within_an_old_one(repo, commit, check):
    commit(cluster(ks("a", "b"), ks("b", "c"), ks("c", "a")))
    repo(cluster(ks("a", "b", "c"), ks("b", "c"), ks("c", "a")))
    outcome = check("--base", "HEAD", "--fail-on", "new")
    assert (outcome.status, outcome.finding["object"]) == (1, "flux-system/a")
    assert line_at(outcome.finding) == "- name: c"


def test_an_old_fault_stays_old_when_its_entry_moves_and_a_second_one_is_new(repo, commit, check):
    misspelt = {"name": "b", "namspace": "flux-system"}
    commit(cluster(ks("a", dependsOn=[misspelt]), ks("b"), ks("c")))
    repo(cluster(ks("a", dependsOn=[{"name": "c"}, misspelt]), ks("b"), ks("c")))
    assert check("--base", "HEAD").verdicts == []
    repo(cluster(ks("a", dependsOn=[misspelt | {"name": "c"}, misspelt]), ks("b"), ks("c")))
    assert check("--base", "HEAD").verdicts == [("invalid-file", "error")]


def test_mending_a_part_of_an_old_tangle_is_nothing_new(repo, commit, check):
    commit(cluster(ks("a", "b"), ks("b", "a", "c"), ks("c", "a")))
    repo(cluster(ks("a", "b"), ks("b", "c"), ks("c", "a")))
    assert check("--base", "HEAD", "--fail-on", "new").verdicts == []


@pytest.mark.parametrize(
    ("change", "file", "line"),
    [
        ({"apps/db.yaml": hr("postgres")}, "apps/db.yaml", "name: postgres"),
        ({"apps/kustomization.yaml": {"resources": ["shop.yaml"]}}, "apps/kustomization.yaml", "- shop.yaml"),
    ],
    ids=["renamed", "unlisted"],
)
def test_a_dependency_that_the_change_takes_away_is_pinned_where_it_went(
    repo, commit, check, change, file, line
):
    listed = {"resources": ["db.yaml", "shop.yaml"]}
    files = {"apps/kustomization.yaml": listed, "apps/db.yaml": hr("db"), "apps/shop.yaml": hr("shop", "db")}
    commit(cluster(ks("apps", path="./apps")) | files)
    repo(change)
    finding, removal = check("--base", "HEAD").report["findings"]
    assert (removal["rule"], removal["object"]) == ("deletes-data", "apps/db")
    assert (finding["object"], finding["file"], line_at(finding)) == ("apps/shop", file, line)


def test_the_base_is_where_the_branch_left_it_and_new_folders_are_all_new(repo, commit, check, monkeypatch):
    root = commit(cluster(ks("a"), ks("b")))
    git("branch", "topic")
    commit(cluster(ks("a", "b"), ks("b")))
    git("checkout", "-q", "topic")
    repo(cluster(*OLD_CYCLE, entry="clusters/new"))
    outcome = check("--base", "main")
    assert [item["removed"]["Kustomization"] for item in outcome.report["clusters"]] == [[], []]
    monkeypatch.chdir(root / "clusters")
    assert check("new", "--base", "main", "--fail-on", "new").verdicts == [("cycle", "error")]


def test_the_checkout_is_not_touched_and_only_changed_builds_run_twice(repo, commit, check, monkeypatch):
    names = ["a", "b", "c"]
    root = commit(cluster(*(ks(name, path=name) for name in names)) | {f"{n}/a.yaml": hr(n) for n in names})
    repo({"a/a.yaml": hr("a", "b")})
    runs, real = [], Builder._run
    monkeypatch.setattr(
        Builder, "_run", lambda *arguments: runs.append(arguments[2].name) or real(*arguments)
    )
    before = {path: path.stat().st_mtime_ns for path in root.rglob("*")}
    assert check("--base", "HEAD").report["clusters"][0]["added"]["HelmRelease"] == [["apps/a", "apps/b"]]
    assert {path: path.stat().st_mtime_ns for path in root.rglob("*")} == before
    assert sorted(runs) == ["a", "a", "b", "c", "prod"]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--base", "origin/main"], "names no commit"),
        (["--base=--output=x"], "names no commit"),
        (["-", "--base", "HEAD"], "one Git checkout"),
        (["--fail-on", "new"], "needs --base"),
    ],
)
def test_a_base_that_cannot_be_used_is_no_pass(commit, check, words, said):
    commit(cluster(ks("a")))
    outcome = check(*words)
    assert (outcome.status, said in outcome.err) == (2, True)


NIGHT = {"labels": {"fluxward.io/window": "night"}}
KEPT = {"kustomize.toolkit.fluxcd.io/prune": "disabled"}


@pytest.mark.parametrize(
    ("giver", "taker", "before", "after", "fails"),
    [
        ({}, NIGHT, None, None, True),
        ({}, NIGHT, None, KEPT, True),
        ({}, NIGHT, KEPT, KEPT, False),
        ({"prune": False}, NIGHT, None, None, False),
        (NIGHT, NIGHT, None, None, False),
        ({}, {}, None, None, False),
    ],
)
def test_a_move_into_an_owner_with_another_window_fails(
    repo, commit, check, giver, taker, before, after, fails
):
    policy = samples.policy(windows={"night": [{"cron": "0 1 * * *", "window": "3h"}]})
    owners = [ks("one", path="./one", **{"prune": True} | giver), ks("two", path="./two", **taker)]
    moved = samples.sample("v1", "Service", "apps/shop", annotations=before)
    commit(cluster(policy, *owners) | {"one/a.yaml": moved, "two/a.yaml": config_map("b")})
    repo({"one/a.yaml": "", "two/b.yaml": samples.sample("v1", "Service", "apps/shop", annotations=after)})
    findings = check("--base", "HEAD").report["findings"]
    assert [(item["rule"], item["severity"], item["file"]) for item in findings] == [
        ("window-move", "error", "two/b.yaml")
    ] * fails


@pytest.mark.parametrize(
    ("moved", "giver", "fails"),
    [
        (samples.sample("v1", "Service", "apps/shop"), {}, False),
        (samples.sample("v1", "PersistentVolumeClaim", "elsewhere/data"), {}, False),
        (samples.sample("v1", "Service", "apps/shop"), {"force": True}, True),
    ],
)
def test_a_move_whose_prune_would_wait_for_the_window_is_no_window_move(
    repo, commit, check, moved, giver, fails
):
    policy = samples.policy(windows={"night": [{"cron": "0 1 * * *", "window": "3h"}]})
    owners = [ks("one", path="./one", prune=True, **giver), ks("two", path="./two", **NIGHT)]
    commit(cluster(policy, *owners) | {"one/a.yaml": moved, "two/a.yaml": samples.config_map("apps/b")})
    repo({"one/a.yaml": "", "two/b.yaml": moved})
    assert ("window-move" in [item["rule"] for item in check("--base", "HEAD").report["findings"]]) == fails


def test_markdown_says_a_shared_finding_once_and_keeps_names_as_text(repo, commit, fluxward):
    sites = {f"clusters/site-{n}/sync.yaml": ks("apps", path="./apps") for n in range(5)}
    commit(sites | {"apps/a.yaml": [hr("a"), hr("b", "a")]})
    repo({"apps/a.yaml": [hr("a", "b"), hr("b", "a")], "apps/`@all`.yaml": "- 1"})
    out = fluxward("check", "--base", "HEAD", "-o", "markdown").out
    assert out.startswith("### fluxward: 2 new errors, 0 new warnings\n")
    assert (out.count("[cycle]"), out.count("- added: `HelmRelease apps/a -> apps/b`")) == (1, 1)
    assert "`` apps/`@all`.yaml:1 ``" in out
    assert "In 5 clusters (clusters/site-0, clusters/site-1, clusters/site-2 and 2 more)" in out
    assert fluxward("check").out.count("[cycle]") == 1


def test_markdown_fits_a_comment(repo, fluxward):
    repo({"a.yaml": [hr(f"a{index}", f"a{index}") for index in range(600)]})
    out = fluxward("check", "a.yaml", "-o", "markdown").out
    assert (len(out) < 65_536, "did not fit" in out) == (True, True)


def run_step(script, **variables):
    programs = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        ["bash", "-eo", "pipefail", "-c", script], env={"PATH": programs} | variables
    ).returncode


def test_the_action_s_step_and_the_gitlab_job_fail_a_new_cycle_and_pass_an_old_one(repo, commit, tmp_path):
    commit(cluster(*OLD_CYCLE, ks("a")))
    [step] = [
        s
        for s in yaml.safe_load((PROJECT / "action.yml").read_text())["runs"]["steps"]
        if s.get("id") == "check"
    ]
    job = yaml.safe_load((PROJECT / "examples/gitlab-ci.yml").read_text())["fluxward"]
    summary = tmp_path / "summary.md"
    github = {"RUNNER_TEMP": str(tmp_path), "GITHUB_STEP_SUMMARY": str(summary), "GITHUB_OUTPUT": os.devnull}
    github |= dict.fromkeys(step["env"], "") | {"BASE": "HEAD", "PATHS": f"empty\n{ENTRY}\n"}
    scripts = [(step["run"], github), ("\n".join(job["script"]), {"CI_MERGE_REQUEST_DIFF_BASE_SHA": "HEAD"})]
    assert [run_step(script, **variables) for script, variables in scripts] == [0, 0]
    repo(cluster(*OLD_CYCLE, ks("a", "a")))
    assert [run_step(script, **variables) for script, variables in scripts] == [1, 1]
    assert "flux-system/a -> flux-system/a" in summary.read_text()
