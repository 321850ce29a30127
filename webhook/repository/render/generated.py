"""Templates that make Flux objects in ways that are not rendered here."""

from collections.abc import Iterator

from webhook.kinds import FLUX_KINDS, spec_of
from webhook.kinds.flux import read_object
from webhook.kinds.resourceset import RESOURCE_SET
from webhook.model.kinds import Kind
from webhook.model.kube.raw import dig, text
from webhook.repository.contents import Reason, Unchecked
from webhook.repository.discovery.sources import Sources
from webhook.repository.render.checkout import clean, confined, files_under
from webhook.repository.yaml.places import Manifest, SourceFile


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
