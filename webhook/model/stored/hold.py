"""The records in the annotations `fluxward.io/held`, `fluxward.io/allowed` and `fluxward.io/shuts-at`.

Each is a JSON object on one line. Keys are only ever added, and a key with no value is left out.
"""

import json
from dataclasses import dataclass, replace
from functools import lru_cache

from webhook.model import names
from webhook.model.findings import quote
from webhook.model.kube.duration import format_time, parse_time
from webhook.model.kube.jsontext import parse_json_object
from webhook.model.kube.raw import Json, annotations_of, dig, integer, text
from webhook.model.objects import FluxObject

BEFORE_HOLD = "before-hold"
"""In `Hold.suspended_by`: it was suspended already when the hold began."""
BY_HAND = "by-hand"
"""In `Hold.suspended_by`: a command such as `flux suspend`, and not a manifest that says `suspend: true`."""

LONGEST_ALLOWANCE = 30 * 24 * 3600

# 1 January 9000. A later time could not be shown in every zone.
_LAST_TIME = 221_845_392_000


@dataclass(frozen=True, slots=True)
class Hold:
    """Why fluxward keeps an object suspended."""

    window: str = ""
    """The object's window, if it has one."""
    freeze: str = ""
    """The freeze that is in force, if there is one."""
    since: float | None = None
    until: float | None = None
    """When it is due to open. None if its window does not open within five years."""
    generation: int = 0
    """The object's generation once it was suspended. A higher one means that a spec change is waiting."""
    suspended_by: tuple[str, ...] = ()
    """Who else has suspended it: BEFORE_HOLD, BY_HAND, or the field managers that apply `suspend: true`."""
    reconciled: float | None = None
    """When Flux last looked at it before the hold. Values that have changed since then are waiting."""
    waiting: bool = False
    """No window or freeze holds it, but something else has to ship first."""
    written_by: str = ""
    """While BY_HAND may yet turn out to be `flux migrate`: the user who sent the empty writes."""
    empty_writes: int = 0
    """How many that user has sent."""
    pruned: bool = False
    """It has left its owner's build, and must not run while its prune is deferred."""

    @property
    def user_suspended(self) -> bool:
        """It stays suspended when the hold ends, and keeps its workload if it is deleted."""
        return bool(self.suspended_by)

    @property
    def cause(self) -> str:
        return describe_cause(self.window, self.freeze)

    def without_suspension(self) -> "Hold":
        """What the leader made, which no other write changes."""
        return replace(self, suspended_by=(), written_by="", empty_writes=0)

    def describe(self) -> str:
        """For example: `held by window "night" until 2026-03-02T16:00:00Z`."""
        if self.pruned:
            return "held until it is pruned or adopted (see `fluxward prunes`)"
        if self.waiting:
            return "held until its owner, or what a dependency applies, has shipped"
        end = ", with no opening in sight" if self.until is None else f" until {format_time(self.until)}"
        return f"held by {self.cause}{end}"

    def encode(self) -> str:
        return encode_record(
            window=self.window,
            freeze=self.freeze,
            since=self.since and format_time(self.since),
            until=self.until and format_time(self.until),
            generation=self.generation,
            suspendedBy=sorted(self.suspended_by),
            reconciled=self.reconciled and format_time(self.reconciled),
            waiting=self.waiting,
            writtenBy=self.written_by,
            emptyWrites=self.empty_writes,
            pruned=self.pruned,
        )


@dataclass(frozen=True, slots=True)
class Allowance:
    """What `fluxward allow` grants: the object is not held before `until`."""

    until: float
    reason: str = ""
    by: str = ""
    alone: bool = False
    """It opens at once, without waiting for its owner or a dependency."""

    def encode(self) -> str:
        return encode_record(until=format_time(self.until), reason=self.reason, by=self.by, alone=self.alone)


@dataclass(frozen=True, slots=True)
class Mark:
    """From `time` on, the API server lets no run start without asking a replica."""

    time: float
    window: str = ""
    """The object's window, if it has one, so that it stays shut if that leaves the policy."""

    def encode(self, uid: str) -> str:
        """The fence's match condition takes the time by its place, and looks for the object's uid."""
        return encode_record(time=format_time(self.time), window=self.window, uid=uid)


def describe_cause(window: str, freeze: str) -> str:
    if freeze:
        return f"freeze {quote(freeze)}"
    return f"window {quote(window)}" if window else "its last known window or freeze"


def read_hold(annotations: Json) -> Hold | None:
    """None without the annotation. A damaged record reads as a hold that the user has no part in."""
    return _decode_hold(text(annotations, names.HELD)) if names.HELD in annotations else None


def hold_of(obj: FluxObject) -> Hold | None:
    """The hold that an object is under. A record on an object that is not suspended holds nothing."""
    return read_hold(obj.annotations) if obj.suspended else None


def stored_hold(obj: Json) -> Hold | None:
    """`hold_of`, for an object as the API server gives it."""
    return read_hold(annotations_of(obj)) if dig(obj, "spec", "suspend") is True else None


def read_allowance(annotations: Json) -> Allowance | None:
    """None without the annotation, or if it is damaged. The allowance may have run out."""
    record = parse_json_object(text(annotations, names.ALLOWED))
    if (until := read_time(record, "until")) is None:
        return None
    return Allowance(until, text(record, "reason"), text(record, "by"), record.get("alone") is True)


def mark_of(obj: FluxObject) -> Mark | None:
    """None also for a mark that came with a copy of another object, as from a backup."""
    record = parse_json_object(text(obj.annotations, names.SHUTS_AT))
    time = read_time(record, "time")
    return Mark(time, text(record, "window")) if time and text(record, "uid") == obj.uid else None


@lru_cache(maxsize=4096)
def _decode_hold(value: str) -> Hold:
    record = parse_json_object(value)
    managers = record.get("suspendedBy")
    return Hold(
        window=text(record, "window"),
        freeze=text(record, "freeze"),
        since=read_time(record, "since"),
        until=read_time(record, "until"),
        generation=integer(record, "generation"),
        suspended_by=tuple(sorted(map(str, managers))) if isinstance(managers, list) else (),
        reconciled=read_time(record, "reconciled"),
        waiting=record.get("waiting") is True,
        written_by=text(record, "writtenBy"),
        empty_writes=integer(record, "emptyWrites"),
        pruned=record.get("pruned") is True,
    )


def read_time(record: Json, key: str) -> float | None:
    time = parse_time(record.get(key))
    return time if time is not None and 0 < time < _LAST_TIME else None


def encode_record(**fields: object) -> str:
    return json.dumps({key: value for key, value in fields.items() if value}, separators=(",", ":"))
