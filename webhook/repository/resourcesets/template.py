"""Running a ResourceSet's template on one set of inputs."""

from collections import ChainMap
from collections.abc import Iterable
from typing import Any

from webhook.model.findings import quote
from webhook.model.kube.raw import Json
from webhook.repository.resourcesets.functions import MAX_TEXT, call, is_true, printed
from webhook.repository.resourcesets.syntax import (
    Access,
    Block,
    Jump,
    Literal,
    Node,
    Pipeline,
    Unsupported,
    parse_template,
)

MAX_STEPS = 1_000_000


class TemplateError(Exception):
    """Flux Operator surely fails on this ResourceSet."""


class TemplateRunner:
    """One ResourceSet's templates share a runner, and so its limits."""

    def __init__(self) -> None:
        self._steps = self._size = 0
        self._inputs: Json = {}
        self._output: list[str] = []
        self._variables: ChainMap[str, Any] = ChainMap()

    def render(self, source: str, inputs: Json) -> str:
        """Raises Unsupported or TemplateError."""
        self._inputs, self._output, self._variables = inputs, [], ChainMap({"$": None})
        if self._run(parse_template(source), None):
            raise Unsupported("break or continue outside a range")
        return "".join(self._output)

    def _run(self, nodes: list[Node], dot: Any) -> Jump | None:
        self._count(0)
        for node in nodes:
            if isinstance(node, str):
                self._write(node)
            elif isinstance(node, Pipeline):
                value = self._pipeline(node, dot)
                self._bind(node, [value])
                if not node.variables:
                    self._write("<no value>" if value is None else printed(value))
            elif jump := node if isinstance(node, Jump) else self._block(node, dot):
                return jump
        return None

    def _block(self, block: Block, dot: Any) -> Jump | None:
        value = self._pipeline(block.pipeline, dot)
        self._variables = self._variables.new_child()
        try:
            if block.keyword != "range":
                self._bind(block.pipeline, [value])
                if is_true(value):
                    return self._run(block.body, value if block.keyword == "with" else dot)
                return self._run(block.otherwise, dot)
            for key, item in _items(value):
                self._variables.maps[0].clear()
                self._bind(block.pipeline, [key, item])
                if self._run(block.body, item) == Jump("break"):
                    break
            return None if is_true(value) else self._run(block.otherwise, dot)
        finally:
            self._variables = self._variables.parents

    def _bind(self, pipeline: Pipeline, values: list[Any]) -> None:
        for name, value in zip(reversed(pipeline.variables), reversed(values), strict=False):
            self._scope(name, declares=pipeline.declares)[name] = value

    def _scope(self, name: str, *, declares: bool = False) -> Any:
        for scope in self._variables.maps:
            if declares or name in scope:
                return scope
        raise Unsupported(f"the undefined variable {name}")

    def _pipeline(self, pipeline: Pipeline, dot: Any) -> Any:
        piped: list[Literal | Access] = []
        for first, *arguments in pipeline.commands:
            value = self._term(first, [*arguments, *piped], dot)
            piped = [Literal(value)]
        return value

    def _term(self, term: Literal | Access, arguments: list[Literal | Access], dot: Any) -> Any:
        self._count(0)
        if isinstance(term, Access) and isinstance(term.start, str) and term.start[0] not in "$.":
            if term.start != "inputs" and not term.fields:
                return self._call(term.start, arguments, dot)
            if term.start != "inputs":
                raise Unsupported(f"the function {term.start}")
        if arguments:
            raise Unsupported("a value as if it were a function")
        if isinstance(term, Literal):
            return term.value
        if isinstance(term.start, Pipeline):
            value = self._pipeline(term.start, dot)
        elif term.start.startswith("$"):
            value = self._scope(term.start)[term.start]
        else:
            value = dot if term.start == "." else self._inputs
        for field in term.fields:
            if not isinstance(value, dict):
                raise Unsupported(f"the field {field} of something that is not a mapping")
            if field not in value and not self._inputs:
                raise Unsupported("inputs, and the files give it none")
            if field not in value:
                raise TemplateError(f"a template reads {quote(field)}, which one of its inputs lacks")
            value = value[field]
        return value

    def _call(self, name: str, arguments: list[Literal | Access], dot: Any) -> Any:
        values = (self._term(argument, [], dot) for argument in arguments)
        if name not in ("and", "or") or not arguments:
            result = call(name, list(values))
            self._count(len(result) if isinstance(result, str | list) else 0)
            return result
        for value in values:
            if is_true(value) == (name == "or"):
                break
        return value

    def _write(self, text: str) -> None:
        self._count(len(text))
        self._output.append(text)

    def _count(self, size: int) -> None:
        self._steps, self._size = self._steps + 1, self._size + size
        if self._steps > MAX_STEPS or self._size > MAX_TEXT:
            raise Unsupported(f"more than the limit of {MAX_STEPS:,} steps or {MAX_TEXT >> 20} MiB")


def _items(value: Any) -> Iterable[tuple[Any, Any]]:
    if isinstance(value, dict):
        return sorted(value.items())
    if isinstance(value, list | None):
        return enumerate(value or ())
    raise Unsupported("a range over something that is not a list or a mapping")
