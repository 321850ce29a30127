"""slow-retry: with no `retryInterval`, a failed Kustomization waits out its whole `interval`."""

from collections.abc import Iterator

from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.findings import Finding
from webhook.model.kube.duration import format_duration
from webhook.model.names import Action
from webhook.model.objects import FluxObject
from webhook.model.rule import Rule
from webhook.rules.registry import Context, declare, flux_check

SLOW_RETRY = declare(
    Rule(
        "slow-retry",
        summary="A failed run waits out a long interval",
        kinds=(KUSTOMIZATION,),
        action=Action.WARN,
        field=("spec", "interval"),
    )
)

LONG_INTERVAL = 30 * 60


@flux_check(SLOW_RETRY)
def findings(obj: FluxObject, context: Context) -> Iterator[Finding]:
    if obj.retry_interval is None and obj.interval and obj.interval >= LONG_INTERVAL:
        problem = (
            f"it has no spec.retryInterval, so Flux waits {format_duration(obj.interval)} to retry a failure."
        )
        yield Finding.of(SLOW_RETRY, obj.kind, obj.ref, problem, "Set retryInterval, such as 2m.")
