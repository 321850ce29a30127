"""invalid-duration: a value that is not a Go duration. In a cluster the CRD rejects it first."""

from collections.abc import Iterator

from webhook.kinds.grafana import DASHBOARD
from webhook.model.findings import Finding, quote
from webhook.model.kinds import Kind
from webhook.model.kube.duration import parse_duration
from webhook.model.kube.raw import Json, dig, ref_of
from webhook.model.names import Action
from webhook.model.rule import Rule
from webhook.rules.registry import Context, declare, manifest_check

INVALID_DURATION = declare(
    Rule(
        "invalid-duration",
        summary="A value is not a Go duration",
        kinds=(DASHBOARD,),
        action=Action.ENFORCE,
        field=("spec", "resyncPeriod"),
    )
)


@manifest_check(INVALID_DURATION)
def findings(kind: Kind, obj: Json, context: Context) -> Iterator[Finding]:
    value = dig(obj, "spec", "resyncPeriod") if context.in_files else None
    if value is not None and (parse_duration(value) is None or value[0] in "+-." or value == "0"):
        problem = f"spec.resyncPeriod {quote(value)} is not a Go duration."
        yield Finding.of(INVALID_DURATION, kind, ref_of(obj), problem, "Use units s, m or h, as in 24h.")
