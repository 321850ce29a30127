"""`postBuild` substitution, in the dialect of Flux's envsubst.

An expression whose variable has no known value stays as it is written, so that it can be reported.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

# Flux gives `:?` and `:+` no meaning of their own.
DEFAULTS = (":-", ":=", ":?", ":+", "=")

_INTEGER = re.compile(r"[-+]?[0-9]{1,18}")
_RANGE = r"(\\.|[^-\]\\])(?:-(\\.|[^-\]\\]))?"
_GLOB_PART = re.compile(rf"(\*+)|(\?)|\[(\^?+)((?:{_RANGE})+)\]|\\(.)|([^\[\\])", re.DOTALL)


def apply_operator(operator: str, value: str, arguments: list[str]) -> str:
    """Raises ValueError where Flux crashes."""
    if operator in DEFAULTS:
        return value or "".join(arguments)
    if operator in ("^", "^^", ",", ",,"):
        count = len(value) if len(operator) == 2 else 1
        return "".join(_recase(char, upper=operator[0] == "^") for char in value[:count]) + value[count:]
    if operator in ("#", "##"):
        return _trim_start(value, arguments[0], longest=operator == "##")
    if operator in ("%", "%%"):
        # Flux reverses the pattern too, so a [class] in it does not work.
        return _trim_start(value[::-1], arguments[0][::-1], longest=operator == "%%")[::-1]
    if operator == ":":
        return _slice(value, arguments)
    return _replace(operator, value, *arguments) if arguments else value


def _recase(char: str, *, upper: bool) -> str:
    changed = char.upper() if upper else char.lower()
    return changed if len(changed) == 1 else char


def _trim_start(value: str, pattern: str, *, longest: bool) -> str:
    lengths = range(1, len(value) + 1)
    if glob := _compile_glob(pattern):
        for length in reversed(lengths) if longest else lengths:
            if glob.fullmatch(value, 0, length):
                return value[length:]
    return value


def _compile_glob(pattern: str) -> re.Pattern[str] | None:
    """None for a malformed pattern, which matches nothing."""
    chunks, position = [""], 0
    while position < len(pattern):
        if not (part := _GLOB_PART.match(pattern, position)):
            return None
        position = part.end()
        if part[1]:
            chunks.append("")
        elif part[4]:
            ends = [(low[-1], (high or low)[-1]) for low, high in re.findall(_RANGE, part[4], re.DOTALL)]
            ranges = "|".join(f"[{re.escape(low)}-{re.escape(high)}]" for low, high in ends if low <= high)
            chunks[-1] += f"(?{'!' if part[3] else '='}{ranges or '(?!)'})."
        else:
            chunks[-1] += "." if part[2] else re.escape(part[7] or part[8])
    # Atomic groups keep the time linear in the number of stars.
    middle = "".join(f"(?>.*?{chunk})" for chunk in chunks[1:-1])
    return re.compile(chunks[0] + middle + (f".*{chunks[-1]}" if len(chunks) > 1 else ""), re.DOTALL)


def _slice(value: str, arguments: list[str]) -> str:
    if not all(map(_INTEGER.fullmatch, arguments)):
        return value
    data, (start, *length) = value.encode(), map(int, arguments)
    start = max(0, len(data) + start) if start < 0 else start
    end = start + length[0] if length else len(data)
    if end < min(start, len(data)):
        raise ValueError("a negative length")
    return data[start:end].decode(errors="replace")


def _replace(operator: str, value: str, old: str, new: str | None = None) -> str:
    if operator == "/#":
        return new + value.removeprefix(old) if new is not None and value.startswith(old) else value
    if operator == "/%":
        return value.removesuffix(old) + new if new is not None and value.endswith(old) else value
    return value.replace(old, new or "", -1 if operator == "//" else 1)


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
    """No unseen Secret or ConfigMap could set another variable, so any other is surely unset."""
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
