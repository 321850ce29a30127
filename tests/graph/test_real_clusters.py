"""Real clusters from public repositories are admitted whole, in any order."""

import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.helpers import assert_denied
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.manifests import default_crds, load_documents, read_crds

CLUSTERS = (
    "bigbang billimek cozystack flux-kustomize-helm flux-monitoring flux-multi-tenancy onedr0p smana xunholy"
)


@pytest.fixture(scope="module")
def sandbox(shared, tmp_path_factory):
    """With the upstream CRDs in place of our stand-ins."""
    crds = {crd["metadata"]["name"]: crd for crd in (*default_crds(), *read_crds(shared / "crds"))}
    with Sandbox(tmp_path_factory.mktemp("corpus"), crds=list(crds.values())) as running:
        yield running


@pytest.mark.parametrize("name", CLUSTERS.split())
def test_admitted_whole_and_a_back_edge_is_denied(api, shared, name):
    folder = shared / "corpus" / name
    objects = load_documents((folder / "objects.yaml").read_bytes())
    for namespace in {obj["metadata"]["namespace"] for obj in objects}:
        api.apply(samples.namespace(namespace)).checked()
    with ThreadPoolExecutor(4) as pool:
        for seed in range(2):
            list(pool.map(api.delete, objects))
            random.Random(seed).shuffle(objects)
            assert [reply.message for reply in pool.map(api.create, objects) if not reply.ok] == []

        by_ref = {(obj["kind"], "{namespace}/{name}".format(**obj["metadata"])): obj for obj in objects}
        for kind, path in json.loads((folder / "expected.json").read_text())["longest_path"].items():
            if len(path) > 1:
                namespace, top = path[0].split("/")
                back_edge = {"spec": {"dependsOn": [{"name": top, "namespace": namespace}]}}
                assert_denied(api.patch(by_ref[kind, path[-1]], back_edge), f"cycle: {path[-1]} -> {path[0]}")
        list(pool.map(api.delete, objects))
