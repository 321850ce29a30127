"""`postBuild` substitution, in the dialect of Flux's envsubst.

An expression whose variable has no known value stays as it is written, so that it can be reported.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from webhook.repository.render.operators import DEFAULTS, apply_operator

_NEXT = re.compile(r"\$\$|\$\{")
_LENGTH = re.compile(r"#(\w+)\}")
_HEAD = re.compile(r"(\w+)(:[-=?+]|=|:(?=[\0-\x7f])|[,^]{1,2}|##?|%%?|/[/#%]?|)")
# An argument is one nested expression or one run of text. Only a replacement's arguments have escapes.
_WORD = re.compile(r"(?:(?!\$\{)[^}])++")
_OFFSET = re.compile(r"(?:(?!\$\{)[^:}])++")
_SEARCHED = re.compile(r"(?:\$\$|\\[/\\]|(?!\$\{)[^/])++")
_REPLACEMENT = re.compile(r"(?:\$\$|\\[/\\]|(?!\$\{)[^}])++")
_ESCAPE = re.compile(r"\$(\$)|\\([/\\])")
_COLONS, _SLASHES, _CLOSE = re.compile(":+"), re.compile("/+"), re.compile(r"\}")
_NAME = re.compile(r"\$\{#?(\w+)")
_EXPRESSION = re.compile(r"\$\{.*\}")
_MOST_NESTED = 100


@dataclass(frozen=True)
class Variables:
    values: Mapping[str, str | None] = field(default_factory=dict)
    """None stands for a variable that is set, to a value that we cannot or must not read."""
    complete: bool = True
    """False where more may be set in the cluster, and then a default cannot be relied on."""
    closed: bool = False
    """No Secret and no unseen ConfigMap could set another variable, so any other is surely unset."""
    unset_is_empty: bool = False
    """Flux is not in strict mode, and replaces a variable that is surely unset with nothing."""
    certain: bool = True
    """False where Flux may find no variable at all, and then leaves the text alone."""


class Expansion(NamedTuple):
    text: str
    unset: tuple[str, ...] = ()
    """The variables that are surely unset and have no default."""
    malformed: str = ""
    """The text from the first expression that Flux refuses, to the end of its line."""


class _Malformed(Exception):
    pass


def expand(text: str, variables: Variables) -> Expansion:
    return _Expander(text, variables).run()


def substitute(text: str, variables: Variables) -> str:
    return expand(text, variables).text


def unresolved_in(text: str) -> list[str]:
    return list(dict.fromkeys(_NAME.findall(text)))


def may_become(written: str, name: str) -> bool:
    """Whether some value of its variables would turn the written text into that name."""
    if "${" not in written:
        return written == name
    start, *rest = _EXPRESSION.split(written)
    return name.startswith(start) and name[len(start) :].endswith(rest[-1]) if rest else written == name


class _Expander:
    def __init__(self, text: str, variables: Variables) -> None:
        self._text, self._variables, self._position = text, variables, 0
        self._unset: dict[str, None] = {}

    def run(self) -> Expansion:
        text, pieces, malformed = self._text, [], ""
        while match := _NEXT.search(text, self._position):
            pieces.append(text[self._position : match.start()])
            self._position = match.end()
            try:
                value = "$" if match[0] == "$$" else self._expression(0)
            except _Malformed:
                value, self._position = None, match.end()
                malformed = malformed or text[match.start() :].partition("\n")[0]
            pieces.append(text[match.start() : self._position] if value is None else value)
        return Expansion("".join([*pieces, text[self._position :]]), tuple(self._unset), malformed)

    def _expression(self, depth: int) -> str | None:
        """The value of the expression whose `${` was just read, or None if that is unknown."""
        if length := self._take(_LENGTH):
            value = self._value(length[1], "")
            return None if value is None else str(len(value.encode()))
        if depth > _MOST_NESTED:
            raise _Malformed
        name, operator = self._require(_HEAD).groups()
        arguments = self._arguments(operator, depth)
        self._require(_CLOSE)
        value = self._value(name, operator)
        if value and operator in DEFAULTS:
            return value
        known = [argument for argument in arguments if argument is not None]
        if value is None or len(known) < len(arguments):
            return None
        try:
            return apply_operator(operator, value, known)
        except ValueError:
            raise _Malformed from None

    def _arguments(self, operator: str, depth: int) -> list[str | None]:
        arguments = []
        if operator in DEFAULTS:
            while not self._at("}"):
                arguments.append(self._argument(_WORD, depth))
        elif operator == ":":
            arguments.append(self._argument(_OFFSET, depth))
            if self._take(_COLONS):
                arguments.append(self._argument(_WORD, depth))
        elif operator.startswith(("#", "%")):
            arguments.append(self._argument(_WORD, depth))
        elif operator.startswith("/"):
            arguments.append(self._argument(_SEARCHED, depth))
            self._require(_SLASHES)
            if not self._at("}"):
                arguments.append(self._argument(_REPLACEMENT, depth))
        return arguments

    def _argument(self, pattern: re.Pattern[str], depth: int) -> str | None:
        if self._at("${"):
            self._position += 2
            return self._expression(depth + 1)
        written = self._require(pattern)[0]
        return _ESCAPE.sub(r"\1\2", written) if pattern in (_SEARCHED, _REPLACEMENT) else written

    def _value(self, name: str, operator: str) -> str | None:
        variables = self._variables
        if name in variables.values:
            return variables.values[name]
        if operator in DEFAULTS:
            return "" if variables.complete else None
        if variables.closed:
            self._unset[name] = None
        return "" if variables.closed and variables.unset_is_empty else None

    def _at(self, start: str) -> bool:
        return self._text.startswith(start, self._position)

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self._text, self._position):
            self._position = match.end()
        return match

    def _require(self, pattern: re.Pattern[str]) -> re.Match[str]:
        if not (match := self._take(pattern)):
            raise _Malformed
        return match
