"""Steps that the tests of holds share: commit a change, and wait for Flux to act on it."""

import json
from contextlib import contextmanager

from tests.support import flux_samples
from webhook.model.kube.raw import version_of
from webhook.sandbox.flux import ready_condition


def chart(version):
    return {"chart/Chart.yaml": f"apiVersion: v2\nname: sample\nversion: {version}\n"}


def installed(site, obj):
    """Flux stores the conditions first, and the rest of the status a moment later."""
    site.reaches(obj, "ReconciliationSucceeded" if obj["kind"] == "Kustomization" else "InstallSucceeded")
    site.until(
        lambda: (live := site.live(obj))["status"]["observedGeneration"] == live["metadata"]["generation"]
    )


def settle(site, *objects):
    """Wait until Flux has looked at the objects again, so that whatever it was going to do is done."""
    for obj in objects:
        site.request(obj)


def family(site, *children, **parent_spec):
    """A parent that applies these children, all of them ready."""
    files = site.layers(["app"], 0) | flux_samples.chart()
    site.commit(files | {"parent/children.yaml": list(children)})
    parent = site.apply(site.kustomization("parent", **parent_spec))
    for obj in (*children, parent):
        installed(site, obj)
    return parent


def change(site, parent, *children, version=1):
    revision = site.commit(site.layers(["app"], version) | {"parent/children.yaml": list(children)})
    site.flux.wait_applied(revision, f"{site.ns}/{parent['metadata']['name']}")


def releases(site, obj):
    return [(item["version"], item["chartVersion"]) for item in site.live(obj)["status"]["history"]]


@contextmanager
def stays_ready(site, *objects):
    """Every version of these objects that is stored meanwhile has Ready other than False."""
    versions = {
        obj["kind"]: version_of(site.api.request("GET", "/api/v1/namespaces").body) for obj in objects
    }
    yield
    for like in {obj["kind"]: obj for obj in objects}.values():
        stored = [json.loads(line)["object"] for line in site.api.watch(like, str(versions[like["kind"]]), 1)]
        assert stored
        assert [
            item["metadata"]["name"] for item in stored if ready_condition(item)["status"] == "False"
        ] == []
