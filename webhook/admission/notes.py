"""Taking notes of appliers' dry runs, each tied to the attempt of its owner, and reading them back."""

import asyncio
from contextlib import suppress

from webhook.admission.write import CannotJudge, Write
from webhook.cluster.client import ApiError
from webhook.cluster.ledger.dry_runs import DryRunStore
from webhook.kinds import APPLIER_KINDS
from webhook.model.digests import digest
from webhook.model.kinds import POLICY, Kind
from webhook.model.kube.raw import Json, integer, ref_of, text
from webhook.model.names import POLICY_NAME
from webhook.model.objects import Target
from webhook.model.stored.ledger import Note
from webhook.rules.graph.commits import (
    Applier,
    Attempt,
    Commit,
    merge_notes,
    note_of,
    notice_among,
    read_attempt,
)
from webhook.rules.graph.edges import Change
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.schedule.window import window_of
from webhook.rules.waits.policy_route import policy_route

POLICY_REF = f"/{POLICY_NAME}"

# It equals no attempt's id, so nothing that such a note removes is ever counted.
_NOT_READ = "?"
# Of the review's time. The rest is for the hook's own work, which must go on without the attempt.
_READ_SHARE = 0.6


async def note_dry_run(store: DryRunStore, write: Write) -> None:
    """For the mutating hook. The graph hook never sees a dry run that only removes edges."""
    if (applier := _announcing(write)) and not write.change.added:
        await _note(store, write, applier, write.change)


async def note_added_edges(store: DryRunStore, write: Write, change: Change) -> None:
    """For the graph hook. To miss an added edge could excuse a cyclic commit, so this fails closed."""
    if applier := _announcing(write):
        if not await store.confirm_registered():
            raise CannotJudge("it is shutting down")
        note = await _note(store, write, applier, change)
        note.reviews = (*note.reviews[-1:], note.stamp)


async def note_policy(store: DryRunStore, write: Write, windows: tuple[str, ...]) -> None:
    """For the policy hook: the commit has the policy, with these windows."""
    if applier := _announcing(write):
        await note_in_attempt(store, write, applier, applier.scope(POLICY), POLICY_REF, windows)


async def note_in_attempt(
    store: DryRunStore, write: Write, applier: Applier, scope: str, ref: str, names: tuple[str, ...]
) -> None:
    """A note that counts only while the attempt that made this dry run lasts."""
    with suppress(ApiError, TimeoutError):
        async with asyncio.timeout(write.timeout * (1 - _READ_SHARE) / 2):
            await store.confirm_registered()
    note = Note(uid="", generation=0, names=names, attempt=_NOT_READ)
    store.note(scope, ref, note)
    await _tie_to_attempt(store, write, applier, note)


def note_policy_applier(store: DryRunStore, write: Write, mutated: Json, cluster: ClusterIndex) -> None:
    """For the mutating hook: a dry run of something that may bring a new policy once it is written.

    Nothing tells what a new object will apply, but one that has a window is not meant for the policy.
    """
    applier = _announcing(write) if write.kind in APPLIER_KINDS else None
    if applier is None or window_of(write.object):
        return
    ref, stored = ref_of(write.object), write.stored_policy
    if write.old is None or (
        write.old.get("spec") != mutated.get("spec")
        and Target(write.kind.name, ref) in policy_route(cluster, stored)
    ):
        uid, generation = text(write.old, "metadata", "uid"), integer(write.old, "metadata", "generation")
        note = Note(uid=uid, generation=generation, names=(write.kind.name,))
        store.note(_policy_appliers_scope(applier), ref, note)


async def has_policy_applier_to_write(store: DryRunStore, applier: Applier, cluster: ClusterIndex) -> bool:
    """Whether the commit has yet to write an object that `note_policy_applier` saw."""
    scope = _policy_appliers_scope(applier)
    for ref, note in merge_notes(await store.gather(scope) or []).changes.items():
        for kind in note.names or ():
            obj = cluster.find(Target(kind, ref))
            if obj is None or (obj.uid, obj.generation) == (note.uid, note.generation):
                return True
    store.refuse(scope)
    return False


def _policy_appliers_scope(applier: Applier) -> str:
    return digest([applier.scope(POLICY), "appliers"])


async def commit_windows(store: DryRunStore, applier: Applier) -> tuple[str, ...]:
    """The windows of the policy that the running attempt has dry-run, and may not have written yet."""
    commit = await policy_dry_runs(store, applier, await current_attempt(store, applier))
    note = commit.changes.get(POLICY_REF) if commit and POLICY_REF not in commit.unproven else None
    return (note and note.names) or ()


async def current_attempt(store: DryRunStore, applier: Applier) -> Attempt:
    """The owner is read live: a watch may not have shown the start of this attempt yet."""
    return read_attempt(await store.ledger.client.get(applier.owner_type, applier.owner))


async def policy_dry_runs(store: DryRunStore, applier: Applier, attempt: Attempt) -> Commit | None:
    """What the applier's dry runs say about the policy, or None if some of them may be missing."""
    answers = await store.gather(applier.scope(POLICY))
    return None if answers is None else merge_notes(answers, attempt.id)


async def release_notice(store: DryRunStore, applier: Applier, kind: Kind, attempt: Attempt) -> Commit | None:
    """What the record of the running Helm action says, or None if no replica has that."""
    answers = await store.gather(applier.notice_scope(kind, attempt), partly=True) if attempt.id else None
    return notice_among(answers or [], attempt.id)


def _announcing(write: Write) -> Applier | None:
    """Helm dry-runs only to detect drift, which says nothing about an upgrade."""
    applier = write.applier if write.dry_run else None
    return None if applier is None or applier.is_helm else applier


async def _note(store: DryRunStore, write: Write, applier: Applier, change: Change) -> Note:
    note = note_of(change, write.old)
    note.attempt = _NOT_READ
    store.note(applier.scope(write.kind), change.ref, note, write.request.uid)
    # Only a removal needs its attempt, so the dry runs of a routine reconcile cost no request.
    if not set(change.old).issubset(change.new):
        await _tie_to_attempt(store, write, applier, note)
    return note


async def _tie_to_attempt(store: DryRunStore, write: Write, applier: Applier, note: Note) -> None:
    """The attempt is waiting for this review, so the one that the owner shows now is the note's.

    If it has stopped waiting, the API server has hung up, and that cancels the review.
    """
    with suppress(ApiError, TimeoutError):
        async with asyncio.timeout(write.timeout * _READ_SHARE):
            note.attempt = (await current_attempt(store, applier)).id
