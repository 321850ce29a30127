"""Whether Flux lets a dependent past one dependency: its own check, and ours for `once` and `settled`.

The last two are each kind's `ready_exprs` over again. One table of cases tests both.
"""

from webhook.kinds import flux_kind, reconciler_of
from webhook.model.names import Mode
from webhook.model.objects import FluxObject
from webhook.rules.inject.modes import MODE_OF

DEPENDENCY_NOT_READY = "DependencyNotReady"


def edge_modes(obj: FluxObject) -> dict[str, Mode | None]:
    """Each dependency's mode, read from what Flux will evaluate. None stands for a user's own readyExpr."""
    modes: dict[str, Mode | None] = dict.fromkeys(obj.dependencies, Mode.STRICT)
    return modes | {ref: MODE_OF.get((obj.kind, expression)) for ref, expression in obj.ready_exprs}


def passes(mode: Mode, dependency: FluxObject) -> bool:
    """For `strict`, `is_behind` must be false too."""
    if mode is Mode.STRICT:
        return reconciler_of(dependency.kind).is_ready(dependency)
    once = flux_kind(dependency.kind).passed_once(dependency)
    return once and (mode is Mode.ONCE or not is_failing(dependency))


def is_behind(dependency: FluxObject, dependent: FluxObject, revision: str) -> bool:
    """Kustomizations on one source go in order: the dependency must have applied the source's revision."""
    same_source = flux_kind(dependent.kind).ordered_by_revision and dependency.source == dependent.source
    return same_source and bool(revision) and dependency.progress.applied != revision


def is_failing(obj: FluxObject) -> bool:
    ready = obj.progress.condition("Ready")
    if ready and ready.status == "False" and ready.reason != DEPENDENCY_NOT_READY:
        return True
    return flux_kind(obj.kind).last_run_failed(obj)
