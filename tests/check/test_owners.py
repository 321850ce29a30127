"""The rules that read what each owner applies."""

import base64
import gzip

import pytest

from tests.check.files import cluster, config_map, hr, ks
from webhook.sandbox import samples

IF_ABSENT = {"kustomize.toolkit.fluxcd.io/ssa": "IfNotPresent"}


def test_two_owners_of_one_object_are_named_with_both_files(repo, check):
    owners = [ks("one", path="./one"), samples.resource_set("apps/two", resources=[config_map("shared")])]
    repo(cluster(*owners) | {"one/a.yaml": [config_map("shared"), config_map("own")]})
    finding = check().finding
    assert (finding["rule"], finding["object"]) == ("two-owners", "flux-system/shared")
    assert "Kustomization flux-system/one (one/a.yaml:1)" in finding["message"]
    assert "ResourceSet apps/two (clusters/prod/sync.yaml:" in finding["message"]


@pytest.mark.parametrize(
    ("spec", "other"),
    [
        ({"targetNamespace": "web"}, hr("shop")),
        ({"kubeConfig": {"secretRef": {"name": "spoke"}}}, hr("shop")),
        ({}, hr("shop", annotations=IF_ABSENT)),
    ],
    ids=["another namespace", "another cluster", "only if absent"],
)
def test_owners_that_do_not_overwrite_each_other_pass(repo, check, spec, other):
    repo(cluster(ks("one", path="./one"), ks("two", path="./two", **spec)))
    repo({"one/a.yaml": hr("shop"), "two/a.yaml": other})
    assert check().verdicts == []


@pytest.mark.parametrize(
    ("name", "fields", "warned"),
    [("shop", {}, True), ("web", {}, False), ("_", {}, False), ("x", {"namespace": "web"}, False)],
)
def test_a_namespace_that_target_namespace_renames_is_a_warning(repo, check, name, fields, warned):
    repo(cluster(ks("apps", path="./apps", targetNamespace="web", prune=True)))
    repo(
        {
            "apps/ns.yaml": samples.namespace(name),
            "apps/kustomization.yaml": {"resources": ["ns.yaml"]} | fields,
        }
    )
    outcome = check()
    assert outcome.verdicts == [("namespace-renamed", "warning")] * warned
    assert ("a prune would delete web" in outcome.out) == warned


DISKS, MAIN = '{"uid": "disks"}', {"matchLabels": {"grafana": "main"}}


@pytest.mark.parametrize(
    ("ref", "spec", "warned"),
    [
        ("apps/b", {"json": DISKS}, True),
        ("apps/b", {"uid": "disks"}, True),
        (
            "apps/b",
            {"json": "", "gzipJson": base64.b64encode(gzip.compress(DISKS.encode(), mtime=0)).decode()},
            True,
        ),
        ("apps/b", {"json": DISKS, "instanceSelector": {}}, True),
        ("web/b", {"json": DISKS, "allowCrossNamespaceImport": True}, True),
        ("web/b", {"json": DISKS}, False),
        ("apps/b", {"json": DISKS, "uid": "other"}, False),
        ("apps/b", {"json": DISKS, "instanceSelector": {"matchLabels": {"grafana": "spare"}}}, False),
        ("apps/b", {"json": '{"panels": [{"uid": "disks"}]}'}, False),
        ("apps/b", {"json": '{"uid": '}, False),
    ],
)
def test_two_dashboards_with_one_uid_on_one_instance_are_warned_of(repo, check, ref, spec, warned):
    first = samples.dashboard("apps/a", json=DISKS, instanceSelector=MAIN)
    repo({"all.yaml": [first, samples.dashboard(ref, **{"instanceSelector": MAIN} | spec)]})
    assert check("all.yaml").verdicts == [("duplicate-dashboard-uid", "warning")] * 2 * warned
