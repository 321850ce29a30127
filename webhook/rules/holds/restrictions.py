"""Which window and which freezes apply to a Kustomization or HelmRelease, and when they are shut."""

import math
from collections.abc import Callable, Iterator
from enum import StrEnum
from functools import partial
from typing import NamedTuple

from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model import names
from webhook.model.findings import quote
from webhook.model.kube.raw import Json, namespace_of, text
from webhook.model.objects import FluxObject
from webhook.model.stored.hold import Hold
from webhook.model.stored.policy import Freeze, PolicySpec
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.schedule.window import next_change, next_opening, restricts

# Entries that overlap can keep a window open for good. This many of their changes are followed.
_MOST_CHANGES = 500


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

    def describe(self) -> str:
        return Hold(self.window, self.freeze, until=self.until).describe()


class Tie(StrEnum):
    """What ties an object to a namespace that has a freeze or an imposed window."""

    LIVES = "it is in namespace {}"
    TARGET = "its targetNamespace is {}"
    INVENTORY = "it applies objects in {}, and in no namespace that is not covered"
    WORKLOAD = "it applies a workload in {}"


class Reach(NamedTuple):
    tie: Tie
    namespace: str

    def __str__(self) -> str:
        return self.tie.format(self.namespace)


class WindowSource(NamedTuple):
    name: str
    holder: FluxObject
    """The object itself, or the owner from which it inherits."""
    reach: Reach | None = None
    """None if the window comes from a label."""


def restrictions_of(
    obj: FluxObject, cluster: ClusterIndex, policy: PolicySpec, now: float | None = None
) -> Restrictions:
    """With `now`, the freezes that are over are left out."""
    window = window_name(obj, cluster, policy)
    freezes = (freeze for freeze in policy.freezes if now is None or now < freeze.ends)
    return Restrictions(
        window if window and restricts(policy.windows.get(window, ())) else "",
        tuple(freeze.name for freeze in freezes if freeze_reach(obj, freeze)),
    )


def freeze_reach(obj: FluxObject, freeze: Freeze) -> Reach | None:
    return _reach(obj, partial(freeze.match.selects, labels=obj.labels))


def window_name(obj: FluxObject, cluster: ClusterIndex, policy: PolicySpec) -> str:
    source = window_source(obj, cluster, policy)
    return source.name if source else ""


def window_source(obj: FluxObject, cluster: ClusterIndex, policy: PolicySpec) -> WindowSource | None:
    """The imposed window, else its label's, else that of the Kustomization that applies it."""
    for holder in _with_owners(obj, cluster):
        imposed = _imposed(holder, policy)
        # An owner of many namespaces is held for its workload in one of them, and its children are not.
        if imposed and (holder is obj or not imposed.reach or imposed.reach.tie is not Tie.WORKLOAD):
            return imposed
        if label := text(holder.labels, names.WINDOW_LABEL):
            return WindowSource(label, holder)
    return None


def imposed_window(obj: FluxObject, policy: PolicySpec) -> str:
    imposed = _imposed(obj, policy)
    return imposed.name if imposed else ""


def shut_namespace(obj: FluxObject, policy: PolicySpec, now: float) -> tuple[str, Closure] | None:
    """A namespace in which it has applied something, and that a freeze or an imposed window shuts now."""
    for namespace in obj.footprint.namespaces:
        if closure := namespace_closure(namespace, obj.labels, policy, now):
            return namespace, closure
    return None


def namespace_closure(namespace: str, labels: Json, policy: PolicySpec, now: float) -> Closure | None:
    """By a freeze or an imposed window, for an owner with these labels."""
    freezes = (freeze.name for freeze in policy.freezes if freeze.match.selects(namespace, labels))
    restrictions = Restrictions(_window_on(namespace, labels, policy), tuple(freezes))
    return closure_at(restrictions, policy, now) if restrictions else None


def imposed_closure(obj: FluxObject, policy: PolicySpec, now: float) -> Closure | None:
    """By a freeze or an imposed window. A window that the object has chosen does not count."""
    freezes = (freeze.name for freeze in policy.freezes if freeze_reach(obj, freeze))
    restrictions = Restrictions(imposed_window(obj, policy), tuple(freezes))
    return closure_at(restrictions, policy, now) if restrictions else None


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


def next_closing(restrictions: Restrictions, policy: PolicySpec, now: float) -> float | None:
    """The first moment from `now` on at which delivery is shut. None if there is none in sight."""
    window = policy.windows.get(restrictions.window, ())
    freezes = (freeze for freeze in policy.freezes if freeze.name in restrictions.freezes)
    closings = [max(freeze.begins, now) for freeze in freezes if now < freeze.ends]
    moment: float | None = now
    for _ in range(_MOST_CHANGES):
        if moment is None or next_opening(window, moment) != moment:
            closings += filter(None, [moment])
            break
        moment = next_change(window, moment)
    return min(closings, default=None)


def shuts_by(policy: PolicySpec, now: float, moment: float) -> bool:
    """Whether any window or freeze is shut at some time from `now` until that moment."""
    each = [Restrictions(name) for name, window in policy.windows.items() if restricts(window)]
    each.append(Restrictions("", tuple(freeze.name for freeze in policy.freezes)))
    return any((next_closing(item, policy, now) or math.inf) <= moment for item in each)


def next_boundary(policy: PolicySpec, now: float) -> float | None:
    """The next moment at which any window or freeze may open or shut."""
    times = [next_change(window, now) for window in policy.windows.values()]
    times += [time for freeze in policy.freezes for time in (freeze.begins, freeze.ends)]
    return min((time for time in times if time is not None and time > now), default=None)


def _with_owners(obj: FluxObject | None, cluster: ClusterIndex) -> Iterator[FluxObject]:
    seen: set[tuple[str, str]] = set()
    while obj is not None and (obj.kind.name, obj.ref) not in seen:
        yield obj
        seen.add((obj.kind.name, obj.ref))
        obj = cluster[KUSTOMIZATION].objects.get(obj.owner(KUSTOMIZATION.name) or "")


def _reach(obj: FluxObject, covered: Callable[[str], bool]) -> Reach | None:
    footprint = obj.footprint
    if covered(namespace := namespace_of(obj.ref)):
        return Reach(Tie.LIVES, namespace)
    if footprint.target_namespace and covered(footprint.target_namespace):
        return Reach(Tie.TARGET, footprint.target_namespace)
    if footprint.namespaces and all(map(covered, footprint.namespaces)):
        return Reach(Tie.INVENTORY, footprint.namespaces[0])
    return next((Reach(Tie.WORKLOAD, name) for name in footprint.workload_namespaces if covered(name)), None)


def _imposed(obj: FluxObject, policy: PolicySpec) -> WindowSource | None:
    """A window that is always open where the object lives does not open the namespaces that it deploys to."""
    if not any(override.window for override in policy.overrides):
        return None

    def is_restricted(namespace: str) -> bool:
        return restricts(policy.windows.get(_window_on(namespace, obj.labels, policy), ()))

    reach = _reach(obj, is_restricted) or Reach(Tie.LIVES, namespace_of(obj.ref))
    name = _window_on(reach.namespace, obj.labels, policy)
    return WindowSource(name, obj, reach) if name else None


def _window_on(namespace: str, labels: Json, policy: PolicySpec) -> str:
    """A later override wins. But a tenant chooses the labels, so they cannot replace a namespace's window."""
    window = of_namespace = ""
    for override in policy.overrides:
        if override.window and override.match.selects(namespace, labels):
            window = override.window
            of_namespace = of_namespace if override.match.labels else window
    return of_namespace if of_namespace and restricts(policy.windows[of_namespace]) else window
