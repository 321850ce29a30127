"""Which window an object names, and when one is open: from each time that an entry fires, for its length."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from webhook.model import names
from webhook.model.cron import Cron, load_zone, next_trigger, parse_cron
from webhook.model.kube.duration import parse_duration
from webhook.model.kube.raw import Json, labels_of, text
from webhook.model.stored.policy import ScheduleEntry

# Any fixed time will do, as long as the five years after it have a 29 February. This is 1 January 2026.
_SOME_TIME = 1_767_225_600


class _Entry(NamedTuple):
    cron: Cron
    zone: ZoneInfo
    length: float


def restricts(window: Sequence[ScheduleEntry]) -> bool:
    """False for a window that is always open: an empty one, or one with `@every` or a length of zero."""
    return bool(_entries(window))


def next_opening(window: Sequence[ScheduleEntry], now: float) -> float | None:
    """`now` if it is open, and None if it does not open within five years."""
    entries = _entries(window)
    if not entries:
        return now
    starts = (next_trigger(entry.cron, entry.zone, now - entry.length) for entry in entries)
    return min((max(start, now) for start in starts if start is not None), default=None)


def next_change(window: Sequence[ScheduleEntry], now: float) -> float | None:
    """When one of its entries next opens or shuts. Another entry may keep the window open across that."""
    changes = [
        start if start > now else start + entry.length
        for entry in _entries(window)
        if (start := next_trigger(entry.cron, entry.zone, now - entry.length)) is not None
    ]
    return min(changes, default=None)


def never_fires(cron: str) -> bool:
    """Whether a valid expression names no day that exists, as `0 0 30 2 *` does."""
    parsed = parse_cron(cron)
    return parsed is not None and next_trigger(parsed, load_zone("UTC"), _SOME_TIME) is None


def _entries(window: Sequence[ScheduleEntry]) -> list[_Entry]:
    """Empty if the window is always open."""
    entries = [_entry(entry.cron, entry.time_zone, entry.window) for entry in window]
    return [entry for entry in entries if entry] if all(entries) else []


@lru_cache(maxsize=1024)
def _entry(cron: str, zone: str, window: str) -> _Entry | None:
    parsed, length = parse_cron(cron), parse_duration(window)
    return _Entry(parsed, load_zone(zone), length) if parsed and length else None


def window_of(obj: Json) -> str:
    return text(labels_of(obj), names.WINDOW_LABEL)
