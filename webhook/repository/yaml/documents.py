"""Files as people save them, read into the documents that kubectl would see."""

import errno
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from webhook.errors import FluxwardError
from webhook.model.kube.yamltext import TOO_DEEP, BrokenYaml, OverLimit, index_lines, parse_yaml
from webhook.model.rule import Field

# Several times the largest bundles of CRDs that people commit.
MAX_FILE_BYTES = 32 * 2**20

_BEFORE_SEPARATOR = re.compile(r"^(?=---(?:\s|#|$))", re.MULTILINE)
_NOT_CONTENT = re.compile(r"^(?:%(?:YAML|TAG) .*|---#.*)", re.MULTILINE)
_SURROGATE_ESCAPE = re.compile(r"\\u[dD]")
_SPACE = re.compile(r"\s*")
# A file is read to find the clusters, again for each build, and again at the base. Callers share the values.
_LONGEST_KEPT = 4096
_parse_again = lru_cache(maxsize=16_384)(parse_yaml)
_index_again = lru_cache(maxsize=4096)(index_lines)


class Broken(NamedTuple):
    """A document that cannot be parsed."""

    line: int
    problem: str
    text: str
    first_line: int = 1


@dataclass
class _Text:
    """One document's text. Its lines are worked out only when a finding needs them."""

    text: str
    first_line: int

    @cached_property
    def lines(self) -> dict[Field, int]:
        return (_index_again if len(self.text) <= _LONGEST_KEPT else index_lines)(self.text)


@dataclass(frozen=True, slots=True)
class Document:
    value: Any
    source: _Text
    within: Field = ()
    """Where it stands in a `List`."""

    def line(self, *field: str | int) -> int:
        """The line of that field, or of the nearest one around it that is written out."""
        path = (*self.within, *field)
        while path and path not in self.source.lines:
            path = path[:-1]
        return self.source.first_line + self.source.lines.get(path, 0)


def read_bytes(path: Path) -> bytes:
    """Raises FluxwardError, naming the file."""
    try:
        with path.open("rb") as stream:
            return read_stream(stream, str(path))
    except OSError as error:
        problem = "it is a symlink loop" if error.errno == errno.ELOOP else error.strerror
        raise FluxwardError(f"{path}: cannot be read: {problem}") from None


def read_stream(stream: BinaryIO, name: str) -> bytes:
    blocks, size = [], 0
    while block := stream.read(2**16):
        blocks.append(block)
        size += len(block)
        if size > MAX_FILE_BYTES:
            raise OverLimit(f"{name}: refused: it is larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
    return b"".join(blocks)


def decode(data: bytes) -> str:
    """Text with plain line ends. Files that were joined together can have a byte order mark on any line."""
    text = data.decode(json.detect_encoding(data), errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\n\ufeff", "\n")


def read_documents(text: str, name: str, *, unique_keys: bool = False) -> Iterator[Document | Broken]:
    """Each document that is not empty, with a `List` opened. A broken one does not hide the others.

    kubectl takes the last of a repeated key, and kustomize refuses it. Raises OverLimit, naming the file.
    """
    try:
        for item in _json_documents(text) or _yaml_documents(text, unique_keys):
            yield from _opened(item) if isinstance(item, Document) else [item]
    except OverLimit as error:
        raise OverLimit(f"{name}: refused: {error}") from None


def sound_documents(text: str, name: str) -> list[Document]:
    return [item for item in read_documents(text, name) if isinstance(item, Document)]


def split_documents(text: str) -> list[str]:
    return _BEFORE_SEPARATOR.split(text)


def _yaml_documents(text: str, unique_keys: bool) -> Iterator[Document | Broken]:
    line = 1
    for part in split_documents(text):
        source = _Text(_NOT_CONTENT.sub("", part) if "%" in part or "---#" in part else part, line)
        try:
            parse = _parse_again if len(part) <= _LONGEST_KEPT else parse_yaml
            values = parse(source.text, unique_keys=unique_keys)
            yield from (Document(value, source) for value in values if value is not None)
        except BrokenYaml as error:
            yield Broken(line + min(error.line, part.rstrip().count("\n")), str(error), part, line)
        line += part.count("\n")


def _json_documents(text: str) -> list[Document]:
    """JSON objects one after another, as jq prints them. Nothing if the text is anything else."""
    documents, decoder, position, line = [], json.JSONDecoder(), 0, 1
    while (space := _SPACE.match(text, position)) and (start := space.end()) < len(text):
        if text[start] != "{":
            return []
        line += space[0].count("\n")
        try:
            value, position = decoder.raw_decode(text, start)
        except ValueError:
            return []
        except RecursionError:
            raise OverLimit(TOO_DEEP) from None
        part = text[start:position]
        documents.append(Document(value, _Text(_SURROGATE_ESCAPE.sub(r"\\u0", part), line)))
        line += part.count("\n")
    return documents


def _opened(document: Document) -> Iterator[Document]:
    value = document.value
    kind = value.get("kind") if isinstance(value, dict) else None
    if not (isinstance(kind, str) and kind.endswith("List") and isinstance(value.get("items"), list)):
        yield document
        return
    for index, item in enumerate(value["items"]):
        if isinstance(item, dict) and kind != "List":
            item = {"apiVersion": value.get("apiVersion"), "kind": kind.removesuffix("List")} | item
        yield from _opened(Document(item, document.source, (*document.within, "items", index)))
