"""Our MutatingAdmissionPolicies, and waiting until the API server goes by a FluxwardPolicy."""

import itertools
import re
from contextlib import contextmanager

from tests.support.helpers import set_policy
from webhook.model.kube.raw import Json
from webhook.model.names import STATUS_HEARTBEAT
from webhook.rules.status.conditions import BEFORE_THE_HEARTBEAT
from webhook.sandbox import samples
from webhook.sandbox.api import Api
from webhook.sandbox.processes import wait_for
from webhook.sandbox.storm import resync, status_at, synced

GROUP = "admissionregistration.k8s.io"
KINDS = ("MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding")
HOOKS = samples.sample(f"{GROUP}/v1", "MutatingWebhookConfiguration", "/fluxward")
ROLE = samples.sample("rbac.authorization.k8s.io/v1", "ClusterRole", "/fluxward")
# The leader looks at the cluster every 30 s.
PATIENCE = 120

_numbers = itertools.count()


def stored_policies(api: Api) -> list[Json]:
    """With their bindings."""
    kinds = [samples.sample(f"{GROUP}/v1beta1", kind, "/") for kind in KINDS]
    return [kind | obj for kind in kinds for obj in api.items(kind)]


def wait_for_leader(api: Api) -> list[Json]:
    """Until it has stored the policies, and added its condition to the status hook."""
    wait_for("the policies", lambda: len(stored_policies(api)) == 4, PATIENCE, gap=0.2)
    wait_for("the condition", lambda: BEFORE_THE_HEARTBEAT in str(api.get(HOOKS).body), PATIENCE, gap=0.2)
    return stored_policies(api)


def calls(api):
    """How often the API server has called the status hook."""
    series = r'^apiserver_admission_webhook_request_total\{.*name="status\.fluxward\.io".* (\d+)$'
    return sum(map(int, re.findall(series, api.request("GET", "/metrics").checked(), re.MULTILINE)))


def who_drops(api, minute=1, **marks):
    """What happens to a resync of a new dashboard and of a new datasource, which have a policy each."""
    marks = marks or {"annotations": {STATUS_HEARTBEAT: "1h"}}
    before, dropped = calls(api), set()
    for make in (samples.dashboard, samples.datasource):
        stored = synced(api, make(f"default/probe-{next(_numbers)}", **marks))
        dropped.add(resync(api, stored, status_at(minute)) == stored)
        api.delete(stored).checked()
    by = {0: "native", 2: "webhook"}.get(calls(api) - before, "some")
    return by if dropped == {True} else "nobody" if dropped == {False} else "some"


def wait_for_mode(api, mode, **probe):
    wait_for(f"{mode} to drop status writes", lambda: who_drops(api, **probe) == mode, PATIENCE, gap=1)


def put_in_force(sandbox, mode, **spec):
    """The API server gets a policy a moment after the replicas. A last override shows when it has."""
    labels = {"edition": str(next(_numbers))}
    last = {"match": {"labels": labels}, "status": {"enabled": True, "heartbeat": "1000h"}}
    set_policy(sandbox, spec | {"overrides": [*spec.get("overrides", []), last]})
    wait_for_mode(sandbox.api, "nobody" if spec.get("auditOnly") else mode, minute=500 * 60, labels=labels)
    if spec.get("auditOnly"):
        wait_for_mode(sandbox.api, "nobody")


@contextmanager
def without_the_right(api):
    """As an administrator who will not let fluxward write a mutating policy."""
    rules = api.get(ROLE).checked()["rules"]
    kept = [rule for rule in rules if "mutatingadmissionpolicies" not in rule["resources"]]
    api.patch(ROLE, {"rules": kept}).checked()
    try:
        for obj in stored_policies(api):
            api.delete(obj)
        yield
    finally:
        api.patch(ROLE, {"rules": rules}).checked()
