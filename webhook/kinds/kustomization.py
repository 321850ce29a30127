"""kustomize-controller's Kustomization."""

from types import MappingProxyType

from webhook.kinds.flux import FAILED, any_condition, is_ready, ready_expr
from webhook.kinds.spec import FluxKind, Injection, KindSpec, Reconciler, Rendering, StatusWrites
from webhook.model.kinds import Kind
from webhook.model.names import Mode
from webhook.model.objects import FluxObject

KUSTOMIZATION = Kind("kustomize.toolkit.fluxcd.io", "Kustomization", "kustomizations")

_LEAST_TIMEOUT = 30

# Flux writes lastAppliedRevision after the health checks, and never clears it.
_APPLIED_ONCE = "has(dep.status.lastAppliedRevision) && dep.status.lastAppliedRevision != ''"
# A failed build leaves no history. When a wait then takes over the Ready condition, only this shows it.
_RETRY_DUE = "c.type == 'Reconciling' && c.reason == 'ProgressingWithRetry'"
_RUN_FAILED = any_condition(f"{FAILED} || {_RETRY_DUE}")
# A failing Kustomization is Ready=Unknown during each retry, so only its history shows the failure.
_LAST_RUN_SUCCEEDED = (
    "(!has(dep.status.history) || size(dep.status.history) == 0"
    " || !has(dep.status.history[0].lastReconciledStatus)"
    " || dep.status.history[0].lastReconciledStatus == 'ReconciliationSucceeded')"
)


class _Kustomization(FluxKind):
    controller = "kustomize-controller"
    ready_exprs = MappingProxyType(
        {
            Mode.ONCE: ready_expr(_APPLIED_ONCE),
            Mode.SETTLED: ready_expr(f"{_APPLIED_ONCE} && !{_RUN_FAILED} && {_LAST_RUN_SUCCEEDED}"),
        }
    )
    ordered_by_revision = True
    needs_current_source = False
    forgets_failure_in_retry = True
    gives_up = False
    timeout_bounds_run = False

    def passed_once(self, obj: FluxObject) -> bool:
        return bool(obj.progress.applied)

    def last_run_failed(self, obj: FluxObject) -> bool:
        phase = obj.progress.condition("Reconciling")
        return obj.progress.last_run_failed or bool(phase and phase.reason == "ProgressingWithRetry")

    def timeout(self, obj: FluxObject) -> float:
        chosen = (obj.interval or 0) - _LEAST_TIMEOUT if obj.timeout is None else obj.timeout
        return max(chosen, _LEAST_TIMEOUT)


SPEC = KindSpec(
    kind=KUSTOMIZATION,
    short_name="ks",
    judged=True,
    injections=(Injection.DEPENDENCY_MODE, Injection.RETRY_INTERVAL),
    woken=True,
    command="flux {} kustomization",
    reconciler=Reconciler(name=_Kustomization.controller, workers=4, backs_off=False, is_ready=is_ready),
    status_writes=StatusWrites(moves_transition_times=True, phase_condition="Reconciling"),
    flux=_Kustomization(),
    rendering=Rendering(
        builds_path=True, text_fields=("spec.path", "spec.targetNamespace", "spec.postBuild.substitute.*")
    ),
)
