"""When a wake-up may be sent: the least gap, and backing off from ones that do not help.

The value that we give `requestedAt` records the wake-up, so a new leader keeps the same pace.
"""

import re
from datetime import UTC, datetime
from typing import NamedTuple

from webhook.model.duration import parse_time
from webhook.rules.waits.waking import RETRY, WakeRequest

# With nothing changed, Flux evidently sees something that we do not, and its own retries carry on.
_MOST_REPEATS = 4
# Flux retries a dependency this often by default, so a real change never waits longer on our backoff.
_LONGEST_AFTER_A_CHANGE = 30.0
# Each retry that fails sends an alert. Flux's own backoff ends at 15 minutes.
_SHORTEST_RETRY, _LONGEST_RETRY = 20.0, 120.0
_CLOCK_SKEW = 60.0
_MOST_COUNTED = 20

_VALUE = re.compile(r"(\S{20,32}) fluxward:([a-z]+):([0-9a-f]{10}):([0-9]{1,2})")


class Wakeup(NamedTuple):
    time: float
    reason: str
    evidence: str
    streak: int
    """How many wake-ups this wait has had. Zero once the wait is seen to end."""

    def __str__(self) -> str:
        moment = datetime.fromtimestamp(self.time, UTC).isoformat(timespec="milliseconds")
        return f"{moment.replace('+00:00', 'Z')} fluxward:{self.reason}:{self.evidence}:{self.streak}"


def read_wakeup(request: str) -> Wakeup | None:
    """The wake-up behind a value of `requestedAt`, if it is one of ours."""
    match = _VALUE.fullmatch(request)
    moment = parse_time(match[1]) if match else None
    return Wakeup(moment, match[2], match[3], int(match[4])) if match and moment is not None else None


def next_wakeup(call: WakeRequest, last: Wakeup | None, now: float) -> Wakeup:
    return Wakeup(now, call.reason, call.evidence, min(_streak(call, last) + 1, _MOST_COUNTED))


def due(call: WakeRequest, gap: float, last: Wakeup | None, since: float, now: float) -> float | None:
    """When to send it, or None for never. `since` is when its evidence was first seen."""
    streak = _streak(call, last)
    repeat = bool(last and streak and last.evidence == call.evidence)
    if call.follow_up and (repeat or not streak):
        return None
    if call.reason == RETRY:
        pause = min(_SHORTEST_RETRY * 2.0 ** (streak - 1), _LONGEST_RETRY)
    elif repeat and (streak >= _MOST_REPEATS or not call.certain):
        return None
    elif repeat:
        pause = gap * 2.0**streak
    else:
        pause = min(gap * 2.0 ** (streak - 2), _LONGEST_AFTER_A_CHANGE)
    # A time far ahead of our clock is wrong, and must not hold the object back until then.
    if last is None or last.time > now + _CLOCK_SKEW:
        return since + call.grace
    return max(since + call.grace, last.time + max(gap, pause))


def _streak(call: WakeRequest, last: Wakeup | None) -> int:
    """Moving on to wait for something else is progress."""
    return last.streak if last and last.reason == call.reason else 0
