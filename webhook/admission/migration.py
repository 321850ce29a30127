"""The migration hook: an empty write that `flux suspend` would never send. It only takes notes.

rules/holds/migration.py says what they are for.
"""

import logging
import time

from webhook.admission.hook import AdmissionHook, FailurePolicy
from webhook.admission.write import Verdict, Write
from webhook.cluster.client import ApiError
from webhook.cluster.holds.context import LiveHolds
from webhook.model.bounded import BoundedDict
from webhook.model.kinds import Kind
from webhook.model.kube.raw import ref_of
from webhook.model.names import MIGRATION_HOOK
from webhook.rules.holds.migration import IdleWrite

log = logging.getLogger(__name__)

_MOST_NOTES, _MOST_OF_ONE_USER = 200, 50
_FORGOTTEN_AFTER = 60


class MigrationHook(AdmissionHook):
    name = MIGRATION_HOOK
    paths = ("/validate/migration",)
    failure_policy = FailurePolicy.IGNORE

    def __init__(self, holds: LiveHolds) -> None:
        self._holds = holds
        self._first: BoundedDict[tuple[str, str], tuple[str, float]] = BoundedDict(_MOST_NOTES)
        """For a user and a kind: the first object in list order that was noted, and until when it counts."""

    @staticmethod
    def kind_of(group: str, name: str) -> Kind | None:
        return Kind(group, name, "")

    def handles(self, write: Write) -> bool:
        return not write.dry_run

    async def review(self, write: Write) -> Verdict:
        """Each migration writes to the first object of a kind, so the notes on that one count them."""
        key, ref, now = (write.user, write.kind.name), ref_of(write.object), time.monotonic()
        first, until = self._first.get(key, (ref, now))
        if ref > first and now < until:
            return Verdict()
        self._first[key] = ref, now + _FORGOTTEN_AFTER
        notes = self._holds.idle_writes()
        has_room = len(notes) < _MOST_NOTES and sum(n.user == write.user for n in notes) < _MOST_OF_ONE_USER
        if has_room and self._holds.cache.recorded:
            try:
                await self._holds.annotate(IdleWrite.of(write.request.uid, *key, ref).encode())
            except ApiError as error:
                log.warning("cannot note a migration: %s", error)
        return Verdict()
