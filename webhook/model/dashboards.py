"""Dashboards, cut down to what decides whether two of them overwrite each other in Grafana."""

from typing import NamedTuple

from webhook.model.raw import namespace_of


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
