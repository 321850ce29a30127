"""reconcile-overrun: a run that took, or has so far taken, well past its `timeout`. For the audit only."""

from collections.abc import Iterator

from webhook.kinds import FLUX_KINDS, flux_kind, spec_of
from webhook.model.findings import Finding
from webhook.model.kube.duration import format_duration, positive_duration
from webhook.model.names import Action
from webhook.model.objects import FluxObject
from webhook.model.rule import Rule
from webhook.rules.registry import Context, declare, flux_check
from webhook.rules.waits.states import running_since

RECONCILE_OVERRUN = declare(
    Rule(
        "reconcile-overrun",
        summary="A run takes well over its timeout",
        kinds=FLUX_KINDS,
        action=Action.WARN,
        field=("spec", "timeout"),
    )
)

# A run that uses its whole timeout on health checks is in order, so it takes twice that to count.
WELL_PAST = 2

# The start of the Reconciling message, and the phase that it stands for.
_PHASES = {
    "Fetching manifests": "fetching the source",
    "Building manifests": "building and decrypting",
    "Detecting drift": "applying",
    "Running health checks": "health checks",
    "Running 'install'": "the install",
    "Running 'upgrade'": "the upgrade",
    "Running 'test'": "the tests",
    "Running 'rollback'": "the rollback",
    "Running 'uninstall'": "the uninstall",
}


@flux_check(RECONCILE_OVERRUN)
def findings(obj: FluxObject, context: Context) -> Iterator[Finding]:
    if context.now is not None:
        status, writes = context.settings.status, spec_of(obj.kind).status_writes
        hidden = status.enabled and status.flux and writes and writes.phase_condition
        yield from check(obj, context.now, phase_is_current=not hidden)


def check(obj: FluxObject, now: float, *, phase_is_current: bool) -> Iterator[Finding]:
    """`phase_is_current` is false where we drop the status writes that name a Kustomization's phase."""
    flux = flux_kind(obj.kind)
    timeout = timeout_of(obj)
    limit = f"its timeout of {format_duration(timeout)}"
    fix = (
        "The timeout does not limit decryption, building or applying. Check the controller's log"
        + (", and give SOPS a secretRef." if obj.ambient_sops else ".")
        if not flux.timeout_bounds_run
        else f"Check {flux.controller}'s log."
    )
    if overrun_seconds(obj, now):
        phase = reported_phase(obj)
        where = f", and is still in {phase}" if phase and phase_is_current else ""
        problem = f"a run has so far taken over twice {limit}{where}."
        yield Finding.of(RECONCILE_OVERRUN, obj.kind, obj.ref, problem, fix, advisory=True)
        return
    took = obj.progress.last_run_seconds
    if took and took > WELL_PAST * timeout:
        problem = f"the last run took {format_duration(round(took))}, well past {limit}."
        yield Finding.of(RECONCILE_OVERRUN, obj.kind, obj.ref, problem, fix, advisory=True)


def timeout_of(obj: FluxObject) -> float:
    """A health check keeps the timeout that it started with, whatever the spec says by now."""
    flux, checks = spec_of(obj.kind).flux, obj.progress.condition("Healthy")
    if checks and checks.status == "Unknown" and (said := positive_duration(checks.message.split(" ")[-1])):
        return said
    return flux.timeout(obj) if flux else obj.timeout or 0


def overrun_seconds(obj: FluxObject, now: float) -> float | None:
    """How long its present run has taken, if that is well past its timeout."""
    started = running_since(obj)
    return now - started if started and now - started > WELL_PAST * timeout_of(obj) else None


def reported_phase(obj: FluxObject) -> str | None:
    running = obj.progress.condition("Reconciling")
    return next(
        (name for start, name in _PHASES.items() if running and running.message.startswith(start)), None
    )
