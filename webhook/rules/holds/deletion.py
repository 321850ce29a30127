"""Having Flux prune a held object that is deleted. While it is suspended, Flux would orphan its workload.

Clearing `spec.suspend` is not enough. Flux removes its finalizer with no precondition, so a reconcile that
read the object a moment earlier could still let it go. So the write that clears `suspend` also requests a
reconcile, and the finalizer stays until Flux has echoed that request in the status.
"""

from webhook.model import names
from webhook.model.kube.raw import Json, annotations_of, dig, is_terminating, text
from webhook.model.objects import FluxObject
from webhook.model.stored.hold import read_hold

FLUX_FINALIZER = "finalizers.fluxcd.io"

# The hold guard's match condition repeats both of these.
_REQUEST = "fluxward-prune-"
_FLUX_MANAGER_SUFFIX = "-controller"


def prune_request(version: int) -> Json:
    """The annotation. It is made from the resourceVersion, so each is new and none needs a clock."""
    return {names.REQUESTED_AT: f"{_REQUEST}{version}"}


def awaits_pruning(obj: FluxObject) -> bool:
    """It was deleted while only a hold suspended it, and Flux has not yet shown that it saw the hold end."""
    has_seen_it = not obj.suspended and obj.progress.handled_request.startswith(_REQUEST)
    return obj.terminating and _is_only_held(obj.annotations) and not has_seen_it


def pruning_patch(obj: FluxObject) -> Json | None:
    """The merge patch that lets Flux prune it. The record stays, so that the hooks protect the finalizer."""
    if not (obj.suspended and awaits_pruning(obj)):
        return None
    metadata = {"resourceVersion": str(obj.version), "annotations": prune_request(obj.version)}
    return {"metadata": metadata, "spec": {"suspend": None}}


def would_orphan(obj: Json, old: Json, manager: str) -> bool:
    """The write removes Flux's finalizer too early. A person may do that once the object is not suspended."""
    lets_go = FLUX_FINALIZER in finalizers_of(old) and FLUX_FINALIZER not in finalizers_of(obj)
    if not (lets_go and is_terminating(old) and _is_only_held(annotations_of(old))):
        return False
    has_seen_it = text(old, "status", "lastHandledReconcileAt").startswith(_REQUEST)
    return dig(old, "spec", "suspend") is True or (manager.endswith(_FLUX_MANAGER_SUFFIX) and not has_seen_it)


def would_forget_prunes(obj: Json, old: Json, manager: str) -> bool:
    """Flux lets a Kustomization go while some of its objects are out of its inventory, or still going."""
    lets_go = FLUX_FINALIZER in finalizers_of(old) and FLUX_FINALIZER not in finalizers_of(obj)
    return lets_go and names.DEFERRED in annotations_of(old) and manager.endswith(_FLUX_MANAGER_SUFFIX)


def finalizers_of(obj: Json) -> list[str]:
    found = dig(obj, "metadata", "finalizers")
    return found if isinstance(found, list) else []


def _is_only_held(annotations: Json) -> bool:
    """A user who has suspended it too means to keep the workload."""
    hold = read_hold(annotations)
    return hold is not None and not hold.user_suspended
