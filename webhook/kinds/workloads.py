"""Deployments, StatefulSets, DaemonSets and Jobs, and when each passes a health check of Flux's.

The rules are those of kstatus, in fluxcd/cli-utils, and of Flux's own reader for Jobs.
"""

from collections.abc import Callable

from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json, dig, entries, integer, is_terminating, mapping, text

_NO_DEADLINE = 2**31 - 1


def is_healthy_workload(kind: Kind, obj: Json) -> bool:
    spec, status = mapping(obj, "spec"), mapping(obj, "status")
    generation = integer(obj, "metadata", "generation")
    if is_terminating(obj) or status.get("observedGeneration", generation) != generation:
        return False
    return _HEALTH[kind](spec, status)


def _deployment(spec: Json, status: Json) -> bool:
    progress = _condition(status, "Progressing")
    rolled_out = progress.get("status") == "True" and progress.get("reason") == "NewReplicaSetAvailable"
    no_deadline = spec.get("progressDeadlineSeconds", _NO_DEADLINE) == _NO_DEADLINE
    wanted = spec.get("replicas", 1)
    return (
        (rolled_out or no_deadline)
        and _condition(status, "Available").get("status") == "True"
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
    return spec.get("suspend") is True or _condition(status, "Complete").get("status") == "True"


def _reach(status: Json, wanted: int, *counts: str) -> bool:
    return all(integer(status, count) >= wanted for count in counts)


def _condition(status: Json, name: str) -> Json:
    return next((item for item in entries(status, "conditions") if item.get("type") == name), {})


_HEALTH: dict[Kind, Callable[[Json, Json], bool]] = {
    Kind("apps", "Deployment", "deployments"): _deployment,
    Kind("apps", "StatefulSet", "statefulsets"): _stateful_set,
    Kind("apps", "DaemonSet", "daemonsets"): _daemon_set,
    Kind("batch", "Job", "jobs"): _job,
}
WORKLOAD_KINDS = {kind.name: kind for kind in _HEALTH}
"""By name, as a health check's message gives no group."""
