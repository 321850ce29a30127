"""The graph hook's I/O. `rules/graph/decision.py` decides, and this fetches whatever it asks for."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import assert_never

from webhook.admission import notes
from webhook.admission.write import CannotJudge, Write
from webhook.cluster.cache import Cache
from webhook.cluster.client import ApiError, Client
from webhook.cluster.ledger.dry_runs import DryRunStore
from webhook.cluster.ledger.reservations import Reservations
from webhook.cluster.ledger.store import Ledger
from webhook.model.kinds import POLICY, Kind
from webhook.model.kube.raw import entries, labels_of, text, version_of
from webhook.model.names import Action
from webhook.model.objects import FluxObject
from webhook.model.settings import Ruling
from webhook.model.stored.ledger import LedgerState, Reservation
from webhook.rules.graph import question
from webhook.rules.graph.commits import Attempt, merge_notes
from webhook.rules.graph.cycle import CYCLE
from webhook.rules.graph.decision import decide
from webhook.rules.graph.depth import DEPTH
from webhook.rules.graph.edges import Change
from webhook.rules.graph.question import Admit, Decision, Deny, EdgeWrite, Evidence, GraphSnapshot, RetryLater

# An admitted write is stored within milliseconds, or most likely never.
_STORE_PATIENCE = 1.5


@dataclass
class DependencyValidator:
    client: Client
    cache: Cache
    ledger: Ledger
    reservations: Reservations
    dry_runs: DryRunStore

    async def judge(self, write: Write, earlier: Sequence[FluxObject] = ()) -> list[Ruling]:
        """`earlier` are the objects that a person has just dry-run."""
        change = write.change
        if not change.added:
            return []
        asked = _edge_write(write, change)
        if write.dry_run and asked.applier is None:
            # A person's dry run is usually decided from memory alone, which needs no timeout.
            decision = self._decide_dry_run(asked, earlier, Evidence())
            if isinstance(decision, Admit):
                return decision.rulings
        try:
            async with asyncio.timeout(write.timeout):
                await notes.note_added_edges(self.dry_runs, write, change)
                return await self._drive(write, asked, earlier)
        except (TimeoutError, ApiError, CannotJudge) as error:
            if Action.ENFORCE in (write.settings.actions[CYCLE.name], write.settings.actions[DEPTH.name]):
                raise CannotJudge(str(error) or "its view of the cluster is not up to date") from None
            return []

    async def _drive(self, write: Write, asked: EdgeWrite, earlier: Sequence[FluxObject]) -> list[Ruling]:
        evidence = Evidence()
        while True:
            if write.dry_run:
                decision = self._decide_dry_run(asked, earlier, evidence)
            else:
                decision = await self.ledger.update(partial(self._decide_and_reserve, write, asked, evidence))
            match decision:
                case Admit(rulings):
                    return rulings
                case Deny(rulings):
                    self._record_denial(asked, evidence)
                    return rulings
                case RetryLater(reason):
                    raise CannotJudge(reason)
                case inquiry:
                    await self._find_out(inquiry, asked.change, evidence)

    def _decide_dry_run(
        self, asked: EdgeWrite, earlier: Sequence[FluxObject], evidence: Evidence
    ) -> Decision:
        with self.cache.cluster.assuming(earlier):
            return decide(asked, self._snapshot(asked.change.kind, self.ledger.state), evidence)

    def _decide_and_reserve(
        self, write: Write, asked: EdgeWrite, evidence: Evidence, draft: LedgerState
    ) -> Decision:
        """Decide on a draft of the ledger. If another replica stores its draft first, this runs again."""
        decision = decide(asked, self._snapshot(write.kind, draft), evidence)
        if not isinstance(decision, Admit):
            return decision
        entry = Reservation(
            kind=write.kind.name,
            ref=asked.change.ref,
            uid=text(write.object, "metadata", "uid"),
            base=version_of(write.old) if write.old else 0,
            added=asked.change.added,
        )
        return (
            decision
            if self.reservations.reserve(draft, entry, write.request.sender)
            else RetryLater("too many writes are in flight")
        )

    async def _find_out(self, inquiry: question.Inquiry, change: Change, evidence: Evidence) -> None:
        kind = change.kind
        match inquiry:
            case question.CatchUp():
                await self.reservations.catch_up(kind)
            case question.LookUpNames(refs):
                live = await asyncio.gather(*(self.client.get(kind, ref, metadata_only=True) for ref in refs))
                evidence.exists.update(zip(refs, map(bool, live), strict=True))
            case question.ConfirmPath(refs):
                await self.reservations.confirm(kind, list(refs))
                evidence.confirmed.update(refs)
            case question.AwaitStored(finding):
                reserved = partial(GraphSnapshot(self.cache.cluster).rests_on_reserved_edge, finding)
                await self.cache.watches[kind].changed.until(lambda: not reserved(), _STORE_PATIENCE)
                evidence.waited = True
            case question.ReadAttempt(applier):
                evidence.attempt = await notes.current_attempt(self.dry_runs, applier)
            case question.CollectDryRuns(applier, attempt) if applier.is_helm:
                evidence.commit = await notes.release_notice(self.dry_runs, applier, kind, attempt)
                evidence.collected = True
            case question.CollectDryRuns(applier, attempt):
                answers = await self.dry_runs.gather(applier.scope(kind))
                evidence.commit = None if answers is None else merge_notes(answers, attempt.id, change.ref)
                evidence.collected = True
            case question.CollectPolicyDryRuns(applier):
                commit = await notes.policy_dry_runs(self.dry_runs, applier, evidence.attempt or Attempt())
                evidence.policy_left_git = commit is not None and not commit.has(notes.POLICY_REF)
            case _:
                assert_never(inquiry)

    def _record_denial(self, asked: EdgeWrite, evidence: Evidence) -> None:
        """A denial ends the applier's attempt, so the notes that were collected are of no further use."""
        if asked.applier and evidence.collected:
            self.dry_runs.refuse(asked.applier.scope(asked.change.kind))
        if asked.applier and evidence.policy_left_git is not None:
            self.dry_runs.refuse(asked.applier.scope(POLICY))

    def _snapshot(self, kind: Kind, state: LedgerState | None) -> GraphSnapshot:
        behind = self.reservations.is_behind(kind, state)
        return GraphSnapshot(self.cache.cluster, behind, recovering=bool(state and state.recovering))


def _edge_write(write: Write, change: Change) -> EdgeWrite:
    applier = write.applier or write.diffed
    return EdgeWrite(
        change,
        write.policy,
        write.settings,
        labels=labels_of(write.object),
        entries=len(entries(write.object, "spec", "dependsOn")),
        entries_before=len(entries(write.old, "spec", "dependsOn")),
        dry_run=write.dry_run,
        applier=applier,
        unlisted_applier=None if applier else write.applier_among(("*",)),
        policy_after_pruning=write.policy_after_pruning if applier else None,
    )
