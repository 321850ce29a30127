"""Reading a cron expression, and working out when it fires, as robfig/cron 3 does for Flux Operator.

No Python library matches that dialect. Times are seconds since the epoch.
"""

import calendar
import math
import re
from datetime import datetime, timedelta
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


_MINUTE, _HOUR = 60, 3600
# robfig/cron gives up after this many years, which is enough to reach a 29 February.
_YEARS_SEARCHED = 5


def next_trigger(cron: Cron, zone: ZoneInfo, after: float) -> int | None:
    """The first time later than `after` at which it fires, or None if there is none within five years.

    It moves forward by months, then days, then hours, then minutes, as that library does, because the answer
    around a daylight-saving change depends on the steps. A local time that is skipped does not fire on that
    day, and one that occurs twice fires twice.
    """
    if not (cron.minutes and cron.hours and cron.months):
        return None
    search = _Search(cron, zone, math.floor(after) + 1)
    last_year = search.local.year + _YEARS_SEARCHED
    while search.local.year <= last_year:
        if search.month() and search.day() and search.hour() and search.minute() and search.second():
            return search.time
    return None


class _Search:
    """Each step moves on until its field matches. It returns False if a larger field must be checked anew."""

    def __init__(self, cron: Cron, zone: ZoneInfo, start: int) -> None:
        self._cron, self._zone, self._moved = cron, zone, False
        self._go_to(start)

    def month(self) -> bool:
        while self.local.month not in self._cron.months:
            self._rewind_once(day=1, hour=0, minute=0, second=0)
            self._add_days(calendar.monthrange(self.local.year, self.local.month)[1])
            if self.local.month == 1:
                return False
        return True

    def day(self) -> bool:
        while not self._day_matches():
            self._rewind_once(hour=0, minute=0, second=0)
            self._add_days(1)
            if hour := self.local.hour:  # in some zones daylight saving skips midnight
                self._go_to(self.time + (24 - hour if hour > 12 else -hour) * _HOUR)
            if self.local.day == 1:
                return False
        return True

    def hour(self) -> bool:
        while self.local.hour not in self._cron.hours:
            self._rewind_once(minute=0, second=0)
            self._go_to(self.time + _HOUR)
            if self.local.hour == 0:
                return False
        return True

    def minute(self) -> bool:
        while self.local.minute not in self._cron.minutes:
            self._next_minute()
            if self.local.minute == 0:
                return False
        return True

    def second(self) -> bool:
        if self.local.second == 0:
            return True
        self._next_minute()
        return False

    def _day_matches(self) -> bool:
        matches = (self.local.day in self._cron.days, self.local.isoweekday() % 7 in self._cron.weekdays)
        return any(matches) if self._cron.either_day else all(matches)

    def _next_minute(self) -> None:
        self._moved = True
        self._go_to(self.time - self.local.second + _MINUTE)

    def _rewind_once(self, **smaller_fields: int) -> None:
        """The first move starts from the beginning of the month, day or hour that did not match."""
        if not self._moved:
            self._moved = True
            self._go_to_local(self.local.replace(**smaller_fields))  # type: ignore[arg-type]

    def _add_days(self, days: int) -> None:
        self._go_to_local(self.local + timedelta(days))

    def _go_to_local(self, local: datetime) -> None:
        """A local time that is skipped or repeated is resolved as Go's time.Date resolves it."""
        wall = calendar.timegm(local.timetuple())
        self._go_to(wall - self._offset(wall - self._offset(wall)))

    def _offset(self, time: int) -> int:
        return calendar.timegm(datetime.fromtimestamp(time, self._zone).timetuple()) - time

    def _go_to(self, time: int) -> None:
        self.time, self.local = time, datetime.fromtimestamp(time, self._zone)
