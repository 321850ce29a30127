"""Telling `flux migrate` from `flux suspend`, which send a held object the same empty write.

The hold hook records each such write as a suspension, and counts it. A migration also writes to every other
Flux object, and the migration hook notes the first two of each kind. When the writes have stopped, one
write for each migration is taken back. What is left was a person's.
"""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from webhook.model.digests import digest
from webhook.model.kube.jsontext import parse_json_object
from webhook.model.kube.raw import Json, annotations_of, namespace_of, text
from webhook.model.names import NAMESPACE
from webhook.model.stored.hold import BY_HAND, Hold, hold_of
from webhook.rules.graph.index import ClusterIndex

# The notes are annotations on our mutating webhook configuration, which every replica watches.
_PREFIX = "migration.fluxward.io/"
_LATEST, _VERDICT = "latest", "verdict"
NOTED_OF_EACH_KIND = 2


class IdleWrite(NamedTuple):
    """A write that changed nothing on a Flux object that was not suspended, so it was not `flux suspend`."""

    key: str
    user: str
    kind: str
    ref: str

    @classmethod
    def of(cls, review_uid: str, user: str, kind: str, ref: str) -> "IdleWrite":
        return cls(_PREFIX + digest(review_uid), user, kind, ref)

    @classmethod
    def latest(cls, user: str, ref: str) -> "IdleWrite":
        """It only shows that the user is still writing."""
        return cls.of(user, user, _LATEST, ref)

    @classmethod
    def verdict(cls, user: str, migrations: int) -> "IdleWrite":
        """It takes the place of the user's notes, until every object has been put right."""
        return cls.of(user, user, _VERDICT, str(migrations))

    def encode(self) -> Json:
        return {self.key: json.dumps({"user": self.user, "kind": self.kind, "object": self.ref})}


def idle_writes(configurations: Iterable[Json]) -> list[IdleWrite]:
    return [
        IdleWrite(key, *(text(parse_json_object(value), field) for field in ("user", "kind", "object")))
        for configuration in configurations
        for key, value in annotations_of(configuration).items()
        if key.startswith(_PREFIX)
    ]


def stored_verdict(notes: Iterable[IdleWrite]) -> int | None:
    return next((int(note.ref) for note in notes if note.kind == _VERDICT and note.ref.isdecimal()), None)


def migrations_by(user: str, notes: Sequence[IdleWrite], began: float, cluster: ClusterIndex) -> int:
    """How many whole migrations explain the user's writes since that time. In doubt there was none.

    `flux resume` sends an empty write too, to an object that is not suspended. But a migration writes to the
    sources, to the other objects of both kinds and to every held one, with no pause.
    """
    counts: dict[str, Counter[str]] = {}
    for note in notes:
        if note.user == user and note.kind != _LATEST:
            counts.setdefault(note.kind, Counter())[note.ref] += 1
    if not counts.keys() - {kind.name for kind in cluster}:
        return 0
    most = [max(of_kind.values()) for of_kind in counts.values()]
    for kind, index in cluster.items():
        there = [
            obj for obj in index.objects.values() if (obj.created or 0) < int(began) and not obj.terminating
        ]
        others = sum(not obj.suspended and namespace_of(obj.ref) != NAMESPACE for obj in there)
        holds = [hold for hold in map(hold_of, there) if hold and (hold.since or 0) < int(began)]
        if len(counts.get(kind.name, ())) < min(NOTED_OF_EACH_KIND, others):
            return 0
        if any(BY_HAND not in hold.suspended_by for hold in holds):
            return 0
        most += (hold.empty_writes for hold in holds if hold.written_by == user)
    return min(most)


def without_migrations(hold: Hold, migrations: int) -> Hold:
    """The record once it is known how many of its empty writes were a migration's."""
    kept = [name for name in hold.suspended_by if name != BY_HAND or hold.empty_writes > migrations]
    return replace(hold, suspended_by=tuple(kept), written_by="", empty_writes=0)
