"""What can be told of objects that are not rendered here, from a remote address or from a template."""

import re
from collections.abc import Iterator

from webhook.kinds import FLUX_KINDS, spec_of
from webhook.kinds.flux import read_object
from webhook.kinds.resourceset import RESOURCE_SET
from webhook.model.kinds import CRD, Kind
from webhook.model.kube.raw import dig, text
from webhook.repository.contents import Reason, Unchecked
from webhook.repository.discovery.sources import Sources
from webhook.repository.render.checkout import clean, confined, files_under
from webhook.repository.yaml.places import Manifest, SourceFile

# By convention these hold CRDs or an operator's own install, and never a Kustomization or a HelmRelease.
_INSTALL_BUNDLE = re.compile(
    r"\bcrds?\b.*\.ya?ml$"
    r"|/charts?/.*/crds\b"
    r"|/config/(?:crd|default)\b"
    r"|/fluxcd/flux-manifests\b"
    r"|/fluxcd/flux2/+manifests/(?:install|crds)\b"
)


def kinds_at(address: str) -> tuple[Kind, ...]:
    """Of the kinds that others wait for, those that can be there. Empty for any kind."""
    return (CRD,) if _INSTALL_BUNDLE.search(address) else ()


def unchecked_generator(manifest: Manifest, sources: Sources) -> Iterator[Unchecked]:
    """A chart in this repository whose templates name Flux's API groups."""
    if manifest.kind in FLUX_KINDS and dig(manifest.object, "spec", "chart"):
        source = read_object(manifest.kind, manifest.object).source
        tree = sources.tree(source) if source else None
        chart = confined(text(manifest.object, "spec", "chart", "spec", "chart"))
        if tree and (templates := tree.folder(clean(chart, "templates"))):
            content = "\n".join(SourceFile(tree.file(path)).text for path in files_under(tree, templates))
            if kinds := kinds_named(content):
                message = f"the chart of {manifest.kind} {manifest.ref} generates Flux objects"
                place = manifest.place("spec", "chart")
                yield Unchecked(Reason.GENERATED, message, place, kinds=kinds_made_by(kinds))


def kinds_named(content: str) -> tuple[Kind, ...]:
    return tuple(kind for kind in (*FLUX_KINDS, RESOURCE_SET) if f"{kind.group}/v" in content)


def kinds_made_by(named: tuple[Kind, ...]) -> tuple[Kind, ...]:
    """Empty for any kind, since a Kustomization or a ResourceSet among them could apply anything."""
    parts = [spec_of(kind).rendering for kind in named]
    return () if any(part.builds_path or part.has_templates for part in parts) else named
