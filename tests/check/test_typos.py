"""An unchecked part excuses a missing name only if it could hold that object, and never beside a near one."""

import pytest

from tests.check.files import ENTRY, cluster, hr, ks, line_at, source
from webhook.sandbox import samples

TENANT = {"kind": "OCIRepository", "name": "tenant"}
REMOTE = "https://example.invalid/base.yaml"


def generating(*resources):
    return {
        f"{ENTRY}/set.yaml": samples.resource_set(
            "apps/s", inputsFrom=[{"name": "p"}], resources=list(resources)
        )
    }


def building(**fields):
    return {f"{ENTRY}/more.yaml": ks("more", path="./more"), "more/kustomization.yaml": fields}


def reading(url="oci://example.invalid/tenant", path="./deploy", **spec):
    reader = ks("tenant", sourceRef=TENANT, path=path, **spec)
    return {f"{ENTRY}/more.yaml": [source("tenant", url, "OCIRepository"), reader]}


PARTS = {
    "another source": (reading(), True),
    "another source, for this namespace": (reading(targetNamespace="apps"), True),
    "another source, for another namespace": (reading(targetNamespace="web"), False),
    "another source's folder of releases for CRDs": (reading(path="./infra/crds"), True),
    "an operator's CRDs": (reading(path="./config/crd"), False),
    "Flux's own install": (reading("oci://example.invalid/fluxcd/flux-manifests", "./"), False),
    "a remote file of CRDs": (building(resources=["https://example.invalid/crds/routes.yaml"]), False),
    "a remote base": (building(resources=[REMOTE]), True),
    "a remote base, for another namespace": (building(resources=[REMOTE], namespace="web"), False),
    "a generator's remote file": (
        building(configMapGenerator=[{"name": "a", "namespace": "apps", "files": [f"a={REMOTE}"]}]),
        False,
    ),
    "a set of such names": (generating(hr("<< inputs.id >>-cache")), True),
    "a set of other names": (generating(hr("preview-<< inputs.id >>")), False),
    "a set of other kinds": (generating(samples.namespace("<< inputs.id >>")), False),
    "a set of Kustomizations": (generating(ks("<< inputs.id >>")), True),
}


@pytest.mark.parametrize(("files", "excuses"), PARTS.values(), ids=PARTS)
def test_a_part_excuses_only_what_it_could_hold_and_never_a_typo(repo, check, files, excuses):
    repo(cluster(hr("shop", "page-cache", "databse"), hr("database")) | files)
    outcome = check(ENTRY)
    assert len(outcome.unchecked) == 1
    assert {line_at(finding): finding["severity"] for finding in outcome.report["findings"]} == {
        "- name: page-cache": "warning" if excuses else "error",
        "- name: databse": "error",
    }


def test_a_part_that_waits_for_an_object_cannot_bring_that_object_s_dependency(repo, check):
    repo(cluster(ks("base", "gone"), ks("middle", "base"), ks("tenant", "middle", sourceRef=TENANT)))
    assert check().verdicts == [("missing-dependency", "error")]


def test_a_forgotten_namespace_is_a_typo(repo, check):
    repo(cluster(hr("shop", "db"), hr("data/db"), ks("tenant", sourceRef=TENANT)))
    assert check().verdicts == [("missing-dependency", "error")]


@pytest.mark.parametrize(
    ("reader", "meant"),
    [
        (
            ks("a", sourceRef={"kind": "GitRepository", "name": "flux-sytem"}),
            "GitRepository flux-system/flux-system",
        ),
        (ks("a", sourceRef={"kind": "OCIRepository", "name": "chrats"}), "OCIRepository flux-system/charts"),
        (ks("a", sourceRef={"kind": "GitRepository", "name": "charts"}), "OCIRepository flux-system/charts"),
        (
            ks("apps/a", sourceRef={"kind": "GitRepository", "name": "flux-system"}),
            "GitRepository flux-system/flux-system",
        ),
        (
            hr("flux-system/a", chart={"spec": {"sourceRef": {"kind": "OCIRepository", "name": "chart"}}}),
            "OCIRepository flux-system/charts",
        ),
        (ks("a", sourceRef={"kind": "GitRepository", "name": "made-by-hand"}), None),
    ],
)
def test_a_source_that_no_file_defines_is_an_error_beside_a_near_one(repo, check, reader, meant):
    reader["spec"].pop("chartRef", None)
    repo(cluster(ks("base"), source("charts", "oci://example.com/charts", "OCIRepository"), reader))
    messages = [finding["message"].partition("Did you mean ")[2] for finding in check().report["findings"]]
    assert messages == ([f"{meant}? [missing-source]"] if meant else [])


def test_a_source_flag_that_nothing_reads_is_refused(repo, check):
    repo(cluster(ks("base"), ks("a", sourceRef=TENANT)))
    outcome = check("--source", "OCIRepository/flux-system/tennant=empty")
    assert outcome.status == 2
    assert "Did you mean OCIRepository/flux-system/tenant?" in outcome.err


def test_a_failed_build_excuses_only_a_name_that_its_files_have(repo, check):
    broken = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata:\n  name: cache\nspec: [\n"
    repo(cluster(hr("shop", "cache", "queue"), ks("more", path="./more")) | {"more/a.yaml": broken})
    missing = [item for item in check().report["findings"] if item["rule"] == "missing-dependency"]
    assert {line_at(item): item["severity"] for item in missing} == {
        "- name: cache": "warning",
        "- name: queue": "error",
    }


def test_a_letter_dropped_from_a_short_name_is_a_typo(repo, check):
    repo(cluster(hr("shop", "ap", "d"), hr("app"), hr("db")) | reading())
    assert {line_at(item): item["severity"] for item in check().report["findings"]} == {
        "- name: ap": "error",
        "- name: d": "warning",
    }


@pytest.mark.parametrize("more", [{}, {"apps/kustomization.yaml": {"resources": ["a.yaml"]}}])
def test_in_a_tenant_s_repository_only_a_near_name_is_an_error(repo, check, more):
    repo({"apps/a.yaml": [hr("shop", "databse", "cache"), hr("database"), hr("data/cache")]} | more)
    assert {line_at(item): item["severity"] for item in check().report["findings"]} == {
        "- name: databse": "error",
        "- name: cache": "warning",
    }


def test_rendered_objects_that_name_no_namespace_keep_their_lines_and_their_source(repo, check):
    charts = source("charts", "oci://example.com/charts", "OCIRepository")
    release = hr("/shop", chartRef={"kind": "OCIRepository", "name": "charts"}, dependsOn=[{"name": "gone"}])
    objects = [obj | {"metadata": {"name": obj["metadata"]["name"]}} for obj in (charts, release)]
    repo(cluster(ks("apps", path="./apps")) | {"apps/a.yaml": objects})
    assert [(item["rule"], item["object"], line_at(item)) for item in check().report["findings"]] == [
        ("missing-namespace", "charts", "metadata:"),
        ("missing-namespace", "shop", "metadata:"),
        ("missing-dependency", "default/shop", "- name: gone"),
    ]
