"""Why Flux has not started on an object that waits for nothing else."""

from functools import cached_property

from webhook.kinds import reconciler_of
from webhook.kinds.health import ControllerStatus
from webhook.model.controllers import SHARD
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json
from webhook.model.kube.selectors import selects
from webhook.model.objects import FluxObject, Target
from webhook.rules.explain.causes import Category, Cause, flux_says, is_young, old_revision, one_line
from webhook.rules.explain.commands import command, describe_command
from webhook.rules.waits.states import State, lags_source, running_since, state_of
from webhook.rules.waits.summary import current, summarize
from webhook.rules.waits.waiting import WaitContext

FLUX_NAMESPACE = "flux-system"
# Workers that are all busy for less than this are a normal rollout.
_STARVED_AFTER = 10
_MOST_NAMED = 8
# A status that has said "running" for this long was left behind by a controller that is gone.
_LEFT_BEHIND = 24 * 60 * 60


def controller_deployment(name: str) -> Target:
    return Target("Deployment", f"{FLUX_NAMESPACE}/{name}")


def controller_advice(controller: str, labels: Json) -> str:
    if SHARD in labels:
        label = f"{SHARD}={labels[SHARD]}"
        return (
            f"It has the label {label}. Check that a running {controller} selects that, or correct the label."
        )
    return f"Check that {controller} is running, and watches this namespace."


class ControllerCauses:
    def __init__(self, context: WaitContext, now: float | None) -> None:
        self._context, self._now = context, now
        self._known: dict[tuple[str, int], dict[str, ControllerStatus]] = {}

    def serving(self, controller: str, labels: Json) -> dict[str, ControllerStatus]:
        """The Deployments that are known to select an object with these labels, by name."""
        key = controller, id(labels)  # objects share equal labels, and outlive this
        if key not in self._known:
            self._known[key] = {
                name: status
                for name, status in self._context.controllers.items()
                if status.program == controller and selects(status.selector, labels)
            }
        return self._known[key]

    def down(self, controller: str, labels: Json) -> Cause | None:
        serving = self.serving(controller, labels) if self._context.controllers else None
        if not serving or not all(status.down for status in serving.values()):
            return None
        name, status = next(iter(serving.items()))
        target, down = controller_deployment(name), status.down
        assert down
        what = f"{name} is not running, so the statuses that it wrote are old. {one_line(down.message)}"
        category, advice = Category.UNHEALTHY, "Bring it back."
        if is_young(status.created, self._now) and down.pods:
            category, what, advice = Category.RUNNING, f"{name} is coming up.", "Wait for it."
        see = describe_command(target)
        return Cause(what, advice, target, category, down.reason, down.since, see=see, pods=down.pods)

    def absent(self, obj: FluxObject) -> Cause | None:
        """Its controller is down, or none selects it."""
        controller = reconciler_of(obj.kind).name
        if not self._context.controllers:
            return None
        if self.serving(controller, obj.labels):
            return self.down(controller, obj.labels)
        others = [status for status in self._context.controllers.values() if status.program == controller]
        if not others or self._is_attended(obj):
            return None
        has = f"the label {SHARD}={obj.labels[SHARD]}" if SHARD in obj.labels else "its labels"
        selectors = ", ".join(sorted(status.selector_text for status in others))
        what = (
            f"No {controller} in {FLUX_NAMESPACE} selects {obj.target}, with {has}. They select: {selectors}"
        )
        advice = "Correct the label, or run a controller that selects it."
        return Cause(what, advice, obj.target, Category.QUEUED, "NoController", obj.changed)

    def unexplained(self, obj: FluxObject) -> Cause:
        if absent := self.absent(obj):
            return absent
        reconciler = reconciler_of(obj.kind)
        name, status = next(iter(self.serving(reconciler.name, obj.labels).items()), (reconciler.name, None))
        workers = (status and status.workers) or reconciler.workers
        busy = self._busy.get((obj.kind, obj.labels.get(SHARD)), [])
        if len(busy) < workers:
            return self._queued(obj)
        cause = self._starved(name, busy, max(workers, len(busy)))
        if status:
            return cause
        # Its --concurrent may be far higher, and then the object is only young.
        what = f"{cause.what} That is a guess, as its number of workers is unknown."
        is_new = self._queued(obj).category is Category.RUNNING
        return cause._replace(what=what, category=Category.RUNNING if is_new else cause.category)

    def _is_attended(self, obj: FluxObject) -> bool:
        """A controller in another namespace may serve it."""
        if current(obj, "Ready") is None or (summarize(obj).ready and lags_source(obj, self._context)):
            return False
        is_late = self._now and obj.reconciled and self._now - obj.reconciled > 2 * (obj.interval or 0)
        return not is_late or state_of(obj, self._context) is not State.READY

    def _starved(self, name: str, busy: list[FluxObject], workers: int) -> Cause:
        since = max(filter(None, map(running_since, busy)), default=None)
        refs = sorted(obj.ref for obj in busy)
        listed = ", ".join(refs[:_MOST_NAMED]) + ", ..." * (len(busy) > _MOST_NAMED)
        what = f"{name} has no free worker: {len(busy)} {busy[0].kind}s are running ({listed})."
        advice = f"Raise {name}'s --concurrent to more than {workers}."
        if any(obj.waits or obj.health_checks for obj in busy):
            what += " Each keeps its worker while it waits for health checks."
            advice += " Or replace their wait with dependsOn."
        brief = self._now is not None and since is not None and self._now - since < _STARVED_AFTER
        category = Category.RUNNING if brief else Category.STARVED
        return Cause(what, advice, controller_deployment(name), category, "WorkersStarved", since)

    def _queued(self, obj: FluxObject) -> Cause:
        """Nothing that we can see stands in its way."""
        context, target, wake = self._context, obj.target, command("reconcile", obj.target)
        source, ready = context.source_of(obj), current(obj, "Ready")
        times, fetched_at = [obj.changed or obj.created], source.fetched_at if source else None
        advice = f"Its status does not say why. To start it: {wake}"
        if ready is None:
            reason, what = "NotObserved", f"Flux has not looked at the latest spec of {target}."
        elif summarize(obj).wait:
            reason = "Due"
            what = (
                f"{target} seems to have all that it needs. When Flux last looked, it said: {flux_says(obj)}"
            )
            advice = f"Flux will look again. To make it do so now: {wake}"
            awaited = (context.cluster[obj.kind].objects.get(ref) for ref in obj.dependencies)
            conditions = (other.progress.condition("Ready") for other in awaited if other)
            times += [ready.since, fetched_at, *(item.since for item in conditions if item)]
        elif lags_source(obj, context):
            reason, what = "OldRevision", f"{target} is on an old revision. {old_revision(obj, context)}"
            times = [ready.since, fetched_at]
        else:
            reason, times = "GenerationLags", [ready.since]
            what = (
                f"{target} says that it is ready, but its status.observedGeneration is "
                f"{obj.progress.observed_generation} and its generation {obj.generation}. Dependents wait "
                "for the two to agree."
            )
        since = max(filter(None, times), default=None)
        if is_young(since, self._now):
            return Cause(what, "It is coming up. Wait for it.", target, Category.RUNNING, reason, since)
        name = reconciler_of(obj.kind).name
        if ready is None or (SHARD in obj.labels and not self.serving(name, obj.labels)):
            advice = controller_advice(name, obj.labels)
        return Cause(what, advice, target, Category.QUEUED, reason, since)

    @cached_property
    def _busy(self) -> dict[tuple[Kind, str | None], list[FluxObject]]:
        """The running objects of each controller."""
        found: dict[tuple[Kind, str | None], list[FluxObject]] = {}
        for obj in self._context.cluster.all_objects():
            if not summarize(obj).running:
                continue
            since = running_since(obj)
            if not (self._now and since and self._now - since > _LEFT_BEHIND):
                found.setdefault((obj.kind, obj.labels.get(SHARD)), []).append(obj)
        return found
