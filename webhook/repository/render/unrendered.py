"""What can be told of objects that are not rendered here, from a remote address or from a template."""

import re
from collections.abc import Iterator

from webhook.kinds import FLUX_KINDS, rendering_of, spec_of
from webhook.kinds.flux import read_object
from webhook.kinds.resourceset import RESOURCE_SET
from webhook.model.kinds import CRD, Kind
from webhook.model.kube.raw import dig, mapping, text
from webhook.model.objects import ApiKind, AppliedObject, Target
from webhook.repository.contents import Reason, Unchecked
from webhook.repository.discovery.sources import Sources
from webhook.repository.render.checkout import clean, confined, files_under
from webhook.repository.yaml.documents import split_documents
from webhook.repository.yaml.places import Manifest, SourceFile

# By convention these hold CRDs or an operator's own install, and never a Kustomization or a HelmRelease.
_INSTALL_BUNDLE = re.compile(
    r"\bcrds?\b.*\.ya?ml$"
    r"|/charts?/.*/crds\b"
    r"|/config/(?:crd|default)\b"
    r"|/fluxcd/flux-manifests\b"
    r"|/fluxcd/flux2/+manifests/(?:install|crds)\b"
)
# A template is no YAML, so it is searched.
_CRD_PARTS = [
    re.compile(rf"""{start}: *["']?([\w.-]+)""", re.DOTALL)
    for start in (r"\bgroup", r"\bplural", r"\bnames:.*?\bkind")
]


def kinds_at(address: str) -> tuple[Kind, ...]:
    """Of the kinds that others wait for, those that can be there. Empty for any kind."""
    return (CRD,) if _INSTALL_BUNDLE.search(address) else ()


def unchecked_generator(manifest: Manifest, sources: Sources) -> Iterator[Unchecked]:
    """A chart in this repository whose templates name Flux's API groups."""
    if kinds := kinds_named("\n".join(_chart_files(manifest, sources, "templates"))):
        message = f"the chart of {manifest.kind} {manifest.ref} generates Flux objects"
        yield Unchecked(
            Reason.GENERATED, message, manifest.place("spec", "chart"), kinds=kinds_made_by(kinds)
        )


def chart_crds(manifest: Manifest, sources: Sources) -> Iterator[AppliedObject]:
    """Those of a chart in this repository whose group and kind no template hides."""
    skips = dig(manifest.object, "spec", "install", "crds") == "Skip"
    if dig(manifest.object, "spec", "kubeConfig"):
        return
    owner = Target(manifest.kind.name, manifest.ref)
    for content in _chart_files(manifest, sources, "templates", *(() if skips else ("crds",))):
        for part in split_documents(content) if CRD.name in content else ():
            found = [pattern.search(part) for pattern in _CRD_PARTS]
            if f"kind: {CRD.name}" in part and all(found):
                group, plural, kind = (match[1] for match in found if match)
                yield AppliedObject(
                    owner, CRD.group, CRD.name, f"/{plural}.{group}", defines=ApiKind(group, kind)
                )


def _chart_files(manifest: Manifest, sources: Sources, *folders: str) -> Iterator[str]:
    chart = mapping(manifest.object, "spec", "chart", "spec") if manifest.kind in FLUX_KINDS else {}
    if not chart or rendering_of(text(chart, "sourceRef", "kind")).is_chart_index:
        return
    source = read_object(manifest.kind, manifest.object).source
    tree = sources.tree(source) if source else None
    for name in folders:
        if tree and (folder := tree.folder(clean(confined(text(chart, "chart")), name))):
            yield from (SourceFile(tree.file(path)).text for path in files_under(tree, folder))


def kinds_named(content: str) -> tuple[Kind, ...]:
    return tuple(kind for kind in (*FLUX_KINDS, RESOURCE_SET) if f"{kind.group}/v" in content)


def kinds_made_by(named: tuple[Kind, ...]) -> tuple[Kind, ...]:
    """Empty for any kind, since a Kustomization or a ResourceSet among them could apply anything."""
    parts = [spec_of(kind).rendering for kind in named]
    return () if any(part.builds_path or part.has_templates for part in parts) else named
