"""The window hook: a provider that gets a window label, or that would lose its window's schedule."""

import asyncio
from dataclasses import dataclass

from webhook.admission.hook import VALIDATE_PATH, AdmissionHook, FailurePolicy
from webhook.admission.notes import POLICY_REF, current_attempt, policy_dry_runs
from webhook.admission.write import CannotJudge, Ruling, Verdict, Write
from webhook.cluster.client import ApiError
from webhook.cluster.ledger.dry_runs import DryRunStore
from webhook.kinds.resourceset import PROVIDER
from webhook.model.kinds import POLICY
from webhook.model.names import WINDOW_HOOK, Action
from webhook.model.raw import dig
from webhook.rules.inject.mutation import mutate
from webhook.rules.windows.label import window_of
from webhook.rules.windows.unknown_window import check_window_name


@dataclass
class WindowHook(AdmissionHook):
    name = WINDOW_HOOK
    paths = (VALIDATE_PATH,)
    failure_policy = FailurePolicy.FAIL

    dry_runs: DryRunStore

    def handles(self, write: Write) -> bool:
        return write.kind == PROVIDER and not write.request.sub_resource

    async def review(self, write: Write) -> Verdict:
        rulings = await self.judge_label(write)
        if any(ruling.action is Action.ENFORCE for ruling in rulings):
            return Verdict(rulings)
        # The mutating hook fails open, so this one makes sure that it ran.
        wanted = mutate(PROVIDER, write.object, write.old, write.policy).object
        if dig(wanted, "spec", "schedule") != dig(write.object, "spec", "schedule"):
            raise CannotJudge("the window's schedule was not filled in")
        return Verdict(rulings)

    async def judge_label(self, write: Write) -> list[Ruling]:
        name = window_of(write.object)
        unknown = check_window_name(write.object, write.policy.spec, write.kind)
        if unknown is None or name == window_of(write.old or {}):
            return []
        ruling = write.rule(unknown)
        if ruling.action is Action.ENFORCE and await self._commit_adds_window(write, name):
            return [Ruling(unknown, Action.AUDIT, excused=True)]
        return [ruling]

    async def _commit_adds_window(self, write: Write, name: str) -> bool:
        """This replica may not have the commit's policy yet, but Flux has dry-run that policy by now."""
        if (applier := write.applier) is None or applier.is_helm:
            return False
        try:
            async with asyncio.timeout(write.timeout):
                attempt = await current_attempt(self.dry_runs, applier)
                commit = await policy_dry_runs(self.dry_runs, applier, attempt)
        except (TimeoutError, ApiError):
            raise CannotJudge("it could not ask the other replicas about this commit") from None
        note = commit.changes.get(POLICY_REF) if commit and POLICY_REF not in commit.unproven else None
        if note is not None and name in (note.names or ()):
            return True
        self.dry_runs.refuse(applier.scope(POLICY))
        return False
