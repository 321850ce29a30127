"""duplicate-dashboard-uid: Grafana keeps one dashboard for each uid, so two that share one take turns."""

from collections.abc import Iterator

from webhook.kinds.grafana import DASHBOARD, read_dashboard
from webhook.model.findings import Finding, quote
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json, mapping, ref_of, text
from webhook.model.names import Action
from webhook.model.rule import Rule
from webhook.rules.registry import Context, declare, manifest_check

DUPLICATE_DASHBOARD_UID = declare(
    Rule(
        "duplicate-dashboard-uid",
        summary="Two dashboards on one Grafana have the same uid",
        kinds=(DASHBOARD,),
        action=Action.WARN,
        field=("spec", "json"),
    )
)


@manifest_check(DUPLICATE_DASHBOARD_UID)
def findings(kind: Kind, obj: Json, context: Context) -> Iterator[Finding]:
    index = context.cluster.dashboards
    if not index.by_grafana_uid:
        return
    # The audit keeps no dashboard's content or selector, so there the index has to speak for the object.
    is_whole = "instanceSelector" in mapping(obj, "spec")
    dashboard = read_dashboard(obj) if is_whole else index.by_ref.get(ref_of(obj))
    if dashboard and (rival := index.rival_of(dashboard)):
        problem = (
            f"its uid {quote(dashboard.grafana_uid)} is also that of {rival} on the same Grafana, "
            "so each overwrites the other, and deleting one deletes both."
        )
        field = ("spec", "uid") if text(obj, "spec", "uid") else ()
        fix = "Give one of them another uid."
        yield Finding.of(
            DUPLICATE_DASHBOARD_UID, kind, dashboard.ref, problem, fix, field=field, key=dashboard.grafana_uid
        )
