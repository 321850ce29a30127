"""The window hook: a provider that gets a window label, or that would lose its window's schedule."""

import asyncio
from contextlib import suppress
from typing import ClassVar

from webhook.admission.hook import CREATE_OR_UPDATE, VALIDATE_PATH, AdmissionHook, FailurePolicy, Match
from webhook.admission.notes import commit_windows, has_policy_applier_to_write
from webhook.admission.write import CannotJudge, Ruling, Verdict, Write
from webhook.cluster.client import ApiError
from webhook.kinds.resourceset import PROVIDER, RESOURCE_SET
from webhook.model.kinds import POLICY
from webhook.model.kube.raw import dig, ref_of
from webhook.model.names import WINDOW_HOOK, Action
from webhook.model.objects import FluxObject, Target
from webhook.model.settings import denies
from webhook.rules.graph.commits import Applier
from webhook.rules.inject.mutation import mutate
from webhook.rules.providers.guard import missing_guards, wants_guards
from webhook.rules.schedule.unknown_window import check_window_name
from webhook.rules.schedule.window import window_of
from webhook.rules.waits.policy_route import policy_route


class WindowHook(AdmissionHook):
    """Keeps a provider from escaping its window."""

    name = WINDOW_HOOK
    path = VALIDATE_PATH
    failure_policy = FailurePolicy.FAIL
    timeout = 10
    has_side_effects = True
    is_essential = True
    matches = (Match([PROVIDER], CREATE_OR_UPDATE),)
    conditions: ClassVar = {
        "labelled": """
            has(object.metadata.labels) && 'fluxward.io/window' in object.metadata.labels
            && object.metadata.labels['fluxward.io/window'] != '' && !has(object.metadata.deletionTimestamp)
        """,
        "new-label-or-lost-schedule": """
            oldObject == null || !has(oldObject.metadata.labels)
            || !('fluxward.io/window' in oldObject.metadata.labels)
            || oldObject.metadata.labels['fluxward.io/window'] != object.metadata.labels['fluxward.io/window']
            || [oldObject, object].map(o, has(o.spec) && has(o.spec.schedule)
            && o.spec.schedule.exists(entry, entry.cron.trim() != '')) == [true, false]
        """,
    }

    async def review(self, write: Write) -> Verdict:
        rulings = await self.judge_in_batch(write, await self.judge_label(write))
        if denies(rulings):
            return Verdict(rulings)
        # The mutating hook fails open, so this one makes sure that it ran.
        wanted = mutate(PROVIDER, write.object, write.old, write.policy).object
        if dig(wanted, "spec", "schedule") != dig(write.object, "spec", "schedule"):
            raise CannotJudge("the window's schedule was not filled in")
        if write.old is None and not write.dry_run and wants_guards(write.policy.spec):
            await self._guard_readers(write)
        return Verdict(rulings)

    async def _guard_readers(self, write: Write) -> None:
        """After an outage, or just after the first window, the leader may not have got to them yet."""
        for reader in self._unguarded_readers(write):
            with suppress(ApiError):  # the leader goes on trying, and logs why it cannot
                await self.services.client.refresh(RESOURCE_SET, reader.ref)

    def _unguarded_readers(self, write: Write) -> list[FluxObject]:
        ref, readers = ref_of(write.object), self.services.cache.cluster.resource_sets.values()
        return [reader for reader in readers if ref in missing_guards(reader)]

    async def judge_in_batch(self, write: Write, rulings: list[Ruling]) -> list[Ruling]:
        """Deny Flux's dry run, so that it applies nothing, if the real write is sure to be denied."""
        applier = (write.applier or write.diffed) if rulings and rulings[0].deferred else None
        if applier is None or self._policy_waits_for(write, applier):
            return rulings
        dry_run = await self.services.batches.join(write)
        return await dry_run.after_deferral(rulings[0], can_wait=True) if dry_run else rulings

    async def judge_label(self, write: Write) -> list[Ruling]:
        name = window_of(write.object)
        unknown = check_window_name(write.object, write.policy.spec, write.kind)
        if unknown is None or name == window_of(write.old or {}):
            return []
        self.services.batches.recognise_diff(write)
        ruling = write.rule(unknown)
        if ruling.action is not Action.ENFORCE or (applier := write.applier) is None:
            return [ruling]
        try:
            async with asyncio.timeout(write.timeout):
                # This replica may not have the commit's policy yet, but Flux has dry-run that policy by now.
                if not applier.is_helm and name in await commit_windows(self.services.dry_runs, applier):
                    return [Ruling(unknown, Action.AUDIT, excused=True)]
                if await self._would_stop_the_policy(write, applier):
                    return [Ruling(unknown, Action.WARN, excused=True)]
        except (TimeoutError, ApiError):
            raise CannotJudge("it could not ask the other replicas about this commit") from None
        self.services.dry_runs.refuse(applier.scope(POLICY))
        return [ruling]

    def _policy_waits_for(self, write: Write, applier: Applier) -> bool:
        route = policy_route(self.services.cache.cluster, write.stored_policy)
        return route.get(Target(applier.owner_kind, applier.owner), False)

    async def _would_stop_the_policy(self, write: Write, applier: Applier) -> bool:
        """Whether a denial could keep the policy that has this window from ever arriving."""
        cluster = self.services.cache.cluster
        stops = self._policy_waits_for(write, applier) or (
            not applier.is_helm
            and await has_policy_applier_to_write(self.services.dry_runs, applier, cluster)
        )
        # With no window yet a set has no guard, and a new provider would make it prune what it has applied.
        unguarded = write.kind == PROVIDER and write.old is None and not wants_guards(write.policy.spec)
        return stops and not (
            unguarded and any(item.progress.applied for item in self._unguarded_readers(write))
        )
