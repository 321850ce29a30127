"""Reading a cron expression in the dialect of robfig/cron 3, which Flux Operator uses.

No Python library matches that dialect. `rules/schedule/triggers.py` works out when an expression fires.
"""

import re
from functools import cache
from importlib import resources
from typing import NamedTuple
from zoneinfo import ZoneInfo

from webhook.model.kube.duration import parse_duration

_DESCRIPTORS = {
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
    "@monthly": "0 0 1 * *",
    "@weekly": "0 0 * * 0",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@hourly": "0 * * * *",
}
_NUMBER = re.compile(r"\+?[0-9]{1,18}")


class Cron(NamedTuple):
    """The values that each field matches. Sunday is weekday 0."""

    minutes: frozenset[int]
    hours: frozenset[int]
    days: frozenset[int]
    months: frozenset[int]
    weekdays: frozenset[int]
    either_day: bool
    """Neither the day of month nor the weekday is `*`, so a day needs to match only one of them."""


class _Field(NamedTuple):
    name: str
    low: int
    high: int
    words: tuple[str, ...] = ()


_FIELDS = (
    _Field("minute", 0, 59),
    _Field("hour", 0, 23),
    _Field("day of month", 1, 31),
    _Field(
        "month", 1, 12, ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
    ),
    _Field("weekday", 0, 6, ("sun", "mon", "tue", "wed", "thu", "fri", "sat")),
)


@cache
def time_zones() -> frozenset[str]:
    """The names that Go's LoadLocation knows, from the tzdata package and not from the host."""
    return frozenset(resources.files("tzdata").joinpath("zones").read_text().split()) | {"", "Local"}


def check_time_zone(zone: str) -> str:
    if zone not in time_zones():
        raise ValueError(f"unknown time zone {zone!r}. Use an IANA name such as Europe/Berlin")
    return zone


@cache
def load_zone(zone: str) -> ZoneInfo:
    """One of `time_zones()`, read from the tzdata package. "Local" is UTC, so the host never matters."""
    name = "UTC" if check_time_zone(zone) in ("", "Local") else zone
    with resources.files("tzdata").joinpath("zoneinfo", *name.split("/")).open("rb") as file:
        return ZoneInfo.from_file(file, key=name)


def parse_cron(cron: str) -> Cron | None:
    """None for `@every`, which names no time of day. Raises ValueError as `check_cron` does."""
    rest = check_cron(cron).strip()
    if rest.startswith("@every "):
        return None
    texts = _DESCRIPTORS.get(rest, rest).split()
    minutes, hours, days, months, weekdays = (
        frozenset(value for part in filter(None, text.split(",")) for value in _range(field, part))
        for field, text in zip(_FIELDS, texts, strict=True)
    )
    return Cron(minutes, hours, days, months, weekdays, not (_has_star(texts[2]) or _has_star(texts[4])))


def check_cron(cron: str, *, zoned: bool = True) -> str:
    """Raise ValueError, saying why, unless Flux Operator can parse the expression.

    `zoned` says that the entry has a timeZone. Only without one may the expression name its own.
    """
    rest = cron.strip() if zoned else cron
    if not zoned and rest.startswith(("TZ=", "CRON_TZ=")):
        zone, _, rest = rest.partition("=")[2].partition(" ")
        check_time_zone(zone)
        rest = rest.strip()
    if rest.startswith("@every "):
        if parse_duration(rest.removeprefix("@every ")) is None:
            raise ValueError(f"{cron!r} needs a duration after @every, such as 6h")
    elif rest.startswith("@"):
        if rest not in _DESCRIPTORS:
            raise ValueError(f"unknown descriptor {cron!r}. Use @every or one of {', '.join(_DESCRIPTORS)}")
    elif len(fields := rest.split()) != len(_FIELDS):
        raise ValueError(f"{cron!r} has {len(fields)} fields. Give five: minute, hour, day, month, weekday")
    else:
        for field, ranges in zip(_FIELDS, fields, strict=True):
            for part in filter(None, ranges.split(",")):
                if not _range(field, part):
                    raise ValueError(
                        f"{field.name} {part!r} is invalid in {cron!r}. "
                        f"Use {field.low} to {field.high}, a rising range, a step or *"
                    )
    return cron


def _range(field: _Field, part: str) -> range:
    """The values of one item in a comma-separated list. Empty if the item is invalid."""
    span, stepped, step = part.partition("/")
    if stepped and not (_NUMBER.fullmatch(step) and int(step) > 0):
        return range(0)
    ends = span.split("-")
    values = [field.low, field.high] if ends[0] in ("*", "?") else [_value(field, end) for end in ends]
    if len(values) > 2 or not field.low <= values[0] <= values[-1] <= field.high:
        return range(0)
    last = field.high if stepped and len(values) == 1 else values[-1]
    return range(values[0], last + 1, int(step or 1))


def _has_star(text: str) -> bool:
    """With a step above 1, a star counts as a plain list of values."""
    parts = (part.partition("/") for part in text.split(","))
    return any(span.startswith(("*", "?")) and int(step or 1) == 1 for span, _, step in parts)


def _value(field: _Field, word: str) -> int:
    if word.lower() in field.words:
        return field.low + field.words.index(word.lower())
    return int(word) if _NUMBER.fullmatch(word) else -1
