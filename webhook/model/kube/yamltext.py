"""One YAML document, built from libyaml's events.

PyYAML's own loaders refuse an anchor that is defined twice and a tag that they don't know, read scalars
differently from kubectl, and put no bound on aliases.
"""

import base64
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import yaml
from yaml import AliasEvent, MappingEndEvent, MappingStartEvent, ScalarEvent, SequenceStartEvent

from webhook.errors import FluxwardError
from webhook.model.rule import Field

# etcd takes 1.5 MiB an object, and a value needs at least two bytes of it.
MAX_ALIASED_VALUES = 1_000_000
MAX_ALIASED_TEXT = 64 * 2**20
MAX_NESTING = 500
TOO_DEEP = f"it nests deeper than the limit of {MAX_NESTING} levels"

_Parser = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader
_CORE = "tag:yaml.org,2002:"
_TYPED = {f"{_CORE}{name}" for name in ("bool", "int", "float", "null")}
_NO_KEY, _MERGE = object(), object()
# Deep enough for items[0].spec.chart.spec.sourceRef.name.
_INDEXED_NESTING = 10

Scalar = str | int | float | bool | None


class BrokenYaml(Exception):
    def __init__(self, problem: str, line: int) -> None:
        super().__init__(problem)
        self.line = line
        """Counted from zero, within the text that was parsed."""


class OverLimit(FluxwardError):
    """Input past a stated limit."""


@dataclass(slots=True)
class _Open:
    """A mapping or a list that has not ended yet."""

    value: Any
    anchor: str | None
    values_before: int
    text_before: int
    key: Any = _NO_KEY
    keys: set[Any] | None = None
    """The keys so far, where a repeated one is an error."""


def parse_yaml(text: str, *, unique_keys: bool = False, most: tuple[int, int] | None = None) -> list[Any]:
    """The value of each document. An alias shares its anchor's value. Raises BrokenYaml or OverLimit.

    `most` bounds the values and the letters of all the documents together, with their aliases expanded.
    """
    top = current = _Open([], None, 0, 0)
    stack: list[_Open] = []
    anchors: dict[str, tuple[Any, int, int]] = {}
    values = letters = aliased_values = aliased_letters = 0
    for event in _events(text):
        if most and (values > most[0] or letters > most[1]):
            raise OverLimit(f"it has more than {most[0]:,} values or {most[1]:,} letters")
        kind = type(event)
        try:
            if kind is ScalarEvent:
                value = _scalar(event)
                values, letters = values + 1, letters + len(event.value)
                if event.anchor:
                    anchors[event.anchor] = (value, 1, len(event.value))
                if value == "<<" and current.key is _NO_KEY and not event.style:
                    value = _MERGE if type(current.value) is dict else value
            elif kind is MappingStartEvent or kind is SequenceStartEvent:
                if len(stack) >= MAX_NESTING:
                    raise OverLimit(TOO_DEEP)
                stack.append(current)
                current = _Open({} if kind is MappingStartEvent else [], event.anchor, values, letters)
                current.keys = set() if unique_keys else None
                anchors.pop(event.anchor, None)
                values += 1
                continue
            elif kind is MappingEndEvent or kind is yaml.SequenceEndEvent:
                ended, current = current, stack.pop()
                value = ended.value
                if ended.anchor:
                    size = (values - ended.values_before, letters - ended.text_before)
                    anchors.setdefault(ended.anchor, (value, *size))
            elif kind is AliasEvent:
                if event.anchor not in anchors:
                    # It may be a password that begins with a star, so it is not quoted.
                    raise ValueError("an alias has no finished anchor before it. If it is text, quote it")
                value, count, length = anchors[event.anchor]
                values, aliased_values = values + count, aliased_values + count
                letters, aliased_letters = letters + length, aliased_letters + length
                if aliased_values > MAX_ALIASED_VALUES or aliased_letters > MAX_ALIASED_TEXT:
                    raise OverLimit(
                        f"its aliases expand past the limit of {MAX_ALIASED_VALUES:,} values "
                        f"or {MAX_ALIASED_TEXT >> 20} MiB"
                    )
            else:
                continue
            _put(current, value)
        except ValueError as error:
            raise BrokenYaml(str(error), event.start_mark.line) from None
    documents: list[Any] = top.value
    return documents


def is_well_formed(text: str) -> bool:
    """Only the syntax is checked, which libyaml can do without making a value."""
    try:
        parser: Any = _Parser(text)
        if hasattr(parser, "raw_parse"):
            parser.raw_parse()
        else:
            parse_yaml(text)
    except (yaml.YAMLError, BrokenYaml):
        return False
    return True


def index_lines(text: str) -> dict[Field, int]:
    """The line, from zero, of each key and list item near the top of a document."""
    lines: dict[Field, int] = {}
    # For each open list, the index of its next item; for a mapping, its current key or None between keys.
    steps: list[Any] = []
    try:
        for event in _events(text):
            if isinstance(event, yaml.CollectionEndEvent):
                steps.pop()
            elif not isinstance(event, yaml.NodeEvent):
                continue
            else:
                is_key = bool(steps) and steps[-1] is None
                if is_key:
                    steps[-1] = getattr(event, "value", "")
                if len(steps) <= _INDEXED_NESTING and event.start_mark:
                    lines.setdefault(tuple(steps), event.start_mark.line)
                if isinstance(event, yaml.CollectionStartEvent):
                    steps.append(None if isinstance(event, MappingStartEvent) else 0)
                    continue
                if is_key:
                    continue
            if steps:
                steps[-1] = steps[-1] + 1 if isinstance(steps[-1], int) else None
    except BrokenYaml:
        pass  # JSON that is not also YAML: the lines so far still hold
    return lines


def _events(text: str) -> Iterator[Any]:
    try:
        yield from iter(_Parser(text).get_event, None)
    except yaml.MarkedYAMLError as error:
        if "nesting depth" in (error.problem or ""):  # libyaml looks ahead, and can meet its own limit first
            raise OverLimit(TOO_DEEP) from None
        # An unclosed quote or a key with no colon is noticed further down than where it starts.
        at_start = (error.context or "").startswith("while scanning") and error.context_mark
        mark = at_start or error.problem_mark
        problem = " ".join(filter(None, [error.problem, error.context]))
        raise BrokenYaml(problem, mark.line if mark else 0) from None
    except yaml.reader.ReaderError as error:
        line = text.encode()[: error.position].count(b"\n")
        raise BrokenYaml("it holds a control character", line) from None


def _scalar(event: ScalarEvent) -> Any:
    if event.tag is None:
        return event.value if event.style else read_plain(event.value)
    if event.tag == f"{_CORE}binary":
        return base64.b64decode(event.value).decode(errors="replace")
    return read_plain(event.value) if event.tag in _TYPED else event.value


def _put(into: _Open, value: Any) -> None:
    if type(into.value) is list:
        into.value.append(value)
    elif into.key is _NO_KEY:
        into.key = value if type(value) is str or value is _MERGE else as_key(value)
        if into.keys is not None and value is not _MERGE:
            if into.key in into.keys:
                raise ValueError(f"the key {into.key} is there twice")
            into.keys.add(into.key)
    else:
        if into.key is not _MERGE:
            into.value[into.key] = value
        else:
            # As in kubectl, a merge also replaces the keys that stand above it.
            for merged in reversed(value) if isinstance(value, list) else [value]:
                if not isinstance(merged, dict):
                    raise ValueError("<< takes a mapping, or a list of mappings")
                into.value.update(merged)
        into.key = _NO_KEY


def _spellings(*words: str) -> list[str]:
    return [form for word in words for form in (word, word.title(), word.upper())]


_WORDS: dict[str, Scalar] = {
    **dict.fromkeys(_spellings("y", "yes", "true", "on"), True),
    **dict.fromkeys(_spellings("n", "no", "false", "off"), False),
    **dict.fromkeys(["", "~", *_spellings("null")]),
}
_NOT_FINITE = re.compile(r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)")
_INTEGER = re.compile(r"[-+]?(?:0[xX][0-9a-fA-F]+|0[oO][0-7]+|0[bB][01]+|(0[0-7]*)|[1-9][0-9]{0,19})")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
# Go writes a whole float below this without an exponent, so it arrives as an integer.
_WRITTEN_IN_FULL = 1e21


def read_plain(text: str) -> Scalar:
    """An unquoted scalar as kubectl reads it, which is neither YAML 1.1 nor 1.2.

    `y` and `off` are booleans and `1e3` is a number, while `22:00`, dates and a bare `=` are text. Raises
    ValueError for infinity and NaN, which no Kubernetes object can hold.
    """
    if text in _WORDS:
        return _WORDS[text]
    if text[0] not in "0123456789+-.":
        return text
    if _NOT_FINITE.fullmatch(text):
        raise ValueError(f"{text} is not a number that JSON can hold. Put it in quotes")
    digits = text.replace("_", "")
    if match := _INTEGER.fullmatch(digits):
        whole = int(digits, 8 if match[1] else 0)
        if -(2**63) <= whole < 2**64:
            return whole
    if _FLOAT.fullmatch(digits) and math.isfinite(number := float(digits)):
        return int(number) if number.is_integer() and abs(number) < _WRITTEN_IN_FULL else number
    return text


def as_key(value: object) -> str:
    """A mapping's key in JSON, where every key is text. Raises ValueError if it has no such form."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, str | int | float):
        return str(value)
    raise ValueError("a key must be text, not null, a list or a mapping")
