"""Files and lines: where an object, or one of its fields, was written."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json, dig, mapping, name_of, namespace_of, ref_of, text
from webhook.model.rule import Field
from webhook.repository.render.variables import may_become
from webhook.repository.yaml.documents import Document, decode, read_bytes, sound_documents

if TYPE_CHECKING:
    from webhook.repository.render.builds import Rendered

STDIN = "<stdin>"

_copies: dict[Path, Path] = {}


class Place(NamedTuple):
    file: str
    line: int = 1

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


def shown(path: Path) -> str:
    """A path as reports give it: from the working folder if it lies there, and else in full."""
    name, here = path.as_posix(), Path.cwd().as_posix()
    for copy, original in _copies.items():
        if f"{name}/".startswith(f"{copy}/"):
            name = original.as_posix() + name.removeprefix(copy.as_posix())
    return "." if name == here else name.removeprefix(f"{here.rstrip('/')}/")


@contextmanager
def shown_as(copy: Path, original: Path) -> Iterator[None]:
    """Give the files in a temporary copy of a folder the names of the originals."""
    _copies[copy] = original
    try:
        yield
    finally:
        del _copies[copy]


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
    final: bool = False
    """It is known that nothing substitutes its variables, so Flux takes a `${NAME}` in it as it is."""
    template: "tuple[Manifest, Field] | None" = None
    """The ResourceSet that makes it, and the field that holds its template."""
    rendered: "Rendered | None" = None
    """The way to the whole of it, where `object` has only what the rules read."""
    namespace_assumed: bool = False
    """It names no namespace, and was given the default one."""

    @cached_property
    def ref(self) -> str:
        return ref_of(self.object)

    def move_to(self, namespace: str) -> None:
        self.object = self.object | {"metadata": mapping(self.object, "metadata") | {"namespace": namespace}}
        self.ref, self.namespace_assumed = ref_of(self.object), True

    def place(self, *field: str | int) -> Place:
        return Place(self.file.name, self._written.line(*field) if self._written else 1)

    def written(self, *field: str | int) -> Any:
        """The field as it stands in the file, before patches and variables."""
        return _at(self._written.value, field) if self._written else None

    def place_of_expression(self, start: str) -> Place | None:
        """The first `${...}` that starts so, in the object's own document or else in a file that edits it."""
        whole_name = r"(?!\w)" if re.fullmatch(r"\$\{\w+", start) else ""
        pattern = re.compile(rf"(?<!\$){re.escape(start)}{whole_name}")
        texts = (
            [(self.file, self._written.source.text, self._written.source.first_line)] if self._written else []
        )
        for file, content, first_line in (*texts, *((editor, editor.text, 1) for editor in self.editors)):
            if match := pattern.search(content):
                return Place(file.name, first_line + content.count("\n", 0, match.start()))
        return None

    def edge_place(self, dependency: str) -> Place:
        """The `dependsOn` entry for a dependency, which may stand in a patch."""
        matches = {
            index: (text(entry, "name") == name_of(dependency), text(entry, "namespace") != "")
            for index, entry in (*self._entries.get(name_of(dependency), ()), *self._entries.get("", ()))
            if may_become(text(entry, "name"), name_of(dependency))
            and may_become(text(entry, "namespace") or namespace_of(self.ref), namespace_of(dependency))
        }
        if matches:
            return self.place("spec", "dependsOn", max(matches, key=matches.__getitem__))
        return self._patched_entry(name_of(dependency)) or self.place("spec", "dependsOn")

    @cached_property
    def _entries(self) -> dict[str, list[tuple[int, Any]]]:
        """The `dependsOn` entries as they are written, by name. Those with a variable stand under none."""
        listed, found = self.written("spec", "dependsOn"), dict[str, list[tuple[int, Any]]]()
        for index, entry in enumerate(listed if isinstance(listed, list) else []):
            name = text(entry, "name")
            found.setdefault("" if "${" in name else name, []).append((index, entry))
        return found

    @cached_property
    def _written(self) -> Document | None:
        if self.document:
            return self.document
        if self.template:
            maker, field = self.template
            held = maker._written
            return held and Document(_at(held.value, field), held.source, (*held.within, *field))
        same_kind = [item for item in self.file.documents if text(item.value, "kind") == self.kind.name]
        named = [item for item in same_kind if text(item.value, "metadata", "name") == self.built_name]
        return max(named or same_kind, key=self._likeness, default=None)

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


def _at(value: Any, field: Field) -> Any:
    for step in field:
        is_index = isinstance(step, int) and isinstance(value, list) and step < len(value)
        value = value[step] if is_index else dig(value, str(step))
    return value
