"""Who applies a commit, which attempt is under way, and what the notes of its dry runs add up to.

kustomize-controller, helm-controller and Flux Operator all write the owner's status before they apply, and
leave it alone from an attempt's first dry run until its last write. So that status identifies the attempt.

Flux dry-runs every object against the stored state, then writes them in name order and stops at the
first error. A valid commit can pass through a cycle on the way, but its dry runs say where it will end.

A note may be left over from an attempt that failed. Trusting an entry that such a note adds can only cause
a denial, so every added entry counts. Trusting one that it removes could store a cycle, so a removal counts
only if it belongs to the attempt that is running.
"""

import re
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from types import MappingProxyType
from typing import NamedTuple

from webhook.kinds import APPLIER_KINDS, KINDS_BY_NAME, reconciler_of
from webhook.kinds.flux import ignore_rules
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.kinds.resourceset import planned_dependencies
from webhook.model.digests import digest
from webhook.model.findings import Finding
from webhook.model.flux_status import read_flux_status
from webhook.model.helm import must_not_fail
from webhook.model.kinds import POLICY, Kind
from webhook.model.kube.raw import Json, condition_of, dig, entries, integer, mapping, namespace_of, text
from webhook.model.names import POLICY_NAME
from webhook.model.objects import OWNER_LABELS, FluxObject, IgnoredPaths, Target, owner_of
from webhook.model.stored.ledger import NOTE_LIFETIME, Note, Notes
from webhook.model.stored.policy import OWNER_NAMESPACE
from webhook.rules.graph.edges import Change
from webhook.rules.graph.index import KindIndex

# Only this message tells, while it lasts.
_APPLIED_STEP = re.compile(r"Applying step (\d{1,9})/(\d{1,9})")

_POLICY_IN_INVENTORY = f"_{POLICY_NAME}_{POLICY.group}_{POLICY.name}"


class Attempt(NamedTuple):
    id: str = ""
    """Empty if the owner shows no attempt, as when it lives on another cluster."""
    must_not_fail: bool = False
    """A denial would make helm-controller uninstall the release, or stop a rollback or a reinstall."""
    has_later_steps: bool = False
    """A ResourceSet has steps to come. Flux Operator dry-runs a step only after it has written this one."""
    may_prune_policy: bool = False
    """The owner applied the FluxwardPolicy last time, and deletes what has left Git."""
    ignores: tuple[IgnoredPaths, ...] = ()
    planned: Mapping[Target, tuple[str, ...]] = MappingProxyType({})
    """The dependencies that a ResourceSet's spec spells out, in any step."""


def read_attempt(owner: Json | None) -> Attempt:
    if owner is None:
        return Attempt()
    status = mapping(owner, "status")
    is_running = read_flux_status(status, mapping(owner, "spec")).is_running
    # The inventory can be large, and adds nothing.
    identity = [text(owner, "metadata", "uid"), status | {"inventory": None}]
    return Attempt(
        id=digest(identity) if is_running else "",
        must_not_fail=must_not_fail(owner),
        has_later_steps=_has_later_steps(owner, text(condition_of(status, "Reconciling"), "message")),
        may_prune_policy=dig(owner, "spec", "prune") is True
        and any(entry.get("id") == _POLICY_IN_INVENTORY for entry in entries(status, "inventory", "entries")),
        ignores=ignore_rules(mapping(owner, "spec")),
        planned=planned_dependencies(owner),
    )


def _has_later_steps(owner: Json, phase: str) -> bool:
    """Flux Operator names a step once it has written it, so the one after that is being applied."""
    if step := _APPLIED_STEP.match(phase):
        return int(step[1]) + 1 < int(step[2])
    return len(entries(owner, "spec", "steps")) > 1


# A dry run can take a minute, so the notes of its neighbours may expire that much sooner than its own.
_OLDEST_ANNOUNCEMENT = NOTE_LIFETIME - 60

# By field manager, which is the controller's name.
_OWNER_KINDS = {reconciler_of(kind).name: kind.name for kind in APPLIER_KINDS}
_SERVICE_ACCOUNT = "system:serviceaccount:"


class Applier(NamedTuple):
    """A Flux controller at work on the objects of one owner."""

    user: str
    owner_kind: str
    owner: str

    @property
    def is_helm(self) -> bool:
        return self.owner_kind == HELM_RELEASE.name

    @property
    def owner_type(self) -> Kind:
        return KINDS_BY_NAME[self.owner_kind]

    def owns(self, obj: FluxObject | None) -> bool:
        return obj is not None and obj.owner(self.owner_kind) == self.owner

    def scope(self, kind: Kind) -> str:
        """The key under which its dry runs of one kind are noted."""
        return digest([*self, kind.name])

    def notice_scope(self, kind: Kind, attempt: Attempt) -> str:
        """The key under which a release record's objects of one kind are noted. No later attempt reads it."""
        return digest([*self, kind.name, attempt.id])


class Commit(NamedTuple):
    """What the dry runs since the last denial say about one owner's objects of one kind."""

    changes: dict[str, Note]
    seen: frozenset[str]
    """Digests of the names of all its objects."""
    exact: bool
    """The notes begin with an attempt's first dry run, so an object that has none is no longer in Git."""
    will_be_denied: bool
    """One of its writes will be denied by another rule."""
    unproven: frozenset[str] = frozenset()
    """Objects whose notes may be from an earlier attempt, so that what they remove does not count."""

    def has(self, ref: str) -> bool:
        return digest(ref) in self.seen

    def announces(self, change: Change) -> bool:
        """Whether a recent dry run had all of this write's dependencies."""
        note = self.changes.get(change.ref)
        return (
            note is not None and note.age < _OLDEST_ANNOUNCEMENT and set(change.new) <= set(note.names or ())
        )


def applier_of(user: str, manager: str, labels: Json, allowed: Iterable[str]) -> Applier | None:
    """A person's `flux diff` has the same field manager as Flux, so the user counts too."""
    kind = _OWNER_KINDS.get(manager)
    owner = owner_of(labels, kind) if kind else None
    if not (kind and owner):
        return None
    home = (
        user.removeprefix(_SERVICE_ACCOUNT).partition(":")[0] if user.startswith(_SERVICE_ACCOUNT) else None
    )
    for pattern in allowed:
        if pattern == OWNER_NAMESPACE:
            matches = home == namespace_of(owner)
        else:
            matches = fnmatchcase(user, pattern) or (home is not None and fnmatchcase(home, pattern))
        if matches:
            return Applier(user, kind, owner)
    return None


def note_of(change: Change, old: Json | None) -> Note:
    return Note(
        uid=text(old, "metadata", "uid"),
        generation=integer(old, "metadata", "generation"),
        names=None if change.new == change.old else change.new,
    )


def are_complete(answers: list[Notes], notes_lost: int) -> bool:
    """Whether every replica still has each note that it took since the commit was last denied.

    `notes_lost` is the stamp at which a replica last went away with its notes.
    """
    refused = _last_denial(answers)
    return (
        bool(answers)
        and notes_lost <= refused
        and all(answer.whole or 0 < answer.evicted <= refused for answer in answers)
    )


def merge_notes(answers: list[Notes], attempt: str = "", writing: str = "") -> Commit:
    """Add up the replicas' notes. `attempt` is the running one's id, and `writing` the reviewed object."""
    refused = _last_denial(answers)
    changed: dict[str, list[Note]] = {}
    unchanged: dict[str, float] = {}
    for answer in answers:
        for ref, note in answer.objects.items():
            if note.denied_in and note.denied_in != attempt:
                continue
            if note.stamp > refused or (attempt and note.attempt == attempt):
                changed.setdefault(ref, []).append(note)
        for key, (stamp, age) in answer.unchanged.items():
            if stamp > refused:
                unchanged[key] = min(age, unchanged.get(key, age))
    # An attempt dry-runs each object once, so a second dry run shows that the notes are of two attempts.
    mixed = sum(stamp > refused for note in changed.get(writing, ()) for stamp in note.reviews) > 1
    changes, unproven = {}, set()
    for ref, notes in changed.items():
        if current := [note for note in notes if attempt and note.attempt == attempt]:
            changes[ref] = _combined(current)
            continue
        changes[ref] = latest = _combined(notes)
        unidentified = latest.attempt == attempt == ""  # the owner shows no attempts
        if mixed or not unidentified or unchanged.get(digest(ref), latest.age) < latest.age:
            unproven.add(ref)
    return Commit(
        changes,
        seen=frozenset((*unchanged, *map(digest, changed))),
        exact=refused > 0,
        will_be_denied=any(
            item.will_be_denied > refused and item.denied_in in ("", attempt) for item in answers
        ),
        unproven=frozenset(unproven),
    )


def notice_among(answers: list[Notes], attempt: str) -> Commit | None:
    """One replica takes all the notes of a release record, so it does not matter what the others lost."""
    whole = [answer for answer in answers if answer.whole and answer.objects]
    return merge_notes(whole, attempt) if whole else None


def runs_through_owner(finding: Finding, index: KindIndex, applier: Applier) -> bool:
    return any(ref != finding.ref and applier.owns(index.objects.get(ref)) for ref in finding.path)


def runs_through_unowned(finding: Finding, index: KindIndex) -> bool:
    """Whether the path has an object that no applier has labelled, so that a commit could adopt it."""
    others = (index.objects.get(ref) for ref in finding.path if ref != finding.ref)
    return any(obj is not None and not any(map(obj.owner, OWNER_LABELS)) for obj in others)


def _last_denial(answers: list[Notes]) -> int:
    return max((answer.refused for answer in answers), default=0)


def _combined(notes: list[Note]) -> Note:
    """The latest, with the names of all: replicas measure ages from slightly different moments."""
    if len(notes) == 1:
        return notes[0]
    names = tuple(dict.fromkeys(name for note in notes for name in note.names or ()))
    return min(notes, key=lambda note: note.age).model_copy(update={"names": names})
