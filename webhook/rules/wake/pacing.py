"""When a wake-up may be sent: the least gap, and backing off from ones that do not help.

The value that we give `requestedAt` records the wake-up, so a new leader keeps the same pace.
"""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from typing import NamedTuple

from cachetools import FIFOCache

from webhook.model.kube.duration import parse_time
from webhook.rules.wake.recovery import Recovery
from webhook.rules.wake.waking import RETRY, WakeRequest

GUESSES = (RETRY, Recovery.WEBHOOK)
"""The reasons of wake-ups that are sent without knowing whether the wait is over."""

# With nothing changed, Flux evidently sees something that we do not, and its own retries carry on.
_MOST_REPEATS = 4
# Flux retries a dependency this often by default, so a real change never waits longer on our backoff.
_LONGEST_AFTER_A_CHANGE = 30.0
# Each retry that fails sends an alert. Flux's own backoff ends at 15 minutes.
_SHORTEST_RETRY, _LONGEST_RETRY = 20.0, 120.0
# Flux reports one cause at a time. An object that keeps naming new ones is unlikely to be getting anywhere.
_MOST_CAUSES_IN_A_ROW = 10
# With the default gap these span four minutes, which outlasts a dead node's place in the Service.
_MOST_OUTAGE_TRIES = 8
# Flux cuts a message to 20,000 characters, which can name about this many objects.
_MOST_SUBJECTS = 512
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


@dataclass(slots=True)
class WakeHistory:
    """The wake-ups that one object has had, as far as this replica knows."""

    last: Wakeup | None = None
    woken_for: FIFOCache[str, float] = field(default_factory=partial(FIFOCache, _MOST_SUBJECTS))
    """When it was last woken for each cause of a failure, by subject. It is emptied once it is ready."""
    lacked_at: float = 0
    """When a cause of its failure was last known to stand."""

    def add(self, wakeup: Wakeup, subjects: tuple[str, ...] = ()) -> None:
        self.last = wakeup
        self.woken_for.update(dict.fromkeys(subjects, wakeup.time))

    def restore(self, last: Wakeup | None, woken_for: dict[str, float]) -> None:
        """Take back a wake-up that was not stored."""
        self.last = last
        self.woken_for.clear()
        self.woken_for.update(woken_for)

    def read(self, request: str) -> None:
        """Take in a value of `requestedAt`, which another replica may have set."""
        wakeup = read_wakeup(request)
        if wakeup and (self.last is None or wakeup.time > self.last.time):
            self.add(wakeup, (wakeup.evidence,) if wakeup.reason in tuple(Recovery) else ())

    def end_wait(self, *, ready: bool) -> None:
        if self.last:
            self.last = self.last._replace(streak=0)
        if ready:
            self.woken_for.clear()

    def due(self, call: WakeRequest, gap: float, since: float, now: float) -> float | None:
        """Like the function `due`, for a wait or a failure."""
        if not call.subjects or call.reason in GUESSES:
            return due(call, gap, self.last, since, now)
        earliest = since + call.grace
        if self.last is None or self.last.time > now + _CLOCK_SKEW:
            return earliest
        tried = max(self.woken_for.get(subject, 0) for subject in call.subjects)
        if tried and self.lacked_at <= tried:
            return None  # it did not help, and nothing has changed
        streak = _streak(call, self.last)
        if tried and call.reason == Recovery.OUTAGE:
            if streak >= _MOST_OUTAGE_TRIES:
                return None
            earliest = max(earliest, tried + gap * 2.0 ** (streak - 1))
        elif tried:
            if call.reset:
                return None
            # The cause comes and goes. Each run that fails is an alert, so add one to each of Flux's at most.
            earliest = max(earliest, tried + call.retry_interval)
        pause = call.retry_interval if streak >= _MOST_CAUSES_IN_A_ROW else 0
        return max(earliest, self.last.time + max(gap, pause))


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
    if call.reason == Recovery.WEBHOOK and streak >= _MOST_REPEATS:
        return None
    if call.reason in GUESSES:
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
    """Moving on to wait for something else is progress, and a new revision has its own few retries."""
    if last is None or last.reason != call.reason:
        return 0
    return 0 if call.reason == Recovery.WEBHOOK and last.evidence != call.evidence else last.streak
