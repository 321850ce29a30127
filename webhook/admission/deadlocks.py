"""Letting a commit reverse an entry across kinds while the policy enforces wait-deadlock.

Flux writes HelmReleases before Kustomizations, so it may close a loop that a later write opens again. The
notes of its dry runs say which entries the commit drops. They are taken only under such a policy.
"""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from webhook.admission.notes import current_attempt, note_in_attempt
from webhook.admission.write import Write
from webhook.cluster.client import ApiError
from webhook.cluster.ledger.dry_runs import DryRunStore
from webhook.kinds import APPLIER_KINDS, read_applier
from webhook.model.digests import digest
from webhook.model.kube.raw import Json, dig
from webhook.model.names import Action
from webhook.model.objects import FluxObject
from webhook.model.settings import Ruling
from webhook.rules.graph.commits import Applier, merge_notes
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.lint.wait_deadlock import WAIT_DEADLOCK, dropped_entries, undone_by

# Of the review's time. The rest is for the answer, which goes out without the notes.
_GATHER_SHARE = 0.75


async def note_dropped_entries(store: DryRunStore, write: Write, mutated: Json) -> None:
    """For an applier's dry run."""
    old, kind = write.old, write.kind
    if old is None or dig(old, "spec", "dependsOn") == dig(mutated, "spec", "dependsOn"):
        return
    applier = write.applier if kind in APPLIER_KINDS else None
    if applier and not applier.is_helm and write.policy.enforces_anywhere(WAIT_DEADLOCK.name):
        new = read_applier(kind, mutated)
        if dropped := dropped_entries(read_applier(kind, old), new):
            names = tuple(sorted(map(str, dropped)))
            await note_in_attempt(store, write, applier, _scope(applier), str(new.target), names)


async def excuse_reversals(
    store: DryRunStore,
    write: Write,
    mutated: Json,
    cluster: ClusterIndex,
    rulings: list[Ruling],
    earlier: Sequence[FluxObject],
) -> list[Ruling]:
    """Only warn of a deadlock that the rest of the commit ends, or may end for all that we can know."""
    denials = {
        ruling.finding.key
        for ruling in rulings
        if ruling.finding.declared is WAIT_DEADLOCK and (ruling.action is Action.ENFORCE or ruling.deferred)
    }
    applier = write.applier if denials else None
    if applier is None:
        return rulings
    obj = read_applier(write.kind, mutated)
    with cluster.assuming(earlier):
        undone = denials & undone_by(obj, cluster, lambda target, _: applier.owns(cluster.find(target)))
    if undone and (dropped := await _dropped_by_commit(store, write, applier)) is not None:
        undone &= undone_by(obj, cluster, lambda target, to: str(to) in dropped.get(str(target), ()))
    return [
        Ruling(ruling.finding, Action.WARN, excused=True)
        if ruling.finding.declared is WAIT_DEADLOCK and ruling.finding.key in undone
        else ruling
        for ruling in rulings
    ]


async def _dropped_by_commit(
    store: DryRunStore, write: Write, applier: Applier
) -> dict[str, tuple[str, ...]] | None:
    """By object. None if some of the dry runs are still to come, or lost. Helm makes none."""
    if write.dry_run or applier.is_helm:
        return None
    with suppress(ApiError, TimeoutError):
        async with asyncio.timeout(write.timeout * _GATHER_SHARE):
            attempt = await current_attempt(store, applier)
            answers = None if attempt.has_later_steps else await store.gather(_scope(applier))
            if answers is not None:
                commit = merge_notes(answers, attempt.id)
                return {
                    name: note.names or ()
                    for name, note in commit.changes.items()
                    if name not in commit.unproven
                }
    return None


def _scope(applier: Applier) -> str:
    return digest([*applier, WAIT_DEADLOCK.name])
