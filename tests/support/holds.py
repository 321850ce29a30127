"""Windows that are shut now, and the state of a hold on a live object."""

import math
import time
from contextlib import contextmanager

from tests.support import recordings
from tests.support.helpers import annotations, eventually
from webhook.admission.hooks.fence import UnmarkedFenceHook
from webhook.kinds import kind_of
from webhook.kinds.flux import read_object
from webhook.model.kube.duration import format_time
from webhook.model.names import FENCE_HOOK, HELD, NAMESPACE, SHUTS_AT, WINDOW_LABEL
from webhook.model.stored.hold import mark_of, stored_hold
from webhook.rules.holds.deletion import FLUX_FINALIZER
from webhook.sandbox import samples

NIGHT = {WINDOW_LABEL: "night"}
OPEN = []


def shut(zone="UTC"):
    """A window that opens in about twelve hours, in a zone with no offset."""
    return [{"cron": f"0 {(time.gmtime().tm_hour + 12) % 24} * * *", "timeZone": zone, "window": "1h"}]


def freeze(ns, begins=-3600, ends=3600, name="holidays"):
    """From and until that many seconds from now."""
    now = time.time()
    period = {"from": format_time(now + begins), "until": format_time(now + ends)}
    return {"name": name, **period, "match": {"namespaces": [ns]}}


def status_of(obj, state="ready", generation=1, at=None):
    """What Flux wrote in that state, moved to the object's namespace, that generation and that time."""
    name = state if "/" in state else f"holds/{obj['kind'].lower()}-{state}"
    swaps = {
        recordings.NAMESPACE: obj["metadata"]["namespace"],
        recordings.TIME: format_time(at or time.time()),
    }
    status = recordings.recorded(name, swaps)
    shift = generation - recordings.recording(name)["generation"]
    for part in (status, *status["conditions"]):
        if part["observedGeneration"] > 0:
            part["observedGeneration"] = max(0, part["observedGeneration"] + shift)
    return status


def play(api, obj, state="ready"):
    """Store that status for the object's present generation."""
    status = status_of(obj, state, api.get(obj).checked()["metadata"]["generation"])
    api.patch(obj, [{"op": "add", "path": "/status", "value": status}], subresource="status").checked()


def install(api, obj, state="ready"):
    """Create it unless it exists, and play Flux's first run."""
    if not api.get(obj).ok:
        api.apply(obj).checked()
    api.patch(obj, {"metadata": {"finalizers": [FLUX_FINALIZER]}}).checked()
    play(api, obj, state)
    return obj


def tenant(api, ns):
    """A client that may do anything to the Flux objects of one namespace, and nothing else."""
    rbac, user = "rbac.authorization.k8s.io", f"tenant-{ns}"
    groups = [f"{name}.toolkit.fluxcd.io" for name in ("kustomize", "helm", "source")]
    rules = [{"apiGroups": groups, "resources": ["*"], "verbs": ["*"]}]
    binding = {
        "roleRef": {"apiGroup": rbac, "kind": "Role", "name": "tenant"},
        "subjects": [{"kind": "User", "name": user}],
    }
    api.apply(samples.sample(f"{rbac}/v1", "Role", f"{ns}/tenant", rules=rules)).checked()
    api.apply(samples.sample(f"{rbac}/v1", "RoleBinding", f"{ns}/tenant", **binding)).checked()
    client = api.as_user(user)
    eventually(lambda: client.get(samples.kustomization(f"{ns}/absent")).status == 404)
    return client


def hold_on(api, obj):
    return stored_hold(api.get(obj).checked())


def wait_held(api, *objects):
    """Returns the hold of the last one."""
    return [
        eventually(lambda obj=obj: hold_on(api, obj), 90, f"a hold on {obj['metadata']}") for obj in objects
    ][-1]


def wait_released(api, *objects):
    """Returns the last one, as it is stored."""

    def released(obj):
        live = api.get(obj).checked()
        return HELD not in annotations(live) and live

    return [
        eventually(lambda obj=obj: released(obj), 90, f"the release of {obj['metadata']}") for obj in objects
    ][-1]


def is_suspended(api, obj):
    return api.get(obj).checked()["spec"].get("suspend", False)


def marked_time(obj):
    """The time in the mark of an object as it is stored, or infinity."""
    mark = mark_of(read_object(kind_of(obj), obj))
    return mark.time if mark else math.inf


def wait_marked(api, *objects):
    for obj in objects:
        eventually(lambda obj=obj: SHUTS_AT in annotations(api.get(obj).checked()), 90)


def wait_fenced(api):
    """Until both halves of the fence have their rules."""
    path = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/fluxward"

    def armed():
        hooks = api.request("GET", path).checked()["webhooks"]
        return {hook["name"] for hook in hooks if hook.get("rules")} >= {FENCE_HOOK, UnmarkedFenceHook.name}

    eventually(armed)


def start_run(api, obj, at=None):
    """Send the write with which Flux starts a run, as a dry run. The conditions are from recordings."""
    live = api.get(obj).checked()
    generation, conditions = live["metadata"]["generation"], live["status"]["conditions"]
    if obj["kind"] == "Kustomization":
        conditions = status_of(obj, "kustomization/fetching", generation, at)["conditions"]
    else:
        phase = status_of(obj, "helmrelease/waiting", generation, at)["conditions"][0]
        conditions = [phase, *(item for item in conditions if item["type"] != "Reconciling")]
    return api.patch(obj, {"status": {"conditions": conditions}}, subresource="status", dry_run=True)


@contextmanager
def no_leader(sandbox):
    """The lease is with a leader that does nothing, as if it were hung."""
    lease = samples.sample("coordination.k8s.io/v1", "Lease", f"{NAMESPACE}/fluxward-leader")
    eventually(lambda: sandbox.metric("fluxward_leader") == 1)
    sandbox.api.patch(lease, {"spec": {"holderIdentity": "hung", "leaseDurationSeconds": 3600}}).checked()
    eventually(lambda: sandbox.metric("fluxward_leader") == 0)
    try:
        yield
    finally:
        sandbox.api.patch(lease, {"spec": {"holderIdentity": "", "leaseDurationSeconds": 1}}).checked()
