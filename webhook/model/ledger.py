"""The ledger's format: what replicas share through one ConfigMap. It holds no clock times."""

from pydantic import BaseModel, ConfigDict, Field


class _Stored(BaseModel):
    # Replicas of two releases share the ledger during an upgrade, and keep each other's fields.
    model_config = ConfigDict(extra="allow")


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
    """The ledger's resourceVersion as the replica knew it then: a clock that replicas share."""
    age: float = 0
    """Seconds before the question, to order notes that have the same stamp."""


class Notes(_Stored):
    """What one replica knows of one commit."""

    objects: dict[str, Note] = Field(default_factory=dict)
    unchanged: dict[str, tuple[int, float]] = Field(default_factory=dict)
    """Stamp and age, by a digest of the name. Most of a commit's objects keep their dependencies."""
    doomed: int = 0
    """The stamp of the last dry run that was only warned of something that will deny its real write."""
    refused: int = 0
    """The stamp at which it last denied one of the commit's real writes, which ended that reconcile."""
    whole: bool = True


class Ask(_Stored):
    scope: str
    answers: dict[str, Notes] = Field(default_factory=dict)


class LedgerState(_Stored):
    version: int
    entries: dict[str, Reservation]
    floors: dict[str, int]
    """By kind: a replica whose watch is behind this resourceVersion may lack edges that have left."""
    recovering: str = ""
    """Set, to a value of its own, when a ledger takes the place of a lost one."""
    replicas: list[str] = Field(default_factory=list)
    notes_lost: int = 0
    """The stamp at which a replica last went, taking notes with it. Cleared once they would have expired."""
    asks: dict[str, Ask] = Field(default_factory=dict)

    @classmethod
    def empty(cls) -> "LedgerState":
        return cls(version=1, entries={}, floors={})

    def draft(self) -> "LedgerState":
        """A copy to edit. Entries and asks are replaced, never changed, so they are shared."""
        shallow = ("entries", "floors", "replicas", "asks")
        return self.model_copy(update={field: getattr(self, field).copy() for field in shallow})
