"""helm-controller's HelmRelease."""

import re
from types import MappingProxyType

from webhook.kinds.flux import FAILED, any_condition, is_ready, ready_expr
from webhook.kinds.spec import FluxKind, Injection, KindSpec, Reconciler, Rendering, StatusWrites
from webhook.model.flux_status import KEPT_RELEASES
from webhook.model.kinds import Kind
from webhook.model.kube.duration import positive_duration
from webhook.model.names import Mode
from webhook.model.objects import FluxObject

HELM_RELEASE = Kind("helm.toolkit.fluxcd.io", "HelmRelease", "helmreleases")

_DEFAULT_TIMEOUT = 5 * 60
# The Reconciling message. It tells the timeout that the action started with, whatever the spec says by now.
_ACTION = re.compile(r"Running '[^']+' action with timeout of (\S+)")

_TESTS_OFF = "!has(dep.spec) || !has(dep.spec.test) || !has(dep.spec.test.enable) || !dep.spec.test.enable"
# An exclusion names the test, or there are inclusions and none does.
_LEFT_OUT = (
    "has(dep.spec.test.filters) && dep.spec.test.filters.exists(f,"
    " has(f.exclude) && f.exclude ? f.name == t : !dep.spec.test.filters.exists(g, g.name == t))"
)
# A test with no phase never started. Before 1.6.3, helm-controller also lists the ones that it left out.
_TESTS_PASSED = (
    "has(h.testHooks) && h.testHooks.all(t,"
    f" has(h.testHooks[t].phase) ? h.testHooks[t].phase == 'Succeeded' : {_LEFT_OUT})"
)
_FORMER_TESTS_PASSED = (
    "has(h.testHooks)"
    " && h.testHooks.all(t, !has(h.testHooks[t].phase) || h.testHooks[t].phase == 'Succeeded')"
)
# The remediation of the install or upgrade overrides spec.test.ignoreFailures.
_TESTS_IGNORED = (
    "[has(h.version) && h.version > 1 ? 'upgrade' : 'install'].exists(a,"
    " a in dep.spec && has(dep.spec[a].remediation) && has(dep.spec[a].remediation.ignoreTestFailures)"
    " ? dep.spec[a].remediation.ignoreTestFailures == true"
    " : has(dep.spec.test.ignoreFailures) && dep.spec.test.ignoreFailures)"
)
_READY = any_condition("c.type == 'Ready' && c.status == 'True'")
_RELEASED_ONCE = (
    f"({_READY} || has(dep.status.history) && dep.status.history.exists(h,"
    f" h.status in ['deployed', 'superseded'] && ({_TESTS_OFF} || {_TESTS_PASSED} || {_TESTS_IGNORED})))"
)
# Failed retries have filled the history, so nothing says whether the dependency was ever deployed. But a
# dependent that has a release has been let through before.
_LET_THROUGH_BEFORE = (
    f"has(dep.status.history) && size(dep.status.history) >= {KEPT_RELEASES}"
    " && dep.status.history.all(h, h.status == 'failed' && h.version > 1) && !has(dep.status.installFailures)"
    " && has(self.status) && has(self.status.history)"
)
_RELEASE_FAILED = any_condition(
    f"{FAILED} || c.type == 'Released' && c.status == 'False' || c.type == 'Remediated'"
    " || c.type == 'Stalled' && c.status == 'True'"
)


class _HelmRelease(FluxKind):
    controller = "helm-controller"
    ready_exprs = MappingProxyType(
        {
            Mode.ONCE: ready_expr(f"({_RELEASED_ONCE} || {_LET_THROUGH_BEFORE})"),
            Mode.SETTLED: ready_expr(f"{_RELEASED_ONCE} && !{_RELEASE_FAILED}"),
        }
    )
    former_ready_exprs = (
        (Mode.ONCE, ready_expr(_RELEASED_ONCE)),
        (Mode.ONCE, ready_expr(_RELEASED_ONCE).replace(_TESTS_PASSED, _FORMER_TESTS_PASSED)),
        (Mode.SETTLED, ready_exprs[Mode.SETTLED].replace(_TESTS_PASSED, _FORMER_TESTS_PASSED)),
    )
    ordered_by_revision = False
    needs_current_source = True
    forgets_failure_in_retry = False
    gives_up = True
    timeout_bounds_run = True

    def passed_once(self, obj: FluxObject) -> bool:
        return obj.progress.released or obj.progress.says("Ready", "True")

    def last_run_failed(self, obj: FluxObject) -> bool:
        status = obj.progress
        return (
            status.says("Released", "False")
            or status.condition("Remediated") is not None
            or status.says("Stalled", "True")
        )

    def timeout(self, obj: FluxObject) -> float:
        phase = obj.progress.condition("Reconciling")
        action = _ACTION.fullmatch(phase.message) if phase else None
        return positive_duration(action and action[1]) or obj.timeout or _DEFAULT_TIMEOUT


SPEC = KindSpec(
    kind=HELM_RELEASE,
    short_name="hr",
    judged=True,
    injections=(Injection.DEPENDENCY_MODE,),
    woken=True,
    command="flux {} helmrelease",
    reconciler=Reconciler(name=_HelmRelease.controller, workers=4, backs_off=True, is_ready=is_ready),
    status_writes=StatusWrites(moves_transition_times=True),
    flux=_HelmRelease(),
    rendering=Rendering(text_fields=("spec.chart.spec.version", "spec.releaseName", "spec.targetNamespace")),
)
