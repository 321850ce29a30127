"""The mutate hook: injection, and the findings of the rules that look at one object."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import ClassVar

from webhook.admission.deadlocks import excuse_reversals, note_dropped_entries
from webhook.admission.hook import (
    CREATE_OR_UPDATE,
    MUTATE_PATH,
    NOT_BY_US,
    STATUS_PATH,
    AdmissionHook,
    FailurePolicy,
    Match,
)
from webhook.admission.notes import commit_windows, note_dry_run, note_policy_applier
from webhook.admission.patches import patch_between
from webhook.admission.write import Ruling, Verdict, Write
from webhook.cluster.client import ApiError
from webhook.kinds import FLUX_KINDS, SPECS
from webhook.kinds.resourceset import RESOURCE_SET
from webhook.model.findings import Finding
from webhook.model.kube.raw import Json, is_terminating, labels_of
from webhook.model.names import Action
from webhook.model.objects import FluxObject
from webhook.rules.checks import check_object
from webhook.rules.graph.index import index_of
from webhook.rules.graph.objections import Objection, identity
from webhook.rules.inject.mutation import mutate
from webhook.rules.providers.guard import named_providers
from webhook.rules.schedule.unknown_window import UNKNOWN_WINDOW
from webhook.rules.schedule.window import window_of
from webhook.server import metrics

# Of the review's time. The rest is for the mutation, which goes on without an answer.
_COMMIT_SHARE = 0.75


class MutateHook(AdmissionHook):
    """Injects settings, and warns. What a skipped review would have added comes with the next reconcile."""

    name = "mutate.fluxward.io"
    path = MUTATE_PATH
    failure_policy = FailurePolicy.IGNORE
    timeout = 2  # while the replicas hang, Flux waits this long for each object that it dry-runs
    has_side_effects = True
    other_paths = (STATUS_PATH,)
    is_essential = True
    matches = (Match([kind for kind, spec in SPECS.items() if spec.injections], CREATE_OR_UPDATE),)
    conditions: ClassVar = {
        # A wake-up must never change a spec. The leader's empty patches, to a provider or to what Helm
        # applied, are meant to.
        "not-our-own-write": f"""
            {NOT_BY_US}
            || request.kind.kind == 'ResourceSetInputProvider'
            || has(request.options.fieldManager) && request.options.fieldManager == 'fluxward-refresh'
        """,
    }

    async def review(self, write: Write) -> Verdict:
        dry_run = await self.services.batches.join(write)
        if write.dry_run and write.kind in FLUX_KINDS:
            await note_dry_run(self.services.dry_runs, write)
        mutated, rulings, of_mutation = await self.judge(write, dry_run.earlier_objects() if dry_run else ())
        if mutated is not write.object:
            metrics.MUTATIONS.labels(write.kind.name).inc()
        if any(ruling.deferred for ruling in rulings) and (applier := write.applier):
            self.services.dry_runs.mark_will_be_denied(applier.scope(write.kind))
        if dry_run:
            rulings = await dry_run.after_lint(
                mutated, rulings, _objection(write, mutated, rulings, of_mutation)
            )
        return Verdict(rulings, patch_between(write.object, mutated))

    async def judge(
        self, write: Write, earlier: Sequence[FluxObject] = ()
    ) -> tuple[Json, list[Ruling], list[Finding]]:
        """The object as it is to be stored, what the policy does about its findings, and the mutation's."""
        if is_terminating(write.object):
            return write.object, [], []
        ready_expr = self.services.cache.has_ready_expr.get(write.kind, True)
        coming = write.kind == RESOURCE_SET and await self._commit_adds_first_window(write)
        mutated, of_mutation = mutate(
            write.kind, write.object, write.old, write.policy, ready_expr=ready_expr, window_coming=coming
        )
        store, cluster = self.services.dry_runs, self.services.cache.cluster
        note_policy_applier(store, write, mutated, cluster)
        with cluster.assuming(earlier):
            findings = [*of_mutation, *check_object(write.kind, mutated, cluster, write.policy)]
        if window_of(mutated) != window_of(write.old or {}):
            # The window hook, which fails closed, judges a new label.
            findings = [finding for finding in findings if finding.rule != UNKNOWN_WINDOW.name]
        rulings = self._rule(write, findings)
        if cluster.typed_kinds and write.dry_run:
            await note_dropped_entries(store, write, mutated)
        if cluster.typed_kinds and rulings:
            rulings = await excuse_reversals(store, write, mutated, cluster, rulings, earlier)
        return mutated, rulings, of_mutation

    async def _commit_adds_first_window(self, write: Write) -> bool:
        """Flux writes a set, then its new provider, and only then the policy, so the guard cannot wait."""
        applier = None if write.dry_run or write.policy.spec.windows else write.applier
        if applier is None or applier.is_helm or write.old is None:
            return False
        if set(named_providers(write.object)) - set(named_providers(write.old)):
            with suppress(ApiError, TimeoutError):
                async with asyncio.timeout(write.timeout * _COMMIT_SHARE):
                    return bool(await commit_windows(self.services.dry_runs, applier))
        return False

    def _rule(self, write: Write, findings: list[Finding]) -> list[Ruling]:
        kind, old, policy = write.kind, write.old, write.policy
        if old is None or all(write.settings.action(finding) is not Action.ENFORCE for finding in findings):
            return [write.rule(finding) for finding in findings]
        # A finding is old if the stored object has it, or would have it once today's policy is injected.
        before = (old, mutate(kind, old, old, policy).object)
        older = {
            identity(found)
            for obj in before
            for found in check_object(kind, obj, self.services.cache.cluster, policy)
        }
        return [write.rule(finding, new=identity(finding) not in older) for finding in findings]


def _objection(
    write: Write, mutated: Json, rulings: list[Ruling], of_mutation: list[Finding]
) -> Objection | None:
    """The batch itself judges a Kustomization or a HelmRelease by the rules that look at other objects."""
    deferred = [ruling.finding for ruling in rulings if ruling.deferred]
    if not deferred:
        return None
    alone = {*of_mutation, *check_object(write.kind, mutated, index_of(), write.policy)}
    if finding := next(filter(alone.__contains__, deferred), None):
        return Objection.of(finding, labels_of(mutated))
    if write.kind in FLUX_KINDS or write.diffed:
        return None
    return Objection.of(deferred[0], labels_of(mutated), rests_on_stored=True)
