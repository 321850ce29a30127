"""The write that brings an object to the state that a decision has chosen for it."""

from dataclasses import replace

from webhook.model import names
from webhook.model.kube.raw import Json
from webhook.model.objects import FluxObject
from webhook.model.stored.hold import BEFORE_HOLD, Allowance, Hold, Mark, hold_of, mark_of, read_allowance
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.holds.context import has_new_spec
from webhook.rules.holds.runs import is_under_way

RECORDS = (names.HELD, names.ALLOWED, names.SHUTS_AT)
_REQUEST = "fluxward-open-"


def has_record(obj: FluxObject) -> bool:
    return not obj.annotations.keys().isdisjoint(RECORDS)


def stays_suspended(obj: FluxObject, cluster: ClusterIndex) -> bool:
    """Whether a held object's suspension is somebody's besides ours.

    While no hook records it, only `managedFields` show that a manifest has gained `suspend: true`. An owner
    that ignores the field applies whatever value it finds there, which may be ours.
    """
    if (hold := hold_of(obj)) and hold.user_suspended:
        return True
    owners = filter(None, map(cluster.find, obj.owners))
    return obj.suspension_applied and not any(owner.ignores_suspend for owner in owners)


def new_hold(obj: FluxObject, now: float) -> Hold:
    """The stored one, if there is one."""
    if stored := hold_of(obj):
        return replace(stored, waiting=False)
    # Suspending raises the generation. Flux then calls a ready object up to date, even if it was not.
    return Hold(
        since=int(now),
        generation=obj.generation if obj.suspended or has_new_spec(obj) else obj.generation + 1,
        suspended_by=(BEFORE_HOLD,) if obj.suspended else (),
        reconciled=obj.reconciled if obj.inputs or obj.optional_inputs else None,
    )


def hold_patch(
    obj: FluxObject,
    cluster: ClusterIndex,
    now: float,
    hold: Hold | None = None,
    allowance: Allowance | None = None,
    mark: Mark | None = None,
) -> Json | None:
    """A merge patch, which fails if the object has changed meanwhile. None if it is in that state."""
    stored, annotations, spec = hold_of(obj), dict[str, str | None](), dict[str, bool | None]()
    if hold != stored or (hold is None and names.HELD in obj.annotations):
        annotations[names.HELD] = hold.encode() if hold else None
    if allowance != read_allowance(obj.annotations) or (not allowance and names.ALLOWED in obj.annotations):
        annotations[names.ALLOWED] = allowance.encode() if allowance else None
    if (wanted := mark.encode(obj.uid) if mark else None) != obj.annotations.get(names.SHUTS_AT):
        annotations[names.SHUTS_AT] = wanted
        if not hold and (mark is None or mark.time > now) and _may_have_been_fenced(obj, now):
            annotations[names.REQUESTED_AT] = f"{_REQUEST}{obj.version}"
    if hold and not obj.suspended:
        spec["suspend"] = True
    elif stored and not hold and not stays_suspended(obj, cluster):
        spec["suspend"] = None
    metadata = {"resourceVersion": str(obj.version), "annotations": annotations}
    return {"metadata": metadata, **({"spec": spec} if spec else {})} if annotations else None


def _may_have_been_fenced(obj: FluxObject, now: float) -> bool:
    """A refused run leaves no trace, and Flux backs off for up to 15 minutes."""
    mark, request = mark_of(obj), obj.annotations.get(names.REQUESTED_AT, "")
    is_idle = not (obj.suspended or is_under_way(obj, now)) and request in ("", obj.progress.handled_request)
    return mark is not None and mark.time <= now and is_idle
