"""The migration hook: an empty write that `flux suspend` would never send. It only takes notes.

rules/holds/migration.py says what they are for.
"""

import logging
import math
import time
from dataclasses import dataclass, field
from typing import ClassVar

from cachetools import FIFOCache

from webhook.admission.hook import NOT_BY_US, UPDATE, AdmissionHook, FailurePolicy, Match, Services
from webhook.admission.write import Verdict, Write
from webhook.cluster.client import ApiError
from webhook.kinds import FLUX_KINDS
from webhook.kinds.sources import SOURCE_KINDS
from webhook.model.kinds import CRD
from webhook.model.kube.raw import ref_of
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
    """Never denies. While there is a window or a freeze, it notes the writes by which `flux migrate` differs
    from `flux suspend`.
    """

    name = "migration.fluxward.io"
    path = "/validate/migration"
    failure_policy = FailurePolicy.IGNORE
    timeout = 2
    has_side_effects = True
    is_optional = True
    matches = (Match([*FLUX_KINDS, *SOURCE_KINDS], UPDATE), Match([CRD], UPDATE, "status", "Cluster"))
    conditions: ClassVar = {
        "by-the-flux-command": f"""
            !has(request.options.fieldManager) && !request.dryRun
            && {NOT_BY_US}
        """,
        "changes-nothing-or-stored-versions": """
            request.kind.kind == 'CustomResourceDefinition'
            ? request.name.endsWith('.toolkit.fluxcd.io') && has(oldObject.status.storedVersions)
            && size(object.status.storedVersions) < size(oldObject.status.storedVersions)
            : object == oldObject && !(has(object.spec) && has(object.spec.suspend) && object.spec.suspend)
        """,
    }

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._holds = services.holds
        self._seen: FIFOCache[str, _Seen] = FIFOCache(_MOST_NOTES)

    def is_wanted(self) -> bool | None:
        return self.services.holds.are_hooks_wanted(time.time())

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
        if has_room and not write.dry_run and self._holds.cache.recorded:
            try:
                await self._holds.annotate(note.encode())
            except ApiError as error:
                log.warning("cannot note a migration: %s", error)
        return Verdict()
