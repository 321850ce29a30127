"""Which status writes say nothing.

A webhook cannot drop a request, and a denial would make the operator retry. So such a write is patched
back to the stored object, and the API server then stores nothing and sends no watch event.
"""

from typing import Any

from webhook.kinds import spec_of
from webhook.kinds.spec import StatusWrites
from webhook.model import names
from webhook.model.kinds import Kind
from webhook.model.kube.duration import parse_time, positive_duration
from webhook.model.kube.raw import Json, annotations_of, dig, entries, integer, mapping, text
from webhook.model.settings import Settings
from webhook.rules.holds.runs import starts_run


def says_nothing(kind: Kind, obj: Json, old: Json, settings: Settings) -> bool:
    new_status, old_status = mapping(obj, "status"), mapping(old, "status")
    writes = spec_of(kind).status_writes
    if not (writes and settings.status.enabled and new_status and old_status) or new_status == old_status:
        return False
    if not writes.stamps_resync:
        # After a restart of the controller, only the phase's message shows the fence that a run starts.
        if not settings.status.flux or starts_run(obj, old):
            return False
    elif not _within_heartbeat(new_status, old_status, _heartbeat(old, settings)) or _owners(obj) != _owners(
        old
    ):
        return False
    if writes.unstable_hash and new_status.get("hash") and _hash_is_of_current_spec(old):
        new_status = new_status | {"hash": old_status["hash"]}
    return _substance(writes, new_status) == _substance(writes, old_status)


def held_back(obj: Json, old: Json) -> Json:
    """The write with the stored status, and the stored managedFields, whose times moved with it."""
    metadata = {key: value for key, value in mapping(obj, "metadata").items() if key != "managedFields"}
    if managed := mapping(old, "metadata").get("managedFields"):
        metadata["managedFields"] = managed
    return obj | {"metadata": metadata, "status": mapping(old, "status")}


def _owners(obj: Json) -> list[Json]:
    """A write that changes these, or their order, is stored, and the writes after it no longer do.

    The API server sorts them by time, so the first resync after someone else's update moves the operator
    to the end. Undoing that on every resync would cost it more than storing them all.
    """
    return [item | {"time": None} for item in entries(obj, "metadata", "managedFields")]


def _heartbeat(old: Json, settings: Settings) -> float:
    value = annotations_of(old).get(names.STATUS_HEARTBEAT)
    if value == names.OFF:
        return 0
    return positive_duration(value) or positive_duration(settings.status.heartbeat) or 0


def _within_heartbeat(new: Json, old: Json, heartbeat: float) -> bool:
    """A time that goes backwards is stored, or one wrong clock would freeze the field."""
    now, stored = parse_time(new.get("lastResync")), parse_time(old.get("lastResync"))
    return now is not None and stored is not None and 0 <= now - stored < heartbeat


def _hash_is_of_current_spec(obj: Json) -> bool:
    """Then a new hash can only be the same content in another key order.

    The operator stores the hash when it has applied the spec, and skips Grafana while the hash stays the
    same. So we must never keep the hash of other content. With `valuesFrom` we cannot tell, because a
    Secret changes with no new generation.
    """
    conditions, generation = entries(obj, "status", "conditions"), integer(obj, "metadata", "generation")
    applied = bool(conditions) and all(
        item.get("status") == "True"
        and item.get("reason") == "ApplySuccessful"
        and item.get("observedGeneration") == generation
        for item in conditions
    )
    return applied and bool(text(obj, "status", "hash")) and not dig(obj, "spec", "valuesFrom")


def _substance(writes: StatusWrites, status: Json) -> Json:
    """The status without the parts that move on every pass."""
    substance = {key: value for key, value in status.items() if key != "lastResync"}
    conditions = status.get("conditions")
    if isinstance(conditions, list) and writes.moves_transition_times:
        substance["conditions"] = [_condition_substance(writes, condition) for condition in conditions]
    return substance


def _condition_substance(writes: StatusWrites, condition: Any) -> Any:
    if not isinstance(condition, dict):
        return condition
    phase_only = writes.phase_condition and condition.get("type") == writes.phase_condition
    ignored = ("lastTransitionTime", "message") if phase_only else ("lastTransitionTime",)
    return {key: value for key, value in condition.items() if key not in ignored}
