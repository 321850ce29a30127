"""Windows that are shut now, and the state of a hold on a live object."""

import time

from tests.support.helpers import annotations, eventually
from webhook.model.duration import format_time
from webhook.model.hold import stored_hold
from webhook.model.names import HELD, WINDOW_LABEL
from webhook.rules.windows.held_deletion import FLUX_FINALIZER
from webhook.sandbox import recordings, samples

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


def status_of(obj, state="ready", generation=1):
    """What Flux really wrote in that state, moved to the object's namespace and to that generation."""
    name = f"holds/{obj['kind'].lower()}-{state}"
    status = recordings.recorded(name, {recordings.NAMESPACE: obj["metadata"]["namespace"]})
    shift = generation - recordings.recording(name)["generation"]
    for part in (status, *status["conditions"]):
        part["observedGeneration"] += shift if part["observedGeneration"] > 0 else 0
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
