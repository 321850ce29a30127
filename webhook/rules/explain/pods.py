"""Why a workload is not ready, from one of its pods. A workload's own conditions say only that it is late."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from webhook.model.kube.duration import parse_time
from webhook.model.kube.raw import (
    Json,
    condition_of,
    entries,
    integer,
    is_terminating,
    labels_of,
    mapping,
    name_of,
    ref_of,
    text,
)
from webhook.model.objects import Target
from webhook.rules.explain.causes import COMMIT_A_FIX, TRY_AGAIN, Category, Cause, is_young, one_line
from webhook.rules.explain.commands import describe_command, logs_command

_STARTING = ("", "ContainerCreating", "PodInitializing")
_IMAGE_REASONS = ("ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull")
_SETUP_EVENTS = ("FailedMount", "FailedAttachVolume", "FailedCreatePodSandBox")
_TEMPLATE_LABELS = ("pod-template-hash", "controller-revision-hash")
# Twice the kubelet's longest pause between restarts. An older exit is not why a container is unready now.
_RECENT_EXIT = 600
# Flux's usual timeout for a release. A warm-up, a new node or a disk that moves can take minutes.
_SLOW_START = 300
# The kubelet sends this as the log, with the status 200, once the container has been removed.
_LOST_LOG = "unable to retrieve container logs for "
_LONGEST_QUOTE = 400
_FOR_JOBS = "A Job does not run again, and its pod cannot be changed, so give it a new name."
_CREATE = "Create what it lacks, or correct the reference."


class PodTrouble(NamedTuple):
    pod: Json
    reason: str
    what: str
    advice: str
    failed: bool = True
    """False for what a pod may also go through while it starts."""
    log: tuple[str, bool] | None = None
    """The container whose log may say more, and whether that is the log of its previous run."""
    has_message: bool = False
    """The container left a termination message."""

    @property
    def target(self) -> Target:
        return Target("Pod", ref_of(self.pod))


def pod_trouble(workload: Target, pods: Sequence[Json], now: float) -> PodTrouble | None:
    """The worst of the latest template's pods. Those of an earlier one are about to go."""
    own = [pod for pod in pods if _belongs_to(pod, workload) and not is_terminating(pod)]
    own.sort(key=lambda pod: text(pod, "metadata", "creationTimestamp"), reverse=True)
    latest = (pod for pod in own if _template_of(pod) == _template_of(own[0]))
    troubles = (trouble for pod in latest for trouble in _troubles(pod, now))
    return max(troubles, key=lambda trouble: trouble.failed, default=None)


def with_events(trouble: PodTrouble, events: Sequence[Json], now: float) -> PodTrouble:
    """Only Events tell of a probe or a volume. An older kubelet tells only there why a pull failed."""
    status, created = mapping(trouble.pod, "status"), text(trouble.pod, "metadata", "creationTimestamp")
    # A StatefulSet's pod has the name of the one that it replaced, whose Events remain.
    scheduled = text(condition_of(status, "PodScheduled"), "lastTransitionTime")
    events = [event for event in events if text(event, "lastTimestamp") >= scheduled]
    # Those of a startup probe that has since passed may be the latest, as the kubelet rations its Events.
    if trouble.reason == "NotReady" and _has_started(status):
        events = [event for event in events if not text(event, "message").startswith("Startup")]
    is_set_up = condition_of(status, "PodReadyToStartContainers").get("status") == "True"

    def latest(*reasons: str, start: str = "") -> Json:
        fitting = (e for e in events if e.get("reason") in reasons and text(e, "message").startswith(start))
        return max(fitting, key=lambda event: text(event, "lastTimestamp"), default={})

    if trouble.reason in _IMAGE_REASONS:
        event = latest("Failed", start="Failed to pull")
    elif trouble.reason == "NotReady" and (event := latest("Unhealthy")):
        advice = "Mend what the probe tests, or correct the probe."
        # A startup probe is meant to fail for a while. The kubelet ends a container that takes too long.
        failed = _is_overdue(created, now) and not text(event, "message").startswith("Startup")
        trouble = trouble._replace(reason="ProbeFailed", advice=advice, failed=failed)
    elif trouble.reason == "NotStarted" and not is_set_up and (event := latest(*_SETUP_EVENTS)):
        advice, failed = "Mend what the Event names.", _is_overdue(created, now)
        if "not found" in text(event, "message"):
            advice, failed = _CREATE, not is_young(parse_time(created), now)
        trouble = trouble._replace(reason=text(event, "reason"), advice=advice, failed=failed)
    else:
        event = latest("Unhealthy", start="Liveness") or latest("Unhealthy", start="Startup")
    said = f" An Event says: {_quoted(text(event, 'message'))}" if event else ""
    return trouble._replace(what=trouble.what + said)


def with_log(trouble: PodTrouble, last_line: str) -> PodTrouble:
    """A log that is empty, or cannot be read, is not worth suggesting."""
    if not last_line or last_line.startswith(_LOST_LOG):
        return trouble._replace(log=None)
    is_wanted = trouble.failed and not trouble.has_message and trouble.reason != "ProbeFailed"
    return trouble._replace(what=trouble.what + f" Its log ends: {_quoted(last_line)}" * is_wanted)


def with_pod(cause: Cause, trouble: PodTrouble) -> Cause:
    see, advice = describe_command(trouble.target), trouble.advice
    if trouble.log:
        see = logs_command(trouble.target, "-c", trouble.log[0], *["--previous"] * trouble.log[1])
    cause = cause._replace(what=f"{cause.what.rstrip('.')}. {trouble.what}", see=see)
    if cause.category is Category.RUNNING and not trouble.failed:
        return cause
    workload = cause.pods.workload if cause.pods else cause.target
    if workload.kind == "Job":
        advice += f" {_FOR_JOBS}" * (cause.target == workload)
    elif cause.target == workload:
        cause = cause._replace(reason=trouble.reason)
    if cause.target != workload:
        advice = f"{advice} {''.join(cause.advice.partition(TRY_AGAIN)[1:])}".strip()
    category = Category.UNHEALTHY if cause.category is Category.RUNNING else cause.category
    return cause._replace(category=category, advice=advice)


def _has_started(status: Json) -> bool:
    return all(container.get("started") for container in entries(status, "containerStatuses"))


def _is_overdue(since: str, now: float) -> bool:
    return now - (parse_time(since) or 0) >= _SLOW_START


def _belongs_to(pod: Json, workload: Target) -> bool:
    """Selectors can overlap. A Deployment's pods belong to a ReplicaSet with its name and a hash."""
    name = name_of(workload.ref)
    names = (name, f"{name}-{_template_of(pod)[0]}")
    owners = entries(pod, "metadata", "ownerReferences")
    is_known = workload.kind in ("Deployment", "StatefulSet", "DaemonSet", "Job")
    return not (owners and is_known) or any(owner.get("name") in names for owner in owners)


def _template_of(pod: Json) -> list[str]:
    return [text(labels_of(pod), label) for label in _TEMPLATE_LABELS]


def _troubles(pod: Json, now: float) -> Iterator[PodTrouble]:
    status, name = mapping(pod, "status"), f"Pod {text(pod, 'metadata', 'name')}"
    if condition_of(status, "Ready").get("status") == "True" or status.get("phase") == "Succeeded":
        return
    scheduled = condition_of(status, "PodScheduled")
    if scheduled.get("status") == "False":
        what = f"{name} cannot be scheduled: {_quoted(text(scheduled, 'message'))}"
        advice = "Change its requests, selectors or tolerations, or add a node or a volume that fits."
        failed = _is_overdue(text(scheduled, "lastTransitionTime"), now)
        yield PodTrouble(pod, text(scheduled, "reason") or "Unschedulable", what, advice, failed)
    elif status.get("phase") == "Failed" and (reason := text(status, "reason")):
        what = f"{name} says {reason}: {_quoted(text(status, 'message'))}"
        yield PodTrouble(pod, reason, what, "Mend what its node names.", failed=False)
        return
    for container in (*entries(status, "initContainerStatuses"), *entries(status, "containerStatuses")):
        if not container.get("ready"):
            yield from _of_container(pod, container, name, now)
    yield PodTrouble(pod, "NotReady", f"{name} is not ready.", "Its status does not say why.", failed=False)


def _of_container(pod: Json, container: Json, pod_name: str, now: float) -> Iterator[PodTrouble]:
    name, state = text(container, "name"), mapping(container, "state")
    waiting, ended = text(state, "waiting", "reason"), mapping(state, "terminated")
    last = ended or mapping(container, "lastState", "terminated")
    restarts, where = integer(container, "restartCount"), f"In {pod_name}, the container {name}"
    is_recent = now - (parse_time(last.get("finishedAt")) or now) < _RECENT_EXIT
    if waiting not in (*_STARTING, "CrashLoopBackOff") or (waiting == "CrashLoopBackOff" and not last):
        what = f"{pod_name} says {waiting}: {_quoted(text(state, 'waiting', 'message'))}"
        advice = _CREATE if waiting == "CreateContainerConfigError" else COMMIT_A_FIX
        if waiting in _IMAGE_REASONS:
            advice = "Correct the image's name, or its pull secret, or check its registry."
        yield PodTrouble(pod, waiting, what, advice)
    elif (
        last and (waiting or integer(last, "exitCode") or restarts) and (is_recent or "running" not in state)
    ):
        reason, message = text(last, "reason"), _quoted(text(last, "message"))
        what = f"{where} exited with {integer(last, 'exitCode')} ({reason})"
        what += f", and has been restarted {restarts} time{'s' * (restarts > 1)}." if restarts else "."
        what += f" Its last message: {message}" if message else ""
        advice = "Raise its memory limit, or have it use less." if reason == "OOMKilled" else COMMIT_A_FIX
        reason = "CrashLoopBackOff" if restarts and reason != "OOMKilled" else reason or "Error"
        yield PodTrouble(pod, reason, what, advice, log=(name, not ended), has_message=bool(message))
    elif "running" in state:
        what = f"{where} is running, and is not ready."
        yield PodTrouble(
            pod, "NotReady", what, "Its status does not say why.", failed=False, log=(name, False)
        )
    elif not ended:
        yield PodTrouble(
            pod, "NotStarted", f"{where} has not started.", "Its status does not say why.", False
        )


def _quoted(message: str) -> str:
    said = one_line(message).rstrip(".")
    return said and f"{'...' * (len(said) > _LONGEST_QUOTE)}{said[-_LONGEST_QUOTE:]}."
