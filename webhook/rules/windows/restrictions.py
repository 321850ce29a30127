"""Which window and which freezes apply to a Kustomization or HelmRelease. No clock is involved."""

from typing import NamedTuple

from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model import names
from webhook.model.findings import quote
from webhook.model.objects import FluxObject
from webhook.model.policy import PolicySpec
from webhook.model.raw import text
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.windows.schedule import restricts


class Restrictions(NamedTuple):
    """What can hold an object. It is false if nothing can."""

    window: str = ""
    """Empty if it has no window, or one that is unknown or always open."""
    freezes: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.window or self.freezes)

    def beyond(self, other: "Restrictions") -> str:
        """What can hold this object while the other one is open, such as `window "night"`, or nothing."""
        if self.window and self.window != other.window:
            return f"window {quote(self.window)}"
        return next((f"freeze {quote(name)}" for name in self.freezes if name not in other.freezes), "")


def restrictions_of(obj: FluxObject, cluster: ClusterIndex, policy: PolicySpec) -> Restrictions:
    window = window_name(obj, cluster, policy)
    return Restrictions(window if restricts(policy.windows.get(window, ())) else "")


def window_name(obj: FluxObject, cluster: ClusterIndex, policy: PolicySpec) -> str:
    """Its label's window, else that of the Kustomization that applies it."""
    seen: set[str] = set()
    while not (name := text(obj.labels, names.WINDOW_LABEL)):
        owner = cluster[KUSTOMIZATION].objects.get(obj.owner(KUSTOMIZATION.name) or "")
        if owner is None or owner.ref in seen:
            break
        seen.add(owner.ref)
        obj = owner
    return name
