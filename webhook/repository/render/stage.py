"""Copying what one build reads into a private folder, as Flux would prepare it.

kustomize never sees the checkout. It sees only the files that were copied, and kustomizations from which
every remote address and every plugin has been taken out, so it has nothing to fetch and nothing to run.
"""

import hashlib
import json
import posixpath
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from webhook.model.findings import quote
from webhook.model.kube.raw import Json, text
from webhook.repository.contents import Fault, FileRule, Reason, Skip, Unchecked
from webhook.repository.render import kustomization as k
from webhook.repository.render.checkout import IS_LINK, Tree, clean, leaves_root
from webhook.repository.render.unrendered import kinds_at
from webhook.repository.yaml.documents import (
    decode,
    read_bytes,
    sound_documents,
    split_documents,
)
from webhook.repository.yaml.loose import is_sops, odd_space_in
from webhook.repository.yaml.places import Place, SourceFile

MAX_NESTED_BASES = 100
# So few aliases cannot multiply a file much, and a file with no more is not parsed before the build.
_HARMLESS_ALIASES = 6
_NO_SCHEMA = ".fluxward-schema.json"
_ENCRYPTED_IDENTITY = re.compile(r"^kind: ENC\[", re.MULTILINE)
_ALIAS = re.compile(r"\*[\w-]")


class Stage:
    def __init__(
        self, tree: Tree, into: Path, applier: SourceFile, *, lenient: bool = False, deferred: bool = False
    ) -> None:
        """`lenient` is for a build that lacks some of its resources: patches may then match nothing.

        With `deferred`, nothing is written before `save`.
        """
        self._deferred = deferred
        self._contents: dict[str, bytes] = {}
        self._namespace = ""
        self._tree, self._into, self._applier, self._lenient = tree, into, applier, lenient
        self._started: dict[str, bool] = {}
        self._staged: dict[str, Json] = {}
        self._schema_dropped = False
        self.files: dict[str, SourceFile] = {}
        self.resources: dict[str, SourceFile] = {}
        self.kustomizations: dict[str, SourceFile] = {}
        self.faults: list[Fault] = []
        self.gaps: list[Unchecked] = []
        self.skipped: dict[str, Skip] = {}

    def prepare(self, folder: str, spec: Json) -> None:
        """Stage the folder that a Flux Kustomization with this spec points at."""
        self._started[folder] = False
        file = self._kustomization_in(folder)
        if file:
            fields = self._read(folder, file)
        else:
            fields = {"resources": [posixpath.relpath(path, folder) for path in self._scan(folder, {folder})]}
        fields = k.with_flux_settings(fields, spec, lambda path: bool(self._tree.folder(clean(folder, path))))
        self._stage(folder, fields, file or self._applier)

    def drop_schema(self, folder: str) -> bool:
        """Spare kustomize the parsing of Kubernetes' schema, which is most of a build that has a merge patch.

        The schema says how to merge lists in built-in kinds, and only a plan reads those. It has to stay
        where a value may be copied out of one. A build that fails without it must be run again with it.
        """
        used = {name for fields in self._staged.values() for name, value in fields.items() if value}
        if used.isdisjoint(k.PATCH_FIELDS) or not used.isdisjoint(k.COPYING_FIELDS):
            return False
        if self._merges_into_flux():
            return False
        self.write(clean(folder, _NO_SCHEMA), '{"definitions": {}}')
        self._write_kustomization(folder, {"openapi": {"path": _NO_SCHEMA}})
        self._schema_dropped = True
        return True

    def _merges_into_flux(self) -> bool:
        """Without the schema, a merge patch to a controller's container drops its image and arguments."""
        patches = (data for path, data in self._contents.items() if path not in self.resources)
        return any(b"containers" in data.replace(b"/containers/", b"") for data in patches) and any(
            b"/kustomize-controller:" in self._contents[path] for path in self.resources
        )

    def restore_schema(self, folder: str) -> None:
        if self._schema_dropped:
            self._write_kustomization(folder, {})

    def write(self, path: str, content: str) -> None:
        self._put(path, content.encode(errors="replace"))

    def digest(self) -> bytes:
        """Equal for two stages that hold the same files."""
        summed = hashlib.sha256()
        for path, data in self._contents.items():
            summed.update(f"{path!a}{len(data)}:".encode() + data)
        return summed.digest()

    def save(self, paths: Iterable[str] = ()) -> None:
        """Write these staged files, or else all of them, to the private folder."""
        targets = {self._into / path: self._contents[path] for path in paths or self._contents}
        for folder in {target.parent for target in targets}:
            folder.mkdir(parents=True, exist_ok=True)
        for target, data in targets.items():
            target.write_bytes(data)

    def _put(self, path: str, data: bytes) -> None:
        self._contents[path] = data
        if not self._deferred:
            self.save([path])

    def _kustomization_in(self, folder: str) -> SourceFile | None:
        found = next(filter(None, (self._tree.file(clean(folder, name)) for name in k.FILE_NAMES)), None)
        return SourceFile(found) if found else None

    def _scan(self, folder: str, seen: set[str]) -> Iterator[str]:
        """The resources of a generated kustomization: YAML files, and folders that have their own."""
        for name in self._tree.names(folder):
            path = clean(folder, name)
            if (below := self._tree.folder(path)) is None:
                if name.endswith((".yaml", ".yml")) and self._tree.file(path):
                    yield path
                elif self._tree.omission(path) == IS_LINK:
                    self._skip_link(path)
            elif below not in seen and not any(below == "." or at.startswith(f"{below}/") for at in seen):
                seen.add(below)
                yield from [below] if self._kustomization_in(below) else self._scan(below, seen)

    def _skip_link(self, path: str) -> None:
        message = f"{path} is a symlink, which Flux leaves out of a Git artifact, so it is not applied"
        self.gaps.append(Unchecked(Reason.SYMLINK, message, self._applier.place(), hides=False))

    def _read(self, folder: str, file: SourceFile) -> Json:
        self.kustomizations[folder] = file
        fields = k.read_kustomization(file)
        if isinstance(fields, Fault):
            self.faults.append(fields)
            return {}
        return fields

    def _stage(self, folder: str, fields: Json, file: SourceFile) -> None:
        outer = self._namespace
        self._namespace = outer or text(fields, "namespace")
        for name in k.HELM_FIELDS:
            if fields.pop(name, None) and name != "helmGlobals":
                self._leave_out(Reason.PLUGIN, f"{name} is not run", file.place(name))
        for name in k.RESOURCE_FIELDS:
            if isinstance(listed := fields.get(name), list):
                fields[name] = [kept for item in listed if (kept := self._resource(folder, str(item), file))]
        for name in k.PLUGIN_FIELDS:
            if isinstance(listed := fields.get(name), list):
                fields[name] = [kept for item in listed for kept in self._builtins(folder, str(item), file)]
        if isinstance(listed := fields.get("patches"), list):
            fields["patches"] = [
                item for item in listed if self._is_readable(folder, text(item, "path"), file)
            ]
        fields = k.keep_files(fields, lambda name: self._side_file(folder, name, file))
        for patch in k.inline_patches(fields):
            _refuse_bomb(patch, file)
        if self._lenient:
            fields = k.with_optional_patches(fields, lambda name: self.files[clean(folder, name)].text)
        self._staged[folder], self._started[folder], self._namespace = fields, True, outer
        self._write_kustomization(folder, {})

    def _is_readable(self, folder: str, patch: str, file: SourceFile) -> bool:
        """Flux decrypts a patch before it builds. Encrypted whole, it would match no object here."""
        path = clean(folder, patch)
        if patch and self._copy(path, as_is=True) and _ENCRYPTED_IDENTITY.search(self.files[path].text):
            message = f"the patch {patch} is encrypted, and is left out"
            self._leave_out(Reason.NOT_BUILT, message, file.place_of(patch), hides=False)
            return False
        return True

    def _write_kustomization(self, folder: str, more: Json) -> None:
        self.write(clean(folder, k.FILE_NAMES[0]), _dump({"resources": []} | self._staged[folder] | more))

    def _resource(self, folder: str, name: str, file: SourceFile) -> str | None:
        """Stage a file or a base, and give the name under which kustomize should load it."""
        path = clean(folder, name)
        if not k.is_url(name) and self._copy(path):
            self.resources[path] = self.files[path]
        elif k.is_remote(name):
            self._remote(name, file)
            return None
        elif not (base := self._tree.folder(path)):
            self._missing(name, path, file)
            return None
        elif self._base(base, name, file):
            path = base
        else:
            return None
        return f"./{posixpath.relpath(f'/{path}', f'/{folder}')}"

    def _base(self, base: str, name: str, file: SourceFile) -> bool:
        if self._started.get(base):
            return True
        if base in self._started:
            return self._fail(f"{quote(name)} includes itself, through its own bases. Remove it", name, file)
        if list(self._started.values()).count(False) > MAX_NESTED_BASES:
            return self._fail(f"bases nest deeper than the limit of {MAX_NESTED_BASES}", name, file)
        if not (own := self._kustomization_in(base)):
            fix = absence_of(self._tree, clean(base, k.FILE_NAMES[0]), "") or ". Add one"
            return self._fail(f"the folder {quote(name)} has no kustomization.yaml{fix}", name, file)
        known_faults, fields = len(self.faults), self._read(base, own)
        if len(self.faults) == known_faults and k.is_empty(fields):
            return self._fail(
                f"the kustomization in {quote(name)} is empty. Give it resources: []", name, file
            )
        self._started[base] = False
        self._stage(base, fields, own)
        return True

    def _builtins(self, folder: str, item: str, file: SourceFile) -> Iterator[str]:
        """A generator's, transformer's or validator's configuration, inline, if kustomize has it built in."""
        if k.is_remote(item):
            self._remote(item, file)
            return
        path = clean(folder, item)
        if "\n" in item or item.startswith("{"):
            configurations, place = sound_documents(item, file.name), file.place()
        elif self._tree.folder(path):
            self._leave_out(Reason.PLUGIN, f"the plugins in {item} are not run", file.place_of(item))
            return
        elif self._side_file(folder, item, file):
            configurations, place = self.files[path].documents, file.place_of(item)
        else:
            return
        for value in (configuration.value for configuration in configurations):
            if text(value, "apiVersion") == "builtin" and "Helm" not in text(value, "kind"):
                yield _dump(k.keep_files(value, lambda name: self._side_file(folder, name, file)))
            else:
                # The KSOPS plugin is known to make nothing but Secrets.
                message = f"the plugin {text(value, 'kind')} is not run"
                self._leave_out(Reason.PLUGIN, message, place, hides=text(value, "kind") != "ksops")

    def _side_file(self, folder: str, name: str, file: SourceFile) -> bool:
        """Stage a patch, a generator's input or the like. False if the reference has to go."""
        if k.is_url(name):
            address, place = k.without_credentials(name), file.place_of(name)
            message = f"the remote file {address} is not fetched"
            self.gaps.append(
                Unchecked(Reason.REMOTE_BASE, message, place, False, self._namespace, address=address)
            )
            return False
        path = clean(folder, name)
        return self._copy(path, as_is=True) or self._missing(name, path, file)

    def _copy(self, path: str, *, as_is: bool = False) -> bool:
        """A resource is staged as UTF-8. A generator's input may be binary, and has to stay `as_is`."""
        if path in self.files:
            return True
        if leaves_root(path) or not (found := self._tree.file(path)):
            return False
        data = read_bytes(found)
        content, file = decode(data), SourceFile(found)
        _refuse_bomb(content, file)
        if found.is_symlink():
            message = "read through a symlink, which Flux leaves out of a Git artifact"
            self.gaps.append(Unchecked(Reason.SYMLINK, message, Place(file.name), hides=False))
        if (
            not as_is
            and not json.detect_encoding(data).startswith("utf-8")
            and sum(bool(part.strip()) for part in split_documents(content)) > 1
        ):
            message = "read in full, but Flux reads only the first document of a file that is not UTF-8"
            self.gaps.append(Unchecked(Reason.ENCODING, message, Place(file.name), hides=False))
        if is_sops(content) and ".fluxcd.io/" not in content:
            self.skipped[file.name] = Skip.SOPS
        self._put(path, data if as_is else content.encode(errors="replace"))
        self.files[path] = file
        return True

    def _remote(self, name: str, file: SourceFile) -> None:
        address, place, kinds = k.without_credentials(name), file.place_of(name), kinds_at(name)
        message = f"the remote base {address} is not fetched"
        self.gaps.append(
            Unchecked(Reason.REMOTE_BASE, message, place, True, self._namespace, kinds, address=address)
        )

    def _leave_out(self, reason: Reason, message: str, place: Place, *, hides: bool = True) -> None:
        self.gaps.append(Unchecked(reason, message, place, hides, self._namespace))

    def _missing(self, name: str, path: str, file: SourceFile) -> bool:
        problem = "lies outside the source" if leaves_root(path) else "is not in the source"
        fix = absence_of(self._tree, path, name) or ". Correct the path, or add the file"
        return self._fail(f"{quote(name)} {problem}{fix}", name, file)

    def _fail(self, problem: str, name: str, file: SourceFile) -> bool:
        self.faults.append(Fault(FileRule.BUILD_FAILED, f"{problem}.", file.place_of(name)))
        return False


def absence_of(tree: Tree, path: str, written: str) -> str:
    """The end of a sentence that says why a path is not in the source, if more is known than that."""
    if "${" in written:
        return (
            ": nothing fills in that variable. postBuild changes only the objects that a Kustomization "
            "builds, never its own spec or a kustomization.yaml. Set it in the parent, or write it out"
        )
    reason = tree.omission(path) or odd_space_in(written)
    return f": {reason}" if reason else ""


def _refuse_bomb(content: str, file: SourceFile) -> None:
    """kustomize expands aliases with no limit of its own."""
    if "&" in content and len(_ALIAS.findall(content)) > _HARMLESS_ALIASES:
        sound_documents(content, file.name)


def _dump(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
