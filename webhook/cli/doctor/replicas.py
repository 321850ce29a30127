"""The pods, the one that leads, the policy that they follow, and what they hold."""

import asyncio
import re
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import datetime

from webhook.cli.doctor.diagnosis import REAPPLY, Diagnosis, InstallUnderTest, fault, note, ok
from webhook.cluster.client import ApiError
from webhook.cluster.holds.release import find_holds
from webhook.cluster.lease import LEASE_NAME
from webhook.model.findings import first_few
from webhook.model.kinds import CRD, DEPLOYMENT, EVENT, LEASE, POD, POLICY
from webhook.model.kube.raw import Json, entries, integer, mapping, name_of, ref_of, text
from webhook.model.names import POLICY_NAME
from webhook.model.objects import Target
from webhook.model.stored.break_glass import BREAK_GLASS, is_switched_off
from webhook.model.stored.policy_status import describe_ignored
from webhook.rules.explain.pods import pod_trouble, with_events
from webhook.rules.holds.context import Coverage
from webhook.rules.policy import policy_in_force

# A leader renews every four seconds.
_ONE_RENEWAL = 6.0
_PUSH = "Push the image where the nodes can pull it, and name that repository in the install."
_POD_FIXES = {
    "ErrImagePull": _PUSH,
    "ImagePullBackOff": _PUSH,
    "ErrImageNeverPull": _PUSH,
    "OOMKilled": "Raise the memory limit.",
    "Unschedulable": "Free a node, or change the tolerations, the nodeSelector or the host ports.",
    "FailedMount": "Create what the pod mounts.",
}
# The kubelet's words. The container's own status says only Completed or Error.
_ENDED_BY_PROBE = re.compile(r"failed (startup|liveness) probe")


async def check_replicas(install: InstallUnderTest) -> AsyncIterator[Diagnosis]:
    where = f"{install.namespace}/fluxward"
    if (deployment := await install.deployment()) is None:
        yield fault(f"The Deployment {where} does not exist.", f"Check --namespace. {REAPPLY}")
        return
    wanted = integer(deployment, "spec", "replicas")
    pods, ready, updated = (
        integer(deployment, "status", field) for field in ("replicas", "readyReplicas", "updatedReplicas")
    )
    if not wanted:
        scale = f"kubectl -n {install.namespace} scale deployment/fluxward --replicas=2"
        yield fault(f"The Deployment {where} is scaled to zero.", f"Resume what applies it, or run: {scale}")
    elif ready < wanted or updated < max(wanted, pods):  # a rollout adds a pod before it takes one away
        count = f"Of {max(wanted, pods)} replicas, {ready} are ready and {updated} are up to date."
        cause, fix = await _why_unready(install, deployment)
        yield fault(f"{count} {cause}".strip(), fix)
    elif wanted == 1:
        yield note("There is one replica, so new dependencies are refused while it is down.", "Run two.")
    else:
        yield ok(
            f"All {wanted} replicas are ready, with the image {text(await install.container(), 'image')}."
        )


async def _why_unready(install: InstallUnderTest, deployment: Json) -> tuple[str, str]:
    for condition in entries(deployment, "status", "conditions"):
        if condition["type"] == "ReplicaFailure" and condition["status"] == "True":
            fix = "Lift what refuses the pods. With hostNetwork, the namespace needs the privileged profile."
            return f"Pods cannot be created: {text(condition, 'message')}", fix
    read_logs = f"The log says what a replica waits for, or why it stopped: {install.read_logs}"
    selector, now = {"labelSelector": "app.kubernetes.io/name=fluxward"}, time.time()
    pods = [pod async for pod in install.client.list(POD, install.namespace, query=selector)]
    if (trouble := pod_trouble(Target(DEPLOYMENT.name, ref_of(deployment)), pods, now)) is None:
        return "", f"If a rollout is under way, wait for it. {read_logs}"
    name, events = name_of(ref_of(trouble.pod)), []
    with suppress(ApiError):  # the pod's status is still worth telling
        about = {"fieldSelector": f"involvedObject.kind=Pod,involvedObject.name={name}"}
        events = [event async for event in install.client.list(EVENT, install.namespace, query=about)]
    if trouble.reason != "OOMKilled" and (probe := _probe_that_ended(trouble.pod, events)):
        fix = f"Give the pods more CPU if their node is busy. {read_logs} --previous"
        return f"The kubelet restarted the pod {name}, because it failed its {probe} probe.", fix
    if trouble.reason not in ("OOMKilled", "CrashLoopBackOff"):  # every start fails its first few probes
        trouble = with_events(trouble, events, now)
    return trouble.what, _POD_FIXES.get(trouble.reason, read_logs)


def _probe_that_ended(pod: Json, events: list[Json]) -> str:
    """Only a probe that ended the last run counts, and not one that ended an earlier run."""
    for container in entries(pod, "status", "containerStatuses"):
        last = mapping(container, "state", "terminated") or mapping(container, "lastState", "terminated")
        for event in events:
            found = _ENDED_BY_PROBE.search(text(event, "message"))
            if found and text(last, "startedAt") < text(event, "lastTimestamp") <= text(last, "finishedAt"):
                return found[1]
    return ""


async def check_leader(install: InstallUnderTest) -> AsyncIterator[Diagnosis]:
    ref = f"{install.namespace}/{LEASE_NAME}"
    lease = await install.client.get(LEASE, ref)
    renewed = text(lease, "spec", "renewTime")
    age = time.time() - datetime.fromisoformat(renewed).timestamp() if renewed else None
    leads = age is not None and abs(age) < integer(lease, "spec", "leaseDurationSeconds")
    if not (leads and text(lease, "spec", "holderIdentity")):
        # This machine's clock may be wrong, or a handover may be under way.
        await asyncio.sleep(_ONE_RENEWAL)
        lease = await install.client.get(LEASE, ref)
        leads = text(lease, "spec", "renewTime") != renewed
    if leads and (holder := text(lease, "spec", "holderIdentity")):
        yield ok(f"{holder.rpartition('_')[0] or holder} leads.")
    else:
        yield fault(
            "No replica leads, so nothing is woken or audited, and no window opens or shuts.",
            f"Get a replica ready, and check that its Role lets it update the Lease {ref}.",
        )


async def check_policy(install: InstallUnderTest) -> AsyncIterator[Diagnosis]:
    if await install.client.get(CRD, f"/{POLICY.crd_name}", metadata_only=True) is None:
        yield fault("The FluxwardPolicy CRD does not exist.", REAPPLY)
        return
    stored = {name_of(ref_of(obj)): obj async for obj in install.client.list(POLICY)}
    if unused := sorted(stored.keys() - {POLICY_NAME}):
        yield note(f"These policies have no effect: {', '.join(unused)}.", f"Name yours {POLICY_NAME}.")
    audit_only = await install.has_flag("--audit-only")
    if POLICY_NAME not in stored:
        fallback = "the --policy file is" if await install.has_flag("--policy") else "the defaults are"
        yield ok(f"There is no policy named {POLICY_NAME}, so {fallback} in force.")
    else:
        spec, ignored, problem = policy_in_force(stored[POLICY_NAME])
        audit_only |= bool(spec and spec.audit_only)
        if problem:
            fix = f"Correct it in Git, or with: kubectl edit fluxwardpolicy {POLICY_NAME}"
            yield fault(f"The policy is invalid, and is not in force: {problem}.", fix)
        elif ignored:
            message = f"The policy is in force without {describe_ignored(ignored)}."
            yield note(message, "Correct the spelling, or upgrade fluxward.")
        else:
            yield ok("The policy is valid.")
    if audit_only:
        yield note("fluxward only audits. It denies nothing and changes nothing.")


_MOST_NAMED = 3


async def check_holds(install: InstallUnderTest) -> AsyncIterator[Diagnosis]:
    if not (held := await find_holds(install.client)):
        yield ok("Nothing is held.")
        return
    coverage = Coverage.of(install.configurations.values())
    names = first_few(sorted(str(obj.target) for obj in held), _MOST_NAMED)
    if not coverage.armed or any(map(is_switched_off, coverage.hooks)):
        yield fault(
            f"No hook protects these held objects, so deleting one would orphan its workload: {names}.",
            f"Fix the hooks, or release the holds with `{BREAK_GLASS}`.",
        )
    else:
        yield note(
            f"A window or a freeze holds {names}.",
            "`fluxward windows` shows what is waiting. Breaking the glass would ship it at once.",
        )
