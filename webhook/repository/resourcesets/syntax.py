"""Parsing the Go templates of a ResourceSet, whose actions stand between `<<` and `>>`."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

_OPEN = re.compile(r"<<(-[ \t\r\n])?")
_COMMENT = re.compile(r"/\*.*?\*/([ \t\r\n]-)?>>", re.DOTALL)
_TOKEN = re.compile(
    r"""(?P<close>[ \t\r\n]+->>|[ \t\r\n]*>>)|[ \t\r\n]*(?:
        (?P<string>"(?:\\.|[^"\\\n])*+"|`[^`]*`) | (?P<number>-?(?:0|[1-9]\d{0,17})(?![\w.]))
        | (?P<mark>:=|[=|,(]) | (?P<name>\$\w*|[A-Za-z_]\w*|\)|(?=\.\w))(?P<fields>(?:\.[A-Za-z_]\w*)*)
        | (?P<dot>\.))""",
    re.VERBOSE,
)
_SPACE = " \t\r\n"
_CONSTANTS = {"true": True, "false": False, "nil": None}
_MOST_NESTED = 50


class Unsupported(Exception):
    """The template needs something that is not rendered here. The message completes "it uses ..."."""


class Literal(NamedTuple):
    value: Any


class Access(NamedTuple):
    """A function, a `$variable`, the dot or a pipeline in brackets, and the fields that follow it."""

    start: "str | Pipeline"
    fields: tuple[str, ...] = ()


class Pipeline(NamedTuple):
    commands: list[list[Literal | Access]]
    variables: tuple[str, ...] = ()
    declares: bool = False


class Block(NamedTuple):
    keyword: str
    pipeline: Pipeline
    body: "list[Node]"
    otherwise: "list[Node]"


class Jump(NamedTuple):
    keyword: str


Node = str | Pipeline | Block | Jump
_Token = str | Literal | Access


@lru_cache(maxsize=256)
def parse_template(source: str) -> list[Node]:
    """Raises Unsupported, also for a template that Go would refuse."""
    nodes, ending = _parse_nodes(_split(source), 0)
    if ending:
        raise Unsupported("an end or an else that closes nothing")
    return nodes


def _split(source: str) -> Iterator[str | list[_Token]]:
    """Runs of text, and the tokens of each action."""
    position, trims = 0, False
    while True:
        start = _OPEN.search(source, position)
        text = source[position : start.start() if start else None]
        text = text.lstrip(_SPACE) if trims else text
        yield text.rstrip(_SPACE) if start and start[1] else text
        if not start:
            return
        if comment := _COMMENT.match(source, start.end()):
            position, trims = comment.end(), bool(comment[1])
            continue
        tokens, position = list[_Token](), start.end()
        while (match := _TOKEN.match(source, position)) and not match["close"] and match[0].strip():
            tokens.append(_token(match))
            position = match.end()
        if not (match and match["close"] and tokens):
            raise Unsupported("an action that could not be parsed")
        position, trims = match.end(), match["close"].endswith("->>")
        yield tokens


def _token(match: re.Match[str]) -> _Token:
    if written := match["string"]:
        try:
            return Literal(written[1:-1] if written[0] == "`" else json.loads(written))
        except ValueError:
            raise Unsupported("an unusual escape in a string") from None
    if match["number"]:
        return Literal(int(match["number"]))
    if match["mark"]:
        return match["mark"]
    if match["name"] in _CONSTANTS and not match["fields"]:
        return Literal(_CONSTANTS[match["name"]])
    return Access(match["name"] or ".", tuple((match["fields"] or "").split(".")[1:]))


def _parse_nodes(parts: Iterator[str | list[_Token]], depth: int) -> tuple[list[Node], list[_Token]]:
    """The nodes up to an `end` or an `else`, and that action."""
    nodes: list[Node] = []
    for part in parts:
        if isinstance(part, str):
            nodes.append(part)
        elif _keyword(part) in ("end", "else"):
            return nodes, part
        elif _keyword(part) in ("if", "range", "with"):
            nodes.append(_parse_block(part, parts, depth + 1))
        elif _keyword(part) in ("break", "continue"):
            nodes.append(Jump(_keyword(part)))
        else:
            nodes.append(_parse_action(part))
    return nodes, []


def _parse_block(opening: list[_Token], parts: Iterator[str | list[_Token]], depth: int) -> Block:
    if depth > _MOST_NESTED:
        raise Unsupported(f"more than {_MOST_NESTED} nested blocks")
    keyword, pipeline, otherwise = _keyword(opening), _parse_action(opening[1:]), list[Node]()
    body, ending = _parse_nodes(parts, depth)
    if _keyword(ending) == "else" and _keyword(ending[1:]) == keyword != "range":
        return Block(keyword, pipeline, body, [_parse_block(ending[1:], parts, depth + 1)])
    if ending == [Access("else")]:
        otherwise, ending = _parse_nodes(parts, depth)
    if ending != [Access("end")]:
        raise Unsupported(f"a block of {keyword} with no end")
    return Block(keyword, pipeline, body, otherwise)


def _parse_action(tokens: list[_Token]) -> Pipeline:
    at = next((index for index, token in enumerate(tokens[:4]) if token in (":=", "=")), -1)
    variables = tuple(_keyword([token]) for token in tokens[: max(at, 0) : 2])
    if not all(name.startswith("$") for name in variables):
        raise Unsupported("an assignment that could not be parsed")
    pipeline, closing = _parse_pipeline(iter(tokens[at + 1 :]), 0)
    if closing:
        raise Unsupported("a bracket that closes nothing")
    return Pipeline(pipeline.commands, variables, declares=at > 0 and tokens[at] == ":=")


def _parse_pipeline(tokens: Iterator[_Token], depth: int) -> tuple[Pipeline, Access | None]:
    """The commands up to the end or a closing bracket, and that bracket."""
    commands, closing = [list[Literal | Access]()], None
    for token in tokens:
        if token == "|":
            commands.append([])
        elif token == "(" and depth < _MOST_NESTED:
            inner, bracket = _parse_pipeline(tokens, depth + 1)
            if not bracket:
                raise Unsupported("a bracket that is not closed")
            commands[-1].append(Access(inner, bracket.fields))
        elif isinstance(token, str):
            raise Unsupported(f"a misplaced {token}")
        elif isinstance(token, Access) and token.start == ")":
            closing = token
            break
        else:
            commands[-1].append(token)
    if not all(commands):
        raise Unsupported("an empty command")
    return Pipeline(commands), closing


def _keyword(tokens: list[_Token]) -> str:
    first = tokens[0] if tokens else None
    return (
        first.start if isinstance(first, Access) and isinstance(first.start, str) and not first.fields else ""
    )
