"""Which window and which freezes apply to a Kustomization or HelmRelease, and when they are shut."""

from typing import NamedTuple

from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model import names
from webhook.model.findings import quote
from webhook.model.objects import FluxObject
from webhook.model.policy import PolicySpec
from webhook.model.raw import namespace_of, text
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.windows.schedule import next_change, next_opening, restricts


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


class Closure(NamedTuple):
    """Why delivery is shut at some moment."""

    window: str
    freeze: str
    """The freeze that is in force, if there is one."""
    until: float | None
    """The first moment at which the window is open and no freeze is in force. None if there is none."""


def restrictions_of(
    obj: FluxObject, cluster: ClusterIndex, policy: PolicySpec, now: float | None = None
) -> Restrictions:
    """With `now`, the freezes that are over are left out."""
    window, namespace = window_name(obj, cluster, policy), namespace_of(obj.ref)
    freezes = (freeze for freeze in policy.freezes if now is None or now < freeze.ends)
    return Restrictions(
        window if window and restricts(policy.windows.get(window, ())) else "",
        tuple(freeze.name for freeze in freezes if freeze.match.selects(namespace, obj.labels)),
    )


def window_name(obj: FluxObject, cluster: ClusterIndex, policy: PolicySpec) -> str:
    """The imposed window, else its label's, else that of the Kustomization that applies it."""
    seen: set[str] = set()
    while not (name := imposed_window(obj, policy) or text(obj.labels, names.WINDOW_LABEL)):
        owner = cluster[KUSTOMIZATION].objects.get(obj.owner(KUSTOMIZATION.name) or "")
        if owner is None or owner.ref in seen:
            break
        seen.add(owner.ref)
        obj = owner
    return name


def imposed_window(obj: FluxObject, policy: PolicySpec) -> str:
    """A later override wins. But a tenant chooses the labels, so they cannot replace a namespace's window."""
    window = of_namespace = ""
    for override in policy.overrides:
        if override.window and override.match.selects(namespace_of(obj.ref), obj.labels):
            window = override.window
            of_namespace = of_namespace if override.match.labels else window
    return of_namespace if of_namespace and restricts(policy.windows[of_namespace]) else window


def closure_at(restrictions: Restrictions, policy: PolicySpec, now: float) -> Closure | None:
    """None if delivery is open at that moment."""
    window = policy.windows.get(restrictions.window, ())
    freezes = [freeze for freeze in policy.freezes if freeze.name in restrictions.freezes]
    opens = next_opening(window, now)
    while opens is not None and (ends := [item.ends for item in freezes if item.begins <= opens < item.ends]):
        opens = next_opening(window, max(ends))
    if opens == now:
        return None
    in_force = (freeze.name for freeze in freezes if freeze.begins <= now < freeze.ends)
    return Closure(restrictions.window, next(in_force, ""), opens)


def next_boundary(policy: PolicySpec, now: float) -> float | None:
    """The next moment at which any window or freeze may open or shut."""
    times = [next_change(window, now) for window in policy.windows.values()]
    times += [time for freeze in policy.freezes for time in (freeze.begins, freeze.ends)]
    return min((time for time in times if time is not None and time > now), default=None)
