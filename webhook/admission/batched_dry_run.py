"""A dry run's part in its batch. rules/graph/batch.py and objections.py have the rules.

The graph hook adds a dry run that adds an edge, and the mutate and policy hooks the others.
"""

import asyncio
import json
import re
from contextlib import suppress

from webhook.admission.write import Ruling, Write
from webhook.cluster.batches import PAUSE, Batch, BatchStore, Message, Scope
from webhook.cluster.client import ApiError, Client
from webhook.cluster.ledger.reservations import Reservations
from webhook.kinds import APPLIER_KINDS, FLUX_KINDS, read_applier
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.kinds.resourceset import RESOURCE_SET
from webhook.model.findings import Finding
from webhook.model.kinds import POD, POLICY
from webhook.model.kube.raw import Json, entries, integer, labels_of, mapping, ref_of, text
from webhook.model.names import Action
from webhook.model.objects import FluxObject, Target
from webhook.model.settings import denies
from webhook.rules.graph import batch as rules
from webhook.rules.graph.batch import DryRun, Forecast
from webhook.rules.graph.commits import Applier, Attempt, read_attempt
from webhook.rules.graph.edges import Change
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.graph.missing_dependency import MISSING_DEPENDENCY
from webhook.rules.graph.objections import Objection, PolicyOutlook, first_objection, is_strict
from webhook.rules.graph.question import GraphSnapshot
from webhook.rules.graph.wrong_kind import WRONG_KIND
from webhook.rules.schedule.unknown_window import UNKNOWN_WINDOW
from webhook.rules.schedule.window import window_of

_RESTS_ON_BATCH = (
    f"This counts your earlier dry runs, back to a pause of {PAUSE:.0f} s. "
    "If they were of another change, wait and try again."
)
_NOTHING_APPLIED = "Flux has stopped before it applied this."
# It equals no attempt's id.
_ANY_ATTEMPT = "?"
# kustomize-controller sends four dry runs at a time. One that began before ours has come within this time,
_IN_FLIGHT = 0.25
# and after this long with none, it has sent all of that kind.
_QUIET = 1.0
# The dry runs of kinds that we do not see may lie between ours.
_QUIET_ACROSS_KINDS = 3.0
_FLUX_NAMESPACE, _ONE_AT_A_TIME = "flux-system", re.compile(r"--concurrent-ssa[= ][01]\b")
# Where there are several violations, each search may find another first.
_MOST_ROUNDS = 40


class BatchedDryRun:
    def __init__(
        self,
        client: Client,
        cluster: ClusterIndex,
        reservations: Reservations,
        store: BatchStore,
        write: Write,
        scope: Scope,
        owner: FluxObject | None,
        deadline: float,
    ) -> None:
        self._client, self._cluster, self._reservations, self._store = client, cluster, reservations, store
        self._write, self._scope, self._owner, self._deadline = write, scope, owner, deadline
        self._target = Target(write.kind.name, ref_of(write.object))
        self._is_strict = scope.applier is not None and is_strict(write.policy)
        self._attempt: Attempt | None = None
        self._is_quiet = False

    def earlier_objects(self, *, adds_edges: bool = False) -> list[FluxObject]:
        """What a person's real writes will have stored by the time of this one."""
        if not self._scope.is_persons:
            return []
        batch = self._store.open(self._scope, DryRun(self._target, "", adds_edges=adds_edges))
        return self._changed_objects(batch, but=self._target)

    async def after_lint(
        self, obj: Json, rulings: list[Ruling], objection: Objection | None = None
    ) -> list[Ruling]:
        write = self._write
        if write.kind not in (*FLUX_KINDS, POLICY) and self._scope.applier is None:
            return rulings
        change = write.change if write.kind in FLUX_KINDS else None  # no mutation adds or removes an edge
        if not await self._object(objection) and change and change.added:
            if self._scope.is_persons:  # its edges count only once the graph hook has admitted them
                await self._store.share(
                    Message(scope=self._scope, run=DryRun(self._target, write.request.uid))
                )
            return rulings
        return await self._add(self._describe(obj, change, has_passed=not denies(rulings)), rulings)

    async def after_graph(self, rulings: list[Ruling]) -> list[Ruling]:
        write = self._write
        if self._scope.applier is None and denies(rulings):
            earlier = {obj.ref for obj in self.earlier_objects(adds_edges=True) if obj.kind == write.kind}
            return [
                resting_on_batch(item) if earlier.intersection(item.finding.path) else item
                for item in rulings
            ]
        if self._scope.is_persons:  # Flux's real write gets no warning of what its commit undoes
            rulings = [item._replace(action=Action.AUDIT) if item.excused else item for item in rulings]
        return await self._add(self._describe(write.object, write.change, adds_edges=True), rulings)

    async def after_deferral(self, ruling: Ruling, *, can_wait: bool) -> list[Ruling]:
        """For a validating hook's finding that will deny the real write, unless a new policy lifts it."""
        if await self._object(Objection.of(ruling.finding, labels_of(self._write.object))):
            return await self._conclude([ruling], is_decisive=True, can_wait=can_wait)
        return [ruling]

    def _describe(
        self, obj: Json, change: Change | None, *, has_passed: bool = True, adds_edges: bool = False
    ) -> DryRun:
        write, old, by_flux = self._write, self._write.old, self._scope.applier is not None
        changes_spec = old is None or old.get("spec") != obj.get("spec")
        names, base, outline, policy = None, ("", 0), "", ""
        if change:
            names = rules.applied_dependencies(obj, change, write.manager) if by_flux else change.new
            is_kept = has_passed and (self._scope.is_persons or self._is_strict)
            if is_kept and (changes_spec or labels_of(obj) != labels_of(old or {})):
                base = text(old, "metadata", "uid"), integer(old, "metadata", "generation")
                outline = rules.outline_of(obj)
        elif write.kind == POLICY and changes_spec and has_passed and not self._may_ignore:
            policy = json.dumps(mapping(obj, "spec"))
        applies = by_flux and changes_spec and write.kind in APPLIER_KINDS
        return DryRun(
            self._target,
            write.request.uid,
            None if change is None or names == change.old else names,
            changes_spec,
            labels_of(obj) if change and change.added else None,
            base,
            outline,
            adds_edges,
            is_new_applier=applies and old is None and not window_of(obj),
            may_apply_more=applies and not rules.only_adds_edges(obj, old, change),
            policy=policy,
        )

    @property
    def _may_ignore(self) -> bool:
        """Whether the real write may leave out fields that the dry run has."""
        return bool(self._owner and self._owner.ignores)

    def _changed_objects(self, batch: Batch, but: Target | None = None) -> list[FluxObject]:
        runs = (run for target, run in batch.runs.items() if run.outline and target != but)
        return list(filter(None, (rules.as_stored(self._cluster, run, batch.object_of(run)) for run in runs)))

    async def _object(self, objection: Objection | None) -> bool:
        if objection is None or self._may_ignore:
            return False
        await self._store.share(Message(scope=self._scope, objection=objection))
        return True

    async def _add(self, run: DryRun, rulings: list[Ruling]) -> list[Ruling]:
        scope, store = self._scope, self._store
        is_policy = run.changes_spec and run.target == rules.POLICY_TARGET
        is_news = (
            run.names is not None or is_policy or (self._is_strict and (run.changes_spec or run.outline))
        )
        if scope.is_persons or is_news:
            await store.share(Message(scope=scope, run=run))
        else:
            store.add(scope, run)
        if scope.applier is None:
            return rulings
        has_objected = False
        if run.outline and not scope.is_persons and self._objection_in_order(scope.applier):
            await asyncio.sleep(_IN_FLIGHT)  # an earlier object may yet undo it
            has_objected = await self._object(self._objection_in_order(scope.applier))
        batch = store.open(scope)
        is_awaited = run.target in batch.awaited or (batch.awaited and (is_news or self._is_sequential))
        is_objected = has_objected or any(target == run.target for target, _ in batch.objections)
        is_decisive = bool(run.adds_edges or is_policy or is_awaited or is_objected)
        return await self._conclude(
            rulings, is_decisive=is_decisive, can_wait=run.adds_edges, is_sure=run.adds_edges
        )

    def _objection_in_order(self, applier: Applier) -> Objection | None:
        batch = self._store.open(self._scope)
        # A ResourceSet has no outline, and is written first.
        if any(run.changes_spec and run.target.kind == RESOURCE_SET.name for run in batch.runs.values()):
            return None
        changed = (obj for obj in self._changed_objects(batch) if self._counts(obj.target))
        return first_objection(self._cluster, changed, self._target, self._write.policy, applier)

    async def _conclude(
        self, rulings: list[Ruling], *, is_decisive: bool, can_wait: bool, is_sure: bool = False
    ) -> list[Ruling]:
        """A hook that fails open is not sure: it may answer too late, and then the attempt goes on."""
        scope = self._scope
        if is_decisive and scope.applier and not denies(rulings):
            with suppress(TimeoutError, ApiError):
                async with asyncio.timeout_at(self._deadline):
                    if finding := await self._judge(scope.applier, can_wait=can_wait):
                        note = _RESTS_ON_BATCH if scope.is_persons else _NOTHING_APPLIED
                        rulings = [Ruling(finding.with_note(note), Action.ENFORCE)]
        if denies(rulings):
            ended = _ANY_ATTEMPT if is_sure else self._attempt.id if self._attempt else ""
            with suppress(TimeoutError):
                async with asyncio.timeout_at(self._deadline):
                    await self._store.share(Message(scope=scope, denied_in=ended))
        return rulings

    async def _judge(self, applier: Applier, *, can_wait: bool) -> Finding | None:
        """Each round rules out one more way in which a denial could be wrong."""
        asked: set[Target] = set()
        confirmed: set[str] = set()
        has_lingered = self._scope.is_persons
        for _ in range(_MOST_ROUNDS):
            finding, awaited = forecast = self._forecast(applier)
            if not (finding or awaited):
                return None
            if unasked := awaited - asked:
                asked |= unasked
                await self._store.share(Message(scope=self._scope, asked=sorted(unasked)))
            elif self._attempt is None and not self._scope.is_persons and (finding or self._has_steps):
                if not await self._read_attempt(applier):
                    return None
            elif finding is None:
                if not (can_wait and await self._wait_until_quiet(applier, forecast)):
                    return None
            elif not confirmed.issuperset(finding.path):
                confirmed.update(finding.path)
                if not await self._confirm(finding):
                    return None
            elif not (has_lingered or (self._scope.run and finding.declared.same_in_any_commit)):
                has_lingered = True
                await asyncio.sleep(_IN_FLIGHT)  # for a new policy, or for what replaces a stale dry run
                if not await self._has_heard_all():
                    return None
            else:
                is_in_flight = finding.path and GraphSnapshot(self._cluster).rests_on_reserved_edge(finding)
                return None if is_in_flight else finding
        return None

    async def _has_heard_all(self) -> bool:
        """For a denial that rests on the lack of a dry run, which a silent replica may have had."""
        if self._write.stored_policy and not self._is_strict:
            return True
        return await self._store.share(Message(scope=self._scope, asked=[rules.POLICY_TARGET])) is not None

    async def _confirm(self, finding: Finding) -> bool:
        """The cache may have an edge that has just gone, or lack a dependency that has just come."""
        if finding.rule in (MISSING_DEPENDENCY.name, WRONG_KIND.name):
            return not await self._client.get(finding.kind, finding.path[1], metadata_only=True)
        await self._reservations.confirm(finding.kind, list(finding.path))
        return True

    def _forecast(self, applier: Applier) -> Forecast:
        write, batch, attempt = self._write, self._store.open(self._scope), self._attempt or Attempt()
        runs = {target: run for target, run in batch.runs.items() if self._counts(target)}
        outlook = PolicyOutlook(self._cluster, applier, runs, write.policy, write.stored_policy)
        kinds = {target.kind for target, run in runs.items() if run.names}
        forecasts = [
            rules.judge_batch(
                self._cluster[kind],
                kind,
                runs,
                self._owner,
                outlook.policy,
                planned=attempt.planned,
                may_change=lambda obj: self._may_change(obj, applier),
            )
            for kind in FLUX_KINDS
            if kind.name in kinds
        ]
        if self._is_strict and not (self._scope.is_persons or self._may_ignore or attempt.has_later_steps):
            forecasts.append(
                rules.judge_names(
                    self._cluster, runs, outlook.policy, planned=attempt.planned, may_come=self._may_come
                )
            )
        forecasts += map(Forecast, outlook.standing(batch.objections.values()))
        forecasts = [self._settled(item.finding, outlook) if item.finding else item for item in forecasts]
        awaited = frozenset(target for forecast in forecasts for target in forecast.awaited)
        return next((forecast for forecast in forecasts if forecast.finding), Forecast(None, awaited))

    def _settled(self, finding: Finding, outlook: PolicyOutlook) -> Forecast:
        if finding.rule != UNKNOWN_WINDOW.name:
            return outlook.settle(finding, self._target)
        # `flux diff` sends one dry run at a time, so only the stored policy's can be waited for.
        has_all = self._is_quiet or (self._scope.is_persons and not outlook.unseen)
        return outlook.settle_window(finding, has_all=has_all, can_wait=not self._is_sequential)

    def _counts(self, target: Target) -> bool:
        """With no run to tell attempts apart, a dry run of an object whose turn is yet to come is stale."""
        is_sorted = self._scope.run is None and not self._scope.is_persons
        return not (is_sorted and rules.sorts_before(self._target, target))

    def _may_change(self, obj: FluxObject, applier: Applier) -> bool:
        """A commit can also adopt an object, or take it from another owner."""
        if applier.owns(obj):
            return not obj.skipped
        return not self._scope.is_persons and self._may_come(obj.target)

    def _may_come(self, target: Target) -> bool:
        return not (self._is_quiet or (self._is_sequential and rules.written_before(target, self._target)))

    @property
    def _is_sequential(self) -> bool:
        """Flux Operator sends one dry run at a time."""
        return self._scope.applier is not None and self._scope.applier.owner_kind != KUSTOMIZATION.name

    @property
    def _has_steps(self) -> bool:
        return self._owner is not None and self._is_sequential

    async def _read_attempt(self, applier: Applier) -> bool:
        """Whether the batch is of the attempt that is running. The cache may be behind."""
        live = await self._client.get(applier.owner_type, applier.owner)
        self._attempt = read_attempt(live)
        if live is None or self._scope.run is None:
            return True
        self._owner = read_applier(applier.owner_type, live)
        return bool(self._attempt.id) and run_of(self._owner) == self._scope.run

    async def _wait_until_quiet(self, applier: Applier, forecast: Forecast) -> bool:
        """Nothing says that a commit lacks an object. So hold this review while Flux sends the rest.

        Only one review waits, or Flux would have no turn left to send them in.
        """
        scope, store, target = self._scope, self._store, self._target
        is_foreign = any(not applier.owns(self._cluster.find(item)) for item in forecast.awaited)
        if self._is_quiet or self._is_sequential or scope.run is None or not is_foreign:
            return False
        if (batch := store.open(scope)).is_concurrent is None:
            batch.is_concurrent = await self._is_concurrent()
        is_across_kinds = rules.POLICY_TARGET in forecast.awaited and target.kind != KUSTOMIZATION.name
        waiting = Message(scope=scope, waits=(target, True), asked=sorted(forecast.awaited))
        try:
            while batch.is_concurrent and (idle := await store.share(waiting)) is not None:
                if idle >= (_QUIET_ACROSS_KINDS if is_across_kinds else _QUIET):
                    self._is_quiet = True
                    return True
                if any(rules.written_before(other, target) for other in store.open(scope).waiting):
                    return False
                await asyncio.sleep(_IN_FLIGHT)
                if self._forecast(applier) != forecast:
                    return True
        finally:
            await store.share(Message(scope=scope, waits=(target, False)))
        return False

    async def _is_concurrent(self) -> bool:
        """Only kustomize-controller's flags tell a commit that has ended from one that waits for us."""
        pods = self._client.list(POD, _FLUX_NAMESPACE, query={"labelSelector": "app=kustomize-controller"})
        containers = [item async for pod in pods for item in entries(pod, "spec", "containers")]
        return not any(_ONE_AT_A_TIME.search(" ".join(item.get("args", ()))) for item in containers)


def run_of(owner: FluxObject | None) -> str | None:
    """The last run's duration is stored only when a run ends, and Ready turns Unknown when one begins.

    A run that is cancelled stores no duration. Nor does Flux before version 2.7.
    """
    if owner is None or (owner.progress.last_run_seconds is None and owner.progress.observed_generation > 0):
        return None
    ready = owner.progress.condition("Ready")
    return f"{owner.uid} {owner.generation} {owner.progress.last_run_seconds} {ready and ready.since}"


def resting_on_batch(ruling: Ruling) -> Ruling:
    is_denial = ruling.action is Action.ENFORCE and _RESTS_ON_BATCH not in ruling.finding.message
    return ruling._replace(finding=ruling.finding.with_note(_RESTS_ON_BATCH)) if is_denial else ruling
