"""Takes back the suspensions that `flux migrate` seemed to make, and confirms the others."""

import asyncio
import logging
from dataclasses import dataclass, field

from webhook.cluster.client import ApiError
from webhook.controllers.base import Controller, Result
from webhook.model import names
from webhook.model.kinds import Kind
from webhook.model.objects import FluxObject, Target
from webhook.model.stored.hold import hold_of
from webhook.rules.holds.migration import IdleWrite, migrations_by, stored_verdict, without_migrations

log = logging.getLogger(__name__)

# Seconds with no write from a user until a whole migration counts as over, and until anything less counts as
# none. A migration pauses only for kinds that no hook of ours sees.
_OVER, _NO_MIGRATION = 2, 10
_GAP, _AT_ONCE = 0.5, 16


@dataclass
class _Burst:
    """One user's empty writes."""

    began: float
    last: float = 0
    seen: object = None
    migrations: int | None = None
    """None until it is over."""
    unsettled: set[tuple[Kind, str]] = field(default_factory=set)


class MigrationController(Controller):
    name = "migrations"
    longest_backoff = 1.0

    async def start(self) -> None:
        self._holds = self.parts.holds
        self._written: dict[tuple[Kind, str], tuple[str, int]] = {}
        """The held objects with a suspension that is in doubt: who wrote to each, and how often."""
        self._bursts: dict[str, _Burst] = {}
        self._turns = asyncio.Semaphore(_AT_ONCE)
        for key in self.cache.recorded:
            self._on_change(*key)
        self.listen(self.cache.spec_listeners, self._on_change)

    async def reconcile(self, target: Target) -> Result:
        users = {user for user, _ in self._written.values()}
        users |= {note.user for note in self._holds.idle_writes()}
        self._bursts = {user: self._bursts.get(user) or _Burst(self.now()) for user in users}
        for user, burst in self._bursts.items():
            await self._follow(user, burst, self.now())
        return _GAP

    def _on_change(self, kind: Kind, ref: str) -> None:
        obj = self._find(kind, ref)
        if (hold := obj and hold_of(obj)) and hold.written_by:
            self._written[kind, ref] = hold.written_by, hold.empty_writes
        else:
            self._written.pop((kind, ref), None)
            for burst in self._bursts.values():
                burst.unsettled.discard((kind, ref))

    def _find(self, kind: Kind, ref: str) -> FluxObject | None:
        index = self._holds.cluster.get(kind)
        return index.objects.get(ref) if index else None

    async def _follow(self, user: str, burst: _Burst, now: float) -> None:
        if burst.migrations is None:
            await self._judge(user, burst, now)
        elif not burst.unsettled:
            await self._holds.annotate({IdleWrite.verdict(user, 0).key: None})
            self._bursts[user] = _Burst(now)  # what has come since is a new one
        await asyncio.gather(*(self._settle(*key, burst.migrations or 0) for key in list(burst.unsettled)))

    async def _judge(self, user: str, burst: _Burst, now: float) -> None:
        notes = [note for note in self._holds.idle_writes() if note.user == user]
        written = {key: count for key, (by, count) in self._written.items() if by == user}
        if burst.seen != (notes, written):
            burst.seen, burst.last = (notes, written), now
        if not written:
            burst.began = now
        if now < burst.last + _OVER:
            return
        migrations = stored_verdict(notes)  # of a leader that stopped before it was through
        if migrations is None:
            migrations = migrations_by(user, notes, burst.began - _GAP, self._holds.cluster) if written else 0
            if not migrations and now < burst.last + _NO_MIGRATION:
                return
        if notes:
            verdict = IdleWrite.verdict(user, migrations).encode()
            await self._holds.annotate({note.key: None for note in notes} | verdict)
        burst.migrations, burst.unsettled = migrations, written.keys() & self._written.keys()
        if migrations:
            log.info("taking back the suspensions of a migration", extra={"fields": {"user": user}})

    async def _settle(self, kind: Kind, ref: str, migrations: int) -> None:
        async with self._turns:
            obj = self._find(kind, ref)
            if obj is None or (hold := hold_of(obj)) is None or not hold.written_by:
                return
            annotations = {names.HELD: without_migrations(hold, migrations).encode()}
            patch = {"metadata": {"resourceVersion": str(obj.version), "annotations": annotations}}
            try:
                await self.client.patch(kind, ref, patch)
            except ApiError as error:
                if error.status not in (404, 409):
                    log.warning("cannot update the hold on %s: %s", obj.target, error)
