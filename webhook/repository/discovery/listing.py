"""The YAML and JSON files under a folder, and those of their Flux objects that no cluster applies."""

import os
import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from webhook.errors import FluxwardError
from webhook.kinds import APPLIER_KINDS, kind_of, spec_of
from webhook.model.kube.raw import ref_of
from webhook.model.kube.yamltext import OverLimit
from webhook.repository.contents import Reason, Unchecked, Unreached
from webhook.repository.render.kustomization import FILE_NAMES, is_kustomization
from webhook.repository.yaml.documents import MAX_FILE_BYTES, Broken, read_documents
from webhook.repository.yaml.places import Place, SourceFile, shown

MAX_ENTRIES = 500_000
_SUFFIXES = (".yaml", ".yml", ".json")


@dataclass
class Listing:
    files: dict[Path, SourceFile] = field(default_factory=dict)
    gaps: list[Unchecked] = field(default_factory=list)


def list_files(folder: Path, untracked: Container[str] = ()) -> Listing:
    """In name order, without hidden folders. Symlinks come last, and only if they lead somewhere new.

    `untracked` has the full paths that Git ignores.
    """
    listing, seen, links = Listing(), {folder}, list[Path]()
    folders = [(folder, folder)]
    while folders or links:
        if folders:
            at, real = folders.pop()
            children = [child for child in _children(at) if child.path not in untracked]
            links += [at / child.name for child in children if child.is_symlink()]
            found = [
                (at / child.name, real / child.name)
                for child in children
                if not child.is_symlink() and (child.is_dir() or _has_manifest_name(child.name))
            ]
        else:
            link = links.pop(0)
            if not link.exists() or link.parent.resolve().is_relative_to(link.resolve()):
                message = "not followed: it is a symlink loop, or leads nowhere"
                listing.gaps.append(Unchecked(Reason.SYMLINK, message, Place(shown(link)), hides=False))
                continue
            found = [(link, link.resolve())]
        for item, real in found:
            if real in seen:
                continue
            seen.add(real)
            if item.is_dir():
                if not item.name.startswith(".") and item.name != "node_modules":
                    folders.append((item, real))
            elif _may_be_manifest(item):
                listing.files[item] = SourceFile(item)
        if len(seen) > MAX_ENTRIES:
            raise OverLimit(f"{folder}: refused: it holds more than the limit of {MAX_ENTRIES:,} files")
    listing.files = dict(sorted(listing.files.items(), key=lambda pair: pair[0].parts))
    return listing


def _children(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as children:
            return sorted(children, key=lambda child: child.name)
    except OSError as error:
        raise FluxwardError(f"{folder}: cannot be read: {error.strerror}") from None


def _has_manifest_name(name: str) -> bool:
    return name.lower().endswith(_SUFFIXES) or name in FILE_NAMES


def _may_be_manifest(file: Path) -> bool:
    if not (_has_manifest_name(file.name) and file.is_file()):
        return False
    return file.suffix.lower() != ".json" or file.stat().st_size <= MAX_FILE_BYTES  # a larger one is data


_GROUPS = "|".join(re.escape(kind.group) for kind in APPLIER_KINDS)
_APPLIER = re.compile(rf"""apiVersion["']?: *["']?(?:{_GROUPS})/""")


def unreached_in(file: SourceFile) -> Iterator[Unreached]:
    if not _APPLIER.search(file.text) or is_kustomization(file):
        return
    for item in read_documents(file.text, file.name):
        if isinstance(item, Broken):
            if _APPLIER.search(item.text):
                yield Unreached("", "", Place(file.name, item.line))
        elif (kind := kind_of(item.value)) and spec_of(kind).reconciler:
            yield Unreached(kind.name, ref_of(item.value).removeprefix("/"), Place(file.name, item.line()))
