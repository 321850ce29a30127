"""Objects that make Kustomizations or HelmReleases in ways that are not rendered here."""

import json
from collections.abc import Iterator

from webhook.kinds import FLUX_KINDS
from webhook.kinds.flux import read_object
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.model.raw import dig, mapping, text
from webhook.repository.contents import Reason, Unchecked
from webhook.repository.discovery.sources import Sources
from webhook.repository.render.checkout import clean, confined, files_under
from webhook.repository.yaml.places import Manifest, SourceFile


def unchecked_generator(manifest: Manifest, sources: Sources) -> Iterator[Unchecked]:
    """A ResourceSet, or a chart in this repository, whose templates name Flux's API groups."""
    name = f"{manifest.kind} {manifest.ref}"
    templates_in = (value for key, value in mapping(manifest.object, "spec").items() if key != "dependsOn")
    if manifest.kind.name == "ResourceSet" and _names_flux(json.dumps(list(templates_in))):
        yield Unchecked(Reason.GENERATED, f"{name} generates Flux objects", manifest.place())
    elif manifest.kind == HELM_RELEASE and dig(manifest.object, "spec", "chart"):
        source = read_object(HELM_RELEASE, manifest.object).source
        tree = sources.tree(source) if source and source.kind != "HelmRepository" else None
        chart = confined(text(manifest.object, "spec", "chart", "spec", "chart"))
        if tree and (templates := tree.folder(clean(chart, "templates"))):
            files = (SourceFile(tree.file(path)) for path in files_under(tree, templates))
            if any(_names_flux(file.text) for file in files):
                message = f"the chart of {name} generates Flux objects"
                yield Unchecked(Reason.GENERATED, message, manifest.place("spec", "chart"))


def _names_flux(content: str) -> bool:
    return any(f"{kind.group}/v" in content for kind in FLUX_KINDS)
