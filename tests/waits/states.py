"""Objects in the states that Flux leaves them in. tests/flux meets the same states on real Flux."""

from webhook.kinds import kind_of
from webhook.kinds.flux import read_object
from webhook.kinds.sources import SOURCE_KINDS, read_config, read_source
from webhook.model.kinds import CONFIG_MAP, SECRET
from webhook.model.objects import Target
from webhook.model.raw import ref_of
from webhook.rules.graph.index import index_of
from webhook.rules.waits.waiting import WaitContext
from webhook.sandbox.flux import SOURCE_API
from webhook.sandbox.samples import sample

TIME = "2026-01-01T00:00:00Z"


def condition(name, status, reason, message="", generation=1):
    fields = {
        "reason": reason,
        "message": message,
        "observedGeneration": generation,
        "lastTransitionTime": TIME,
    }
    return {"type": name, "status": status, **fields}


def ready(revision="r1", **more):
    conditions = [condition("Ready", "True", "ReconciliationSucceeded", f"Applied revision: {revision}")]
    return {"observedGeneration": 1, "lastAppliedRevision": revision, "conditions": conditions, **more}


def running(**more):
    phase = condition("Reconciling", "True", "Progressing", "Running health checks")
    return {"conditions": [condition("Ready", "Unknown", "Progressing"), phase], **more}


def unready(reason, message="", *others, **more):
    return {"conditions": [condition("Ready", "False", reason, message), *others], **more}


def waiting(on="", *others, **more):
    return unready("DependencyNotReady", f"dependency '{on}' is not ready", *others, **more)


def no_values(ref, kind="ConfigMap", problem=None):
    problem = problem or f'{kind.lower()}s "{ref.partition("/")[2]}" not found'
    message = f"could not resolve {kind} chart values reference '{ref}' with key 'values.yaml': {problem}"
    return unready("ValuesError", message)


def fetched(revision="r1"):
    digest = f"sha256:{'0' * 64}"
    artifact = {
        "revision": revision,
        "digest": digest,
        "path": "a.tgz",
        "url": "a.tgz",
        "lastUpdateTime": TIME,
    }
    return {"observedGeneration": 1, "artifact": artifact}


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
    return obj | {"metadata": metadata, "status": status or {}}


def holder(kind, ref, *keys, version=1, **marks):
    """The metadata of a ConfigMap or Secret."""
    managed = [{"manager": "kubectl", "fieldsV1": {"f:data": {f"f:{key}": {} for key in keys}}}]
    return stored(sample("v1", kind, ref, **marks), version=version, managedFields=managed)


def view_of(*objects, hidden=()):
    """Returns the first object and a view of them all."""
    flux = [read_object(kind, obj) for obj in objects if (kind := kind_of(obj))]
    view = WaitContext(index_of(flux), hidden=set(hidden))
    sources = {kind.name: kind for kind in SOURCE_KINDS}
    for obj in objects:
        target = Target(obj["kind"], ref_of(obj))
        if target.kind in sources:
            view.sources[target] = read_source(sources[target.kind], obj)
        elif target.kind in (CONFIG_MAP.name, SECRET.name):
            view.configs[target] = read_config(obj)
    return flux[0], view
