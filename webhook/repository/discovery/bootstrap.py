"""The files that say where a cluster starts: Flux's bootstrap Kustomization, or Flux Operator's `sync`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.kinds.sources import SOURCE_GROUP
from webhook.model.kube.raw import Json, dig, entries, mapping, name_of, namespace_of, ref_of, text
from webhook.repository.discovery.sources import BOOTSTRAP, builds_path
from webhook.repository.yaml.documents import sound_documents
from webhook.repository.yaml.places import Manifest, SourceFile

_MAY_BE_BOOTSTRAP = re.compile(r"""metadata["']?:(\s*\{|.*\n(?:(?:[ #].*)?\n)*? +name: *["']?flux-system)""")
# Where Flux Operator's settings stand: in a FluxInstance, or in the values of its chart.
_INSTANCE_FIELDS = (("spec",), ("instance",), ("spec", "values", "instance"))
_SPEC_FIELD = re.compile(r"/spec/(\w+)")


@dataclass(eq=False)
class Bootstrap:
    """The Kustomization that applies a cluster's entry folder, and the sources that are made with it."""

    applier: Manifest
    sources: list[Json]


def assumed_kustomization(file: SourceFile, spec: Json | None = None) -> Manifest:
    metadata = {"namespace": namespace_of(BOOTSTRAP), "name": name_of(BOOTSTRAP)}
    obj = {"apiVersion": f"{KUSTOMIZATION.group}/v1", "kind": KUSTOMIZATION.name, "metadata": metadata}
    return Manifest(KUSTOMIZATION, obj | {"spec": spec or {}}, file)


def bootstraps_in(file: SourceFile) -> Iterator[Bootstrap]:
    content = file.text
    if f"{KUSTOMIZATION.group}/v" in content and _MAY_BE_BOOTSTRAP.search(content):
        sources = [item.value for item in file.documents if SOURCE_GROUP in text(item.value, "apiVersion")]
        for item in file.documents:
            if (
                builds_path(item.value)
                and ref_of(item.value) == BOOTSTRAP
                and dig(item.value, "spec", "sourceRef")
            ):
                yield Bootstrap(Manifest(KUSTOMIZATION, item.value, file, item), sources)
    if "sync:" in content and ("FluxInstance" in content or "instance:" in content):
        for item in file.documents:
            for instance in (mapping(item.value, *field) for field in _INSTANCE_FIELDS):
                if text(instance, "sync", "url"):
                    yield _made_by_operator(instance, file)


def _made_by_operator(instance: Json, file: SourceFile) -> Bootstrap:
    sync = instance["sync"]
    kind, name = text(sync, "kind") or "GitRepository", text(sync, "name") or name_of(BOOTSTRAP)
    metadata = {"namespace": namespace_of(BOOTSTRAP), "name": name}
    spec = {"url": sync["url"], "ref": {"name": text(sync, "ref")}} | _patched(instance, kind, file)
    source = {"apiVersion": f"{SOURCE_GROUP}/v1", "kind": kind, "metadata": metadata, "spec": spec}
    own = {"path": text(sync, "path"), "sourceRef": {"kind": kind, "name": name}}
    applier = assumed_kustomization(file, _patched(instance, KUSTOMIZATION.name, file) | own)
    applier.object["metadata"] = metadata
    return Bootstrap(applier, [source])


def _patched(instance: Json, kind: str, file: SourceFile) -> Json:
    """The fields of a spec that the instance's patches set whole, such as a source's `ignore`."""
    spec: Json = {}
    for patch in entries(instance, "kustomize", "patches"):
        for value in (item.value for item in sound_documents(text(patch, "patch"), file.name)):
            if re.search(rf"\b{re.escape(kind)}\b", text(patch, "target", "kind") or text(value, "kind")):
                spec |= mapping(value, "spec")
                for operation in value if isinstance(value, list) else ():
                    if field := _SPEC_FIELD.fullmatch(text(operation, "path")):
                        spec[field[1]] = operation.get("value")
    return spec
