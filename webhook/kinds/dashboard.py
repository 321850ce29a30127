"""GrafanaDashboards, cut down to what decides whether two of them overwrite each other in Grafana."""

import base64
import json
import zlib
from typing import NamedTuple

from webhook.model.kube.raw import Json, entries, is_terminating, mapping, namespace_of, ref_of, text


class DashboardIdentity(NamedTuple):
    ref: str
    uid: str
    """Its uid in Grafana. Empty if the operator picks one, or fetches the dashboard from elsewhere."""
    terms: frozenset[str]
    """The conditions of its `instanceSelector`."""
    any_namespace: bool

    def shares_instance(self, other: "DashboardIdentity") -> bool:
        """Whether they can reach one namespace, where every instance that one selects gets the other too."""
        in_reach = (
            self.any_namespace or other.any_namespace or namespace_of(self.ref) == namespace_of(other.ref)
        )
        return in_reach and (self.terms <= other.terms or other.terms <= self.terms)


class DashboardIndex:
    def __init__(self) -> None:
        self.by_ref: dict[str, DashboardIdentity] = {}
        self._by_uid: dict[str, dict[str, DashboardIdentity]] = {}

    def put(self, dashboard: DashboardIdentity) -> None:
        self.remove(dashboard.ref)
        if dashboard.uid:
            self.by_ref[dashboard.ref] = dashboard
            self._by_uid.setdefault(dashboard.uid, {})[dashboard.ref] = dashboard

    def remove(self, ref: str) -> None:
        if old := self.by_ref.pop(ref, None):
            del self._by_uid[old.uid][ref]
            if not self._by_uid[old.uid]:
                del self._by_uid[old.uid]

    def rival_of(self, dashboard: DashboardIdentity) -> str | None:
        """Another dashboard with its uid on one of its instances."""
        others = self._by_uid.get(dashboard.uid, {}).values()
        rivals = (
            other.ref for other in others if other.ref != dashboard.ref and other.shares_instance(dashboard)
        )
        return min(rivals, default=None)


# A larger dashboard is not unpacked, and its uid stays unknown.
_MOST_UNPACKED = 4 * 2**20
_GZIP = 16 + zlib.MAX_WBITS
# Grafana takes 40 characters. This only bounds what a replica keeps.
_LONGEST_UID = 256


def read_dashboard(obj: Json) -> DashboardIdentity:
    spec = mapping(obj, "spec")
    selector = mapping(spec, "instanceSelector")
    terms = {f"{key}={value}" for key, value in mapping(selector, "matchLabels").items()}
    terms |= {json.dumps(term, sort_keys=True) for term in entries(selector, "matchExpressions")}
    uid = text(spec, "uid") or _uid_in_content(spec)
    uid = "" if is_terminating(obj) or len(uid) > _LONGEST_UID else uid
    return DashboardIdentity(
        ref_of(obj), uid, frozenset(terms), spec.get("allowCrossNamespaceImport") is True
    )


def _uid_in_content(spec: Json) -> str:
    try:
        content = text(spec, "json")
        if not content and (packed := text(spec, "gzipJson")):
            content = zlib.decompressobj(_GZIP).decompress(base64.b64decode(packed), _MOST_UNPACKED).decode()
        return text(json.loads(content), "uid") if '"uid"' in content else ""
    except (ValueError, RecursionError, zlib.error):
        return ""
