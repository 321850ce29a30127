"""Public repositories, whose graphs were computed independently.

FLUXWARD_CHECKOUTS names a folder with one checkout for each, at the commit in its expected.json.
"""

import json
import os
import shutil
from pathlib import Path

import pytest
import yaml

from tests.check.files import line_at

REPOSITORIES = [
    "flux-kustomize-helm",
    "flux-multi-tenancy",
    "flux-monitoring",
    "onedr0p",
    "billimek",
    "xunholy",
    "smana",
]
KINDS = ("Kustomization", "HelmRelease")


def expectation(shared, name):
    return json.loads((shared / "corpus" / name / "expected.json").read_text())


def assert_graph(found, expected):
    assert found["edges"] == {kind: sorted(expected["edges"][kind]) for kind in KINDS}
    assert found["depth"] == expected["max_depth"]


@pytest.fixture(params=REPOSITORIES)
def checkout(request, shared, repo):
    """Copies the checkout into the working folder, and gives its expectation."""
    if not (folder := os.environ.get("FLUXWARD_CHECKOUTS")):
        pytest.skip("FLUXWARD_CHECKOUTS does not name a folder of checkouts")
    shutil.copytree(Path(folder, request.param), repo({}), symlinks=True, dirs_exist_ok=True)
    expected = expectation(shared, request.param)
    if request.param == "xunholy":
        # The expectation leaves out what ResourceSets apply. Here two of them apply a HelmRelease each.
        expected["counts"]["HelmRelease"] += 2
        expected["edges"]["HelmRelease"].append(["flux-system/flux-instance", "flux-system/flux-operator"])
    return expected


@pytest.mark.parametrize("name", [*REPOSITORIES, "bigbang", "cozystack"])
def test_rendered_objects_give_the_expected_graph(shared, check, name):
    outcome = check("-", stdin=(shared / "corpus" / name / "objects.yaml").read_bytes())
    assert outcome.status == 0
    assert_graph(outcome.report["clusters"][0], expectation(shared, name))


def test_a_checkout_gives_the_expected_graph_and_a_planted_cycle_is_found_at_its_file(checkout, check):
    outcome = check(".", "--show-mutations")
    assert outcome.status == 0
    [found] = [item for item in outcome.report["clusters"] if item["entry"].endswith(checkout["entry"])]
    assert_graph(found, checkout)
    made_up = len(checkout["synthetic_objects"])
    assert found["objects"]["Kustomization"] == checkout["counts"]["Kustomization"] - made_up
    assert found["objects"]["HelmRelease"] == checkout["counts"]["HelmRelease"]

    top, *_, bottom = checkout["longest_path"]["Kustomization"]
    key = (found["entry"], "Kustomization", bottom)
    [place] = [
        item for item in outcome.report["mutations"] if (item["cluster"], item["kind"], item["object"]) == key
    ]
    file, (namespace, name) = Path(place["file"]), top.split("/")
    documents = list(filter(None, yaml.safe_load_all(file.read_text())))
    [planted] = [
        obj
        for obj in documents
        if obj["kind"] == "Kustomization" and obj["metadata"]["name"] == bottom.split("/")[1]
    ]
    planted["spec"]["dependsOn"] = [{"name": name, "namespace": namespace}]
    file.write_text(yaml.safe_dump_all(documents))

    errors = [item for item in check(found["entry"]).report["findings"] if item["severity"] == "error"]
    assert {(item["rule"], item["file"]) for item in errors} == {("cycle", str(file))}
    for item in errors:
        assert [line_at(step) for step in item["path"] if step["object"] == bottom] == [f"- name: {name}"]
