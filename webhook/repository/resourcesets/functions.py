"""The template functions that public fleets use: Go's own, slim-sprig's, `toYaml` and `slugify`.

Each takes only the types for which its result is known to be Go's. Any other call is Unsupported.
"""

import base64
import hashlib
import json
import operator
import re
from collections.abc import Callable
from typing import Any

from webhook.repository.resourcesets.go_yaml import to_yaml
from webhook.repository.resourcesets.syntax import Unsupported

MAX_TEXT = 32 * 2**20
_MOST_REPEATS = 10_000
_MOST_VALUES = 200_000
_LONGEST_SLUG = 63
_VERB = re.compile(r"%(.?)", re.DOTALL)
_PLAIN_DECIMAL = re.compile(r"-?\d{1,6}\.(?!0000)\d+")
_ESCAPED_IN_JSON = re.compile("[<>&\u2028\u2029]")
# These give the right result whatever stands in the place of an unresolved `${variable}`.
_CARRY_VARIABLES = {"quote", "squote", "toYaml", "mustToYaml", "toJson", "toString", "print", "printf"}
_CARRY_VARIABLES |= {"indent", "nindent", "list", "dict", "join", "default", "ternary"}


def call(name: str, arguments: list[Any]) -> Any:
    if name not in _FUNCTIONS:
        raise Unsupported(f"the function {name}")
    types, function = _FUNCTIONS[name]
    if types is not None and not (
        len(types) == len(arguments)
        and all(wanted in (object, type(value)) for wanted, value in zip(types, arguments, strict=True))
    ):
        raise Unsupported(f"{name} with unusual arguments")
    if name not in _CARRY_VARIABLES:
        _require_known(*arguments)
    try:
        return function(*arguments)
    except (TypeError, ValueError, LookupError):
        raise Unsupported(f"{name} with unusual arguments") from None


def is_true(value: Any) -> bool:
    _require_known(value)
    return bool(value)


def printed(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str | int) or (isinstance(value, float) and _PLAIN_DECIMAL.fullmatch(str(value))):
        return str(value)
    raise Unsupported("a list, a mapping or an unusual value as text")


def _require_known(*values: Any) -> None:
    if any(isinstance(value, str) and "${" in value for value in values):
        raise Unsupported("the value of a variable that is unresolved")


def _bounded(value: Any) -> Any:
    """A list may hold another many times over, and so be vast when it is written out."""
    pending, size = [value], 0
    for _ in range(_MOST_VALUES):
        if not pending:
            return value
        item = pending.pop()
        pending += (
            [*item, *item.values()] if isinstance(item, dict) else item if isinstance(item, list) else ()
        )
        size += len(item) if isinstance(item, str) else 0
        if size > MAX_TEXT or len(pending) > _MOST_VALUES:
            break
    raise ValueError


def _go_quoted(text: str) -> str:
    if not re.sub("[\n\t\r]", "", text).isprintable():
        raise ValueError
    return json.dumps(text, ensure_ascii=False)


def _printf(layout: str, *values: Any) -> str:
    rest = list(values)

    def fill(verb: re.Match[str]) -> str:
        if verb[1] == "%":
            return "%"
        value = rest.pop(0)
        if {"s": str, "q": str, "d": int, "t": bool, "v": type(value)}[verb[1]] is not type(value):
            raise TypeError
        return _go_quoted(printed(value)) if verb[1] == "q" else printed(value)

    result = _VERB.sub(fill, layout)
    if rest:
        raise ValueError
    return result


def _compare(test: Callable[[Any, Any], bool], left: Any, right: Any) -> bool:
    if type(left) is not type(right) or not isinstance(left, str | int):
        raise TypeError
    return test(left, right)


def _index(held: Any, *keys: Any) -> Any:
    for key in keys:
        if isinstance(held, dict) and isinstance(key, str):
            held = held.get(key)
        elif isinstance(held, list) and type(key) is int and key >= 0:
            held = held[key]
        else:
            raise TypeError
    return held


def _integer(value: Any) -> int:
    if isinstance(value, int | float) or re.fullmatch(r"0|-?[1-9][0-9]{0,17}", value):
        return int(value)
    raise ValueError


def _indent(width: int, text: str) -> str:
    return _replace("\n", "\n" + " " * _count(width), " " * width + text)


def _replace(old: str, new: str, text: str) -> str:
    if text.count(old) * len(new) > MAX_TEXT:
        raise ValueError
    return text.replace(old, new)


def _join(separator: str, items: list[Any]) -> str:
    if len(separator) * len(items) > MAX_TEXT:
        raise ValueError
    return separator.join(map(printed, _bounded(items)))


def _count(count: int) -> int:
    if not 0 <= count <= _MOST_REPEATS:
        raise ValueError
    return count


def _ascii(text: str) -> str:
    """Go counts bytes and has its own rules of case, so other text could come out differently."""
    if not text.isascii():
        raise ValueError
    return text


def _slugify(text: str) -> str:
    words = re.sub("[\"']", "", _ascii(text)).replace("&", "and").replace("@", "at").lower()
    slug = re.sub(r"[^a-z0-9_]+", "-", words).strip("-_")
    if len(slug) <= _LONGEST_SLUG:
        return slug
    return slug[: _LONGEST_SLUG + 1].rpartition("-")[0] or slug[:_LONGEST_SLUG]


def _to_json(value: Any) -> str:
    written = json.dumps(_bounded(value), ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    return _ESCAPED_IN_JSON.sub(lambda char: f"\\u{ord(char[0]):04x}", written)


def _has(item: str, items: list[Any]) -> bool:
    _require_known(*items)
    return item in items


def _present(values: tuple[Any, ...]) -> list[str]:
    return [printed(value) for value in values if value is not None]


# The types of the arguments, or None for any number of them, and the function.
_FUNCTIONS: dict[str, tuple[tuple[type, ...] | None, Callable[..., Any]]] = {
    "not": ((object,), operator.not_),
    "eq": (
        None,
        lambda left, right, *more: any(_compare(operator.eq, left, item) for item in (right, *more)),
    ),
    "ne": (None, lambda left, right: _compare(operator.ne, left, right)),
    "lt": ((int, int), operator.lt),
    "le": ((int, int), operator.le),
    "gt": ((int, int), operator.gt),
    "ge": ((int, int), operator.ge),
    "len": ((object,), lambda held: len(held.encode() if isinstance(held, str) else held)),
    "index": (None, _index),
    "print": (None, lambda *texts: "".join(texts)),
    "printf": (None, _printf),
    "default": ((object, object), lambda fallback, value: value if is_true(value) else fallback),
    "empty": ((object,), operator.not_),
    "coalesce": (None, lambda *values: next(filter(None, values), None)),
    "ternary": ((object, object, bool), lambda yes, no, test: yes if test else no),
    "quote": (None, lambda *values: " ".join(map(_go_quoted, _present(values)))),
    "squote": (None, lambda *values: " ".join(f"'{text}'" for text in _present(values))),
    "toString": ((object,), printed),
    "int": ((object,), _integer),
    "int64": ((object,), _integer),
    "add": (None, lambda *values: sum(map(_integer, values))),
    "add1": ((object,), lambda value: _integer(value) + 1),
    "sub": ((object, object), lambda left, right: _integer(left) - _integer(right)),
    "until": ((int,), lambda count: list(range(_count(count)))),
    "upper": ((str,), lambda text: _ascii(text).upper()),
    "lower": ((str,), lambda text: _ascii(text).lower()),
    "trim": ((str,), lambda text: _ascii(text).strip(" \t\n\r\v\f")),
    "trimAll": ((str, str), lambda chars, text: text.strip(chars)),
    "trimPrefix": ((str, str), lambda prefix, text: text.removeprefix(prefix)),
    "trimSuffix": ((str, str), lambda suffix, text: text.removesuffix(suffix)),
    "trunc": ((int, str), lambda count, text: _ascii(text)[count:] if count < 0 else _ascii(text)[:count]),
    "replace": ((str, str, str), _replace),
    "contains": ((str, str), lambda part, text: part in text),
    "hasPrefix": ((str, str), lambda prefix, text: text.startswith(prefix)),
    "hasSuffix": ((str, str), lambda suffix, text: text.endswith(suffix)),
    "indent": ((int, str), _indent),
    "nindent": ((int, str), lambda width, text: "\n" + _indent(width, text)),
    "splitList": ((str, str), lambda separator, text: text.split(separator)),
    "join": ((str, list), _join),
    "list": (None, lambda *values: list(values)),
    "first": ((list,), lambda items: items[0] if items else None),
    "last": ((list,), lambda items: items[-1] if items else None),
    "has": ((str, list), _has),
    "dict": (None, lambda *pairs: dict(zip(map(printed, pairs[::2]), pairs[1::2], strict=True))),
    "get": ((dict, str), lambda held, key: held.get(key, "")),
    "hasKey": ((dict, str), operator.contains),
    "b64enc": ((str,), lambda text: base64.b64encode(text.encode()).decode()),
    "sha256sum": ((str,), lambda text: hashlib.sha256(text.encode()).hexdigest()),
    "slugify": ((str,), _slugify),
    "toJson": ((object,), _to_json),
    "toYaml": ((object,), lambda value: to_yaml(_bounded(value))),
    "mustToYaml": ((object,), lambda value: to_yaml(_bounded(value))),
}
