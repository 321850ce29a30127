"""What each Kustomization applies."""

from tests.check.files import ENTRY, cluster, hr, ks
from webhook.cli.options.inputs import find_kustomize
from webhook.repository.inputs import gather
from webhook.repository.render.builds import Builder
from webhook.repository.render.renderer import RenderOptions
from webhook.sandbox import samples


def test_every_object_is_listed_with_its_owner_and_its_file(repo):
    definition = samples.sample(
        "apiextensions.k8s.io/v1",
        "CustomResourceDefinition",
        "/widgets.example.com",
        spec={"group": "example.com", "names": {"kind": "Widget", "plural": "widgets"}},
    )
    kept = {"kustomize.toolkit.fluxcd.io/prune": "disabled"}
    widget = samples.sample("example.com/v1", "Widget", "apps/${NAME}", annotations=kept, spec={"size": 1})
    repo(
        cluster(ks("apps", path="./apps", postBuild={"substitute": {"NAME": "blue"}}))
        | {"apps/crd.yaml": definition, "apps/rest.yaml": [widget, hr("shop")]}
    )
    with Builder(find_kustomize, lambda done, total: None) as builder:
        [found] = gather([ENTRY], builder, RenderOptions()).clusters
    assert {
        item.kind: (item.owner.ref, item.ref, item.defines, item.prunable, manifest.file.name)
        for item, manifest in found.inventory.items()
    } == {
        "Kustomization": ("flux-system/flux-system", "flux-system/apps", None, True, f"{ENTRY}/sync.yaml"),
        "CustomResourceDefinition": (
            "flux-system/apps",
            "/widgets.example.com",
            ("example.com", "Widget"),
            True,
            "apps/crd.yaml",
        ),
        "Widget": ("flux-system/apps", "apps/blue", None, False, "apps/rest.yaml"),
        "HelmRelease": ("flux-system/apps", "apps/shop", None, True, "apps/rest.yaml"),
    }
