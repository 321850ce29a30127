"""grafana-operator's kinds: every one whose controller stamps `status.lastResync`.

Of a dashboard we keep only what decides whether two of them overwrite each other in Grafana.
"""

import base64
import json
import zlib
from typing import NamedTuple

from webhook.kinds.flux import kept_annotations, kept_labels
from webhook.kinds.spec import Injection, KindSpec, StatusWrites
from webhook.model.kinds import Kind
from webhook.model.kube.raw import (
    Json,
    annotations_of,
    entries,
    is_terminating,
    labels_of,
    mapping,
    namespace_of,
    ref_of,
    text,
)
from webhook.model.sharing import shared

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


class Dashboard(NamedTuple):
    ref: str
    uid: str
    labels: Json
    annotations: Json
    """Only fluxward's."""
    resync_period: str
    grafana_uid: str
    """Empty if the operator picks one, or fetches the dashboard from elsewhere."""
    terms: frozenset[str]
    """The conditions of its `instanceSelector`."""
    any_namespace: bool
    last_resync: str

    def differs_only_in_resync(self, other: "Dashboard") -> bool:
        return self._replace(last_resync=other.last_resync) == other

    def shares_instance(self, other: "Dashboard") -> bool:
        """Whether they can reach one namespace, where every instance that one selects gets the other too."""
        in_reach = (
            self.any_namespace or other.any_namespace or namespace_of(self.ref) == namespace_of(other.ref)
        )
        return in_reach and (self.terms <= other.terms or other.terms <= self.terms)


class DashboardIndex:
    def __init__(self) -> None:
        self.by_ref: dict[str, Dashboard] = {}
        self.by_grafana_uid: dict[str, dict[str, Dashboard]] = {}

    def put(self, dashboard: Dashboard) -> None:
        self.remove(dashboard.ref)
        self.by_ref[dashboard.ref] = dashboard
        if dashboard.grafana_uid:
            self.by_grafana_uid.setdefault(dashboard.grafana_uid, {})[dashboard.ref] = dashboard

    def remove(self, ref: str) -> None:
        if (old := self.by_ref.pop(ref, None)) and old.grafana_uid:
            del self.by_grafana_uid[old.grafana_uid][ref]
            if not self.by_grafana_uid[old.grafana_uid]:
                del self.by_grafana_uid[old.grafana_uid]

    def rival_of(self, dashboard: Dashboard) -> str | None:
        """Another dashboard with its uid on one of its instances."""
        others = self.by_grafana_uid.get(dashboard.grafana_uid, {}).values()
        rivals = (
            other.ref for other in others if other.ref != dashboard.ref and other.shares_instance(dashboard)
        )
        return min(rivals, default=None)


# A larger dashboard is not unpacked, and its uid stays unknown.
_MOST_UNPACKED = 4 * 2**20
_GZIP = 16 + zlib.MAX_WBITS
# Grafana takes 40 characters. This only bounds what a replica keeps.
_LONGEST_UID = 256


def read_dashboard(obj: Json) -> Dashboard:
    spec = mapping(obj, "spec")
    selector = mapping(spec, "instanceSelector")
    terms = {f"{key}={value}" for key, value in mapping(selector, "matchLabels").items()}
    terms |= {json.dumps(term, sort_keys=True) for term in entries(selector, "matchExpressions")}
    uid = text(spec, "uid") or _uid_in_content(spec)
    uid = "" if is_terminating(obj) or len(uid) > _LONGEST_UID else uid
    return Dashboard(
        ref_of(obj),
        text(obj, "metadata", "uid"),
        kept_labels(labels_of(obj)),
        kept_annotations(annotations_of(obj)),
        shared(text(spec, "resyncPeriod")),
        uid,
        shared(frozenset(terms)),
        spec.get("allowCrossNamespaceImport") is True,
        text(obj, "status", "lastResync"),
    )


def _uid_in_content(spec: Json) -> str:
    try:
        content = text(spec, "json")
        if not content and (packed := text(spec, "gzipJson")):
            content = zlib.decompressobj(_GZIP).decompress(base64.b64decode(packed), _MOST_UNPACKED).decode()
        return text(json.loads(content), "uid") if '"uid"' in content else ""
    except (ValueError, RecursionError, zlib.error):
        return ""
