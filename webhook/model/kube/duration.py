"""Durations as Go reads and writes them, and Kubernetes timestamps."""

import re
from datetime import UTC, datetime
from functools import lru_cache

_SECONDS = {"ns": 1e-9, "us": 1e-6, "\u00b5s": 1e-6, "\u03bcs": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3600}
_PART = rf"([0-9]+(?:\.[0-9]*)?|\.[0-9]+)({'|'.join(_SECONDS)})"
_WHOLE = re.compile(rf"[-+]?(?:0|(?:{_PART})+)")
LONGEST_DURATION = 64
_MOST_SECONDS = 2**63 / 1e9  # Go counts nanoseconds in an int64


def parse_duration(value: object) -> float | None:
    """Seconds in a Go duration such as `1h30m`, or None if Go would refuse it. Go has no `d`."""
    return _parse(value) if isinstance(value, str) and len(value) <= LONGEST_DURATION else None


@lru_cache(maxsize=512)
def _parse(value: str) -> float | None:
    if not _WHOLE.fullmatch(value):
        return None
    seconds = sum(float(number) * _SECONDS[unit] for number, unit in re.findall(_PART, value))
    if seconds >= _MOST_SECONDS:
        return None
    return -seconds if value[0] == "-" else seconds


def positive_duration(value: object) -> float | None:
    seconds = parse_duration(value)
    return seconds if seconds is not None and seconds > 0 else None


def format_duration(seconds: float) -> str:
    """The shortest Go duration for that time, to the millisecond: `90` gives `1m30s`."""
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    hours, minutes = divmod(minutes, 60)
    parts = [(hours, "h"), (minutes, "m"), (milliseconds / 1000, "s")]
    return "".join(f"{count:.10g}{unit}" for count, unit in parts if count) or "0s"


def parse_time(value: object) -> float | None:
    """Seconds since the epoch for an RFC 3339 timestamp, or None."""
    try:
        moment = datetime.fromisoformat(value) if isinstance(value, str) else None
    except ValueError:
        return None
    return moment.timestamp() if moment and moment.tzinfo else None


def format_time(seconds: float) -> str:
    """An RFC 3339 timestamp in UTC, to the second, as Kubernetes writes them."""
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
