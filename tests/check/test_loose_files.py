"""Files and folders that are no cluster's entry."""

import pytest

from tests.check.files import as_yaml, config_map, hr, ks, line_at

TEMPLATE = """{{- if .Values.enabled }}
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: {{ .Release.Name }}
{{- end }}
"""
SOPS = """apiVersion: v1
kind: Secret
metadata: {name: token}
stringData:
  token: ENC[AES256_GCM,data:AAAA,iv:AAAA,tag:AAAA,type:str]
sops:
  version: 3.9.0
"""
BESIDE = {
    "template.yaml": TEMPLATE,
    "quoted-template.yaml": as_yaml(hr("{{ .Release.Name }}", "{{ .Release.Name }}")),
    "secret.yaml": SOPS,
    "playbook.yaml": "- hosts: all\n",
    "stack.yaml": "Bucket: !Ref Name\n",
    "notes.yaml": "not: [even YAML\n",
}


@pytest.mark.parametrize("path", ["./nowhere", "./", "./manifests"])
def test_a_cycle_is_found_among_templates_and_other_yaml_and_the_rest_is_counted(repo, check, fluxward, path):
    cycle = [ks("a", "b", path=path), ks("b", "a", path=path)]
    repo({f"loose/{name}": content for name, content in BESIDE.items()} | {"loose/cycle.yaml": cycle})
    outcome = check("loose")
    assert (outcome.status, outcome.finding["rule"], outcome.finding["file"]) == (
        1,
        "cycle",
        "loose/cycle.yaml",
    )
    assert line_at(outcome.finding) == "- name: b"
    assert "6 files skipped (2 template, 1 SOPS, 3 other YAML)" in fluxward("check", "loose").out


def test_templates_are_no_error_in_a_folder_that_flux_may_not_apply(repo, check):
    repo(BESIDE | {"cycle.yaml": [ks("a", "b"), ks("b", "a")], "empty/.keep": ""})
    outcome = check(".")
    assert outcome.verdicts == [("cycle", "error")]
    assert len(outcome.report["skipped"]) == len(BESIDE)


def test_a_broken_manifest_is_an_error_with_its_line_and_hides_no_other_document(repo, check):
    values = hr("c", values={"alert": "{{ $labels.pod }}", "a": 1, "b": 2, "c": 3, "last": "x"})
    broken = as_yaml(values).replace("last: x", "last: x: y")
    repo({"all.yaml": f"{as_yaml(hr('a', 'b'))}---\n{broken}---\n{as_yaml(hr('b', 'a'))}"})
    findings = {finding["rule"]: finding for finding in check(".").report["findings"]}
    assert set(findings) == {"cycle", "invalid-file"}
    assert line_at(findings["invalid-file"]) == "last: x: y"


@pytest.mark.parametrize(
    ("written", "mistaken", "words"),
    [
        ("- name: b", "- b", "spec.dependsOn[0] must be a mapping"),
        ("dependsOn:\n  - name: b", "dependsOn: b", "spec.dependsOn must be a list"),
        ("- name: b", "- nmae: b", "spec.dependsOn[0].name is missing"),
        ("- name: b", "- name: no", "spec.dependsOn[0].name must be text"),
        ("fluxward.io/requeue-after: 5s", "fluxward.io/requeue-after: off", "Put it in quotes"),
    ],
)
def test_what_the_api_server_would_reject_is_not_read_as_no_dependency(repo, check, written, mistaken, words):
    content = as_yaml([hr("a", "b", annotations={"fluxward.io/requeue-after": "5s"}), hr("b")])
    repo({"a.yaml": content.replace(written, mistaken)})
    finding = check("a.yaml").finding
    assert (finding["rule"], finding["severity"], line_at(finding)) == ("invalid-file", "error", mistaken)
    assert words in finding["message"]


def test_files_and_standard_input_are_one_change(repo, check):
    repo(
        {"a.yaml": hr("a", "b"), "more/b.json": '{"kind": "List", "items": []}', "more/b.yaml": hr("b", "c")}
    )
    outcome = check("a.yaml", "more", "-", stdin=as_yaml(hr("c", "a")).encode())
    assert outcome.verdicts == [("cycle", "error")]
    assert {step["file"] for step in outcome.finding["path"]} == {"a.yaml", "more/b.yaml", "<stdin>"}


def test_objects_with_no_namespace_take_the_one_given(check):
    chart = as_yaml([hr("/a", "web/b"), hr("/b")]).encode()
    assert check("-", stdin=chart).edges("HelmRelease") == ["default/a -> web/b"]
    assert check("-", "-n", "web", stdin=chart).verdicts == []


def test_variables_in_loose_files_are_unresolved_until_they_are_set(repo, check):
    repo({"a.yaml": [hr("a", "${NEXT}"), hr("b", "a")]})
    outcome = check("a.yaml")
    assert (outcome.status, outcome.unchecked) == (0, ["unresolved-variable"])
    assert check("a.yaml", "--set", "NEXT=b").verdicts == [("cycle", "error")]


def test_overlays_of_one_base_are_rendered_and_judged_apart(repo, check):
    def overlay(patch):
        return {"namespace": "web", "resources": ["../base"], "patches": [{"patch": as_yaml(patch)}]}

    repo(
        {
            "base/kustomization.yaml": {"resources": ["releases.yaml"]},
            "base/releases.yaml": [hr("a"), hr("b")],
            "blue/kustomization.yaml": overlay(hr("a", "b")),
            "green/kustomization.yaml": overlay(hr("b", "a")),
        }
    )
    outcome = check(".")
    assert (outcome.status, outcome.entries) == (0, ["blue", "green"])
    assert outcome.edges("HelmRelease", 1) == ["web/b -> web/a"]
    assert check("blue/kustomization.yaml").edges("HelmRelease") == ["web/a -> web/b"]


def test_a_second_definition_with_other_dependencies_is_listed(repo, check):
    repo({"1.yaml": [hr("a", "b"), hr("b")], "2.yaml": hr("a")})
    outcome = check(".")
    assert (outcome.edges("HelmRelease"), outcome.unchecked) == ([], ["duplicate"])


@pytest.mark.parametrize(
    "files",
    [
        {},
        {"a.yaml": ""},
        {"a.yaml": config_map("a")},
        BESIDE,
        {"kustomization.yaml": {"kind": "Kustomization"}},
    ],
    ids=["no files", "an empty one", "other objects", "templates", "kustomize's own kind"],
)
def test_finding_nothing_to_check_is_not_success(repo, check, files):
    repo(files)
    outcome = check(".")
    assert (outcome.status, outcome.out) == (2, "")
    assert "nothing to check" in outcome.err


def test_a_path_that_does_not_exist_is_named(check):
    outcome = check("clusters/prdo")
    assert outcome.status == 2
    assert "clusters/prdo: cannot be read: No such file" in outcome.err


@pytest.mark.parametrize("path", [".", "kustomization.yaml"])
def test_flux_objects_in_a_file_called_kustomization_yaml_are_read(repo, check, path):
    repo({"kustomization.yaml": [ks("a", "b"), ks("b", "a")]})
    assert check(path).verdicts == [("cycle", "error")]
