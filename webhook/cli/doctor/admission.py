"""Whether the hooks are registered and armed, and whether a write really passes through them."""

import re
from collections.abc import AsyncIterator

from webhook.admission.hooks import all_hooks
from webhook.cli.doctor.diagnosis import REAPPLY, Diagnosis, InstallUnderTest, fault, note, ok, unchecked
from webhook.cluster.client import ApiError
from webhook.cluster.reachability import probe
from webhook.cluster.snapshot import read_snapshot
from webhook.kinds import FLUX_KINDS
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.findings import plain, shorten
from webhook.model.kinds import MUTATING_HOOKS, POLICY, VALIDATING_HOOKS
from webhook.model.kube.raw import Json, annotations_of, entries, integer, name_of, text
from webhook.model.names import (
    FROM_A_POD,
    GRAPH_HOOK,
    PROBE_HOOK,
    PROBE_LABEL,
    PROXY_FLAG,
    Action,
)
from webhook.model.stored.break_glass import BREAK_GLASS, is_switched_off
from webhook.model.stored.policy import PolicySpec
from webhook.rules.graph.cycle import CYCLE
from webhook.rules.inject.mutation import mutate
from webhook.rules.policy import Policy

# No component and no value of the chart removes one of these.
_HOOKS = {hook.name: hook for hook in all_hooks()}
# The API server's words. The status tells nothing, because whoever denies a request chooses it.
_DENIAL = re.compile(
    r'admission webhook "(?P<hook>[^"]+)" denied the request'
    r"|ValidatingAdmissionPolicy '(?P<policy>[^']+)'(?: with binding '[^']+')? denied request"
)
_EXEMPT_PROBE = (
    f"Exempt the ConfigMap fluxward-probe, which has the label {PROBE_LABEL}, from it. "
    "A replica needs the same dry run to arm the hooks."
)
_SAMPLE = "fluxward-doctor"
_IF_STUCK = f"If a commit is stuck meanwhile, run `{BREAK_GLASS}`."


async def check_hooks(install: InstallUnderTest) -> AsyncIterator[Diagnosis]:
    if absent := [kind for kind in (MUTATING_HOOKS, VALIDATING_HOOKS) if kind not in install.configurations]:
        yield fault(f"There is no {' and no '.join(map(str, absent))} named fluxward.", REAPPLY)
        return
    hooks, found = install.hooks, []
    if missing := [name for name in _HOOKS if name not in hooks]:
        found.append(fault(f"These hooks are missing: {', '.join(missing)}.", REAPPLY))
    if off := [name for name, hook in hooks.items() if is_switched_off(hook)]:
        fix = f"Once the other faults are fixed, run `{BREAK_GLASS} --undo`."
        found.append(fault(f"The glass is broken, so these hooks are off: {', '.join(off)}.", fix))
    wanted = [name for name, hook in _HOOKS.items() if not hook.is_optional]
    if unarmed := [name for name in wanted if name in hooks and not hooks[name].get("rules")]:
        fix = "A replica arms them once the API server has reached one. Fix the faults above first."
        found.append(fault(f"These hooks are not armed, so they check nothing: {', '.join(unarmed)}.", fix))
    for diagnosis in found or [ok("Every hook is registered and armed.")]:
        yield diagnosis
    if text(hooks.get(GRAPH_HOOK), "failurePolicy") == "Ignore":
        yield note(
            "The hooks fail open, so a cycle can be stored while no replica answers.",
            "Remove fail-open or audit-only from the install when you are ready.",
        )


async def check_namespace(install: InstallUnderTest) -> AsyncIterator[Diagnosis]:
    inside = await read_snapshot(install.client, FLUX_KINDS, namespace=install.namespace, required=FLUX_KINDS)
    found = [f"{obj.kind} {name_of(obj.ref)}" for obj in inside.cluster.all_objects()]
    if found:
        names = shorten(", ".join(found), 300)
        yield note(
            f"The hooks skip {install.namespace}, so nothing checks writes to {names}.",
            "Keep only what installs fluxward in that namespace.",
        )


async def check_connection(install: InstallUnderTest) -> AsyncIterator[Diagnosis]:
    hook = install.hooks.get(PROBE_HOOK)
    if hook is None:
        yield unchecked(f"The hook {PROBE_HOOK} is missing, so the connection cannot be tried.", REAPPLY)
    elif not hook.get("rules"):
        fix = f"Finish the rollout. A replica's log says what it waits for: {install.read_logs}"
        yield fault("No replica of this version has been ready since the hooks were registered.", fix)
    else:
        yield await _try_connection(install)


async def _try_connection(install: InstallUnderTest) -> Diagnosis:
    try:
        problem = await probe(install.client, install.namespace)
    except ApiError as error:
        if denial := diagnose_denial(str(error), _EXEMPT_PROBE):
            return denial
        raise
    if not problem:
        return ok("The API server can call a replica.")
    if denial := diagnose_denial(problem, _EXEMPT_PROBE):  # a webhook can deny with a 500 too
        return denial
    ports = entries(await install.container(), "ports")
    port = next((each["containerPort"] for each in ports if each.get("name") == "https"), 9443)
    deployment = await install.deployment()
    all_ready = integer(deployment, "status", "readyReplicas") >= max(
        1, integer(deployment, "spec", "replicas")
    )
    fix = f"{_connection_fix(problem, port, all_ready=all_ready)} {_IF_STUCK}"
    return fault(f"The API server cannot call a replica: {problem}.", fix)


def diagnose_denial(message: str, fix: str) -> Diagnosis | None:
    """None unless the message says that someone else's webhook or admission policy denied a request."""
    if (found := _DENIAL.search(message)) is None or found["hook"] in _HOOKS:
        return None
    who = f"webhook {found['hook']}" if found["hook"] else f"ValidatingAdmissionPolicy {found['policy']}"
    reason = plain(" ".join(message[found.end() :].partition(":")[2].split()).rstrip("."))
    said = f": {reason}" if reason else ""
    return unchecked(f"The {who} denied a dry run, so this could not be checked{said}.", fix)


def _connection_fix(problem: str, port: int, *, all_ready: bool) -> str:
    """The words are those of the API server and of Go."""
    if refused := re.search(rf"{FROM_A_POD} ([a-z0-9-]+)", problem):
        return (
            f"The API server calls through a proxy in {refused[1]}. If no tenant can run pods there, give "
            f"`fluxward serve` the flag {PROXY_FLAG}={refused[1]}, or add it to proxyNamespaces in the chart."
        )
    if "fluxward takes no review over IP" in problem:
        return "Call the hooks through the Service fluxward, by the first of its ipFamilies."
    if "no endpoints available" in problem or "not found" in problem:
        return "The Service fluxward is missing or has no ready pod. Fix the replicas first."
    if "x509:" in problem:
        return (
            "The API server does not trust the certificate. Fix that, or remove a proxy that intercepts TLS."
        )
    if "remote error: tls" in problem:
        return "The replica refused the API server's client certificate. Set that up, or remove client-auth."
    if not all_ready:  # where it dials the Service's address, an empty Service just refuses the connection
        return "A replica is missing or not ready. Fix the replicas first."
    return (
        f"The pods are ready, so open the way from the API server to their port {port}. On a private GKE "
        "cluster use the component port-10250, and on EKS with an overlay network use host-network."
    )


async def check_admission(install: InstallUnderTest) -> AsyncIterator[Diagnosis]:
    # The hooks skip fluxward's own namespace, and Helm installs into `default` unless it is told otherwise.
    namespace = "kube-public" if install.namespace == "default" else "default"
    try:
        async for diagnosis in _try_writes(install, namespace):
            yield diagnosis
    except ApiError as error:
        fix = f"Exempt the Kustomization {namespace}/{_SAMPLE} from it. That object is never stored."
        if (denial := diagnose_denial(str(error), fix)) is None:
            raise
        yield denial


async def _try_writes(install: InstallUnderTest, namespace: str) -> AsyncIterator[Diagnosis]:
    """Two dry runs: a Kustomization that depends on itself, and one that should come back annotated."""
    try:
        version = await install.client.api_version(KUSTOMIZATION)
    except ApiError as error:
        if error.status != 404:
            raise
        yield note("The cluster has no Kustomization CRD yet, so no write was tried.")
        return
    policy = await _policy_in_force(install)
    enforced = policy is not None and policy.settings(namespace, {}).actions[CYCLE.name] is Action.ENFORCE
    try:
        await _dry_run(install, _sample(version, namespace, depends_on=_SAMPLE))
    except ApiError as error:
        if GRAPH_HOOK not in str(error):
            raise
        if error.status != 403:
            fix = f"Fix the connection. {_IF_STUCK}"
            yield fault("Every write that adds a dependency is refused, because no replica answers.", fix)
            return
    else:
        if enforced:
            yield fault("A dry run of a dependency cycle was admitted.", "Fix the hooks and the connection.")
            return
        yield note("A dry run of a dependency cycle was admitted, which audit-only or the policy may allow.")

    sample = _sample(version, namespace, depends_on=f"{_SAMPLE}-dependency")
    try:
        answer = await _dry_run(install, sample)
    except ApiError as error:
        if GRAPH_HOOK not in str(error):
            raise
        yield fault(
            f"A dry run of a valid dependency was refused: {error}", f"Read the log: {install.read_logs}"
        )
        return
    expected = annotations_of(mutate(KUSTOMIZATION, sample, None, policy).object) if policy else {}
    if expected.keys() - annotations_of(answer).keys():
        fix = "The mutating hook fails open, and was skipped. Fix the hooks, or give the pods more CPU."
        yield fault("A dry run came back without fluxward's annotations.", fix)
    elif enforced:
        yield ok("In dry runs, a dependency cycle was denied and a valid dependency was admitted.")


async def _policy_in_force(install: InstallUnderTest) -> Policy | None:
    """None where it cannot be known from outside, since it may be a file in the pod."""
    stored = (await read_snapshot(install.client, [POLICY], required=[POLICY])).policy.spec
    if stored is None and await install.has_flag("--policy"):
        return None
    spec = stored or PolicySpec()
    audit_only = spec.audit_only or await install.has_flag("--audit-only")
    return Policy(spec.model_copy(update={"audit_only": audit_only}))


def _sample(version: str, namespace: str, *, depends_on: str) -> Json:
    return {
        "apiVersion": version,
        "kind": KUSTOMIZATION.name,
        "metadata": {"name": _SAMPLE, "namespace": namespace},
        "spec": {
            # No tenant rule objects to these two.
            "interval": "0s",
            "serviceAccountName": _SAMPLE,
            "prune": False,
            "sourceRef": {"kind": "GitRepository", "name": _SAMPLE},
            "dependsOn": [{"name": depends_on}],
        },
    }


async def _dry_run(install: InstallUnderTest, obj: Json) -> Json:
    path = await install.client.path(KUSTOMIZATION, f"{text(obj, 'metadata', 'namespace')}/")
    return await install.client.request("POST", path, query={"dryRun": "All"}, body=obj)
