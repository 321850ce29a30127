"""Files and lines: where an object, or one of its fields, was written."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from webhook.model.kinds import Kind
from webhook.model.raw import Json, dig, name_of, namespace_of, ref_of, text
from webhook.repository.render.variables import may_become
from webhook.repository.yaml.documents import Document, decode, read_bytes, sound_documents

STDIN = "<stdin>"


class Place(NamedTuple):
    file: str
    line: int = 1

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


def shown(path: Path) -> str:
    """A path as reports give it: from the working folder if it lies there, and else in full."""
    here = Path.cwd()
    return (path.relative_to(here) if path.is_relative_to(here) else path).as_posix()


class SourceFile:
    """A file that is parsed only if something has to be found in it. No path means standard input."""

    def __init__(self, path: Path | None) -> None:
        self.path = path

    @cached_property
    def name(self) -> str:
        return shown(self.path) if self.path else STDIN

    @cached_property
    def text(self) -> str:
        return decode(read_bytes(self.path)) if self.path and not self.path.is_dir() else ""

    @cached_property
    def documents(self) -> list[Document]:
        return sound_documents(self.text, self.name)

    def place(self, *field: str | int) -> Place:
        """A field of the file's first document."""
        return Place(self.name, self.documents[0].line(*field) if self.documents else 1)

    def place_of(self, words: str) -> Place:
        """The first line with these words outside a comment."""
        match = re.search(rf"^[^#\n]*?(?<![\w./-]){re.escape(words)}(?![\w./-])", self.text, re.MULTILINE)
        return Place(self.name, self.text.count("\n", 0, match.end()) + 1 if match else 1)


@dataclass(eq=False)
class Manifest:
    """An object as it would reach the API server, and the way back to its source."""

    kind: Kind
    object: Json
    file: SourceFile
    document: Document | None = None
    """Known at once for a file that was read as it is. For a rendered object it is looked for."""
    built_name: str = ""
    """Its name before variables were substituted."""
    editors: tuple[SourceFile, ...] = ()
    """The kustomizations and patches that may have changed it."""

    @cached_property
    def ref(self) -> str:
        return ref_of(self.object)

    def place(self, *field: str | int) -> Place:
        return Place(self.file.name, self._written.line(*field) if self._written else 1)

    def edge_place(self, dependency: str) -> Place:
        """The `dependsOn` entry for a dependency, which may stand in a patch."""
        listed = dig(self._written.value, "spec", "dependsOn") if self._written else None
        matches = {
            index: (text(entry, "name") == name_of(dependency), text(entry, "namespace") != "")
            for index, entry in enumerate(listed if isinstance(listed, list) else [])
            if may_become(text(entry, "name"), name_of(dependency))
            and may_become(text(entry, "namespace") or namespace_of(self.ref), namespace_of(dependency))
        }
        if matches:
            return self.place("spec", "dependsOn", max(matches, key=matches.__getitem__))
        return self._patched_entry(name_of(dependency)) or self.place("spec", "dependsOn")

    @cached_property
    def _written(self) -> Document | None:
        if self.document:
            return self.document
        same_kind = [item for item in self.file.documents if text(item.value, "kind") == self.kind.name]
        return max(same_kind, key=self._likeness, default=None)

    def _likeness(self, document: Document) -> tuple[int, bool]:
        """kustomize may have added a prefix or a suffix to the name, and replaced the namespace."""
        name, namespace = name_of(ref_of(document.value)), namespace_of(ref_of(document.value))
        return len(name) if name in self.built_name else 0, namespace == namespace_of(self.ref)

    def _patched_entry(self, name: str) -> Place | None:
        entry = re.compile(rf"""(?:name|value)["']?: *["']?{re.escape(name)}(?![\w.-])""")
        own_name = re.compile(rf"(?<![\w.-]){re.escape(name_of(self.ref))}(?![\w.-])")
        for editor in sorted(self.editors, key=lambda editor: not own_name.search(editor.text)):
            for field in re.finditer("dependsOn", editor.text):
                block_end = f"{editor.text}metadata:".find("metadata:", field.end())
                if match := entry.search(editor.text, field.end(), block_end):
                    return Place(editor.name, editor.text.count("\n", 0, match.start()) + 1)
        return None
