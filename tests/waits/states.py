"""Objects in the states that Flux leaves them in. Each status is a recording, which tests/flux checks."""

from tests.support.recordings import NAMESPACE, TIME, recorded
from webhook.kinds import kind_of, read_applier
from webhook.kinds.sources import SOURCE_KINDS, read_config, read_source
from webhook.model.kinds import CONFIG_MAP, SECRET
from webhook.model.kube.raw import name_of, ref_of, text
from webhook.model.objects import Target
from webhook.rules.graph.index import index_of
from webhook.rules.waits.waiting import WaitContext
from webhook.sandbox.flux import SOURCE_API, ready_condition
from webhook.sandbox.samples import sample

KS, HR = "Kustomization", "HelmRelease"


def condition(name, status, reason, message="", generation=1):
    fields = {
        "reason": reason,
        "message": message,
        "observedGeneration": generation,
        "lastTransitionTime": TIME,
    }
    return {"type": name, "status": status, **fields}


class Replayed(dict):
    """A Kustomization's status. `for_kind` gives what another kind's controller writes in the same state."""

    def __init__(self, recordings, revision="r1", edit=lambda status: None, **more):
        self._by_kind = {}
        for kind, name in recordings.items():
            status = _replay(name, revision)
            edit(status)
            self._by_kind[kind] = status | more
        super().__init__(next(iter(self._by_kind.values())))

    def for_kind(self, kind):
        return self._by_kind.get(kind, self)


def status_for(obj, status):
    return status.for_kind(obj["kind"]) if isinstance(status, Replayed) else status


def _replay(name, revision):
    """In the namespace `n`, and with the run at generation 1."""
    status = recorded(name)
    commit = text(status, "lastAttemptedRevision") or text(status, "artifact", "revision")
    status = recorded(name, {NAMESPACE: "n"} | ({commit: revision} if "@sha1:" in commit else {}))
    for holder in (status, *status["conditions"]):
        for key in holder.keys() & {"observedGeneration", "lastAttemptedGeneration"}:
            holder[key] = min(holder[key], 1)
    status.pop("lastHandledReconcileAt", None)
    return status


def ready(revision="r1", **more):
    return Replayed({KS: "kustomization/ready", HR: "helmrelease/ready"}, revision, **more)


def running(**more):
    return Replayed({KS: "kustomization/first-run", HR: "helmrelease/first-run"}, **more)


_FAILURES = {
    "DependencyNotReady": {KS: "kustomization/first-wait", HR: "helmrelease/first-wait"},
    "ArtifactFailed": {KS: "kustomization/no-source", HR: "helmrelease/no-chart"},
    "BuildFailed": {KS: "kustomization/first-build-failed"},
    "ReconciliationFailed": {KS: "kustomization/first-apply-failed"},
    "HealthCheckFailed": {KS: "kustomization/first-health-check-failed"},
    "SourceNotReady": {HR: "helmrelease/no-chart"},
    "ValuesError": {HR: "helmrelease/no-values-configmap"},
    "InstallFailed": {HR: "helmrelease/install-failed"},
    "UpgradeFailed": {HR: "helmrelease/upgrade-failed"},
    "SourceUnavailable": {"HelmChart": "sources/chart-without-repository"},
}
_OTHER_FAILURE = {
    KS: "kustomization/no-source",
    HR: "helmrelease/no-chart",
    "HelmChart": "sources/chart-without-repository",
}


def unready(reason, message="", *others, **more):
    """The recording of that reason, or else of the kind's plainest failure with this reason put in.

    A `message` replaces the recorded one, and `others` replace the conditions of their types.
    """

    def edit(status):
        replaced = {item["type"] for item in others}
        status["conditions"] = [item for item in status["conditions"] if item["type"] not in replaced]
        was = ready_condition({"status": status})["reason"]
        for item in status["conditions"]:
            if item["reason"] == was:
                item |= {"reason": reason, "message": message or item["message"]}
        status["conditions"] += others

    recordings = _FAILURES.get(reason, {})
    rest = {kind: name for kind, name in _OTHER_FAILURE.items() if kind not in recordings}
    return Replayed(recordings | rest, edit=edit, **more)


def waiting(on="", *others, **more):
    status = recorded("kustomization/first-wait", {f"{NAMESPACE}/bad": on})
    message = ready_condition({"status": status})["message"]
    return unready("DependencyNotReady", message, *others, **more)


def no_values(ref, kind="ConfigMap", problem=None):
    names = {f"{NAMESPACE}/values": ref, '"values"': f'"{name_of(ref)}"'}
    message = ready_condition({"status": recorded(f"helmrelease/no-values-{kind.lower()}", names)})["message"]
    return unready("ValuesError", f"{message.rpartition(': ')[0]}: {problem}" if problem else message)


def fetched(revision="r1"):
    return _replay("sources/fetched", revision)


def repository(ref):
    return sample(
        SOURCE_API, "GitRepository", ref, spec={"interval": "1h", "url": "https://fleet.invalid/git"}
    )


def oci_helm_repository(ref):
    return sample(SOURCE_API, "HelmRepository", ref, spec={"type": "oci", "url": "oci://charts.invalid"})


def chart(ref, **spec):
    base = {"chart": "app", "interval": "1h", "sourceRef": {"kind": "HelmRepository", "name": "charts"}}
    return sample(SOURCE_API, "HelmChart", ref, spec=base | spec)


TEMPLATE = {"spec": {"chart": "app", "sourceRef": {"kind": "HelmRepository", "name": "charts"}}}


def stored(obj, status=None, *, version=1, **metadata):
    """The object as the API server would return it."""
    metadata = obj["metadata"] | {"generation": 1, "resourceVersion": str(version)} | metadata
    return obj | {"metadata": metadata, "status": status_for(obj, status) or {}}


def holder(kind, ref, *keys, version=1, **marks):
    """The metadata of a ConfigMap or Secret."""
    managed = [{"manager": "kubectl", "fieldsV1": {"f:data": {f"f:{key}": {} for key in keys}}}]
    return stored(sample("v1", kind, ref, **marks), version=version, managedFields=managed)


def view_of(*objects, hidden=()):
    """Returns the first object and a context of them all."""
    flux = [read_applier(kind, obj) for obj in objects if (kind := kind_of(obj))]
    context = WaitContext(index_of(flux), hidden=set(hidden))
    sources = {kind.name: kind for kind in SOURCE_KINDS}
    for obj in objects:
        target = Target(obj["kind"], ref_of(obj))
        if target.kind in sources:
            context.sources[target] = read_source(sources[target.kind], obj)
        elif target.kind in (CONFIG_MAP.name, SECRET.name):
            context.configs[target] = read_config(obj)
    return flux[0], context
