"""The mutate hook: injection, and the findings of the rules that look at one object."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from webhook.admission.hook import MUTATE_PATH, STATUS_PATH, AdmissionHook, FailurePolicy
from webhook.admission.notes import commit_windows, note_dry_run, note_policy_applier
from webhook.admission.patches import patch_between
from webhook.admission.write import Ruling, Verdict, Write
from webhook.cluster.cache import Cache
from webhook.cluster.client import ApiError
from webhook.cluster.ledger.dry_runs import DryRunStore
from webhook.kinds import FLUX_KINDS
from webhook.kinds.resourceset import RESOURCE_SET
from webhook.model.findings import Finding
from webhook.model.kube.raw import is_terminating
from webhook.model.names import MUTATE_HOOK, Action
from webhook.rules.checks import check_object
from webhook.rules.inject.mutation import mutate
from webhook.rules.providers.guard import named_providers
from webhook.rules.schedule.unknown_window import UNKNOWN_WINDOW
from webhook.rules.schedule.window import window_of
from webhook.server import metrics

# Of the review's time. The rest is for the mutation, which goes on without an answer.
_COMMIT_SHARE = 0.75


@dataclass
class MutateHook(AdmissionHook):
    name = MUTATE_HOOK
    paths = (MUTATE_PATH, STATUS_PATH)
    failure_policy = FailurePolicy.IGNORE

    cache: Cache
    dry_runs: DryRunStore

    def handles(self, write: Write) -> bool:
        return not write.request.sub_resource

    async def review(self, write: Write) -> Verdict:
        if write.dry_run and write.kind in FLUX_KINDS:
            await note_dry_run(self.dry_runs, write)
        if is_terminating(write.object):
            return Verdict()
        ready_expr = self.cache.has_ready_expr.get(write.kind, True)
        coming = write.kind == RESOURCE_SET and await self._commit_adds_first_window(write)
        mutated, findings = mutate(
            write.kind, write.object, write.old, write.policy, ready_expr=ready_expr, window_coming=coming
        )
        note_policy_applier(self.dry_runs, write, mutated, self.cache.cluster)
        findings += check_object(write.kind, mutated, self.cache.cluster, write.policy)
        if window_of(mutated) != window_of(write.old or {}):
            # The window hook, which fails closed, judges a new label.
            findings = [finding for finding in findings if finding.rule != UNKNOWN_WINDOW.name]
        if mutated is not write.object:
            metrics.MUTATIONS.labels(write.kind.name).inc()
        rulings = self._rule(write, findings)
        if any(ruling.deferred for ruling in rulings) and (applier := write.applier):
            self.dry_runs.mark_will_be_denied(applier.scope(write.kind))
        return Verdict(rulings, patch_between(write.object, mutated))

    async def _commit_adds_first_window(self, write: Write) -> bool:
        """Flux writes a set, then its new provider, and only then the policy, so the guard cannot wait."""
        applier = None if write.dry_run or write.policy.spec.windows else write.applier
        if applier is None or applier.is_helm or write.old is None:
            return False
        if set(named_providers(write.object)) - set(named_providers(write.old)):
            with suppress(ApiError, TimeoutError):
                async with asyncio.timeout(write.timeout * _COMMIT_SHARE):
                    return bool(await commit_windows(self.dry_runs, applier))
        return False

    def _rule(self, write: Write, findings: list[Finding]) -> list[Ruling]:
        kind, old, policy = write.kind, write.old, write.policy
        if old is None or all(write.settings.action(finding) is not Action.ENFORCE for finding in findings):
            return [write.rule(finding) for finding in findings]
        # A finding is old if the stored object has it, or would have it once today's policy is injected.
        before = (old, mutate(kind, old, old, policy).object)
        older = {
            _identity(found)
            for obj in before
            for found in check_object(kind, obj, self.cache.cluster, policy)
        }
        return [write.rule(finding, new=_identity(finding) not in older) for finding in findings]


def _identity(finding: Finding) -> tuple[str, bool, str]:
    return finding.rule, finding.advisory, finding.key
