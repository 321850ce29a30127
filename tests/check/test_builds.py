"""`check` fails where Flux's build fails, and only there. tests/flux holds real Flux to the same cases."""

import pytest

from tests.check.files import ENTRY, as_yaml, cluster, config_map, hr, ks, line_at, source
from tests.support.builds import CASES, errors_of
from webhook.sandbox import samples, tools

UNSET = {"apps/a.yaml": [config_map("first", a="$${TOKEN}"), config_map("start", run="echo ${TOKEN}")]}
FROM_SETTINGS = {"substituteFrom": [{"kind": "ConfigMap", "name": "settings"}]}


@pytest.mark.parametrize("program", ["kustomize", pytest.param("kubectl", marks=pytest.mark.slow)])
@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_the_verdict_is_that_of_flux_and_names_the_cause(repo, check, monkeypatch, case, program):
    monkeypatch.setenv("PATH", str(tools.fetch(program).parent))
    errors = errors_of(check, repo, case)
    assert any(case.error in message for message in errors) if case.error else errors == []


def instance(version, *arguments, **spec):
    operations = [
        {"op": "add", "path": "/spec/template/spec/containers/0/args/-", "value": a} for a in arguments
    ]
    patches = [{"patch": as_yaml([operations]), "target": {"kind": "Deployment"}}]
    spec = {"distribution": {"version": version}, "kustomize": {"patches": patches}} | spec
    return samples.sample("fluxcd.controlplane.io/v1", "FluxInstance", "flux-system/flux", spec=spec)


def controller(tag):
    pod = {
        "spec": {
            "containers": [{"name": "manager", "image": f"example.com/fluxcd/kustomize-controller:{tag}"}]
        }
    }
    return samples.sample("apps/v1", "Deployment", "flux-system/kustomize-controller", spec={"template": pod})


def manifests(tag):
    return source("flux", "oci://example.com/fluxcd/flux-manifests", "OCIRepository", ref={"tag": tag})


GATE = "- {op: add, path: /args/-, value: --feature-gates=StrictPostBuildSubstitutions=false}"
LENIENT = ks(
    "flux", patches=[{"patch": GATE, "target": {"kind": "Deployment", "name": "kustomize-controller"}}]
)


@pytest.mark.parametrize(
    ("setup", "flags", "severity"),
    [
        ([], [], "error"),
        ([], ["--flux-version", "v2.8.3"], "warning"),
        ([controller("v1.8.1")], [], "warning"),
        ([controller("v1.9.0")], [], "error"),
        ([controller("v1.8.1")], ["--flux-version", "2.9"], "error"),
        ([instance("2.7.x")], [], "warning"),
        ([instance("2.x")], [], "error"),
        ([manifests("v2.6.4")], [], "warning"),
        ([manifests("v2.9.0")], [], "error"),
        ([manifests("v2.9.0"), LENIENT], [], "warning"),
        ([ks("flux", path="./install")], [], "warning"),
        ([instance("2.7.x", "--feature-gates=StrictPostBuildSubstitutions=true")], [], "error"),
        ([instance("2.9.1", "--feature-gates=StrictPostBuildSubstitutions=false")], [], "warning"),
    ],
)
def test_an_unset_variable_is_an_error_from_flux_2_9_on(repo, check, setup, flags, severity):
    repo(cluster(ks("apps", path="./apps", postBuild={"substitute": {"SITE": "eu"}}), *setup) | UNSET)
    repo(
        {
            "install/kustomization.yaml": {
                "resources": ["github.com/fluxcd/flux2/manifests/install?ref=v2.4.0"]
            }
        }
    )
    finding = check(*flags).finding
    assert (finding["rule"], finding["severity"]) == ("unset-variable", severity)
    assert line_at(finding) == "run: echo ${TOKEN}"


def merged(obj):
    return obj | {"metadata": obj["metadata"] | {"annotations": {"kustomize.toolkit.fluxcd.io/ssa": "Merge"}}}


@pytest.mark.parametrize(
    ("kind", "holder", "flags", "status"),
    [
        ("ConfigMap", config_map("settings", SITE="eu"), [], 1),
        ("ConfigMap", config_map("settings", SITE="eu"), ["--set", "TOKEN=x"], 0),
        ("ConfigMap", config_map("other", SITE="eu"), [], 0),
        ("ConfigMap", merged(config_map("settings", SITE="eu")), [], 0),
        ("Secret", samples.sample("v1", "Secret", "flux-system/settings", stringData={"SITE": "eu"}), [], 1),
        ("Secret", samples.sample("v1", "Secret", "flux-system/settings", stringData={"TOKEN": "x"}), [], 0),
        ("Secret", samples.sample("v1", "Secret", "flux-system/settings"), [], 0),
    ],
)
def test_a_variable_is_unset_only_if_nothing_unseen_could_set_it(repo, check, kind, holder, flags, status):
    post_build = {"substituteFrom": [{"kind": kind, "name": "settings"}]}
    repo(cluster(ks("apps", path="./apps", postBuild=post_build), holder) | UNSET)
    assert check(*flags).status == status


def test_a_variable_that_the_parent_gets_from_a_secret_is_not_unset_in_the_child(repo, check):
    secret = {"substituteFrom": [{"kind": "Secret", "name": "settings"}]}
    inner = ks("inner", path="./inner", targetNamespace="${TEAM}", postBuild={"substitute": {"A": "b"}})
    repo(
        cluster(ks("apps", path="./apps", postBuild=secret))
        | {"apps/ks.yaml": inner, "inner/a.yaml": hr("a")}
    )
    assert check().verdicts == []


def test_a_key_that_is_no_variable_name_is_blamed_on_the_reference(repo, check):
    repo(cluster(ks("apps", path="./apps", postBuild=FROM_SETTINGS), config_map("settings", **{"a.b": "c"})))
    repo({"apps/a.yaml": hr("a")})
    finding = check().finding
    assert line_at(finding) == "- kind: ConfigMap"
    assert '"a.b" in ConfigMap flux-system/settings' in finding["message"]


def test_a_malformed_expression_in_helm_values_is_found_and_never_quoted(repo, check):
    release = hr("a", values={"password": "${hunter2!}"})
    repo(cluster(ks("apps", path="./apps", postBuild={"substitute": {"A": "b"}})) | {"apps/a.yaml": release})
    outcome = check()
    assert line_at(outcome.finding) == "password: ${hunter2!}"
    assert "hunter2" not in outcome.out


def test_a_kustomization_does_not_substitute_its_own_spec(repo, check):
    own = ks("lb", components=["../${ENV}"], postBuild={"substitute": {"ENV": "prod"}})
    repo(
        cluster(ks("flux-system", path=f"./{ENTRY}"), own)
        | {"prod/kustomization.yaml": {"kind": "Component"}}
    )
    assert "never its own spec" in check().finding["message"]


def test_ignore_rules_that_flux_operator_patches_into_its_source_count(repo, check):
    patch = as_yaml([[{"op": "add", "path": "/spec/ignore", "value": "/apps/drafts/"}]])
    spec = {
        "sync": {"url": "https://example.com/fleet", "path": ENTRY},
        "kustomize": {"patches": [{"patch": patch, "target": {"kind": "GitRepository"}}]},
    }
    repo(cluster(ks("apps", path="./apps")) | {"apps/a.yaml": hr("a"), "apps/drafts/b.yaml": "- 1"})
    assert check().status == 1
    repo({"setup/flux.yaml": instance("2.x", **spec)})
    assert check().verdicts == []


def test_a_folder_for_another_cluster_is_built_all_the_same(repo, check):
    spoke = ks("spoke", path="./apps", kubeConfig={"secretRef": {"name": "spoke"}})
    repo(cluster(spoke) | {"apps/kustomization.yaml": {"resources": ["gone.yaml"]}})
    assert check().verdicts == [("build-failed", "error")]


def test_a_no_break_space_that_hides_a_dependency_is_named(repo, check):
    repo({"a.yaml": as_yaml(hr("a")) + "\u00a0\u00a0dependsOn: [{name: a}]\n"})
    finding = check("a.yaml").finding
    assert "a no-break space" in finding["message"]
    assert line_at(finding) == "dependsOn: [{name: a}]"


def test_a_suspended_kustomization_that_would_fail_is_a_warning(repo, check):
    repo(cluster(ks("base"), ks("later", path="./gone", suspend=True)))
    outcome = check()
    assert outcome.verdicts == [("build-failed", "warning")]
    assert "once flux-system/later is resumed" in outcome.finding["message"]


def test_a_patch_that_is_encrypted_whole_is_unchecked_and_the_rest_is_built(repo, check):
    sealed = "ENC[AES256_GCM,data:x,type:str]"
    patch = {"apiVersion": sealed, "kind": sealed, "metadata": {"name": sealed}, "sops": {"mac": sealed}}
    overlay = {"resources": ["a.yaml"], "patches": [{"path": "p.yaml"}]}
    repo(cluster(ks("apps", path="./apps")) | {"apps/kustomization.yaml": overlay})
    repo({"apps/a.yaml": hr("a", "a"), "apps/p.yaml": patch})
    outcome = check()
    assert (outcome.verdicts, outcome.unchecked) == ([("cycle", "error")], ["not-built"])
