"""ignored-health-checks: with `wait`, Flux does not read `healthChecks`."""

from collections.abc import Iterator

from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.findings import Finding
from webhook.model.names import Action
from webhook.model.objects import FluxObject
from webhook.model.rule import Rule
from webhook.rules.registry import Context, declare, flux_check

IGNORED_HEALTH_CHECKS = declare(
    Rule(
        "ignored-health-checks",
        summary="wait makes Flux ignore healthChecks",
        kinds=(KUSTOMIZATION,),
        action=Action.WARN,
        field=("spec", "healthChecks"),
    )
)


@flux_check(IGNORED_HEALTH_CHECKS)
def findings(obj: FluxObject, context: Context) -> Iterator[Finding]:
    if obj.waits and obj.health_checks:
        problem = "Flux ignores spec.healthChecks, because spec.wait is true. It checks only what it applies."
        yield Finding.of(IGNORED_HEALTH_CHECKS, obj.kind, obj.ref, problem, "Remove one of the two.")
