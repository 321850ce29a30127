"""The ledger's format: what replicas share through one ConfigMap. It holds no clock times.

A *stamp* is a resourceVersion of the ledger itself, which serves the replicas as a shared clock.
"""

from operator import not_

from pydantic import BaseModel, ConfigDict, Field

# Flux writes right after its dry runs. This leaves room for a slow apply of thousands of objects.
NOTE_LIFETIME = 300.0


class _Stored(BaseModel):
    # Replicas of two releases share the ledger during an upgrade, and keep each other's fields.
    model_config = ConfigDict(extra="allow", validate_by_name=True, serialize_by_alias=True)


class Reservation(_Stored):
    """A write that was admitted, and that nobody has yet seen stored or fail."""

    kind: str
    ref: str
    uid: str
    base: int
    """The resourceVersion that the write was based on, or 0 for a create."""
    added: tuple[str, ...]


class Note(_Stored):
    """What an applier's latest dry run of an object said."""

    uid: str
    generation: int
    """Both as stored at the time; empty and 0 for an object that did not exist."""
    names: tuple[str, ...] | None
    """Its dependencies, or None if they were the stored ones. For a policy, its windows."""
    stamp: int = 0
    """The ledger's resourceVersion as the replica knew it then."""
    age: float = 0
    """Seconds from the dry run to the question."""
    attempt: str | None = Field(default=None, exclude_if=lambda value: value is None)
    """The id of the owner's attempt at the time. With None, nothing that the note removes counts."""
    reviews: tuple[int, ...] = Field(default=(), exclude_if=not_)
    """The stamps of the last two dry runs of this same change that the graph hook saw."""
    denied_in: str | None = Field(default=None, exclude_if=lambda value: value is None)
    """The id of its attempt, if a dry run of that was denied. No later attempt need count it."""


class Notes(_Stored):
    """What one replica knows of one commit."""

    objects: dict[str, Note] = Field(default_factory=dict)
    unchanged: dict[str, tuple[int, float]] = Field(default_factory=dict)
    """Stamp and age, by a digest of the name. Most of a commit's objects keep their dependencies."""
    will_be_denied: int = Field(default=0, alias="doomed")
    """The stamp of the last dry run that was only warned of something that will deny its real write."""
    denied_in: str = Field(default="", exclude_if=not_)
    """If set, `will_be_denied` counts only in that attempt, which was denied in its dry runs."""
    refused: int = 0
    """The stamp at which it last denied one of the commit's real writes, which ended that reconcile."""
    whole: bool = True
    """False if notes are missing, because they were evicted or did not fit the ledger."""
    evicted: int = Field(default=0, exclude_if=not_)
    """If eviction is the only reason for that, the stamp of the latest note that was evicted."""


class Ask(_Stored):
    """One replica's question about a commit, and the answers so far, by replica."""

    scope: str
    answers: dict[str, Notes] = Field(default_factory=dict)


class LedgerState(_Stored):
    version: int
    entries: dict[str, Reservation]
    required_versions: dict[str, int] = Field(alias="floors")
    """By kind, the resourceVersion that a replica's watch must reach before the replica may judge.

    A watch that is further behind may not have shown the edges whose entries have been removed.
    """
    recovering: str = ""
    """Set, to a value of its own, when a ledger takes the place of a lost one."""
    replicas: list[str] = Field(default_factory=list)
    addresses: dict[str, str] = Field(default_factory=dict, exclude_if=not_)
    """By replica, where it takes messages from the others."""
    notes_lost: int = 0
    """The stamp at which a replica last went, taking notes with it. Cleared once they would have expired."""
    asks: dict[str, Ask] = Field(default_factory=dict)
    inventories: dict[str, str] = Field(default_factory=dict, exclude_if=not_)
    """The checksum of each `Inventory` as it was first seen, by its key."""

    @classmethod
    def empty(cls) -> "LedgerState":
        return cls(version=1, entries={}, required_versions={})

    def draft(self) -> "LedgerState":
        """A copy to edit. Entries and asks are replaced, never changed, so they are shared."""
        shallow = ("entries", "required_versions", "replicas", "asks")
        return self.model_copy(update={field: getattr(self, field).copy() for field in shallow})
