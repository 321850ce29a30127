"""The output of `fluxward windows`, as text and as JSON."""

from collections.abc import Iterator
from datetime import UTC, datetime, tzinfo
from functools import partial

from webhook.model.cron import load_zone
from webhook.model.findings import quote
from webhook.model.kube.duration import format_duration, format_time
from webhook.model.kube.raw import Json
from webhook.model.stored.hold import describe_cause
from webhook.model.stored.policy import Freeze, PolicySpec
from webhook.rules.holds.plan import SHUT_STATES, HoldState
from webhook.rules.holds.restrictions import Closure
from webhook.rules.holds.status import SHARED, TO_BE_HELD, TO_BE_RELEASED, HoldOverview, HoldStatus
from webhook.rules.schedule.window import next_opening, restricts

_IS_LEADER_UP = "If this lasts, check that fluxward is running and is not in audit-only."
_HEADLINES = {
    HoldState.HELD: "is held by {cause}.",
    HoldState.FINISHING: "is finishing a run, and then {cause} holds it.",
    HoldState.STALLED: "has stalled, and {cause} keeps it from running. It is suspended once a change waits.",
    HoldState.WAITING: "may open, and stays held until {blockers} has gone first.",
    HoldState.ALLOWED: "is allowed to ship.",
    HoldState.OPEN: "is open.",
    HoldState.NEW: "is not held by {cause}: {reason}.",
    SHARED: "is not held by {cause}: {reason}.",
    HoldState.EXEMPT: "is not held by {cause}: {reason}.",
    HoldState.UNPROTECTED: "is not held by {cause}: {reason}.",
    HoldState.DELETING: "is being deleted, or waits to be. `fluxward prunes` shows what it waits for.",
    TO_BE_HELD: f"should be held by {{cause}}, and is not yet. {_IS_LEADER_UP}",
    TO_BE_RELEASED: "should be released, and is still held. If this lasts, check that fluxward is running.",
}


def when(time: float, zone: tzinfo, now: float, reader: tzinfo | None = None) -> str:
    """`reader` is the reader's time zone, and by default the host's."""
    there, here = datetime.fromtimestamp(time, zone), datetime.fromtimestamp(time, UTC).astimezone(reader)
    gap = _rounded(abs(time - now))
    also = "" if there.utcoffset() == here.utcoffset() else f"{here:%a %H:%M} your time, "
    return f"{there:%a %Y-%m-%d %H:%M} {zone} ({also}{f'in {gap}' if time > now else f'{gap} ago'})"


def schedule_as_text(overview: HoldOverview, reader: tzinfo | None = None) -> Iterator[str]:
    now, policy = overview.now, overview.policy
    at = partial(when, now=now, reader=reader)
    for name, window in sorted(policy.windows.items()):
        opens = next_opening(window, now)
        if opens == now:
            yield f"Window {quote(name)} is {'open' if restricts(window) else 'always open'}."
        else:
            end = (
                "and never opens"
                if opens is None
                else f"until {at(opens, zone_of(Closure(name, '', opens), policy))}"
            )
            yield f"Window {quote(name)} is shut {end}."
    for freeze in policy.freezes:
        if now < freeze.ends:
            start = (
                "is in force"
                if freeze.begins <= now
                else f"begins {at(freeze.begins, freeze.zone)}, and lasts"
            )
            yield f"Freeze {quote(freeze.name)} {start} until {at(freeze.ends, freeze.zone)}."
    if policy.windows or policy.freezes:
        yield ""


def as_text(overview: HoldOverview, reader: tzinfo | None = None) -> Iterator[str]:
    policy, at = overview.policy, partial(when, now=overview.now, reader=reader)
    yield from schedule_as_text(overview, reader)
    for status in overview.objects:
        closure = status.closure
        cause = describe_cause(closure.window, closure.freeze) if closure else "a window"
        blockers = " and ".join(map(str, status.blockers)) or "its owner or a dependency"
        yield f"{status.obj.target} " + _HEADLINES[status.state].format(
            cause=cause, reason=status.reason or "it has yet to come up", blockers=blockers
        )
        if closure and status.state in (*SHUT_STATES, TO_BE_HELD):
            if status.covered_because:
                yield f"  That is because {status.covered_because}."
            if status.reason:
                yield f"  It stays shut, because {status.reason}."
            elif closure.until is None:
                yield "  It never opens."
            else:
                yield f"  It opens {at(closure.until, zone_of(closure, policy))}."
        if allowance := status.allowance:
            who = allowance.by or "Someone"
            yield f"  {who} allowed it until {at(allowance.until, UTC)}: {allowance.reason}"
        yield from (f"  {line}" for line in _details(status))
    if not any(status.hold for status in overview.objects):
        yield "Nothing is held."
    yield from overview.notes


def as_json(overview: HoldOverview) -> Json:
    now, policy = overview.now, overview.policy
    openings = {name: next_opening(window, now) for name, window in sorted(policy.windows.items())}
    return {
        "windows": [
            {"name": name, "open": opens == now, "opens": None if opens == now else _time(opens)}
            for name, opens in openings.items()
        ],
        "freezes": [_freeze_json(freeze, now) for freeze in policy.freezes if now < freeze.ends],
        "objects": [_status_json(status, policy) for status in overview.objects],
        "notes": overview.notes,
    }


def _details(status: HoldStatus) -> Iterator[str]:
    if status.hold is None:
        return
    if status.change is None:
        yield "Its source is missing or could not be read, so a change may be waiting."
    else:
        yield (
            f"A change is waiting: {status.change}."
            if status.change
            else "No new revision or spec is waiting."
        )
    ready = status.obj.progress.condition("Ready")
    if status.hold.user_suspended:
        yield "A user has suspended it too, so it stays suspended after the hold."
    elif status.stalled:
        yield "It has stalled, and Flux tries it again at the opening."
    elif ready and ready.status != "True":
        yield f"It is not ready ({ready.reason}), and Flux does not retry during the hold."


def _freeze_json(freeze: Freeze, now: float) -> Json:
    return {
        "name": freeze.name,
        "from": _time(freeze.begins),
        "until": _time(freeze.ends),
        "inForce": freeze.begins <= now,
    }


def _status_json(status: HoldStatus, policy: PolicySpec) -> Json:
    closure, hold, allowance = status.closure or Closure("", "", None), status.hold, status.allowance
    return {
        **status.obj.target.as_json(),
        "state": status.state,
        "held": hold is not None,
        "window": closure.window or None,
        "freeze": closure.freeze or None,
        "since": _time(hold.since if hold else None),
        "until": _time(closure.until),
        "timeZone": str(zone_of(closure, policy)),
        "changeWaiting": None if status.change is None else bool(status.change),
        "change": status.change or None,
        "suspendedByUser": hold.user_suspended if hold else status.obj.suspended,
        "ready": status.obj.progress.says("Ready", "True"),
        "stalled": status.stalled,
        "reason": status.reason or None,
        "coveredBecause": status.covered_because or None,
        "waitsFor": [target.as_json() for target in status.blockers],
        "allowed": allowance
        and {"until": _time(allowance.until), "by": allowance.by, "reason": allowance.reason},
    }


def _rounded(seconds: float) -> str:
    """To the minute, or from two days on to the hour, as kubectl gives an age: `8d23h`."""
    days, hours = divmod(int(seconds // 3600), 24)
    if days < 2:
        return format_duration(max(60, seconds // 60 * 60))
    return f"{days}d{hours}h" if hours else f"{days}d"


def zone_of(closure: Closure, policy: PolicySpec) -> tzinfo:
    """That of the freeze which ends at the opening, else that of the window's entry which is open then."""
    for freeze in policy.freezes:
        if closure.freeze and freeze.ends == closure.until:
            return freeze.zone
    for entry in policy.windows.get(closure.window, ()):
        if closure.until is not None and next_opening([entry], closure.until) == closure.until:
            return load_zone(entry.time_zone)
    return UTC


def _time(seconds: float | None) -> str | None:
    return None if seconds is None else format_time(seconds)
