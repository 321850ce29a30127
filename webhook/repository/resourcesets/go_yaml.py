"""Writing a value as Go's YAML library does.

Flux Operator turns each entry of `resources` into YAML before it runs it as a template. Which scalars get
quotes then decides whether a rendered value is text.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

import yaml

from webhook.model.kube.yamltext import read_plain

_Dumper = yaml.CSafeDumper if yaml.__with_libyaml__ else yaml.SafeDumper
_TIME = re.compile(r"[-+]?[0-9][0-9_]*(:[0-5]?[0-9])+(\.[0-9_]*)?|\d{4}-\d\d?-\d\d?([Tt ]\d\d?:.*)?")
_KEY_PART = re.compile(r"([0-9]{1,18})|(.)", re.DOTALL)


def to_yaml(value: Any) -> str:
    start = [yaml.StreamStartEvent(), yaml.DocumentStartEvent(explicit=False)]
    end = [yaml.DocumentEndEvent(explicit=False), yaml.StreamEndEvent()]
    written: str = yaml.emit([*start, *_events(value), *end], Dumper=_Dumper, allow_unicode=True)
    return written[:-4] if written.endswith("\n...\n") else written


def _events(value: Any) -> Iterator[yaml.Event]:
    if isinstance(value, dict):
        yield yaml.MappingStartEvent(None, None, True, flow_style=False)
        for key in sorted(value, key=_natural_order):
            yield from _events(key)
            yield from _events(value[key])
        yield yaml.MappingEndEvent()
    elif isinstance(value, list):
        yield yaml.SequenceStartEvent(None, None, True, flow_style=False)
        for item in value:
            yield from _events(item)
        yield yaml.SequenceEndEvent()
    elif isinstance(value, str):
        yield yaml.ScalarEvent(None, None, (True, True), value, style=_style(value))
    else:
        yield yaml.ScalarEvent(None, None, (True, True), json.dumps(value))


def _style(text: str) -> str | None:
    """With none, the emitter adds single quotes where the syntax needs them."""
    if "\n" in text:
        return "|"
    try:
        return None if isinstance(read_plain(text), str) and not _TIME.fullmatch(text) else '"'
    except ValueError:
        return '"'


def _natural_order(key: str) -> list[tuple[bool, int, str]]:
    """Letters come last, and a run of digits counts as a number."""
    return [(char.isalpha(), int(digits or 0), digits or char) for digits, char in _KEY_PART.findall(key)]
