"""What the webhook would change in an object, field by field."""

from collections.abc import Iterator
from typing import Any, NamedTuple


class FieldChange(NamedTuple):
    field: str
    old: Any
    """None where the field is added."""
    new: Any
    """None where it is removed."""


def changes(old: Any, new: Any, field: str = "") -> Iterator[FieldChange]:
    """A mutation shares all that it leaves alone, so Helm values and dashboards are never walked."""
    if old is new:
        return
    if isinstance(new, dict) and isinstance(old, dict | None):
        for key in (old or {}) | new:
            step = f".{key}" if key.isidentifier() else f'["{key}"]'
            yield from changes((old or {}).get(key), new.get(key), f"{field}{step}".removeprefix("."))
    elif isinstance(new, list) and isinstance(old, list) and len(old) == len(new):
        for index, item in enumerate(new):
            yield from changes(old[index], item, f"{field}[{index}]")
    elif old != new:
        yield FieldChange(field, old, new)
