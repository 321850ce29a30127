"""kustomize's own kustomization.yaml: its fields, which of them name files, and what Flux adds to it."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from webhook.kinds import kind_of
from webhook.model.kube.raw import Json, entries, text
from webhook.repository.contents import Fault, FileRule
from webhook.repository.yaml.documents import Broken, read_documents, sound_documents
from webhook.repository.yaml.loose import broken_fault
from webhook.repository.yaml.places import SourceFile

FILE_NAMES = ("kustomization.yaml", "kustomization.yml", "Kustomization")
RESOURCE_FIELDS = ("resources", "bases", "components")
PLUGIN_FIELDS = ("generators", "transformers", "validators")
PATCH_FIELDS = ("patches", "patchesStrategicMerge")
COPYING_FIELDS = ("replacements", "vars", "transformers", "openapi")
HELM_FIELDS = ("helmCharts", "helmChartInflationGenerator", "helmGlobals")

_OTHER_FIELDS = """apiVersion kind metadata openapi namePrefix nameSuffix namespace commonLabels labels
    commonAnnotations patchesStrategicMerge patchesJson6902 patches images imageTags replacements replicas
    vars sortOptions crds configMapGenerator secretGenerator generatorOptions configurations buildMetadata"""
# Go matches a key to a field whatever its case, so `Resources` loads files too.
_SPELLING = {
    name.casefold(): name for name in (*RESOURCE_FIELDS, *PLUGIN_FIELDS, *HELM_FIELDS, *_OTHER_FIELDS.split())
}
# In a kustomization or a built-in plugin's configuration: lists of files, single files, and what holds those.
_FILE_LISTS = ("crds", "configurations", "files", "envs", "paths", "patchesstrategicmerge")
_FILES = ("path", "env", "targetfilepath")
_HOLDERS = ("patches", "patchesjson6902", "replacements", "configmapgenerator", "secretgenerator", "openapi")

_URL = re.compile(r"https?:", re.IGNORECASE)
_REMOTE = re.compile(r"git::|gh:|(https?|ssh|file)://|[a-z][a-z0-9-]*@|github\.com[:/]", re.IGNORECASE)
_CREDENTIALS = re.compile(r"(?<=://)[^/@]*@|(?<=[?&]token=)[^&]*")


def is_url(name: str) -> bool:
    return bool(_URL.match(name))


def is_remote(name: str) -> bool:
    return bool(_REMOTE.match(name)) or is_url(name)


def without_credentials(url: str) -> str:
    return _CREDENTIALS.sub("", url)


def is_kustomization(file: SourceFile) -> bool:
    """People also give this name to a file that holds a Flux Kustomization."""
    if not file.path or file.path.name not in FILE_NAMES:
        return False
    return ".fluxcd.io/" not in file.text or not any(kind_of(item.value) for item in file.documents)


def read_kustomization(file: SourceFile) -> Json | Fault:
    first = next(read_documents(file.text, file.name), None)
    if isinstance(first, Broken):
        return broken_fault(file, first)
    if first and not isinstance(first.value, dict):
        return Fault(FileRule.INVALID_FILE, "a kustomization must be a mapping.", file.place())
    return {_SPELLING.get(key.casefold(), key): value for key, value in first.value.items()} if first else {}


def is_empty(fields: Json) -> bool:
    """kustomize refuses such a base. Flux spares the folder at `spec.path` that error."""
    return all(value is None for key, value in fields.items() if key not in ("apiVersion", "kind"))


def with_flux_settings(fields: Json, spec: Json, exists: Callable[[str], bool]) -> Json:
    """The kustomization at `spec.path`, as kustomize-controller edits it."""
    # Flux rewrites this one file, and so drops unknown fields that kustomize would refuse in a base.
    fields = {key: value for key, value in fields.items() if key.casefold() in _SPELLING}
    for theirs, ours in (("targetNamespace", "namespace"), ("namePrefix",) * 2, ("nameSuffix",) * 2):
        if value := text(spec, theirs):
            fields[ours] = value
    optional = spec.get("ignoreMissingComponents") is True
    added: dict[str, list[Any]] = {
        "patches": [_patch(item, text(item, "patch")) for item in entries(spec, "patches")],
        "components": [path for path in _listed(spec, "components") if not optional or exists(str(path))],
        "patchesStrategicMerge": [json.dumps(item) for item in entries(spec, "patchesStrategicMerge")],
        "patchesJson6902": [
            _patch(item, json.dumps(item.get("patch"))) for item in entries(spec, "patchesJson6902")
        ],
    }
    fields |= {key: _listed(fields, key) + items for key, items in added.items() if items}
    if entries(spec, "images"):
        images = {text(item, "name"): item for item in entries(fields, "images")}
        for item in entries(spec, "images"):
            images[text(item, "name")] = images.get(text(item, "name"), {}) | item
        fields["images"] = list(images.values())
    return fields | {"buildMetadata": ["originAnnotations"]}


def keep_files(fields: Json, keep: Callable[[str], bool]) -> Json:
    """Offer each file that the fields name, other than resources, and leave out the ones not kept."""
    kept: Json = {}
    for key, value in fields.items():
        name = key.casefold()
        if name in _FILES and isinstance(value, str) and value and not keep(value):
            return {}
        if name in _FILE_LISTS and isinstance(value, list):
            value = [item for item in value if _is_inline(file := _file_in(name, str(item))) or keep(file)]
        elif name in _HOLDERS and isinstance(value, list):
            held = (
                keep_files(item, keep) if isinstance(item, dict) else keep(str(item)) and item
                for item in value
            )
            value = list(filter(None, held))
        elif name in _HOLDERS and isinstance(value, dict):
            value = keep_files(value, keep)
        kept[key] = value
    return kept


def inline_patches(fields: Json) -> Iterator[str]:
    for key in ("patches", "patchesJson6902"):
        yield from (text(item, "patch") for item in entries(fields, key))
    yield from filter(_is_inline, _listed(fields, "patchesStrategicMerge"))


def with_optional_patches(fields: Json, read: Callable[[str], str]) -> Json:
    """For a build that lacks resources. A patch with a `target` may match nothing, so each gets one."""
    merges = _listed(fields, "patchesStrategicMerge")
    patches: list[Json] = []
    for item in [{"patch" if _is_inline(item) else "path": item} for item in merges] + entries(
        fields, "patches"
    ):
        if item.get("target"):
            patches.append(item)
            continue
        content = read(item["path"]) if text(item, "path") else text(item, "patch")
        for value in (document.value for document in sound_documents(content, "a patch")):
            target = {"kind": text(value, "kind"), "name": re.escape(text(value, "metadata", "name"))}
            patches.append({"patch": json.dumps(value, ensure_ascii=False), "target": target})
    kept = {key: value for key, value in fields.items() if key not in ("patchesStrategicMerge", "replicas")}
    return kept | {"patches": patches}


def _patch(item: Json, patch: str) -> Json:
    return {"patch": patch, "target": item.get("target")}


def _listed(fields: Json, key: str) -> list[Any]:
    value = fields.get(key)
    return value if isinstance(value, list) else []


def _is_inline(item: object) -> bool:
    return isinstance(item, str) and ("\n" in item or item.startswith("{")) and not is_url(item)


def _file_in(field: str, item: str) -> str:
    """A generator's `files` may put a key before the file: `values.yaml=prod.yaml`."""
    return item.partition("=")[2] or item if field == "files" else item
