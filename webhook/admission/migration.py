"""The migration hook: an empty write that `flux suspend` would never send. It only takes notes.

rules/holds/migration.py says what they are for.
"""

import logging
import math
import time
from dataclasses import dataclass, field

from cachetools import FIFOCache

from webhook.admission.hook import AdmissionHook, FailurePolicy
from webhook.admission.write import Verdict, Write
from webhook.cluster.client import ApiError
from webhook.cluster.holds.context import LiveHolds
from webhook.model.kinds import Kind
from webhook.model.kube.raw import ref_of
from webhook.model.names import MIGRATION_HOOK
from webhook.rules.holds.migration import NOTED_OF_EACH_KIND, IdleWrite

log = logging.getLogger(__name__)

_MOST_NOTES, _MOST_OF_ONE_USER = 400, 100
_SIGN_OF_LIFE, _FORGOTTEN_AFTER = 3, 60


@dataclass
class _Seen:
    """What this replica has noted of one user's writes."""

    at: float = -math.inf
    first: dict[str, list[str]] = field(default_factory=dict)
    """By kind, the objects that come first."""


class MigrationHook(AdmissionHook):
    name = MIGRATION_HOOK
    paths = ("/validate/migration",)
    failure_policy = FailurePolicy.IGNORE

    def __init__(self, holds: LiveHolds) -> None:
        self._holds = holds
        self._seen: FIFOCache[str, _Seen] = FIFOCache(_MOST_NOTES)

    @staticmethod
    def kind_of(group: str, name: str) -> Kind | None:
        return Kind(group, name, "")

    def handles(self, write: Write) -> bool:
        return not write.dry_run

    async def review(self, write: Write) -> Verdict:
        """Each migration writes to the first objects of a kind, so the notes on those count them."""
        user, kind, ref, now = write.user, write.kind.name, ref_of(write.object), time.monotonic()
        seen = self._seen.get(user)
        if seen is None or now > seen.at + _FORGOTTEN_AFTER:
            seen = self._seen[user] = _Seen()
        seen.first[kind] = sorted({*seen.first.get(kind, ()), ref})[:NOTED_OF_EACH_KIND]
        if ref in seen.first[kind]:
            note = IdleWrite.of(write.request.uid, user, kind, ref)
        elif now > seen.at + _SIGN_OF_LIFE:
            note = IdleWrite.latest(user, ref)
        else:
            return Verdict()
        seen.at, notes = now, self._holds.idle_writes()
        has_room = len(notes) < _MOST_NOTES and sum(n.user == user for n in notes) < _MOST_OF_ONE_USER
        if has_room and self._holds.cache.recorded:
            try:
                await self._holds.annotate(note.encode())
            except ApiError as error:
                log.warning("cannot note a migration: %s", error)
        return Verdict()
