"""What the rules need from the status of a Kustomization or HelmRelease: its runs, and where it deploys."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache, cached

from webhook.model.failure_messages import FailureCause, read_failure_causes
from webhook.model.helm import counts_our_refusal, latest_release, refusal_uninstalls
from webhook.model.inventory import FLUX_OBJECTS, WITH_POD_TEMPLATE, fingerprints
from webhook.model.kube.duration import parse_duration, parse_time
from webhook.model.kube.raw import Json, dig, entries, integer, mapping, text
from webhook.model.sharing import shared

# A failed apply can put a whole manifest in a message. The server keeps every object's, and a command few.
_KEPT_LETTERS, _SHOWN_LETTERS = 400, 2000
# Other conditions only repeat these.
_SAY_WHAT_FAILED = ("Ready", "Released")
KEPT_RELEASES = 5
"""With the strategy RetryOnFailure, a HelmRelease's history keeps this many, whatever became of them."""
_SUCCEEDED = "ReconciliationSucceeded"
_NAMESPACE = "__Namespace"
_RECENT_INVENTORIES = 64
_NOTABLE = (*WITH_POD_TEMPLATE, *FLUX_OBJECTS, _NAMESPACE)


class Condition(NamedTuple):
    type: str
    status: str
    reason: str
    message: str
    generation: int
    since: float | None
    causes: tuple[FailureCause, ...] = ()
    """What a failure lacked. They are read from the whole message, before it is shortened."""


@dataclass(slots=True)
class FluxStatus:
    conditions: tuple[Condition, ...] = ()
    last_run_seconds: float | None = None
    """How long a Kustomization's latest finished run took."""
    observed_generation: int = -1
    handled_request: str = ""
    """The value of `requestedAt` that Flux last acted on."""
    applied: str = ""
    """The revision that a Kustomization last applied and found healthy."""
    attempted: str = ""
    attempted_digest: str = ""
    """That of the OCI artifact which a HelmRelease last tried."""
    last_run_failed: bool = False
    """Of a Kustomization. It stays true during a retry, while Ready is Unknown."""
    released: bool = False
    """A HelmRelease's history has a release that was deployed and passed its tests."""
    forgot_releases: bool = False
    """Failed upgrades have pushed a HelmRelease's earlier releases out of its history."""
    failing_since: float | None = None
    """When the latest history entry's failure first happened. Each retry resets the conditions' times."""
    failed_revision: str = ""
    """The revision of that failure."""
    installed: bool = False
    """A Kustomization has been applied and found healthy, or a HelmRelease has a release."""
    last_success: float | None = None
    """When the latest run or release that succeeded did so, as far as the history goes back."""
    chart_version: str = ""
    """That of a HelmRelease's latest release."""
    release_digest: str = ""
    """That of the same release's record."""
    counts_our_refusal: bool = False
    refusal_uninstalls: bool = False

    def condition(self, name: str) -> Condition | None:
        return next((condition for condition in self.conditions if condition.type == name), None)

    @property
    def is_running(self) -> bool:
        """After a failure the condition stays, with another reason, until the next attempt begins."""
        phase = self.condition("Reconciling")
        return phase is not None and (phase.status, phase.reason) == ("True", "Progressing")

    def says(self, name: str, status: str) -> bool:
        return any(condition.type == name and condition.status == status for condition in self.conditions)


_NONE_YET = FluxStatus()


def read_flux_status(status: Json, spec: Json) -> FluxStatus:
    if not status:
        return _NONE_YET
    history = entries(status, "history")
    latest = latest_release(status)  # a Kustomization's runs have no version, so it is the first of those
    failed = latest.get("lastReconciledStatus") not in (None, _SUCCEEDED)
    conditions = tuple([_read_condition(entry) for entry in entries(status, "conditions")])
    release = next((entry for entry in history if _was_released(entry, spec)), None)
    success = next((entry for entry in history if entry.get("lastReconciledStatus") == _SUCCEEDED), None)
    return FluxStatus(
        conditions=conditions,
        last_run_seconds=parse_duration(latest.get("lastReconciledDuration")),
        observed_generation=integer(status, "observedGeneration"),
        handled_request=text(status, "lastHandledReconcileAt"),
        applied=shared(text(status, "lastAppliedRevision")),
        attempted=shared(text(status, "lastAttemptedRevision")),
        attempted_digest=shared(text(status, "lastAttemptedRevisionDigest")),
        last_run_failed=failed,
        failed_revision=shared(text(latest, "metadata", "revision")) if failed else "",
        forgot_releases=len(history) >= KEPT_RELEASES and _are_later_failures(history, status),
        failing_since=parse_time(latest.get("firstReconciled")) if failed else None,
        installed=bool(status.get("lastAppliedRevision")) or _has_release(latest, conditions),
        released=release is not None,
        last_success=parse_time(dig(release, "lastDeployed") or dig(success, "lastReconciled")),
        chart_version=shared(text(latest, "chartVersion")),
        release_digest=text(latest, "digest") if "version" in latest else "",
        counts_our_refusal=counts_our_refusal(status),
        refusal_uninstalls=refusal_uninstalls(spec, status),
    )


def with_long_messages(progress: FluxStatus, status: Json) -> FluxStatus:
    """For a command that shows errors. `progress` was read from `status`."""
    pairs = zip(progress.conditions, entries(status, "conditions"), strict=True)
    longer = (
        old._replace(message=_without_middle(text(new, "message"), _SHOWN_LETTERS)) for old, new in pairs
    )
    return replace(progress, conditions=tuple(longer))


def _without_middle(message: str, limit: int) -> str:
    """Its start says what failed, and its end says why."""
    tail = limit * 3 // 10
    return message if len(message) <= limit else f"{message[: limit - tail - 3]}...{message[-tail:]}"


def _are_later_failures(history: list[Json], status: Json) -> bool:
    later = all(entry.get("status") == "failed" and integer(entry, "version") > 1 for entry in history)
    return later and not status.get("installFailures")


def _has_release(latest: Json, conditions: tuple[Condition, ...]) -> bool:
    """The condition that reports an uninstall is stored a moment before the history."""
    is_gone = latest.get("status") in (None, "uninstalled")
    return not (is_gone or any(condition.reason == "UninstallSucceeded" for condition in conditions))


def _was_released(release: Json, spec: Json) -> bool:
    if release.get("status") not in ("deployed", "superseded"):
        return False
    if dig(spec, "test", "enable") is not True:
        return True
    # The remediation of the install or upgrade overrides spec.test.ignoreFailures.
    remediation = mapping(spec, "upgrade" if integer(release, "version") > 1 else "install", "remediation")
    if remediation.get("ignoreTestFailures", dig(spec, "test", "ignoreFailures")) is True:
        return True
    hooks = release.get("testHooks")
    return isinstance(hooks, dict) and all(
        dig(hook, "phase") == "Succeeded" or (not dig(hook, "phase") and _is_left_out(name, spec))
        for name, hook in hooks.items()
    )


def _is_left_out(test: str, spec: Json) -> bool:
    filters = entries(spec, "test", "filters")
    included = [entry.get("name") for entry in filters if entry.get("exclude") is not True]
    excluded = [entry.get("name") for entry in filters if entry.get("exclude") is True]
    return test in excluded or (bool(included) and test not in included)


def _read_condition(entry: Json) -> Condition:
    message = text(entry, "message")
    failed = entry.get("status") == "False" and entry.get("type") in _SAY_WHAT_FAILED
    causes = read_failure_causes(message) if failed else ()
    return Condition(
        type=sys.intern(text(entry, "type")),
        status=sys.intern(text(entry, "status")),
        reason=sys.intern(text(entry, "reason")),
        message=shared(_without_middle(message, _KEPT_LETTERS)),
        generation=integer(entry, "observedGeneration"),
        since=parse_time(entry.get("lastTransitionTime")),
        causes=causes,
    )


class Footprint(NamedTuple):
    target_namespace: str = ""
    namespaces: tuple[str, ...] = ()
    """Those of its namespaced objects."""
    workload_namespaces: tuple[str, ...] = ()
    """Those of its objects that have a pod template."""
    children: tuple[tuple[str, str], ...] = ()
    """The kind and `namespace/name` of each Kustomization and HelmRelease that it has applied."""
    members: bytes = b""
    """The `fingerprints` of all its objects."""
    own_namespaces: tuple[str, ...] = ()
    """The Namespaces among its objects."""


NO_FOOTPRINT = Footprint()


def read_footprint(spec: Json, status: Json) -> Footprint:
    """The namespaces of another cluster are not ours, so an object with a `kubeConfig` has none."""
    if spec.get("kubeConfig"):
        return NO_FOOTPRINT
    listed = dig(status, "inventory", "entries")
    ids = [
        item
        for entry in (listed if isinstance(listed, list) else ())
        if type(entry) is dict and type(item := entry.get("id")) is str
    ]
    return footprint_of(text(spec, "targetNamespace"), ids)


# A run writes its status many times, and the inventory is the same in nearly all of those writes.
@cached(LRUCache(_RECENT_INVENTORIES), key=lambda target, ids: hash((target, *ids)), lock=Lock())
def footprint_of(target_namespace: str, ids: list[str]) -> Footprint:
    if not (target_namespace or ids):
        return NO_FOOTPRINT
    notable = [item for item in ids if item.endswith(_NOTABLE)]
    children = (item.split("_") for item in notable if item.endswith(FLUX_OBJECTS))
    return Footprint(
        sys.intern(target_namespace),
        _namespaces(ids),
        _namespaces(item for item in notable if item.endswith(WITH_POD_TEMPLATE)),
        tuple([(sys.intern(parts[-1]), sys.intern(f"{parts[0]}/{parts[1]}")) for parts in children]),
        fingerprints(ids),
        tuple([sys.intern(item.split("_")[1]) for item in notable if item.endswith(_NAMESPACE)]),
    )


def _namespaces(ids: Iterable[str]) -> tuple[str, ...]:
    return tuple(map(sys.intern, sorted({item.partition("_")[0] for item in ids} - {""})))
