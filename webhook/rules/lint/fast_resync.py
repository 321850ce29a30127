"""fast-resync: a dashboard that resyncs more often than is useful."""

from collections.abc import Iterator

from webhook.kinds.grafana import DASHBOARD
from webhook.model.findings import Finding
from webhook.model.kinds import Kind
from webhook.model.kube.duration import format_duration, positive_duration
from webhook.model.kube.raw import Json, dig, ref_of
from webhook.model.names import Action
from webhook.model.rule import Rule
from webhook.rules.registry import Context, declare, manifest_check

FAST_RESYNC = declare(
    Rule(
        "fast-resync",
        summary="A dashboard resyncs more often than is useful",
        kinds=(DASHBOARD,),
        action=Action.WARN,
        field=("spec", "resyncPeriod"),
    )
)

USEFUL_PERIOD = 5 * 60


@manifest_check(FAST_RESYNC)
def findings(kind: Kind, obj: Json, context: Context) -> Iterator[Finding]:
    period = positive_duration(dig(obj, "spec", "resyncPeriod"))
    if period and period < USEFUL_PERIOD:
        problem = (
            f"spec.resyncPeriod is {format_duration(period)}. That is rarely needed, "
            "because edits to the object apply at once."
        )
        fix = f"Use {format_duration(USEFUL_PERIOD)} or more."
        yield Finding.of(FAST_RESYNC, kind, ref_of(obj), problem, fix)
