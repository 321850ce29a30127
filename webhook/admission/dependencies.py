"""The graph hook: a write that adds an edge is judged on the cache plus the ledger, and then reserved."""

import asyncio
from dataclasses import dataclass, field
from itertools import pairwise

from webhook.admission.write import CannotJudge, Ruling, Write
from webhook.cluster.cache import Cache
from webhook.cluster.client import ApiError, Client
from webhook.cluster.ledger.dry_runs import DryRunStore
from webhook.cluster.ledger.reservations import Reservations
from webhook.cluster.ledger.store import Ledger
from webhook.model.findings import Finding
from webhook.model.ledger import LedgerState, Reservation
from webhook.model.names import Action
from webhook.model.raw import entries, text, version_of
from webhook.rules.graph import commits
from webhook.rules.graph.cycle import CYCLE
from webhook.rules.graph.dependency_limit import too_many
from webhook.rules.graph.depth import DEPTH
from webhook.rules.graph.edges import Change, change_of, nearing_depth, violation
from webhook.rules.graph.missing_dependency import missing_dependencies

# An admitted write is stored within milliseconds, or most likely never.
_STORE_PATIENCE = 1.5
_MOST_LIVE_READS = 10

_NOT_YET_STORED = "One of them was admitted a moment ago and may never be stored: if so, retry in a minute."
_TWO_OWNERS = (
    "To turn round an edge between two owners' objects, split it into two commits: remove, then add."
)
_NOTES_LOST = "If the rest of this commit undoes it, retry: not all of its dry runs could be recalled."
_DOOMED = "The rest of this commit cannot undo it, since the policy denies another of its objects."
_HELM_EXCUSE = "Admitted because this Helm upgrade may remove the release's older entry next."
_COMMIT_EXCUSE = "Admitted because the rest of this commit may undo it."


@dataclass(slots=True)
class _Case:
    """One write's way through the gate, and what has been checked for it so far."""

    write: Write
    change: Change
    confirmed: set[str] = field(default_factory=set)
    commit: commits.Commit | None = None
    asked: bool = False
    waited: bool = False
    rulings: list[Ruling] = field(default_factory=list)


@dataclass
class DependencyValidator:
    client: Client
    cache: Cache
    ledger: Ledger
    reservations: Reservations
    notebook: DryRunStore

    async def judge(self, write: Write) -> list[Ruling]:
        change = change_of(write.kind, write.object, write.old)
        if not change.added:
            return []
        if write.dry_run and (applier := write.applier):
            # The mutating hook has noted it too, unless that call failed open.
            self.notebook.note(applier.scope(write.kind), change.ref, commits.note_of(change, write.old))
        case, rulings, count = _Case(write, change), [], len(entries(write.object, "spec", "dependsOn"))
        if crowded := too_many(write.kind, change.ref, count):
            rulings.append(write.rule(crowded, new=count > len(entries(write.old, "spec", "dependsOn"))))
            if rulings[0].action is Action.ENFORCE:
                return rulings
        # The usual dry run needs nothing but memory, so it skips the timer as well.
        all_there = write.dry_run and all(map(self.cache.world[write.kind].__contains__, change.added))
        if all_there and self._try(case, None) is True:
            return rulings + case.rulings
        try:
            async with asyncio.timeout(write.timeout):
                rulings += await self._judge_names(case)
                if all(ruling.action is not Action.ENFORCE for ruling in rulings):
                    rulings += await self._judge_edges(case)
        except (TimeoutError, ApiError, CannotJudge) as error:
            if Action.ENFORCE in (write.settings.actions[CYCLE], write.settings.actions[DEPTH]):
                raise CannotJudge(str(error) or "its view of the cluster is not up to date") from None
        return rulings

    async def _judge_names(self, case: _Case) -> list[Ruling]:
        write = case.write
        while not self.cache.watches[write.kind].served:
            await self.reservations.catch_up(write.kind)
        missing = missing_dependencies(self.cache.world, write.kind, case.change.ref, case.change.added)
        # Helm gives no notice of what else a release brings, so enforcing these would wedge it.
        rulings = [
            write.rule(finding, new=not (write.applier and write.applier.is_helm)) for finding in missing
        ]
        denying = any(ruling.action is Action.ENFORCE for ruling in rulings)
        if rulings and (denying or not write.dry_run):
            # The write just before this one may have created it, and the watch has not said so yet.
            suspects = [ruling.finding.path[1] for ruling in rulings[: None if denying else _MOST_LIVE_READS]]
            live = await asyncio.gather(
                *(self.client.get(write.kind, ref, metadata_only=True) for ref in suspects)
            )
            present = {ref for ref, obj in zip(suspects, live, strict=True) if obj}
            if denying and await self._ask(case) and case.commit:
                present.update(filter(case.commit.has, suspects))
            rulings = [ruling for ruling in rulings if ruling.finding.path[1] not in present]
        return rulings

    async def _judge_edges(self, case: _Case) -> list[Ruling]:
        """Try, and after each failure rule out one way in which it could be wrong, until none is left."""
        write = case.write
        while True:
            if write.dry_run:
                outcome = self._try(case, None)
            else:
                outcome = await self.ledger.update(lambda draft: self._try(case, draft))
            if outcome is True:
                return case.rulings
            if outcome is False:
                await self.reservations.catch_up(write.kind)
            elif isinstance(outcome, CannotJudge):
                raise outcome
            elif not case.confirmed.issuperset(outcome.path):
                await self.reservations.confirm(write.kind, list(outcome.path))
                case.confirmed.update(outcome.path)
            elif not case.waited and self._rests_on_reserved(outcome):
                case.waited = True
                await self._await_stored(outcome)
            elif not await self._ask(case):
                return [Ruling(self._explained(case, outcome), Action.ENFORCE)]

    def _try(self, case: _Case, draft: LedgerState | None) -> bool | Finding | CannotJudge:
        """True once the write is admitted, False if the cache must catch up, or what stands in the way.

        A real write is tried on a draft of the ledger, and reserves its edges there. A dry run has none.
        """
        write, change = case.write, case.change
        if draft and draft.recovering:
            return CannotJudge("its ledger was lost, and writes admitted before that may be in flight")
        if self.reservations.is_behind(write.kind, draft or self.ledger.state):
            return False
        graph, limits = self.cache.world[write.kind].graph, write.settings.graph
        if finding := violation(graph, change, limits.max_depth):
            ruling = self._rule(case, finding)
            if isinstance(ruling, Finding):
                return ruling
            case.rulings = [ruling]
        else:
            long = nearing_depth(graph, change, limits.warn_depth)
            case.rulings = [write.rule(long)] if long else []
        if draft is None:
            return True
        entry = Reservation(
            kind=write.kind.name,
            ref=change.ref,
            uid=text(write.object, "metadata", "uid"),
            base=version_of(write.old) if write.old else 0,
            added=change.added,
        )
        return self.reservations.reserve(draft, entry) or CannotJudge("too many writes are in flight")

    def _rule(self, case: _Case, finding: Finding) -> Ruling | Finding:
        """The ruling that admits a violation, or the finding that keeps it out."""
        write, world, applier = case.write, self.cache.world, case.write.applier
        ruling, limits = write.rule(finding), write.settings.graph
        if write.dry_run:
            if ruling.action is not Action.ENFORCE:
                return ruling
            if applier and commits.runs_through_owner(finding, world[write.kind], applier):
                return _excused(finding, _COMMIT_EXCUSE, Action.WARN)
            return finding
        if not case.confirmed.issuperset(finding.path):
            return finding
        if ruling.action is not Action.ENFORCE:
            return ruling
        if applier and case.commit and case.commit.announces(case.change) and not case.commit.doomed:
            left = commits.commit_violation(
                world, case.change, case.commit, applier, write.policy, write.settings
            )
            if left is None:
                return _excused(finding, _COMMIT_EXCUSE, Action.AUDIT)
            # What the commit would leave may rest on an edge that is gone, too.
            if not case.confirmed.issuperset(left.path):
                return left
            if set(left.path) != set(finding.path):
                return finding.with_note(f"The whole commit is invalid too: {left.detail}")
        if (
            applier
            and applier.is_helm
            and finding.rule == CYCLE
            and limits.helm_upgrades is not Action.ENFORCE
            and commits.helm_may_reverse(world, case.change, applier, write.settings)
        ):
            return _excused(finding, _HELM_EXCUSE, limits.helm_upgrades)
        return finding

    async def _ask(self, case: _Case) -> bool:
        """Fetch the commit's notes from every replica, once. False if there is nothing new to try."""
        write, applier = case.write, case.write.applier
        if case.asked or write.dry_run or applier is None or applier.is_helm:
            return False
        case.asked = True
        answers = await self.notebook.gather(applier.scope(write.kind))
        case.commit = None if answers is None else commits.merge_notes(answers)
        return True

    def _explained(self, case: _Case, finding: Finding) -> Finding:
        write, applier, hint = case.write, case.write.applier, ""
        if applier and case.asked:
            self.notebook.refuse(applier.scope(write.kind))
        if self._rests_on_reserved(finding):
            hint = _NOT_YET_STORED
        elif case.asked and case.commit is None:
            hint = _NOTES_LOST
        elif case.commit and case.commit.doomed:
            hint = _DOOMED
        elif applier and finding.rule == CYCLE and len(finding.path) > 2:
            same_owner = commits.runs_through_owner(finding, self.cache.world[write.kind], applier)
            hint = "" if same_owner else _TWO_OWNERS
        return finding.with_note(hint)

    def _rests_on_reserved(self, finding: Finding) -> bool:
        reserved = self.cache.world[finding.kind].reserved
        return any(
            ref != finding.ref and below in reserved.get(ref, ()) for ref, below in pairwise(finding.path)
        )

    async def _await_stored(self, finding: Finding) -> None:
        changed = self.cache.watches[finding.kind].changed
        await changed.until(lambda: not self._rests_on_reserved(finding), _STORE_PATIENCE)


def _excused(finding: Finding, why: str, action: Action) -> Ruling:
    return Ruling(finding.with_note(why), action, excused=True)
