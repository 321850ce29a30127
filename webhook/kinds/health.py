"""Whether an object of any kind passes a health check of Flux's, and if not, why, in its own words.

The rules are those of kstatus, in fluxcd/cli-utils, and of Flux's own reader for Jobs.
"""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from webhook.kinds import KINDS_BY_NAME
from webhook.model.flux_status import Condition, read_flux_status
from webhook.model.inventory import inventory_of, parse_entry_id
from webhook.model.kinds import DEPLOYMENT, POLICY, Kind
from webhook.model.kube.raw import Json, condition_of, dig, entries, integer, is_terminating, mapping, text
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
_STARTING = ("ContainerCreating", "PodInitializing")
_CONCURRENT = re.compile(r"--concurrent[= ](\d{1,6})\b")
_NO_DEADLINE = 2**31 - 1


class ObjectHealth(NamedTuple):
    """Any other object that something waits for, such as a Deployment."""

    ready: bool
    reason: str = ""
    message: str = ""
    since: float | None = None
    failed: bool = False
    """It reports an error, and is not merely still rolling out."""


class ControllerStatus(NamedTuple):
    """What the Deployment of one of Flux's controllers says of it."""

    workers: int | None
    """Its `--concurrent`, if that is set."""
    down: ObjectHealth | None
    """Why it has no ready pod. None if it has one."""


def is_known_namespaced(api_version: str, name: str) -> bool:
    """False also for a kind that we do not know."""
    group, kind = api_version.rpartition("/")[0], KINDS_BY_NAME.get(name)
    return name in _NAMESPACED.get(group, ()) or bool(kind and kind.group == group and kind != POLICY)


def read_health(obj: Json) -> ObjectHealth:
    status = read_flux_status(mapping(obj, "status"), {})
    if is_terminating(obj):
        return ObjectHealth(False, "Terminating", "It is being deleted.")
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


def read_controller(deployment: Json) -> ControllerStatus:
    containers = entries(deployment, "spec", "template", "spec", "containers")
    given = _CONCURRENT.findall(" ".join(word for item in containers for word in item.get("args") or ()))
    workers, status = int(given[-1]) if given else None, mapping(deployment, "status")
    if integer(status, "readyReplicas") or "observedGeneration" not in status:
        return ControllerStatus(workers, None)
    if dig(deployment, "spec", "replicas") == 0:
        return ControllerStatus(workers, ObjectHealth(False, "ScaledToZero", "It is scaled to 0 replicas."))
    available = read_flux_status(status, {}).condition("Available")
    since = available.since if available and available.status == "False" else None
    return ControllerStatus(workers, ObjectHealth(False, "Unavailable", "It has no ready pod.", since))


def pod_labels(obj: Json) -> Json:
    """What selects a workload's pods. Empty for a kind that has none."""
    return mapping(obj, "spec", "selector", "matchLabels") if dig(obj, "spec", "template") else {}


def with_pod_error(health: ObjectHealth, pods: Iterable[Json]) -> ObjectHealth:
    """A workload's conditions say only that it is late. Its pods say why."""
    for pod in pods:
        statuses = [
            *entries(pod, "status", "initContainerStatuses"),
            *entries(pod, "status", "containerStatuses"),
        ]
        errors = [mapping(item, "state", "waiting") for item in statuses]
        errors += [
            item for item in entries(pod, "status", "conditions") if item.get("reason") == "Unschedulable"
        ]
        for error in errors:
            if (reason := text(error, "reason")) and reason not in _STARTING:
                said = f"Pod {text(pod, 'metadata', 'name')} says {reason}: {text(error, 'message')}"
                return health._replace(reason=reason, message=f"{health.message} {said}".strip(), failed=True)
    return health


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
