"""The batches that a replica knows of, and keeping them the same on every replica.

A dry run that changes an edge is sent to the others before it is judged, and so is every dry run of a person.
A routine reconcile sends nothing: its dry runs stay where they arrived, until a violation rests on them.
"""

import time
from collections import Counter, OrderedDict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pydantic import TypeAdapter
from pydantic_core import PydanticSerializationError

from webhook.cluster.replicas import ReplicaLink
from webhook.model.objects import FluxObject, Target
from webhook.model.stored.ledger import NOTE_LIFETIME
from webhook.rules.graph.batch import POLICY_TARGET, DryRun, read_outline
from webhook.rules.graph.commits import Applier
from webhook.rules.graph.objections import Objection

PAUSE = 2.0
"""Seconds without a dry run that end a batch, unless its owner shows which run it belongs to."""
# Judging a dry run takes time in proportion to the changes before it.
MOST_CHANGES = 1_000
# Flux's own account shares one allowance between all owners. It is enough for 12,000 objects at once.
_MOST_OF_ONE_USER, _MOST_BYTES, _LARGEST_DRY_RUN = 6 * 2**20, 18 * 2**20, 2**19
_OVERHEAD, _OBJECT_OVERHEAD = 400, 1_500
_MOST_AWAITED, _MOST_OBJECTIONS = 500, 20


class Scope(NamedTuple):
    """Whose batch it is."""

    user: str
    credential: str = ""
    """With the field manager. Empty for an applier."""
    applier: Applier | None = None
    """None if the real writes will be judged one by one."""
    run: str | None = None
    """Tells the owner's attempts apart. None if only a pause does."""

    @property
    def is_persons(self) -> bool:
        return bool(self.credential)


@dataclass(slots=True)
class Message:
    scope: Scope
    run: DryRun | None = None
    """A message that has one says nothing else."""
    asked: Sequence[Target] = ()
    """Answer with their dry runs, and judge the batch again when one of them comes.

    Who asks about the policy is also told of the new appliers.
    """
    objection: Objection | None = None
    waits: tuple[Target, bool] | None = None
    """Whether this object's review is held back until the rest of the batch has come."""
    denied_in: str | None = None
    """The attempt has ended at a denial, and this is its id."""


class Answer(NamedTuple):
    runs: list[DryRun]
    idle: float


_MESSAGES, _ANSWERS = TypeAdapter(Message), TypeAdapter(Answer)


@dataclass(slots=True)
class Batch:
    touched: float
    runs: dict[Target, DryRun] = field(default_factory=dict)
    objects: dict[Target, FluxObject] = field(default_factory=dict)
    """The outlines that have been read so far."""
    awaited: set[Target] = field(default_factory=set)
    objections: dict[tuple[Target, str], Objection] = field(default_factory=dict)
    waiting: set[Target] = field(default_factory=set)
    is_concurrent: bool | None = None
    """Whether other dry runs come while one is held back. None until that matters."""
    changes: int = 0
    size: int = 0
    is_over: bool = False
    """It was denied, or has passed a bound. It takes no more dry runs, so each write is judged alone."""
    was_denied: bool = False

    def object_of(self, run: DryRun) -> FluxObject:
        if run.target not in self.objects:
            self.objects[run.target] = read_outline(run)
        return self.objects[run.target]


class BatchStore:
    def __init__(self, link: ReplicaLink, disown: Callable[[Applier, Iterable[DryRun], str], None]) -> None:
        """`disown` is told the dry runs of an attempt that has been denied, and that attempt's id."""
        self._link, self._disown = link, disown
        self._batches: OrderedDict[Scope, Batch] = OrderedDict()
        self._sizes: Counter[str] = Counter()
        self._size = 0
        link.on_message = self._receive

    def find(self, scope: Scope) -> Batch | None:
        return self._batches.get(scope)

    def current(self, scope: Scope) -> Batch | None:
        batch = self._batches.get(scope)
        return None if batch is None or _has_expired(scope, batch, time.monotonic()) else batch

    def open(self, scope: Scope, run: DryRun | None = None) -> Batch:
        """The batch that this dry run belongs to."""
        batch, now = self._batches.get(scope), time.monotonic()
        if batch is not None and (_has_expired(scope, batch, now) or _starts_again(scope, batch, run)):
            self.forget(scope)
        if scope not in self._batches:
            self._make_room(scope, now)
            self._batches[scope] = Batch(now)
            self._count(scope, self._batches[scope], _OVERHEAD + sum(map(len, scope[:2])))
        return self._batches[scope]

    def forget(self, scope: Scope) -> None:
        if batch := self._batches.pop(scope, None):
            self._count(scope, batch, -batch.size)

    def add(self, scope: Scope, run: DryRun) -> Batch:
        batch = self.open(scope, run)
        if getattr(batch.runs.get(run.target), "review", None) != run.review:
            batch.touched = time.monotonic()
            self._batches.move_to_end(scope)
        self._put(scope, batch, run)
        return batch

    async def share(self, message: Message) -> float | None:
        """Act on a message here and on the others.

        Returns the seconds since any of them had a dry run, or None if one of them did not answer.
        """
        scope, idle = message.scope, time.monotonic() - self._act(message).touched
        if not self._link.has_peers:
            return idle
        if message.run and _size(message.run) > _LARGEST_DRY_RUN:
            return None
        try:
            encoded = _MESSAGES.dump_json(message)
        except PydanticSerializationError:
            return None  # a name that is not Unicode, which no API server sends
        answers = await self._link.send(encoded)
        for answer in map(_ANSWERS.validate_json, filter(None, answers)):
            idle = min(idle, answer.idle)
            for run in answer.runs:
                if run.target not in (batch := self.open(scope)).runs:
                    self._put(scope, batch, run)
        return idle if all(answers) else None

    def _receive(self, encoded: bytes) -> bytes:
        message = _MESSAGES.validate_json(encoded)
        batch = self._act(message)
        found = [batch.runs.get(target) for target in message.asked[:_MOST_AWAITED]]
        if POLICY_TARGET in message.asked:
            found += [run for run in batch.runs.values() if run.is_new_applier][-_MOST_AWAITED:]
        # The sender has had every dry run that changes an edge.
        runs = [run._replace(outline="") for run in found if run and not run.names]
        return _ANSWERS.dump_json(Answer(runs, time.monotonic() - batch.touched))

    def _act(self, message: Message) -> Batch:
        scope = message.scope
        if message.run:
            return self.add(scope, message.run)
        batch = self.open(scope)
        if not batch.is_over:
            room, before = _MOST_AWAITED - len(batch.awaited), len(batch.awaited)
            batch.awaited.update([target for target in message.asked if target not in batch.awaited][:room])
            self._count(scope, batch, _OVERHEAD * (len(batch.awaited) - before))
            if (item := message.objection) and len(batch.objections) < _MOST_OBJECTIONS:
                batch.objections[item.target, item.rule] = item
                self._count(scope, batch, _OVERHEAD + len(str(item)))
            if message.waits:
                (batch.waiting.add if message.waits[1] else batch.waiting.discard)(message.waits[0])
        if message.denied_in is not None and scope.applier:
            self._disown(scope.applier, batch.runs.values(), message.denied_in)
            self._end(scope, batch)
            batch.was_denied = True
        return batch

    def _put(self, scope: Scope, batch: Batch, run: DryRun) -> None:
        if batch.is_over:
            return
        if old := batch.runs.pop(run.target, None):
            batch.changes -= _is_change(old)
            batch.objects.pop(run.target, None)
        batch.runs[run.target] = run
        batch.changes += _is_change(run)
        self._count(scope, batch, (size := _size(run)) - (_size(old) if old else 0))
        if batch.changes > MOST_CHANGES or batch.size > _MOST_OF_ONE_USER or size > _LARGEST_DRY_RUN:
            self._end(scope, batch)
        self._make_room(scope, batch.touched)

    def _end(self, scope: Scope, batch: Batch) -> None:
        self._count(scope, batch, _OVERHEAD - batch.size)
        batch.runs, batch.objects, batch.awaited, batch.objections, batch.is_over = {}, {}, set(), {}, True

    def _make_room(self, keep: Scope, now: float) -> None:
        """A user who needs more room takes it from their own batches, or from the user who has most."""
        while self._batches and _has_expired(*(oldest := next(iter(self._batches.items()))), now):
            self.forget(oldest[0])
        while self._sizes[keep.user] > _MOST_OF_ONE_USER or self._size > _MOST_BYTES:
            user = self._sizes.most_common(1)[0][0]
            self.forget(next(scope for scope in self._batches if scope.user == user))

    def _count(self, scope: Scope, batch: Batch, change: int) -> None:
        batch.size += change
        self._size += change
        self._sizes[scope.user] += change
        if self._sizes[scope.user] <= 0:
            del self._sizes[scope.user]


def _has_expired(scope: Scope, batch: Batch, now: float) -> bool:
    return now - batch.touched > (PAUSE if scope.run is None else NOTE_LIFETIME)


def _starts_again(scope: Scope, batch: Batch, run: DryRun | None) -> bool:
    """kubectl and `flux diff` dry-run each object once, in the order of the files."""
    if run is None or scope.run is not None:
        return False
    return batch.was_denied or (scope.is_persons and not run.adds_edges and run.target in batch.runs)


def _is_change(run: DryRun) -> bool:
    return run.names is not None or bool(run.outline)


def _size(run: DryRun) -> int:
    outline = _OBJECT_OVERHEAD + 2 * len(run.outline) if run.outline else 0
    labels = len(str(run.labels)) if run.labels else 0
    return (
        _OVERHEAD + len(run.target.ref) + len(run.policy) + labels + sum(map(len, run.names or ())) + outline
    )
