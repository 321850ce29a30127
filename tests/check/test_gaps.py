"""What cannot be checked is listed, is never fetched or run, and causes no error."""

import socket

import pytest

from tests.check.files import ENTRY, as_yaml, cluster, hr, ks, line_at, source
from webhook.sandbox import samples

APPLY = ks("apps", path="./apps")
OWN_FILE = "apps/kustomization.yaml"


@pytest.fixture
def listener():
    """A loopback port that accepts nothing, so that any attempt to connect stays in its queue."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


def test_no_field_of_a_kustomization_makes_a_connection(repo, check, listener, monkeypatch):
    monkeypatch.setattr("webhook.repository.render.builds.BUILD_SECONDS", 20)
    url = f"http://127.0.0.1:{listener.getsockname()[1]}/team/repo"
    builtin = samples.sample("builtin", "PatchTransformer", "/t", path=f"{url}/12")
    fields = {
        "Resources": ["cycle.yaml", f"{url}//base?ref=v1", f"{url}/1.yaml"],
        "bases": [f"git::{url}/2"],
        "components": [f"{url}/3"],
        "crds": [f"{url}/4"],
        "configurations": [f"{url}/5"],
        "openapi": {"path": f"{url}/6"},
        "patches": [{"Path": f"{url}/7"}],
        "patchesStrategicMerge": [f"{url}/8"],
        "replacements": [{"path": f"{url}/9"}],
        "configMapGenerator": [
            {"name": "a", "namespace": "apps", "files": [f"key={url}/10"], "envs": [f"{url}/11"]}
        ],
        "transformers": [as_yaml(builtin), f"{url}/13"],
    }
    repo(
        cluster(APPLY)
        | {
            OWN_FILE: {"resources": ["../base"]},
            "base/kustomization.yaml": fields,
            "base/cycle.yaml": hr("a", "a"),
        }
    )
    outcome = check(ENTRY)
    assert outcome.verdicts == [("cycle", "error")]
    assert outcome.unchecked == ["remote-base"] * 14
    with pytest.raises(BlockingIOError):
        listener.accept()


def test_the_rest_is_checked_beside_a_remote_base_even_if_a_patch_is_meant_for_that(repo, check, listener):
    address = f"127.0.0.1:{listener.getsockname()[1]}/team/repo//base"
    fields = {
        "resources": [f"https://bot:hunter2@{address}", "a.yaml"],
        "patches": [{"patch": as_yaml(hr("remote", values={}))}, {"patch": as_yaml(hr("a", "remote"))}],
    }
    repo(cluster(APPLY) | {OWN_FILE: fields, "apps/a.yaml": hr("a")})
    outcome = check(ENTRY)
    assert (outcome.status, outcome.edges("HelmRelease")) == (0, ["apps/a -> apps/remote"])
    [gap] = outcome.report["unchecked"]
    assert (gap["file"], gap["line"]) == (OWN_FILE, 2)
    assert f"https://{address}" in gap["message"]
    assert "hunter2" not in outcome.out


def test_a_remote_base_alone_is_not_success(repo, check, listener):
    repo({"kustomization.yaml": {"resources": [f"http://127.0.0.1:{listener.getsockname()[1]}/a.yaml"]}})
    outcome = check(".")
    assert outcome.status == 2
    assert "unchecked: kustomization.yaml:2: the remote base" in outcome.err


def test_no_plugin_is_run(repo, check):
    function = {"config.kubernetes.io/function": "exec:\n  path: ./plugin.sh\n"}
    root = repo(
        cluster(APPLY)
        | {
            OWN_FILE: {"resources": ["a.yaml"], "generators": ["g.yaml"], "helmCharts": [{"name": "chart"}]},
            "apps/g.yaml": samples.sample("example.com/v1", "Generator", "/g", annotations=function),
            "apps/a.yaml": hr("a", "a"),
        }
    )
    (root / "apps/plugin.sh").write_text(f"#!/bin/sh\ntouch {root}/ran\n")
    (root / "apps/plugin.sh").chmod(0o755)
    outcome = check(ENTRY)
    assert (outcome.verdicts, outcome.unchecked) == ([("cycle", "error")], ["plugin", "plugin"])
    assert not (root / "ran").exists()


def test_a_dependency_that_nothing_in_a_whole_cluster_defines_is_an_error(repo, check):
    repo(cluster(ks("shop", "databse", "flux-system"), ks("database")))
    finding = check(ENTRY).finding
    assert (finding["rule"], finding["severity"], line_at(finding)) == (
        "missing-dependency",
        "error",
        "- name: databse",
    )
    assert "Did you mean flux-system/database?" in finding["message"]
    assert check(f"{ENTRY}/sync.yaml").verdicts == [("missing-dependency", "warning")] * 2


CHART = {"spec": {"chart": "./chart", "sourceRef": {"kind": "GitRepository", "name": "flux-system"}}}
HIDING = {
    "other-source": cluster(
        ks("tenant", sourceRef={"kind": "OCIRepository", "name": "tenant"}), entry=f"{ENTRY}/more"
    ),
    "other-source, included": cluster(
        source("flux-system", "x", include=[{}]), ks("lib", path="./lib"), entry=f"{ENTRY}/more"
    ),
    "generated, by a ResourceSet": {
        f"{ENTRY}/set.yaml": samples.sample(
            "fluxcd.controlplane.io/v1",
            "ResourceSet",
            "apps/s",
            spec={"resources": [hr("<< inputs.name >>")]},
        )
    },
    "generated, by a chart": {
        f"{ENTRY}/hr.yaml": hr("flux-system/umbrella", chart=CHART),
        "chart/templates/hr.yaml": hr("{{ .name }}"),
    },
}


@pytest.mark.parametrize(("name", "files"), HIDING.items(), ids=HIDING)
def test_a_dependency_that_may_live_in_an_unchecked_part_is_no_error(repo, check, name, files):
    repo(cluster(ks("apps/db"), hr("shop", "db", "cache")) | files)
    outcome = check(ENTRY)
    assert (outcome.status, outcome.unchecked) == (0, [name.split(",")[0]])
    assert outcome.verdicts == [("wrong-kind", "warning"), ("missing-dependency", "warning")]


def test_in_a_part_of_a_cluster_a_dependency_from_another_part_is_no_error(repo, check):
    repo({"teams/shop/ks.yaml": ks("shop", "db", "nowhere"), "teams/db/ks.yaml": ks("db"), "empty/.keep": ""})
    findings = check("teams/shop").report["findings"]
    assert {line_at(finding): finding["severity"] for finding in findings} == {
        "- name: db": "warning",
        "- name: nowhere": "error",
    }


def test_objects_for_another_cluster_stay_out_of_this_graph(repo, check):
    repo(
        cluster(ks("spoke", path="./apps", kubeConfig={"secretRef": {"name": "spoke"}}))
        | {"apps/a.yaml": hr("a", "a")}
    )
    outcome = check(ENTRY)
    assert (outcome.verdicts, outcome.unchecked) == ([], ["other-cluster"])
