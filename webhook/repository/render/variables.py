"""`postBuild` substitution, in the dialect of Flux's envsubst.

An expression whose variable has no known value stays as it is written, so that it can be reported.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

_NEXT = re.compile(r"\$\$|\$\{")
_NEXT_WITHIN = re.compile(r"\$\{|\}")
_HEAD = re.compile(r"(#?)(\w+)(:[-=?+]|=|:|\^\^?|,,?|##?|%%?|/[/#%]?|(?=\}))")
_NAME = re.compile(r"\$\{#?(\w+)")
_EXPRESSION = re.compile(r"\$\{.*\}")
_SLICE = re.compile(r"([-+]?[0-9]{1,18})(?::+([-+]?[0-9]{1,18}))?")
_REPLACEMENT = re.compile(r"((?:\\.|[^/\\])+)/+(.*)", re.DOTALL)
_ESCAPED = re.compile(r"\\([/\\])")
# Flux gives `:?` and `:+` no meaning of their own.
_DEFAULTS = (":-", ":=", ":?", ":+", "=")
_MOST_NESTED = 20


@dataclass(frozen=True)
class Variables:
    values: Mapping[str, str | None] = field(default_factory=dict)
    """None stands for a variable that is set, to a value that we cannot or must not read."""
    complete: bool = True
    """False where more may be set in the cluster, and then a default cannot be relied on."""


def substitute(text: str, variables: Variables) -> str:
    pieces, position = [], 0
    while match := _NEXT.search(text, position):
        pieces.append(text[position : match.start()])
        value, position = ("$", match.end()) if match[0] == "$$" else _expand(text, match.end(), variables, 0)
        pieces.append(text[match.start() : position] if value is None else value)
    return "".join([*pieces, text[position:]])


def unresolved_in(text: str) -> list[str]:
    return list(dict.fromkeys(_NAME.findall(text)))


def may_become(written: str, name: str) -> bool:
    """Whether some value of its variables would turn the written text into that name."""
    start, *rest = _EXPRESSION.split(written)
    return name.startswith(start) and name[len(start) :].endswith(rest[-1]) if rest else written == name


def _expand(text: str, position: int, variables: Variables, depth: int) -> tuple[str | None, int]:
    """The value of the expression whose `${` ends at that position, and where the expression ends."""
    head = _HEAD.match(text, position)
    if head is None or depth > _MOST_NESTED:
        return None, position
    pieces: list[str | None] = []
    position = head.end()
    while (match := _NEXT_WITHIN.search(text, position)) and match[0] != "}":
        pieces.append(text[position : match.start()])
        inner, position = _expand(text, match.end(), variables, depth + 1)
        pieces.append(inner)
    if match is None:
        return None, len(text)
    pieces.append(text[position : match.start()])
    argument = None if None in pieces else "".join(filter(None, pieces))

    counted, name, operator = head.groups()
    value = variables.values.get(name, "" if variables.complete and operator in _DEFAULTS else None)
    if value is not None and operator in _DEFAULTS:
        return value or argument, match.end()
    if value is None or argument is None:
        return None, match.end()
    return str(len(value.encode())) if counted else _apply(operator, value, argument), match.end()


def _apply(operator: str, value: str, argument: str) -> str | None:
    match operator[:1]:
        case "^" | ",":
            count = len(value) if len(operator) == 2 else 1
            return (value[:count].upper() if operator[0] == "^" else value[:count].lower()) + value[count:]
        case "#" | "%":
            return _trim(value, argument, at_start=operator[0] == "#", longest=len(operator) == 2)
        case ":":
            return _slice(value, argument)
        case "/":
            return _replace(operator, value, argument)
    return value


def _trim(value: str, pattern: str, *, at_start: bool, longest: bool) -> str:
    lengths = range(1, len(value) + 1)
    for length in reversed(lengths) if longest else lengths:
        if fnmatchcase(value[:length] if at_start else value[-length:], pattern):
            return value[length:] if at_start else value[:-length]
    return value


def _slice(value: str, argument: str) -> str:
    match = _SLICE.fullmatch(argument)
    if match is None:
        return value
    rest = value[int(match[1]) :]
    return rest if match[2] is None else rest[: int(match[2])]


def _replace(operator: str, value: str, argument: str) -> str | None:
    match = _REPLACEMENT.fullmatch(argument)
    if match is None:
        return None
    old, new = (_ESCAPED.sub(r"\1", part) for part in match.groups())
    if operator == "/#":
        return new + value.removeprefix(old) if new and value.startswith(old) else value
    if operator == "/%":
        return value.removesuffix(old) + new if new and value.endswith(old) else value
    return value.replace(old, new, -1 if operator == "//" else 1)
