"""grafana-operator's kinds: every one whose controller stamps `status.lastResync`."""

from webhook.kinds.spec import Injection, KindSpec, StatusWrites
from webhook.model.kinds import Kind

GRAFANA_GROUP = "grafana.integreatly.org"
DASHBOARD = Kind(GRAFANA_GROUP, "GrafanaDashboard", "grafanadashboards")
DATASOURCE = Kind(GRAFANA_GROUP, "GrafanaDatasource", "grafanadatasources")
GRAFANA_SERVICE_ACCOUNT = Kind(GRAFANA_GROUP, "GrafanaServiceAccount", "grafanaserviceaccounts")

_RESYNCS = StatusWrites(stamps_resync=True)


def _resyncing(name: str, plural: str) -> KindSpec:
    return KindSpec(kind=Kind(GRAFANA_GROUP, name, plural), judged=True, status_writes=_RESYNCS)


SPECS = (
    KindSpec(
        kind=DASHBOARD,
        judged=True,
        injections=(Injection.STATUS_HEARTBEAT, Injection.RESYNC_PERIOD),
        status_writes=_RESYNCS,
    ),
    _resyncing("GrafanaAlertRuleGroup", "grafanaalertrulegroups"),
    _resyncing("GrafanaContactPoint", "grafanacontactpoints"),
    KindSpec(
        kind=DATASOURCE, judged=True, status_writes=StatusWrites(stamps_resync=True, unstable_hash=True)
    ),
    _resyncing("GrafanaFolder", "grafanafolders"),
    _resyncing("GrafanaLibraryPanel", "grafanalibrarypanels"),
    _resyncing("GrafanaManifest", "grafanamanifests"),
    _resyncing("GrafanaMuteTiming", "grafanamutetimings"),
    _resyncing("GrafanaNotificationPolicy", "grafananotificationpolicies"),
    _resyncing("GrafanaNotificationTemplate", "grafananotificationtemplates"),
    KindSpec(
        kind=GRAFANA_SERVICE_ACCOUNT,
        judged=True,
        status_writes=StatusWrites(stamps_resync=True, moves_transition_times=True),
    ),
)
