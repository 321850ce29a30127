"""Finding the clusters in a folder, from its files as they are written. Rendering has the last word."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.kinds.sources import SOURCE_GROUP
from webhook.model.kube.raw import Json, dig, entries, mapping, name_of, namespace_of, ref_of, text
from webhook.model.objects import Target
from webhook.repository.discovery.layout import FileLayout
from webhook.repository.discovery.sources import BOOTSTRAP, builds_path, find_root
from webhook.repository.flux_controllers import INSTANCE_FIELDS
from webhook.repository.render.checkout import confined, git_root
from webhook.repository.yaml.documents import sound_documents
from webhook.repository.yaml.places import Manifest, SourceFile

_MAY_BE_BOOTSTRAP = re.compile(r"""metadata["']?:(\s*\{|.*\n(?:(?:[ #].*)?\n)*? +name: *["']?flux-system)""")
_SPEC_FIELD = re.compile(r"/spec/(\w+)")

_CLUSTERS = "clusters"
_SYNC_FILE = "gotk-sync.yaml"
TEMPLATE_NAME = re.compile("template|skeleton|example|sample", re.IGNORECASE)
_FLUX_GROUPS = (".fluxcd.io/", "fluxcd.controlplane.io/")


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
            for instance in (mapping(item.value, *field) for field in INSTANCE_FIELDS):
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


class EntryPoint(NamedTuple):
    folder: Path
    """A file, where several clusters' root Kustomizations lie side by side."""
    sure: bool = False
    """Declared, or in the usual place. Otherwise it may be only a part of a cluster."""
    root: Path | None = None
    """The repository's root, for when no path resolves."""
    declared: bool = False
    bootstrap: Bootstrap | None = None
    mixed: bool = False
    """Nothing names the folder, so files in it that are no manifests may be meant for other tools."""
    topmost: bool = False
    """The whole repository was searched, and nothing in it applies this."""


class Discovery:
    def __init__(self, folder: Path, layout: FileLayout) -> None:
        self._folder, self._files, self._layout = folder, layout.files, layout

    def clusters(self) -> list[EntryPoint]:
        """Empty for a folder of manifests whose `spec.path` leads nowhere."""
        declared = [entry for entry in self._declared() if entry.folder.is_relative_to(self._folder)]
        found = {entry.folder: entry for entry in declared if not self._is_child(entry, declared)}
        if self._folder in found:
            return [found[self._folder]]
        applied_homes = []
        for entry in (*self._self_applying(), *self._beside_sync_files(), *self._usual()):
            if _overlaps(entry.folder, found) or (found and self._is_template(entry.folder)):
                continue
            if self._is_applied(entry.folder):
                applied_homes.append(entry.folder)
            else:
                found[entry.folder] = entry
        has_root = any(entry.declared or self._builds_appliers(entry.folder) for entry in found.values())
        if applied_homes or not has_root:
            # Beside known clusters, only what applies a cluster's folder is one too. The rest is left over.
            hubs = {use.file for use in self._layout.uses if _within(use.folder, applied_homes)}
            for entry in self._unapplied():
                is_hub = not hubs.isdisjoint(self._layout.built_from(entry.folder))
                if (is_hub or not has_root) and not _overlaps(entry.folder, found):
                    found[entry.folder] = entry
        return [found[folder] for folder in sorted(found)]

    def concerns_flux(self, folder: Path) -> bool:
        """Whether a file in the folder, or one that it builds, names one of Flux's API groups."""
        paths = (*self._layout.under(folder), *self._layout.built_from(folder))
        return any(group in self._files[path].text for path in paths for group in _FLUX_GROUPS)

    def _declared(self) -> Iterator[EntryPoint]:
        for path, file in self._files.items():
            for bootstrap in bootstraps_in(file):
                folder = confined(text(bootstrap.applier.object, "spec", "path"))
                if folder != ".":
                    root = find_root(path.parent, [folder])
                else:
                    root = path.parent.parent if path.name == _SYNC_FILE else None
                if root and (root / folder).is_dir():
                    yield EntryPoint((root / folder).resolve(), True, root, True, bootstrap)

    def _is_child(self, entry: EntryPoint, declared: list[EntryPoint]) -> bool:
        """A Kustomization that a cluster applies may be named flux-system, and yet not be its root."""
        file, built_from = entry.bootstrap and entry.bootstrap.applier.file.path, self._layout.built_from
        if not (entry.bootstrap and file) or file in built_from(entry.folder):
            return False
        if any(
            other.folder in entry.folder.parents and file in built_from(other.folder) for other in declared
        ):
            return True
        # Flux Operator's root is in no file, and what installs the operator may come from anywhere.
        uses = self._layout.uses if entry.bootstrap.applier.document else ()
        parents = {use.file for use in uses if use.root and not use.remote and file in built_from(use.folder)}
        return bool(parents) and file not in self._layout.reached_from(entry.folder)

    def _self_applying(self) -> list[EntryPoint]:
        """The folders whose build holds the Kustomization that applies them, and others besides."""
        layout, found = self._layout, []
        for use in layout.uses:
            if use.root and not use.remote and use.file.is_relative_to(use.folder):
                # A path of one step, such as a tenant's ./prod, matches a folder above its file too easily.
                if use.folder.parent == use.root and use.root not in (self._folder, git_root(use.root)):
                    continue
                built = layout.built_from(use.folder)
                if use.file in built and sum(len(layout.appliers.get(path, ())) for path in built) > 1:
                    found.append(EntryPoint(use.folder, sure=True, root=use.root, declared=True))
        return sorted(found, key=lambda entry: entry.folder)

    def _beside_sync_files(self) -> Iterator[EntryPoint]:
        """`flux bootstrap` writes this file into the cluster's folder. It counts even if it is broken."""
        for path in self._files:
            folder = path.parent.parent
            is_there = path.name == _SYNC_FILE and path.parent.name == "flux-system"
            if is_there and folder.is_relative_to(self._folder) and self.concerns_flux(folder):
                # Its own path may be the broken one, so the other clusters have to tell the root.
                roots = (use.root for use in self._layout.uses if use.root in folder.parents)
                yield EntryPoint(folder, sure=True, root=next(roots, None))

    def _usual(self) -> Iterator[EntryPoint]:
        """Each folder with Flux objects in a `clusters` folder near the top."""
        layout, top = self._layout, self._folder
        near = [top, *(below for child in layout.children(top) for below in (child, *layout.children(child)))]
        homes = [home for folder in near if folder.name == _CLUSTERS for home in layout.children(folder)]
        for home in [top] if top.parent.name == _CLUSTERS else homes:
            for folder in self._split(home):
                if self.concerns_flux(folder):
                    root = git_root(home) or home.parent.parent
                    yield EntryPoint(folder, sure=True, root=root, mixed=folder not in layout.overlays)

    def _split(self, folder: Path) -> list[Path]:
        """A folder that only groups clusters, such as a region, stands for those."""
        children = self._layout.children(folder)
        if not children or any(child in self._files for child in children):
            return [folder] if children else []
        with_flux = [child for child in children if self.concerns_flux(child)]
        if len(with_flux) == 1 < len(children) and self._builds_appliers(with_flux[0]):
            # The other folders are for other tools, unless they are plain manifests.
            others = (
                path for child in children if child not in with_flux for path in self._layout.under(child)
            )
            if not all("apiVersion" in self._files[path].text for path in others):
                return self._split(with_flux[0])
        if not self._layout.has_rivals(folder):
            return [folder]
        return [part for child in children for part in self._split(child)]

    def _is_template(self, folder: Path) -> bool:
        """A folder that is copied to make a cluster: it says so, and its paths are still placeholders."""
        own = (use for use in self._layout.uses if use.file.is_relative_to(folder))
        return bool(TEMPLATE_NAME.search(folder.name)) and any(use.root is None for use in own)

    def _is_applied(self, folder: Path) -> bool:
        """Whether it is a part of some other cluster, whose Kustomizations name it or folders in it."""
        layout = self._layout
        own = layout.built_from(folder)
        outside = [use for use in layout.uses if use.file not in own and not use.file.is_relative_to(folder)]
        inward = [use for use in outside if use.root and _overlaps(use.folder, [folder])]
        appliers = own & layout.appliers.keys()
        if not appliers:
            return any(use.folder.is_relative_to(folder) for use in inward)
        # A folder that gets Kustomizations through a kubeConfig runs a Flux of its own.
        taken = {path for use in inward if not use.remote for path in layout.built_from(use.folder)}
        at_top = {path for path in appliers if path.parent == folder}
        return at_top <= taken if at_top else not appliers.isdisjoint(taken)

    def _unapplied(self) -> list[EntryPoint]:
        """With nothing declared, a cluster starts at the Kustomizations that no other one applies."""
        layout = self._layout
        resolving: Counter[Target] = Counter()
        for use in layout.uses:
            resolving[use.source] += 1 if use.root else -1
        # Where most of a source's paths lead nowhere, the few that resolve do so by chance.
        if max(resolving.values(), default=-1) < 0:
            return []
        is_part = not any(use.root and use.root.is_relative_to(self._folder) for use in layout.uses)
        if self._folder in layout.overlays or (is_part and not layout.has_rivals(self._folder)):
            return [EntryPoint(self._folder, topmost=not is_part)]
        plain = {path.parent for path in layout.appliers if not _within(path.parent, layout.overlays)}
        starts = {self._lifted(folder) for folder in plain}
        starts |= {folder for folder in layout.top_overlays if self._holds_appliers(folder)}
        starts = {folder for folder in starts if not _within(folder, self._applied)}
        tops = sorted(folder for folder in starts if not _within(folder.parent, starts)) or [self._folder]
        return [EntryPoint(part, topmost=not is_part) for folder in tops for part in self._apart(folder)]

    def _apart(self, folder: Path) -> list[Path]:
        """A folder whose files define one Kustomization again and again has a cluster in each of them."""
        layout = self._layout
        files = [child for child in layout.children(folder) if child in layout.appliers]
        nested = any(path.parent != folder for path in layout.under(folder))
        return (
            files if folder not in layout.overlays and not nested and layout.has_rivals(folder) else [folder]
        )

    def _lifted(self, folder: Path) -> Path:
        """`envs/prod` for `envs/prod/apps`, unless it holds more than one cluster's entry."""
        home = Path(*folder.parts[: len(self._folder.parts) + 2])
        mixed = any(other.is_relative_to(home) for other in self._applied) or self._layout.has_rivals(home)
        return folder if mixed else home

    def _builds_appliers(self, folder: Path) -> bool:
        return any(map(self._layout.names_paths, self._layout.built_from(folder)))

    def _holds_appliers(self, folder: Path) -> bool:
        """Also where a broken kustomization.yaml fails to list them."""
        beside = (child for child in self._layout.children(folder) if child in self._files)
        return self._builds_appliers(folder) or any(map(self._layout.names_paths, beside))

    @cached_property
    def _applied(self) -> set[Path]:
        return {
            use.folder for use in self._layout.uses if use.root and not use.file.is_relative_to(use.folder)
        }


def _within(path: Path, folders: Container[Path]) -> bool:
    return any(above in folders for above in (path, *path.parents))


def _overlaps(path: Path, folders: Iterable[Path]) -> bool:
    own = path.parts
    return any(own[: len(other.parts)] == other.parts[: len(own)] for other in folders)
