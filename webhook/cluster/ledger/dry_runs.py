"""What appliers' dry runs said, and sharing that between replicas.

A dry run writes nothing, so its note stays in the memory of the replica that it reached. A replica that
is about to deny a real write puts a question in the ledger, and the others answer it there.
"""

import asyncio
import secrets
import time
from collections import OrderedDict
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from webhook.cluster.client import ApiError
from webhook.cluster.ledger.store import Ledger
from webhook.model.ledger import Ask, LedgerState, Note, Notes
from webhook.rules.inject.draft import digest

# Flux writes right after its dry runs. This leaves room for a slow apply of thousands of objects.
NOTE_LIFETIME = 300.0
_MOST_BYTES = 12 * 1024 * 1024
_NOTE_OVERHEAD = 600
_MOST_SCOPES = 1_000
_MOST_REPLICAS = 32
_ANSWER_PATIENCE = 2.5
# Answers share the half of the ledger that entries leave. That is about 12,000 unchanged objects.
_MOST_ANSWER_BYTES = 400 * 1024
_ASK_LIFETIME = 15.0


class _Kept(NamedTuple):
    note: Note
    at: float
    size: int

    @property
    def fresh(self) -> bool:
        return time.monotonic() - self.at < NOTE_LIFETIME


@dataclass(slots=True)
class _Stamps:
    """When this replica last did each of these things about one commit."""

    asked: int = 0
    refused: int = 0
    doomed: int = 0


class DryRunStore:
    """A scope names one commit's objects of one kind: the writer, the owner and the kind."""

    def __init__(self, ledger: Ledger, identity: str) -> None:
        self._ledger, self._identity = ledger, identity
        self._notes: OrderedDict[tuple[str, str], _Kept] = OrderedDict()
        self._bytes = 0
        self._scopes: OrderedDict[str, _Stamps] = OrderedDict()
        self._leaving = False
        ledger.on_draft.append(self._take_part)

    @property
    def registered(self) -> bool:
        return self._ledger.state is not None and self._identity in self._ledger.state.replicas

    def note(self, scope: str, ref: str, note: Note) -> None:
        note.stamp, now = self._ledger.version, time.monotonic()
        size = _NOTE_OVERHEAD + sum(map(len, (scope, ref, note.uid, *(note.names or ()))))
        replaced = self._notes.pop((scope, ref), None)
        self._notes[scope, ref] = _Kept(note, now, size)
        self._bytes += size - (replaced.size if replaced else 0)
        while self._notes and (self._bytes > _MOST_BYTES or not next(iter(self._notes.values())).fresh):
            self._bytes -= self._notes.popitem(last=False)[1].size

    def mark_will_be_denied(self, scope: str) -> None:
        """Record that this reconcile will stop at a denial, and so may never undo what it begins."""
        self._stamps(scope).doomed = self._ledger.version

    def refuse(self, scope: str) -> None:
        """Record that the write we last asked about was denied. Later dry runs are a later reconcile."""
        stamps = self._stamps(scope)
        stamps.refused = stamps.asked

    async def gather(self, scope: str) -> list[Notes] | None:
        """Every replica's notes on a commit, or None if some may be missing."""
        key, stamps = secrets.token_hex(6), self._stamps(scope)

        def unanswered(state: LedgerState | None) -> set[str]:
            ask = state.asks.get(key) if state else None
            return set(state.replicas) - set(ask.answers) if state and ask else set()

        def ask(draft: LedgerState) -> None:
            # Notes up to now have this stamp at most, and a replica that has answered stamps higher.
            stamps.asked = self._ledger.version
            draft.asks[key] = Ask(scope=scope)
            self._take_part(draft)

        def collect(draft: LedgerState) -> list[Notes] | None:
            if silent := unanswered(draft):
                # They are taken for dead. One that is alive signs in again.
                draft.replicas = [replica for replica in draft.replicas if replica not in silent]
                draft.notes_lost = max(draft.notes_lost, stamps.asked)
            asked = draft.asks.pop(key, None)
            answers = list(asked.answers.values()) if asked else []
            # After a loss, only a reconcile that is known to have begun later has all its notes.
            since_loss = answers and max(notes.refused for notes in answers) >= draft.notes_lost
            return answers if since_loss and not silent and all(notes.whole for notes in answers) else None

        await self._ledger.update(ask)
        await self._ledger.changed.until(lambda: not unanswered(self._ledger.state), _ANSWER_PATIENCE)
        return await self._ledger.update(collect)

    async def run(self) -> None:
        while True:
            await self._ledger.changed.until(self._is_wanted, 1)
            if self._is_wanted():
                await self._ledger.update(lambda _: None)
                await asyncio.sleep(0)

    async def leave(self) -> None:
        """Sign out, so that nobody waits for this replica's answers."""
        self._leaving = True
        with suppress(ApiError, TimeoutError):
            await asyncio.wait_for(self._ledger.update(lambda _: None), 2)

    def _stamps(self, scope: str) -> _Stamps:
        stamps = self._scopes[scope] = self._scopes.pop(scope, _Stamps())
        if len(self._scopes) > _MOST_SCOPES:
            self._scopes.popitem(last=False)
        return stamps

    def _is_wanted(self) -> bool:
        state = self._ledger.state
        if self._leaving or not self._ledger.watch.synced:
            return False
        if state is None or not self.registered or self._loss_is_over(state):
            return True
        return any(
            self._identity not in ask.answers or self._ledger.age(key) > _ASK_LIFETIME
            for key, ask in state.asks.items()
        )

    def _loss_is_over(self, state: LedgerState) -> bool:
        return state.notes_lost > 0 and self._ledger.age(str(state.notes_lost)) > NOTE_LIFETIME

    def _take_part(self, draft: LedgerState) -> None:
        if self._loss_is_over(draft):
            draft.notes_lost = 0
        if self._leaving:
            if self._identity in draft.replicas:
                draft.replicas.remove(self._identity)
                if any(kept.fresh for kept in self._notes.values()):
                    draft.notes_lost = self._ledger.version
            return
        if self._identity not in draft.replicas:
            draft.replicas = [*draft.replicas[1 - _MOST_REPLICAS :], self._identity]
        for key, ask in list(draft.asks.items()):
            if self._ledger.age(key) > _ASK_LIFETIME:
                del draft.asks[key]
            elif self._identity not in ask.answers:
                answer = self._answer(ask.scope, self._ledger.age(key))
                size = sum(len(item.model_dump_json().encode()) for item in (answer, *draft.asks.values()))
                answer = answer if size <= _MOST_ANSWER_BYTES else Notes(whole=False)
                draft.asks[key] = ask.model_copy(update={"answers": ask.answers | {self._identity: answer}})

    def _answer(self, scope: str, waited: float) -> Notes:
        asked_at, stamps = time.monotonic() - waited, self._scopes.get(scope) or _Stamps()
        # A stamp from the future is from before a restore.
        refused, doomed = (
            stamp * (stamp <= self._ledger.version) for stamp in (stamps.refused, stamps.doomed)
        )
        answer = Notes(refused=refused, doomed=doomed)
        for (noted, ref), kept in self._notes.items():
            if noted == scope and kept.fresh:
                age = round(asked_at - kept.at, 3)
                if kept.note.names is None:
                    answer.unchanged[digest(ref)] = (kept.note.stamp, age)
                else:
                    answer.objects[ref] = kept.note.model_copy(update={"age": age})
        return answer
