"""A dry run's part in its batch. rules/graph/batch.py has the rules, and cluster/batches.py the memory.

The graph hook adds a dry run that adds an edge, and the mutate and policy hooks the others.
"""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from webhook.admission.write import Ruling, Write
from webhook.cluster.batches import PAUSE, BatchStore, Message, Objection, Scope
from webhook.cluster.cache import Cache
from webhook.cluster.client import ApiError, Client
from webhook.cluster.ledger.reservations import Reservations
from webhook.kinds import FLUX_KINDS, KINDS_BY_NAME, read_applier
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.findings import Finding
from webhook.model.kube.raw import Json, integer, labels_of, ref_of, text, version_of
from webhook.model.names import Action
from webhook.model.objects import FluxObject, Target
from webhook.model.settings import denies
from webhook.rules.graph import batch as rules
from webhook.rules.graph.batch import DryRun, Forecast
from webhook.rules.graph.commits import Applier, Attempt, read_attempt
from webhook.rules.graph.edges import change_of
from webhook.rules.graph.question import GraphSnapshot
from webhook.rules.registry import all_rules

_CREDENTIAL = "authentication.kubernetes.io/credential-id"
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
# Of the review's time, so that the answer is sure to arrive.
_OUR_SHARE = 0.9
# Where there are several violations, each search may find another first.
_MOST_ROUNDS = 40


@dataclass
class Batches:
    client: Client
    cache: Cache
    reservations: Reservations
    store: BatchStore

    async def join(self, write: Write) -> "BatchedDryRun | None":
        """None for a real write, and for Helm, which dry-runs only to detect drift."""
        if not write.dry_run:
            return None
        if write.old and version_of(write.object) not in (0, version_of(write.old)):
            return None  # it will end in a conflict, and `kubectl diff` will send it again
        writer = write.applier or write.applier_among(("*",))
        if writer and writer.is_helm:
            return None
        began = asyncio.get_running_loop().time()
        if writer and write.applier:
            scope = await self._attempt_scope(writer)
        else:
            # A hub that is no applier looks like `flux diff`, but its owner is on another cluster.
            write.diffed = writer if writer and self.owner_of(writer) else None
            credential = [*write.request.user_info.extra.get(_CREDENTIAL, ()), write.manager]
            scope = Scope(write.user, repr(credential), write.diffed)
        return BatchedDryRun(self, write, scope, began + write.timeout * _OUR_SHARE)

    async def _attempt_scope(self, applier: Applier) -> Scope:
        """It comes from the cache, so that a routine reconcile makes no request."""
        for _ in range(8):
            owner = self.owner_of(applier)
            scope = Scope(applier.user, "", applier, _run_of(owner))
            batch = self.store.find(scope)
            if owner is None or scope.run is None or (not batch.was_denied if batch else _is_running(owner)):
                return scope
            await asyncio.sleep(0.05)  # the run that the cache shows is over, so the watch is behind
        if batch:
            self.store.forget(scope)
        return scope

    def owner_of(self, applier: Applier) -> FluxObject | None:
        owner = self.cache.cluster.find(Target(applier.owner_kind, applier.owner))
        return None if owner is None or owner.remote else owner


class BatchedDryRun:
    def __init__(self, batches: Batches, write: Write, scope: Scope, deadline: float) -> None:
        self._batches, self._store, self._cluster = batches, batches.store, batches.cache.cluster
        self._write, self._scope, self._deadline = write, scope, deadline
        self._target = Target(write.kind.name, ref_of(write.object))
        self._owner = scope.applier and batches.owner_of(scope.applier)
        self._attempt: Attempt | None = None
        self._is_quiet = False

    def earlier_objects(self, *, adds_edges: bool = False) -> list[FluxObject]:
        """What a person's real writes will have stored by the time of this one."""
        if not self._scope.is_persons:
            return []
        batch = self._store.open(self._scope, DryRun(self._target, "", adds_edges=adds_edges))
        found = (
            rules.as_stored(self._cluster, run, batch.object_of(run))
            for target, run in batch.runs.items()
            if run.outline and target != self._target
        )
        return list(filter(None, found))

    async def after_lint(
        self, obj: Json, rulings: list[Ruling], objection: Finding | None = None
    ) -> list[Ruling]:
        """`objection` will deny the real write whatever else the commit holds, but for a new policy."""
        if self._write.kind not in FLUX_KINDS and self._scope.applier is None:
            return rulings
        run, adds = self._describe(obj, has_passed=not denies(rulings))
        if objection and not (self._owner and self._owner.ignores):
            noted = Objection(rule=objection.rule, target=self._target, detail=objection.detail)
            await self._store.share(Message(scope=self._scope, objection=noted))
        elif adds:
            if self._scope.is_persons:  # its edges count only once the graph hook has admitted them
                await self._store.share(Message(scope=self._scope, run=DryRun(run.target, run.review)))
            return rulings
        return await self._add(run, rulings)

    async def after_graph(self, rulings: list[Ruling]) -> list[Ruling]:
        if self._scope.applier is None and denies(rulings):
            earlier = {
                obj.ref for obj in self.earlier_objects(adds_edges=True) if obj.kind == self._write.kind
            }
            return [_noted(item) if earlier.intersection(item.finding.path) else item for item in rulings]
        if self._scope.is_persons:  # Flux's real write gets no warning of what its commit undoes
            rulings = [item._replace(action=Action.AUDIT) if item.excused else item for item in rulings]
        return await self._add(self._describe(self._write.object)[0]._replace(adds_edges=True), rulings)

    def _describe(self, obj: Json, *, has_passed: bool = True) -> tuple[DryRun, bool]:
        write, old = self._write, self._write.old
        changes_spec = old is None or old.get("spec") != obj.get("spec")
        if write.kind not in FLUX_KINDS:
            return DryRun(self._target, write.request.uid, None, changes_spec), False
        change = change_of(write.kind, obj, old)
        names = rules.applied_dependencies(obj, change, write.manager) if self._scope.applier else change.new
        run = DryRun(self._target, write.request.uid, None if names == change.old else names, changes_spec)
        if change.added:
            run = run._replace(labels=labels_of(obj))
        if self._scope.is_persons and has_passed and (changes_spec or labels_of(obj) != labels_of(old or {})):
            base = text(old, "metadata", "uid"), integer(old, "metadata", "generation")
            run = run._replace(base=base, outline=rules.outline_of(obj))
        return run, bool(change.added)

    async def _add(self, run: DryRun, rulings: list[Ruling]) -> list[Ruling]:
        scope, store = self._scope, self._store
        is_news = run.names is not None or (run.changes_spec and run.target == rules.POLICY_TARGET)
        if self._scope.is_persons or is_news:
            await store.share(Message(scope=scope, run=run))
        else:
            store.add(scope, run)
        if scope.applier is None:
            return rulings
        batch = store.open(scope)
        is_decisive = run.adds_edges or run.target in batch.awaited or (is_news and batch.awaited)
        is_objected = batch.objection and batch.objection.target == run.target
        if not denies(rulings) and (is_decisive or is_objected):
            with suppress(TimeoutError, ApiError):
                async with asyncio.timeout_at(self._deadline):
                    if finding := await self._judge(run, scope.applier):
                        note = _RESTS_ON_BATCH if self._scope.is_persons else _NOTHING_APPLIED
                        rulings = [Ruling(finding.with_note(note), Action.ENFORCE)]
        if denies(rulings):
            # A hook that fails open may answer too late, and then the attempt goes on.
            ended = _ANY_ATTEMPT if run.adds_edges else self._attempt.id if self._attempt else ""
            with suppress(TimeoutError):
                async with asyncio.timeout_at(self._deadline):
                    await store.share(Message(scope=scope, denied_in=ended))
        return rulings

    async def _judge(self, run: DryRun, applier: Applier) -> Finding | None:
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
            elif (
                self._attempt is None and not self._scope.is_persons and (finding or self._has_steps(applier))
            ):
                if not await self._read_attempt(applier):
                    return None
            elif finding is None:
                if not (run.adds_edges and await self._wait_until_quiet(run, applier, forecast)):
                    return None
            elif not confirmed.issuperset(finding.path):
                confirmed.update(finding.path)
                await self._batches.reservations.confirm(finding.kind, list(finding.path))
            elif not (has_lingered or (self._scope.run and finding.declared.same_in_any_commit)):
                has_lingered = True
                await asyncio.sleep(_IN_FLIGHT)  # for a new policy, or for what replaces a stale dry run
            else:
                is_in_flight = finding.path and GraphSnapshot(self._cluster).rests_on_reserved_edge(finding)
                return None if is_in_flight else finding
        return None

    def _forecast(self, applier: Applier) -> Forecast:
        write, batch = self._write, self._store.open(self._scope)
        runs = {target: run for target, run in batch.runs.items() if self._counts(target)}
        kinds = {target.kind for target, run in runs.items() if run.names}
        forecasts = [
            rules.judge_batch(
                self._cluster[kind],
                kind,
                runs,
                self._owner,
                write.policy,
                planned=self._attempt.planned if self._attempt else {},
                may_change=lambda obj: self._may_change(obj, applier),
            )
            for kind in FLUX_KINDS
            if kind.name in kinds
        ]
        if noted := batch.objection:
            kind = KINDS_BY_NAME[noted.target.kind]
            forecasts.append(
                Forecast(Finding.of(all_rules()[noted.rule], kind, noted.target.ref, noted.detail))
            )
        if any(forecast.finding for forecast in forecasts):
            carriers = rules.policy_carriers(self._cluster, applier, write.stored_policy)
            forecasts = [
                rules.under_this_policy(item.finding, runs, carriers) if item.finding else item
                for item in forecasts
            ]
        awaited = frozenset(target for forecast in forecasts for target in forecast.awaited)
        return next((forecast for forecast in forecasts if forecast.finding), Forecast(None, awaited))

    def _counts(self, target: Target) -> bool:
        """With no run to tell attempts apart, a dry run of an object whose turn is yet to come is stale."""
        is_sorted = self._scope.run is None and not self._scope.is_persons
        return not (is_sorted and rules.sorts_before(self._target, target))

    def _may_change(self, obj: FluxObject, applier: Applier) -> bool:
        """A commit can also adopt an object, or take it from another owner, if its turn has not passed."""
        if applier.owns(obj):
            return not obj.skipped
        is_sequential = applier.owner_kind != KUSTOMIZATION.name
        has_passed = self._is_quiet or (is_sequential and rules.sorts_before(obj.target, self._target))
        return not (self._scope.is_persons or has_passed)

    def _has_steps(self, applier: Applier) -> bool:
        return self._owner is not None and applier.owner_kind != KUSTOMIZATION.name

    async def _read_attempt(self, applier: Applier) -> bool:
        """Whether the batch is of the attempt that is running. The cache may be behind."""
        live = await self._batches.client.get(applier.owner_type, applier.owner)
        self._attempt = read_attempt(live)
        if live is None or self._scope.run is None:
            return True
        self._owner = read_applier(applier.owner_type, live)
        return bool(self._attempt.id) and _run_of(self._owner) == self._scope.run

    async def _wait_until_quiet(self, run: DryRun, applier: Applier, forecast: Forecast) -> bool:
        """Nothing says that a commit does not adopt an object. So hold this review while Flux sends the rest.

        Only one review waits, or Flux would have no turn left to send them in.
        """
        is_foreign = any(not applier.owns(self._cluster.find(target)) for target in forecast.awaited)
        is_concurrent = self._scope.run is not None and applier.owner_kind == KUSTOMIZATION.name
        if self._is_quiet or not (is_foreign and is_concurrent):
            return False
        waiting = Message(
            scope=self._scope, run=run._replace(is_waiting=True), asked=sorted(forecast.awaited)
        )
        try:
            while (idle := await self._store.share(waiting)) is not None:
                if idle >= _QUIET:
                    self._is_quiet = True
                    return True
                others = self._store.open(self._scope).runs.values()
                if any(other.is_waiting and other.target < run.target for other in others):
                    return False
                await asyncio.sleep(_IN_FLIGHT)
                if self._forecast(applier) != forecast:
                    return True
        finally:
            await self._store.share(Message(scope=self._scope, run=run))
        return False


def _run_of(owner: FluxObject | None) -> str | None:
    """The last run's duration is stored only when a run ends, and Ready turns Unknown when one begins.

    A run that is cancelled stores no duration. Nor does Flux before version 2.7.
    """
    if owner is None or (owner.progress.last_run_seconds is None and owner.progress.observed_generation > 0):
        return None
    ready = owner.progress.condition("Ready")
    return f"{owner.uid} {owner.generation} {owner.progress.last_run_seconds} {ready and ready.since}"


def _is_running(owner: FluxObject) -> bool:
    phase = owner.progress.condition("Reconciling")
    return phase is not None and phase.reason == "Progressing"


def _noted(ruling: Ruling) -> Ruling:
    is_denial = ruling.action is Action.ENFORCE
    return ruling._replace(finding=ruling.finding.with_note(_RESTS_ON_BATCH)) if is_denial else ruling
