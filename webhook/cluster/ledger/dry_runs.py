"""What appliers' dry runs said, and sharing that between replicas.

A dry run writes nothing, so its note stays in the memory of the replica that it reached. A replica that
is about to deny a real write puts a question in the ledger, and the others answer it there.
"""

import asyncio
import secrets
import time
from collections.abc import Iterable
from contextlib import suppress

from webhook.cluster.client import ApiError
from webhook.cluster.ledger.note_cache import NoteCache
from webhook.cluster.ledger.store import Ledger
from webhook.kinds import FLUX_KINDS
from webhook.model.stored.ledger import NOTE_LIFETIME, Ask, LedgerState, Note, Notes
from webhook.rules.graph.batch import DryRun
from webhook.rules.graph.commits import Applier, are_complete

_MOST_REPLICAS = 32
_ANSWER_PATIENCE = 2.5
# Answers share the half of the ledger that entries leave. That is about 12,000 unchanged objects.
_MOST_ANSWER_BYTES = 400 * 1024
_ASK_LIFETIME = 15.0


class DryRunStore:
    """A scope names one commit's objects of one kind: the writer, the owner and the kind."""

    def __init__(self, ledger: Ledger, identity: str, notes: NoteCache | None = None) -> None:
        self.ledger, self._identity = ledger, identity
        self._notes = notes or NoteCache()
        self._leaving = False
        ledger.on_draft.append(self._take_part)

    @property
    def registered(self) -> bool:
        """Whether the ledger lists this replica, so that the others wait for its answers."""
        return self.ledger.state is not None and self._identity in self.ledger.state.replicas

    async def confirm_registered(self) -> bool:
        """Read the ledger live. The others may have taken this replica for dead, and stopped asking it."""
        await self.ledger.reload()
        if not self.registered:
            await self.ledger.update(lambda _: None)
        return self.registered

    def note(self, scope: str, ref: str, note: Note, review: str = "") -> None:
        note.stamp = self.ledger.version
        self._notes.put(scope, ref, note, review)

    def disown(self, applier: Applier, runs: Iterable[DryRun], attempt: str) -> None:
        """That attempt was denied before it wrote, so what its dry runs foretold is not to come."""
        scopes = {kind.name: applier.scope(kind) for kind in FLUX_KINDS}
        for scope in scopes.values():
            self._notes.history(scope).denied_in = attempt
        for run in (run for run in runs if run.names):
            self._notes.disown(scopes[run.target.kind], run.target.ref, run.review, attempt)

    def mark_will_be_denied(self, scope: str) -> None:
        """Record that this attempt will stop at a denial, and so may never undo what it begins."""
        history = self._notes.history(scope)
        history.will_be_denied, history.denied_in = self.ledger.version, ""

    def refuse(self, scope: str) -> None:
        """Record that the write we last asked about was denied. Later dry runs are a later attempt's."""
        history = self._notes.history(scope)
        history.refused = history.asked

    async def gather(self, scope: str, *, partly: bool = False) -> list[Notes] | None:
        """Every replica's notes on a commit, or None if some may be missing. With `partly`, what came."""
        key, history = secrets.token_hex(6), self._notes.history(scope)

        def ask(draft: LedgerState) -> None:
            # This version divides the notes. Those taken so far have a stamp no higher than it, and one
            # that a replica takes after it has answered has a higher stamp.
            history.asked = self.ledger.version
            draft.asks[key] = Ask(scope=scope)
            self._take_part(draft)

        def collect(draft: LedgerState) -> list[Notes] | None:
            silent, asked = _unanswered(draft, key), draft.asks.pop(key, None)
            if silent:
                # A replica that did not answer is taken for dead. If it is alive, it registers again.
                draft.replicas = [replica for replica in draft.replicas if replica not in silent]
                draft.notes_lost = history.asked = self.ledger.version
            answers = list(asked.answers.values()) if asked else []
            return answers if partly or (not silent and are_complete(answers, draft.notes_lost)) else None

        await self.ledger.update(ask)
        await self.ledger.changed.until(lambda: not _unanswered(self.ledger.state, key), _ANSWER_PATIENCE)
        return await self.ledger.update(collect)

    async def run(self) -> None:
        """Stay registered, and answer the other replicas' questions."""
        while True:
            # An old question, and the record of lost notes, expire with no change to the ledger.
            await self.ledger.changed.until(self._has_work, _ASK_LIFETIME if self.registered else 1)
            if self._has_work():
                await self.ledger.update(lambda _: None)
                await asyncio.sleep(0)

    async def leave(self) -> None:
        """Deregister, so that nobody waits for this replica's answers."""
        self._leaving = True
        with suppress(ApiError, TimeoutError):
            async with asyncio.timeout(2):
                await self.ledger.update(lambda _: None)

    def _has_work(self) -> bool:
        state = self.ledger.state
        if self._leaving or not self.ledger.watch.synced:
            return False
        if state is None or not self.registered or self._lost_notes_have_expired(state):
            return True
        return any(
            self._identity not in ask.answers or self.ledger.age(key) > _ASK_LIFETIME
            for key, ask in state.asks.items()
        )

    def _lost_notes_have_expired(self, state: LedgerState) -> bool:
        return state.notes_lost > 0 and self.ledger.age(str(state.notes_lost)) > NOTE_LIFETIME

    def _take_part(self, draft: LedgerState) -> None:
        """Runs on every draft of the ledger: register or deregister, and answer what is asked."""
        if self._lost_notes_have_expired(draft):
            draft.notes_lost = 0
        if self._leaving:
            if self._identity in draft.replicas:
                draft.replicas.remove(self._identity)
                if self._notes.has_notes:
                    draft.notes_lost = self.ledger.version
            return
        if self._identity not in draft.replicas:
            if len(draft.replicas) >= _MOST_REPLICAS:
                draft.notes_lost = self.ledger.version
            draft.replicas = [*draft.replicas[1 - _MOST_REPLICAS :], self._identity]
        for key, ask in list(draft.asks.items()):
            if self.ledger.age(key) > _ASK_LIFETIME:
                del draft.asks[key]
            elif self._identity not in ask.answers:
                answer = self._notes.answer(
                    ask.scope, time.monotonic() - self.ledger.age(key), self.ledger.version
                )
                size = sum(len(item.model_dump_json().encode()) for item in (answer, *draft.asks.values()))
                answer = answer if size <= _MOST_ANSWER_BYTES else Notes(whole=False)
                draft.asks[key] = ask.model_copy(update={"answers": ask.answers | {self._identity: answer}})


def _unanswered(state: LedgerState | None, key: str) -> set[str]:
    ask = state.asks.get(key) if state else None
    return set(state.replicas) - set(ask.answers) if state and ask else set()
