"""Telling `flux migrate` from `flux suspend`, which send a held object the same empty write.

The hold hook records each such write as a suspension, and counts it. A migration also writes to every other
Flux object, and the migration hook notes the first of each kind. When the writes have stopped, one write for
each migration is taken back. What is left was a person's.
"""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from webhook.kinds import KINDS_BY_NAME
from webhook.kinds.sources import SOURCE_KINDS
from webhook.model.digests import digest
from webhook.model.kube.jsontext import parse_json_object
from webhook.model.kube.raw import Json, annotations_of, dig, text
from webhook.model.stored.hold import BY_HAND, Hold, hold_of
from webhook.rules.holds.context import HoldContext

# The notes are annotations on our mutating webhook configuration, which every replica watches.
_PREFIX = "migration.fluxward.io/"


class IdleWrite(NamedTuple):
    """A write that changed nothing on a Flux object that was not suspended, so it was not `flux suspend`."""

    key: str
    user: str
    kind: str
    ref: str

    @classmethod
    def of(cls, review_uid: str, user: str, kind: str, ref: str) -> "IdleWrite":
        return cls(_PREFIX + digest(review_uid), user, kind, ref)

    def encode(self) -> Json:
        return {self.key: json.dumps({"user": self.user, "kind": self.kind, "object": self.ref})}


def idle_writes(configurations: Iterable[Json]) -> list[IdleWrite]:
    return [
        IdleWrite(key, *(text(parse_json_object(value), field) for field in ("user", "kind", "object")))
        for configuration in configurations
        for key, value in annotations_of(configuration).items()
        if key.startswith(_PREFIX)
    ]


def migrations_by(user: str, notes: Sequence[IdleWrite], began: float, context: HoldContext) -> int:
    """How many whole migrations explain the user's writes since that time.

    `flux resume` sends an empty write too, to an object that is not suspended. But it keeps to one kind, and
    a migration leaves no held object out.
    """
    most: dict[str, int] = {}
    for (kind, _), count in Counter((note.kind, note.ref) for note in notes if note.user == user).items():
        most[kind] = max(most.get(kind, 0), count)
    if len(most) < max(1, min(2, _kinds_not_all_suspended(context))):
        return 0
    holds = (hold_of(obj) for obj in context.cluster.all_objects() if not obj.terminating)
    older = [hold for hold in holds if hold and (hold.since or 0) < int(began)]
    if any(BY_HAND not in hold.suspended_by for hold in older):
        return 0
    return min([*most.values(), *(hold.empty_writes for hold in older if hold.written_by == user)])


def without_migrations(hold: Hold, migrations: int) -> Hold:
    """The record once it is known how many of its empty writes were a migration's."""
    kept = [name for name in hold.suspended_by if name != BY_HAND or hold.empty_writes > migrations]
    return replace(hold, suspended_by=tuple(kept), written_by="", empty_writes=0)


def _kinds_not_all_suspended(context: HoldContext) -> int:
    """The sources count as one kind, and are known by the first that a held object names."""
    cluster = context.cluster
    count = sum(any(not obj.suspended for obj in index.objects.values()) for index in cluster.values())
    sources = (obj.source for obj in cluster.all_objects() if hold_of(obj))
    first = next((item for item in sources if item and KINDS_BY_NAME.get(item.kind) in SOURCE_KINDS), None)
    source = context.look_up(first) if first else None
    return count + (source is not None and dig(source, "spec", "suspend") is not True)
