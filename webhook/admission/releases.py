"""The I/O of judging a Helm release by its record, and of sparing one that a denial would uninstall."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

from webhook.admission.hook import Services
from webhook.admission.write import CannotJudge, Write
from webhook.cluster.cache import Cache
from webhook.cluster.client import ApiError, Client
from webhook.cluster.ledger.dry_runs import DryRunStore
from webhook.cluster.ledger.reservations import Reservations
from webhook.kinds import FLUX_KINDS
from webhook.kinds.flux import dependencies_of
from webhook.kinds.grafana import DASHBOARD
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.model.findings import Finding
from webhook.model.helm import is_restoring, must_not_fail, record_of, refusal_uninstalls
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json, dig, integer, mapping, ref_of, text
from webhook.model.names import Action
from webhook.model.objects import FluxObject, Target
from webhook.model.settings import Ruling
from webhook.model.stored.ledger import Note
from webhook.rules.graph.advice import NOT_YET_STORED
from webhook.rules.graph.commits import Applier, Attempt, read_attempt
from webhook.rules.graph.edges import Change
from webhook.rules.graph.objections import is_strict
from webhook.rules.graph.question import GraphSnapshot
from webhook.rules.helm.record import Record, is_install, record_key
from webhook.rules.helm.upgrade import (
    HELM_MANAGER,
    as_applied,
    as_written,
    final_dependencies,
    is_hook,
    is_reviewed,
    policy_of,
    release_violation,
    true_inventory,
    will_be_deleted,
)
from webhook.rules.tenants.limits import has_tenant_rules

# Of the review's time, which a hook may have used up. The API server waits a quarter longer than that.
_SPARING_SHARE = 0.15
# `graph.appliers` need not name the account that Helm writes as.
_ANY_SERVICE_ACCOUNT = "system:serviceaccount:*"
# Judging an object after the earlier ones takes time in proportion to their number.
_MOST_IN_ORDER = 200


async def endangered_release(services: Services, write: Write) -> str | None:
    """The HelmRelease that is making this write, if a denial could leave it uninstalled or broken."""
    if write.request.sub_resource:
        return None
    # helm-controller also writes to a HelmRelease of the chart for that release's own sake.
    if dig(write.old, "metadata", "finalizers") not in (None, dig(write.object, "metadata", "finalizers")):
        return None
    refs = _possible_writers(services, write)
    try:
        async with asyncio.timeout(write.timeout * _SPARING_SHARE):
            for ref in refs:
                if must_not_fail(await services.client.get(HELM_RELEASE, ref) or {}):
                    return ref
    except (ApiError, TimeoutError):
        cached = services.cache.cluster[HELM_RELEASE].objects
        return next((ref for ref in refs if ref in cached and cached[ref].may_be_uninstalled), None)
    return None


def _possible_writers(services: Services, write: Write) -> list[str]:
    """A hook's object that has no labels can be of any release that is running."""
    if applier := write.applier or write.applier_among((_ANY_SERVICE_ACCOUNT,)):
        return [applier.owner] if applier.is_helm else []
    if (
        write.manager == HELM_MANAGER
        and is_hook(write.object)
        and fnmatchcase(write.user, _ANY_SERVICE_ACCOUNT)
    ):
        releases = services.cache.cluster[HELM_RELEASE].objects.values()
        return [obj.ref for obj in releases if obj.may_be_uninstalled and obj.progress.is_running]
    return []


@dataclass
class _KindPlan:
    """What a release does to the objects of one kind."""

    kind: Kind
    objects: dict[str, Json]
    changes: dict[str, Change]
    notes: dict[str, Note]


@dataclass
class ReleaseValidator:
    client: Client
    cache: Cache
    reservations: Reservations
    dry_runs: DryRunStore
    other_rules: Callable[[Write, Sequence[FluxObject]], Awaitable[list[Ruling]]]
    """What the hooks other than the graph hook would say of a write, once those objects are stored."""

    async def judge(self, write: Write, record: Record) -> list[Ruling]:
        """The denials. Warnings come with the release's own writes."""
        if (ref := record.owner or self._owner_of_hooks(write, record)) is None:
            return []
        owner = None
        try:
            async with asyncio.timeout(write.timeout):
                owner = await self.client.get(HELM_RELEASE, ref)
                if owner is None or record_of(owner) != record_key(write.object) or is_restoring(owner):
                    return []
                if refusal_uninstalls(mapping(owner, "spec"), mapping(owner, "status")):
                    return []
                return await self._judge(write, record, owner)
        except (TimeoutError, ApiError) as error:
            if owner is None and is_install(write.object):
                return []  # it may be a reinstall
            if owner is None and self.is_endangered_by_refusal(write):
                return []
            if all(kind == DASHBOARD for kind, _ in record.objects) and not has_tenant_rules(
                write.policy.spec
            ):
                return []  # no hook that fails closed will see its writes
            raise CannotJudge(str(error) or "its view of the cluster is not up to date") from None

    def is_endangered_by_refusal(self, write: Write) -> bool:
        """As far as the cache knows. It is for a record that could not be judged."""
        owners = self.cache.cluster[HELM_RELEASE].releasing(record_key(write.object))
        return any(owner.progress.refusal_uninstalls for owner in owners)

    def _owner_of_hooks(self, write: Write, record: Record) -> str | None:
        if not (record.objects and all(is_hook(obj) for _, obj in record.objects)):
            return None
        owner = next(self.cache.cluster[HELM_RELEASE].releasing(record_key(write.object)), None)
        return owner.ref if owner else None

    async def _judge(self, write: Write, record: Record, owner: Json) -> list[Ruling]:
        request = write.request.model_copy(
            update={"options": {"fieldManager": HELM_MANAGER}, "dry_run": False}
        )
        coming = replace(write, request=request, policy=policy_of(record, write.stored_policy, write.policy))
        kinds = [kind for kind in FLUX_KINDS if any(kind == found for found, _ in record.objects)]
        plans = [await self._plan(kind, record, owner) for kind in kinds]
        for plan in plans:
            if finding := await self._confirmed_violation(plan, coming):
                return [_write_of(coming, plan.kind, plan.objects[finding.ref], None).rule(finding)]
        earlier: list[FluxObject] = []
        in_order = is_strict(coming.policy) and sum(len(plan.objects) for plan in plans) <= _MOST_IN_ORDER
        for kind, obj in record.objects:
            if is_reviewed(obj) and (denials := await self._other_denials(coming, kind, obj, earlier)):
                return denials
            if in_order and kind in FLUX_KINDS:
                earlier.append(as_written(self.cache.cluster, kind, obj, coming.policy))
        if plans and not write.dry_run:
            applier = Applier(write.user, HELM_RELEASE.name, ref_of(owner))
            await self._take_notes(plans, applier, read_attempt(owner))
        return []

    async def _plan(self, kind: Kind, record: Record, owner: Json) -> _KindPlan:
        """Only what may lose an edge is read live. Whether it does depends on fields that no cache keeps."""
        while self.reservations.is_behind(kind, self.dry_runs.ledger.state):
            await self.reservations.catch_up(kind)
        index = self.cache.cluster[kind]
        plan = _KindPlan(kind, {ref_of(obj): obj for found, obj in record.objects if found == kind}, {}, {})
        owned = index.owned.get(Target(HELM_RELEASE.name, ref_of(owner)), {})
        wanted = dict.fromkeys(owned, ()) | {
            ref: dependencies_of(kind, obj) for ref, obj in plan.objects.items()
        }
        losing = (ref for ref, names in wanted.items() if set(index.graph.dependencies(ref)) - set(names))
        live = await self._read(kind, losing)
        first, state = self.cache.first_inventories.get(ref_of(owner)), self.dry_runs.ledger.state
        inventory = true_inventory(owner, self.cache.cluster, first, state.inventories if state else {})
        for ref, names in wanted.items():
            obj, old, cached = plan.objects.get(ref), live.get(ref), index.objects.get(ref)
            if obj is None and not (old and will_be_deleted(kind, old, owner, inventory)):
                continue
            if ref in live:
                before = dependencies_of(kind, old or {})
                after = final_dependencies(kind, obj, old, server_side=record.server_side) if obj else ()
                uid, generation = text(old, "metadata", "uid"), integer(old, "metadata", "generation")
            else:
                # The cache may have gained an edge during the reads, and nothing says that Helm removes it.
                before = index.stored(ref)
                after = tuple(dict.fromkeys((*names, *before)))
                uid, generation = (cached.uid, cached.generation) if cached else ("", 0)
            plan.changes[ref] = Change.between(kind, ref, before, after)
            plan.notes[ref] = Note(uid=uid, generation=generation, names=after)
        return plan

    async def _read(self, kind: Kind, refs: Iterable[str]) -> dict[str, Json | None]:
        listed = list(refs)
        found = await asyncio.gather(*(self.client.get(kind, ref) for ref in listed))
        return dict(zip(listed, found, strict=True))

    async def _confirmed_violation(self, plan: _KindPlan, write: Write) -> Finding | None:
        state, cluster = self.dry_runs.ledger.state, self.cache.cluster
        if state and state.recovering and any(change.added for change in plan.changes.values()):
            raise CannotJudge("its ledger was lost, so it is waiting for earlier writes to finish")
        confirmed: set[str] = set()
        while finding := release_violation(cluster, plan.kind, plan.changes, plan.objects, write.policy):
            if confirmed.issuperset(finding.path):
                reserved = GraphSnapshot(cluster).rests_on_reserved_edge(finding)
                return finding.with_note(NOT_YET_STORED if reserved else "")
            await self.reservations.confirm(plan.kind, list(finding.path))
            confirmed.update(finding.path)
        return None

    async def _other_denials(
        self, write: Write, kind: Kind, obj: Json, earlier: Sequence[FluxObject]
    ) -> list[Ruling]:
        """A finding that the stored object has too never denies, so that is read before a denial."""

        async def denials(old: Json | None) -> list[Ruling]:
            rulings = await self.other_rules(_write_of(write, kind, as_applied(obj, old), old), earlier)
            return [ruling for ruling in rulings if ruling.action is Action.ENFORCE]

        await asyncio.sleep(0)
        found = await denials(None)
        old = await self.client.get(kind, ref_of(obj)) if found else None
        return await denials(old) if old else found

    async def _take_notes(self, plans: list[_KindPlan], applier: Applier, attempt: Attempt) -> None:
        if not await self.dry_runs.confirm_registered():
            raise CannotJudge("it is shutting down")
        for plan in plans if attempt.id else ():
            scope = applier.notice_scope(plan.kind, attempt)
            for ref, note in plan.notes.items():
                note.attempt = attempt.id
                self.dry_runs.note(scope, ref, note)


def _write_of(write: Write, kind: Kind, obj: Json, old: Json | None) -> Write:
    return replace(write, kind=kind, object=obj, old=old, settings=write.policy.settings_for(obj))
