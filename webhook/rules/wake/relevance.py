"""What the objects that wait for another can see of it. A write that changes none of that concerns nobody."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from webhook.kinds import FLUX_KINDS
from webhook.kinds.sources import HELM_CHART
from webhook.model.names import Mode
from webhook.model.objects import FluxObject, Target
from webhook.rules.waits.waiting import WaitContext, edge_modes, passes, typed_entries
from webhook.rules.wake.recovery import is_healthy
from webhook.rules.wake.waking import appearance, is_requested


@dataclass(frozen=True, slots=True)
class ExpressionInput:
    """A dependency as a user's own readyExpr sees it, which is in more detail than any mode does."""

    target: Target


@dataclass(frozen=True, slots=True)
class HealthInput:
    """An object as a health check sees it."""

    target: Target


Watched = Target | ExpressionInput | HealthInput


def expression_inputs(obj: FluxObject) -> Iterator[ExpressionInput]:
    if obj.ready_exprs:
        custom = (ref for ref, mode in edge_modes(obj).items() if mode is None)
        yield from (ExpressionInput(Target(obj.kind.name, ref)) for ref in custom)
    yield from (ExpressionInput(item.target) for item in typed_entries(obj) if item.ready_expr)


def visible_state(awaited: Watched, context: WaitContext) -> object:
    """All that waking.py and recovery.py read of something that another object waits for."""
    if isinstance(awaited, ExpressionInput):
        obj = context.cluster.find(awaited.target)
        return obj and appearance(obj)
    if isinstance(awaited, HealthInput):
        obj = context.cluster.find(awaited.target)
        return obj and is_healthy(obj)
    if obj := context.cluster.find(awaited):
        modes = [passes(mode, obj) for mode in (Mode if obj.kind in FLUX_KINDS else [Mode.STRICT])]
        run = (obj.progress.applied, is_requested(obj), awaited in context.retrying)
        return obj.uid, obj.generation, modes, run
    if source := context.sources.get(awaited):
        # A HelmChart is itself woken, and that needs its resourceVersion.
        return source if awaited.kind == HELM_CHART.name else replace(source, version=0)
    return context.configs.get(awaited)
