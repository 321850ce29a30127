"""One replica's memory of dry runs. It is bounded, and it remembers that it had to forget."""

import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from cachetools import FIFOCache

from webhook.model.digests import digest
from webhook.model.stored.ledger import NOTE_LIFETIME, Note, Notes

# About 19,000 notes.
MOST_BYTES = 12 * 1024 * 1024
_NOTE_OVERHEAD = 600
_MOST_SCOPES = 5_000

Value = TypeVar("Value")


class _ByScope(FIFOCache[str, Value]):
    def __init__(self, on_evict: Callable[[str, Value], None]) -> None:
        super().__init__(_MOST_SCOPES)
        self._on_evict = on_evict

    def popitem(self) -> tuple[str, Value]:
        evicted = super().popitem()
        self._on_evict(*evicted)
        return evicted


class _Kept(NamedTuple):
    note: Note
    at: float
    size: int
    review: str


class _Eviction(NamedTuple):
    """The stamp and the time of the latest note that was evicted."""

    stamp: int = 0
    at: float = -NOTE_LIFETIME

    def latest(self, other: "_Eviction") -> "_Eviction":
        return _Eviction(max(self.stamp, other.stamp), max(self.at, other.at))


@dataclass(slots=True)
class ScopeHistory:
    """The stamps at which this replica last did each of these things about one scope."""

    asked: int = 0
    refused: int = 0
    will_be_denied: int = 0
    denied_in: str = ""
    """The attempt that has been denied in its dry runs since then."""


class NoteCache:
    """A scope names one commit's objects of one kind: the writer, the owner and the kind."""

    def __init__(self, most_bytes: int = MOST_BYTES) -> None:
        self._most_bytes, self._bytes = most_bytes, 0
        self._notes: OrderedDict[tuple[str, str], _Kept] = OrderedDict()
        self._histories: _ByScope[ScopeHistory] = _ByScope(self._history_evicted)
        self._evictions: _ByScope[_Eviction] = _ByScope(self._eviction_evicted)
        self._unattributed = _Eviction()
        """Evictions that no longer fit `_evictions`, and so count against every scope."""

    @property
    def has_notes(self) -> bool:
        return bool(self._notes) and _is_fresh(next(reversed(self._notes.values())).at)

    def put(self, scope: str, ref: str, note: Note, review: str = "") -> None:
        size = _NOTE_OVERHEAD + sum(map(len, (scope, ref, note.uid, *(note.names or ()))))
        if replaced := self._notes.pop((scope, ref), None):
            self._bytes -= replaced.size
            if replaced.note.names == note.names and _is_fresh(replaced.at):
                note.reviews = replaced.note.reviews
        self._notes[scope, ref] = _Kept(note, time.monotonic(), size, review)
        self._bytes += size
        while self._notes and (
            self._bytes > self._most_bytes or not _is_fresh(next(iter(self._notes.values())).at)
        ):
            (oldest_scope, _), oldest = self._notes.popitem(last=False)
            self._bytes -= oldest.size
            self.record_eviction(oldest_scope, oldest.note.stamp, oldest.at)

    def disown(self, scope: str, ref: str, review: str, attempt: str) -> None:
        if (kept := self._notes.get((scope, ref))) and kept.review == review:
            kept.note.denied_in = attempt

    def history(self, scope: str) -> ScopeHistory:
        history = self._histories[scope] = self._histories.get(scope, ScopeHistory())
        return history

    def record_eviction(self, scope: str, stamp: int, at: float) -> None:
        if not _is_fresh(at):
            return
        # A note from before the ledger was first seen has the stamp 0, which in an answer means "none".
        eviction = _Eviction(max(stamp, 1), at)
        self._evictions[scope] = eviction.latest(self._evictions.get(scope, eviction))

    def answer(self, scope: str, asked_at: float, version: int) -> Notes:
        """All that is known about a scope. `version` is the ledger's."""
        history = self._histories.get(scope) or ScopeHistory()
        # After the cluster is restored from a backup, a stamp can be ahead of the ledger.
        refused, will_be_denied = (
            stamp if stamp <= version else 0 for stamp in (history.refused, history.will_be_denied)
        )
        answer = Notes(refused=refused, will_be_denied=will_be_denied, denied_in=history.denied_in)
        evictions = (self._evictions.get(scope, _Eviction()), self._unattributed)
        evicted = min(version, max(eviction.stamp if _is_fresh(eviction.at) else 0 for eviction in evictions))
        if evicted > refused:
            answer.whole, answer.evicted = False, evicted
        for (noted, ref), kept in self._notes.items():
            if noted == scope and _is_fresh(kept.at):
                age = round(asked_at - kept.at, 3)
                if kept.note.names is None:
                    answer.unchanged[digest(ref)] = (kept.note.stamp, age)
                else:
                    answer.objects[ref] = kept.note.model_copy(update={"age": age})
        return answer

    def _history_evicted(self, scope: str, history: ScopeHistory) -> None:
        if history.will_be_denied > history.refused:
            self.record_eviction(scope, history.will_be_denied, time.monotonic())

    def _eviction_evicted(self, _scope: str, eviction: _Eviction) -> None:
        self._unattributed = self._unattributed.latest(eviction)


def _is_fresh(at: float) -> bool:
    return time.monotonic() - at < NOTE_LIFETIME
