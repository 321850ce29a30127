"""Whether an object of any kind passes a health check of Flux's, and if not, why, in its own words.

The rules are those of kstatus, in fluxcd/cli-utils, and of Flux's own reader for Jobs.
"""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from webhook.kinds import KINDS_BY_NAME
from webhook.kinds.flux import finalizer_names
from webhook.model.flux_status import Condition, read_flux_status
from webhook.model.inventory import inventory_of, parse_entry_id
from webhook.model.kinds import DEPLOYMENT, POD, POLICY, Kind
from webhook.model.kube.duration import parse_time
from webhook.model.kube.raw import (
    Json,
    condition_of,
    dig,
    entries,
    integer,
    is_terminating,
    mapping,
    name_of,
    ref_of,
    text,
)
from webhook.model.kube.selectors import format_selector, parse_selector
from webhook.model.objects import Target

# They have no status to wait for, so `why` does not read them.
READY_AT_ONCE = frozenset(
    (
        "ConfigMap",
        "Secret",
        "ServiceAccount",
        "Role",
        "RoleBinding",
        "ClusterRole",
        "ClusterRoleBinding",
        "NetworkPolicy",
        "CronJob",
    )
)
_NAMESPACED = {
    "": ("ConfigMap", "Secret", "Service", "ServiceAccount", "Pod", "PersistentVolumeClaim"),
    "apps": ("Deployment", "StatefulSet", "DaemonSet"),
    "batch": ("Job", "CronJob"),
    "networking.k8s.io": ("Ingress",),
}
_SELECTOR = re.compile(r"--watch-label-selector[=\n](.*)")
_CONCURRENT = re.compile(r"--concurrent[=\s](\d{1,6})\b")
_NO_DEADLINE = 2**31 - 1


class PodQuery(NamedTuple):
    """How to list a workload's pods."""

    workload: Target
    parameter: str
    selector: str


class ObjectHealth(NamedTuple):
    """Any other object that something waits for, such as a Deployment."""

    ready: bool
    reason: str = ""
    message: str = ""
    since: float | None = None
    failed: bool = False
    """It reports an error, and is not merely still rolling out."""
    group: str = ""
    terminating: bool = False
    finalizers: tuple[str, ...] = ()
    pods: PodQuery | None = None
    """Only for an object that has pods, and is not ready."""


class ControllerStatus(NamedTuple):
    """What the Deployment of one of Flux's controllers says of it."""

    program: str
    """Which controller it runs. Empty if it is none of Flux's."""
    selector: Json
    selector_text: str
    created: float | None
    workers: int | None
    """Its `--concurrent`, if that is set."""
    down: ObjectHealth | None
    """Why it has no ready pod. None if it has one."""


def is_known_namespaced(api_version: str, name: str) -> bool:
    """False also for a kind that we do not know."""
    group, kind = api_version.rpartition("/")[0], KINDS_BY_NAME.get(name)
    return name in _NAMESPACED.get(group, ()) or bool(kind and kind.group == group and kind != POLICY)


def read_health(obj: Json) -> ObjectHealth:
    health = _health(obj)._replace(group=text(obj, "apiVersion").rpartition("/")[0])
    return health if health.ready or health.terminating else health._replace(pods=_pod_query(obj))


def _health(obj: Json) -> ObjectHealth:
    status = read_flux_status(mapping(obj, "status"), {})
    if is_terminating(obj):
        # Only a Namespace says what it waits for.
        said = [c.message for c in status.conditions if c.status == "True" and c.type.startswith("Namespace")]
        since, finalizers = parse_time(obj["metadata"]["deletionTimestamp"]), finalizer_names(obj)
        return ObjectHealth(
            False, "Terminating", ". ".join(said), since, terminating=True, finalizers=finalizers
        )
    if (obj.get("apiVersion"), obj.get("kind")) == ("v1", POD.name):
        phase = text(obj, "status", "phase")
        is_ready = phase == "Succeeded" or status.says("Ready", "True")
        return ObjectHealth(is_ready, "InProgress", f"It is {phase}.", failed=phase == "Failed")
    if failure := next(filter(_is_failure, status.conditions), None):
        return ObjectHealth(
            False, failure.reason or failure.type, failure.message, failure.since, failed=True
        )
    observed = dig(obj, "status", "observedGeneration")
    if isinstance(observed, int) and observed != integer(obj, "metadata", "generation"):
        return ObjectHealth(False, "NotObserved", "Its controller has not looked at its latest spec.")
    kind = WORKLOAD_KINDS.get(text(obj, "kind"))
    if kind and text(obj, "apiVersion") == f"{kind.group}/v1":
        return (
            ObjectHealth(True)
            if is_healthy_workload(kind, obj)
            else ObjectHealth(False, "InProgress", _progress(obj))
        )
    if text(obj, "kind") == "PersistentVolumeClaim" and text(obj, "status", "phase") != "Bound":
        return ObjectHealth(False, "InProgress", "It is not bound to a volume.")
    busy = status.condition("Reconciling") if status.says("Reconciling", "True") else None
    ready = status.condition("Ready")
    if unready := ready if ready and ready.status != "True" else busy:
        failed = unready.status == "False"
        return ObjectHealth(False, unready.reason or "InProgress", unready.message, unready.since, failed)
    return ObjectHealth(True)


def read_controller(deployment: Json, programs: Iterable[str]) -> ControllerStatus:
    """A shard's Deployment can have any name, so the image counts too."""
    containers = entries(deployment, "spec", "template", "spec", "containers")
    words = [text(deployment, "metadata", "name"), *(text(item, "image") for item in containers)]
    program = next((name for name in programs if any(name in word for word in words)), "")
    flags = "\n".join(word for item in containers for word in item.get("args") or ())
    workers, selector = [None, *map(int, _CONCURRENT.findall(flags))][-1], ["", *_SELECTOR.findall(flags)][-1]
    created = parse_time(dig(deployment, "metadata", "creationTimestamp"))
    return ControllerStatus(program, parse_selector(selector), selector, created, workers, _down(deployment))


def _down(controller: Json) -> ObjectHealth | None:
    status = mapping(controller, "status")
    if integer(status, "readyReplicas") or "observedGeneration" not in status:
        return None
    if dig(controller, "spec", "replicas") == 0:
        return ObjectHealth(False, "ScaledToZero", "It is scaled to 0 replicas.")
    available = read_flux_status(status, {}).condition("Available")
    since = available.since if available and available.status == "False" else None
    pods = _pod_query(controller | {"kind": DEPLOYMENT.name})
    return ObjectHealth(False, "Unavailable", "It has no ready pod.", since, pods=pods)


def _pod_query(obj: Json) -> PodQuery | None:
    target = Target(text(obj, "kind"), ref_of(obj))
    if target.kind == POD.name:
        return PodQuery(target, "fieldSelector", f"metadata.name={name_of(target.ref)}")
    selector = format_selector(mapping(obj, "spec", "selector")) if dig(obj, "spec", "template") else ""
    return PodQuery(target, "labelSelector", selector) if selector else None


def _is_failure(condition: Condition) -> bool:
    if condition.type in ("Stalled", "Failed", "ReplicaFailure"):
        return condition.status == "True"
    return condition.reason == "ProgressDeadlineExceeded"


def _progress(workload: Json) -> str:
    status = mapping(workload, "status")
    wanted = status.get("desiredNumberScheduled", dig(workload, "spec", "replicas"))
    if wanted is None:
        return "It has not completed."
    ready = integer(status, "readyReplicas") + integer(status, "numberReady")
    updated = integer(status, "updatedReplicas") + integer(status, "updatedNumberScheduled")
    if integer(status, "replicas") > updated:
        return f"Its rollout has not finished: {updated} of {wanted} replicas are up to date."
    return f"{ready} of {wanted} replicas are ready, and {updated} are up to date."


def checked_objects(applier: Json) -> dict[Target, str]:
    """What a Kustomization, HelmRelease or ResourceSet has applied or health-checks, with each apiVersion."""
    found = {}
    for listed, version in inventory_of(applier).items():
        group, kind, ref = parse_entry_id(listed)
        found[Target(kind, ref)] = f"{group}/{version}".removeprefix("/")
    for entry in entries(applier, "spec", "healthChecks"):
        target = Target(text(entry, "kind"), f"{text(entry, 'namespace')}/{text(entry, 'name')}")
        found[target] = text(entry, "apiVersion") or "apps/v1"
    return found


def is_healthy_workload(kind: Kind, obj: Json) -> bool:
    spec, status = mapping(obj, "spec"), mapping(obj, "status")
    generation = integer(obj, "metadata", "generation")
    if is_terminating(obj) or status.get("observedGeneration", generation) != generation:
        return False
    return _HEALTH[kind](spec, status)


def _deployment(spec: Json, status: Json) -> bool:
    progress = condition_of(status, "Progressing")
    rolled_out = progress.get("status") == "True" and progress.get("reason") == "NewReplicaSetAvailable"
    no_deadline = spec.get("progressDeadlineSeconds", _NO_DEADLINE) == _NO_DEADLINE
    wanted = spec.get("replicas", 1)
    return (
        (rolled_out or no_deadline)
        and condition_of(status, "Available").get("status") == "True"
        and integer(status, "replicas") == wanted
        and _reach(status, wanted, "updatedReplicas", "readyReplicas", "availableReplicas")
    )


def _stateful_set(spec: Json, status: Json) -> bool:
    if text(spec, "updateStrategy", "type") == "OnDelete":
        return True
    wanted = spec.get("replicas", 1)
    if integer(status, "replicas") != wanted or not _reach(status, wanted, "readyReplicas"):
        return False
    partition = dig(spec, "updateStrategy", "rollingUpdate", "partition")
    if partition is not None:
        return _reach(status, wanted - partition, "updatedReplicas")
    same_revision = text(status, "currentRevision") == text(status, "updateRevision")
    return same_revision and _reach(status, wanted, "currentReplicas")


def _daemon_set(_: Json, status: Json) -> bool:
    counts = ("currentNumberScheduled", "updatedNumberScheduled", "numberAvailable", "numberReady")
    return "observedGeneration" in status and _reach(
        status, integer(status, "desiredNumberScheduled"), *counts
    )


def _job(spec: Json, status: Json) -> bool:
    return spec.get("suspend") is True or condition_of(status, "Complete").get("status") == "True"


def _reach(status: Json, wanted: int, *counts: str) -> bool:
    return all(integer(status, count) >= wanted for count in counts)


_HEALTH: dict[Kind, Callable[[Json, Json], bool]] = {
    DEPLOYMENT: _deployment,
    Kind("apps", "StatefulSet", "statefulsets"): _stateful_set,
    Kind("apps", "DaemonSet", "daemonsets"): _daemon_set,
    Kind("batch", "Job", "jobs"): _job,
}
WORKLOAD_KINDS = {kind.name: kind for kind in _HEALTH}
"""By name, as a health check's message gives no group."""
