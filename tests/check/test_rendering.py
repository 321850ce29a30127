"""A cluster's entry folder is rendered as Flux would render it."""

import json

import pytest

from tests.check.files import ENTRY, OWN, as_yaml, cluster, config_map, hr, ks, line_at, source
from webhook.sandbox import samples


def test_an_overlay_sets_the_namespace_of_a_kustomization_and_target_namespace_does_not(repo, check):
    repo(
        {
            f"{ENTRY}/kustomization.yaml": {"namespace": "blog", "resources": ["sync.yaml"]},
            "site/releases.yaml": [hr("/site", "db"), hr("/db")],
        }
        | cluster(ks("/site", "base", path="./site", targetNamespace="web"), ks("/base"))
    )
    outcome = check(ENTRY)
    assert (outcome.status, outcome.edges()) == (0, ["blog/site -> blog/base"])
    assert outcome.edges("HelmRelease") == ["web/site -> web/db"]


def test_a_generated_kustomization_takes_yaml_files_and_leaves_a_folder_with_its_own_to_that(repo, check):
    repo(
        cluster(ks("apps", path="/apps/"))
        | {
            "apps/a.yaml": hr("a", "b"),
            "apps/deep/er/b.yml": hr("b", "c"),
            "apps/own/kustomization.yml": {"resources": ["c.yaml"]},
            "apps/own/c.yaml": hr("c"),
            "apps/own/unlisted.yaml": hr("unlisted", "a"),
            "apps/d.json": json.dumps(hr("d", "a")),
            "apps/.sops.yaml": "creation_rules: []",
        }
    )
    outcome = check(ENTRY)
    assert (outcome.status, outcome.edges("HelmRelease")) == (0, ["apps/a -> apps/b", "apps/b -> apps/c"])


EDGE = as_yaml(hr("b", "a"))
JSON_EDGE = [{"op": "add", "path": "/spec/dependsOn", "value": [{"name": "a"}]}]
B = {"kind": "HelmRelease", "name": "b"}
OWN_FILE, LISTED = "apps/kustomization.yaml", {"resources": ["releases.yaml"]}
PATCHES = {
    "spec.patches": ({"patches": [{"patch": EDGE}]}, {}, f"{ENTRY}/sync.yaml"),
    "JSON patch": ({"patches": [{"patch": json.dumps(JSON_EDGE), "target": B}]}, {}, None),
    "older spec field": ({"patchesStrategicMerge": [hr("b", "a")]}, {}, f"{ENTRY}/sync.yaml"),
    "older JSON field": ({"patchesJson6902": [{"patch": JSON_EDGE, "target": B}]}, {}, f"{ENTRY}/sync.yaml"),
    "patch file": (
        {},
        {OWN_FILE: LISTED | {"patches": [{"path": "p.yaml"}]}, "apps/p.yaml": EDGE},
        "apps/p.yaml",
    ),
    "component": (
        {"components": ["../cycle", "../absent"], "ignoreMissingComponents": True},
        {
            "cycle/kustomization.yaml": {"kind": "Component", "patches": [{"path": "p.yaml"}]},
            "cycle/p.yaml": EDGE,
        },
        "cycle/p.yaml",
    ),
    "built-in transformer": (
        {},
        {
            OWN_FILE: LISTED | {"transformers": ["t.yaml"]},
            "apps/t.yaml": samples.sample("builtin", "PatchTransformer", "/t", path="p.yaml"),
            "apps/p.yaml": EDGE,
        },
        "apps/p.yaml",
    ),
}


@pytest.mark.parametrize(("spec", "files", "patch_file"), PATCHES.values(), ids=PATCHES)
def test_an_edge_that_a_patch_adds_closes_a_cycle_and_is_traced_to_the_patch(
    repo, check, spec, files, patch_file
):
    repo(cluster(ks("apps", path="./apps", **spec)) | {"apps/releases.yaml": [hr("a", "b"), hr("b")]} | files)
    steps = {step["object"]: step for step in check(ENTRY).finding["path"]}
    assert (steps["apps/a"]["file"], line_at(steps["apps/a"])) == ("apps/releases.yaml", "- name: b")
    assert steps["apps/b"]["file"] == (patch_file or f"{ENTRY}/sync.yaml")


def test_a_patch_that_needs_the_schema_of_a_built_in_kind_still_builds(repo, check):
    def pod(*names):
        return samples.sample("v1", "Pod", "apps/p", spec={"containers": [{"name": name} for name in names]})

    second = json.dumps([{"op": "add", "path": "/spec/containers/1/image", "value": "x"}])
    patches = [{"patch": as_yaml(pod("two"))}, {"patch": second, "target": {"kind": "Pod"}}]
    repo(cluster(ks("apps", path="./apps", patches=patches)) | {"apps/all.yaml": [pod("one"), hr("a")]})
    outcome = check(ENTRY)
    assert (outcome.verdicts, outcome.report["clusters"][0]["objects"]["HelmRelease"]) == ([], 1)


@pytest.mark.parametrize("annotations", [None, {"a": "b"}], ids=["by origin", "with the origin patched away"])
def test_a_renamed_object_is_traced_to_its_document(repo, check, annotations):
    wipe = json.dumps([{"op": "add", "path": "/metadata/annotations", "value": annotations}])
    patches = [{"patch": wipe, "target": {"kind": "HelmRelease"}}] if annotations else []
    repo(
        cluster(ks("apps", path="./apps", namePrefix="eu-", patches=patches))
        | {"apps/all.yaml": [hr("db"), hr("db-backup", "eu-dv")], "apps/other.yaml": hr("backup")}
    )
    finding = check(ENTRY).finding
    assert (finding["object"], finding["file"], line_at(finding)) == (
        "apps/eu-db-backup",
        "apps/all.yaml",
        "- name: eu-dv",
    )


def test_a_root_that_applies_itself_and_two_that_apply_each_other_end_with_no_cycle(repo, check):
    repo(
        cluster(ks("root", path=f"./{ENTRY}"), ks("a", path="./a"))
        | {"a/b.yaml": ks("b", path="./b"), "b/a.yaml": ks("a", path="./a")}
    )
    outcome = check(".")
    assert (outcome.status, outcome.verdicts, outcome.edges()) == (0, [("two-owners", "warning")], [])
    assert outcome.report["clusters"][0]["objects"]["Kustomization"] == 3


def test_a_kustomization_that_breeds_without_end_is_refused(repo, check, monkeypatch):
    monkeypatch.setattr("webhook.repository.render.renderer.MAX_LEVELS", 3)
    grow = ks("${NAME}x", path="./loop", postBuild={"substitute": {"NAME": "${NAME}x"}})
    repo(cluster(ks("a", path="./loop", postBuild={"substitute": {"NAME": "a"}})) | {"loop/ks.yaml": grow})
    outcome = check(ENTRY)
    assert outcome.status == 2
    assert "loop/ks.yaml:1: refused: the cluster passes the limit of 3 levels" in outcome.err


def test_the_root_s_own_spec_applies_to_the_entry_folder(repo, check):
    root = ks("flux-system", path=f"./{ENTRY}", wait=True, postBuild={"substitute": {"ROOT": "flux-system"}})
    repo(cluster(root, ks("child", "${ROOT}")))
    finding = check(ENTRY).finding
    assert (finding["rule"], finding["object"]) == ("wait-deadlock", "flux-system/child")


def test_common_metadata_reaches_the_rules(repo, check):
    common = {"annotations": {"fluxward.io/dependency-mode": "sometimes"}}
    repo(cluster(ks("apps", path="./apps", commonMetadata=common)) | {"apps/a.yaml": hr("a")})
    assert check(ENTRY).verdicts == [("invalid-annotation", "error")]


@pytest.mark.parametrize("in_spec", [False, True], ids=[".sourceignore", "spec.ignore"])
def test_files_that_the_source_leaves_out_are_not_applied(repo, check, in_spec):
    rules = "/*\n!/clusters/\n!/apps/\ndrafts/\n"
    repo(
        cluster(ks("apps", path="./apps"), source("flux-system", "x", ignore=rules if in_spec else ""))
        | {
            "apps/a.yaml": hr("a"),
            "apps/drafts/deep/b.yaml": hr("b", "b"),
            ".sourceignore": "" if in_spec else rules,
        }
    )
    outcome = check(ENTRY)
    assert (outcome.verdicts, outcome.report["clusters"][0]["objects"]["HelmRelease"]) == ([], 1)


@pytest.mark.parametrize(
    ("copy", "path"),
    [
        ({"from": "@repo/apps/**", "to": "@artifact/"}, "./web"),
        ({"from": "@repo/apps/web", "to": "@artifact/site/"}, "./site/web"),
        ({"from": "@repo/apps/web/*.yaml", "to": "@artifact/"}, "./apps/web"),
        ({"from": "@repo/apps/web/cycle.yaml", "to": "@artifact/one/all.yaml"}, "./one"),
    ],
)
def test_an_artifact_cut_from_this_repository_is_followed(repo, check, copy, path):
    spec = {
        "sources": [OWN | {"alias": "repo"}],
        "artifacts": [{"name": "web", "copy": [copy | {"exclude": ["junk.*"]}]}],
    }
    generator = samples.sample(
        "source.extensions.fluxcd.io/v1beta1", "ArtifactGenerator", "flux-system/g", spec=spec
    )
    repo(
        cluster(
            ks("a-web", path=path, sourceRef={"kind": "ExternalArtifact", "name": "web"}),
            ks("z", path="./later"),
        )
        | {"later/g.yaml": generator, "apps/web/cycle.yaml": hr("a", "a"), "apps/web/junk.yaml": "- 1"}
    )
    finding = check(ENTRY).finding
    assert (finding["rule"], finding["file"]) == ("cycle", "apps/web/cycle.yaml")


BROKEN = {
    "syntax": ({"apps/a.yaml": as_yaml(hr("a")) + "  values: a: b\n"}, "values: a: b", "not valid YAML"),
    "repeated key": ({"apps/a.yaml": as_yaml(hr("a")) + "  interval: 1m\n"}, "interval: 1m", "there twice"),
    "not an object": (
        {"apps/values.yaml": "# values\nreplicas: 1\n"},
        "replicas: 1",
        "Flux would apply this",
    ),
    "absent file": (
        {OWN_FILE: {"resources": ["cycle.yaml", "gone.yaml"]}},
        "- gone.yaml",
        "is not in the source",
    ),
    "outside": (
        {OWN_FILE: {"resources": ["cycle.yaml", "../../x.yaml"]}},
        "- ../../x.yaml",
        "outside the source",
    ),
    "own base": ({OWN_FILE: {"resources": ["cycle.yaml", "../apps"]}}, "- ../apps", "includes itself"),
    "absent path": ({f"{ENTRY}/more.yaml": ks("more", path="./gone")}, "path: ./gone", "is not a folder in"),
}


@pytest.mark.parametrize(("files", "line", "words"), BROKEN.values(), ids=BROKEN)
def test_what_would_break_flux_s_build_is_an_error_with_its_line_and_the_rest_is_checked(
    repo, check, files, line, words
):
    repo(cluster(ks("apps", path="./apps")) | {"apps/cycle.yaml": hr("r", "r"), "../x.yaml": hr("x")} | files)
    cycle, fault = sorted(check(ENTRY).report["findings"], key=lambda finding: finding["rule"] != "cycle")
    assert (cycle["rule"], fault["severity"], fault["file"]) == ("cycle", "error", next(iter(files)))
    assert line_at(fault) == line
    assert words in fault["message"]


@pytest.mark.parametrize(
    "patch", ["kind: Secret\nmetadata: {name: absent}\ndata: {a: hunter2}", "hunter2: [\n"]
)
def test_kustomize_s_own_error_is_put_on_its_kustomization_and_quotes_no_input(repo, check, patch):
    repo(
        cluster(ks("apps", path="./apps"))
        | {
            OWN_FILE: {"resources": ["../base"]},
            "base/kustomization.yaml": {"resources": ["a.yaml"], "patches": [{"patch": patch}]},
            "base/a.yaml": config_map("a"),
        }
    )
    outcome = check(ENTRY)
    assert (outcome.finding["rule"], outcome.finding["file"]) == ("build-failed", "base/kustomization.yaml")
    assert "hunter2" not in outcome.out
    assert "fluxward-" not in outcome.out


def test_the_checkout_is_left_as_it_was(repo, check):
    root = repo(cluster(ks("apps", path="./apps", targetNamespace="web")) | {"apps/a.yaml": hr("a")})
    before = {path: path.stat().st_mtime_ns for path in root.rglob("*")}
    assert check(".").status == 0
    assert {path: path.stat().st_mtime_ns for path in root.rglob("*")} == before


def test_kustomize_comes_from_path_then_from_the_cache_and_is_never_fetched(
    repo, check, monkeypatch, tmp_path, kubectl
):
    repo(cluster(ks("a")))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert check(ENTRY).status == 0

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv("FLUXWARD_KUBECTL", raising=False)
    assert "needs kustomize or kubectl" in check(ENTRY).err
    assert check(f"{ENTRY}/sync.yaml").status == 0
    assert not (tmp_path / "cache").exists()

    (tmp_path / "kustomize").write_text(
        f'#!/bin/sh\n[ "$1" = build ] && shift && exec "{kubectl}" kustomize "$@"\n'
    )
    (tmp_path / "kustomize").chmod(0o755)
    assert check(ENTRY).status == 0


def test_a_failure_that_kubectl_prints_as_a_log_record_is_a_finding(repo, check, monkeypatch, tmp_path):
    """The script plays a vendor's build of kubectl."""
    record = 'E0101 00:00:00.000000 1 run.go:72] "command failed" err="no matches for Id"'
    (tmp_path / "kubectl").write_text(f"#!/bin/sh\necho '{record}' >&2\nexit 1\n")
    (tmp_path / "kubectl").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    repo(cluster(ks("a")))
    assert check(ENTRY).finding["message"] == "kustomize build failed: no matches for Id [build-failed]"
