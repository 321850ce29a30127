"""What becomes of a write to a held object. It depends on the request alone, so dry runs show no drift.

A hold and a user's suspension share one field, `spec.suspend`. The record in `fluxward.io/held` tells them
apart, and this keeps that record true whoever writes.
"""

import re
from dataclasses import replace

from webhook.kinds.flux import SUSPEND_FIELD, applies_suspend
from webhook.model import names
from webhook.model.findings import Finding
from webhook.model.kinds import Kind
from webhook.model.kube.jsontext import parse_json_object
from webhook.model.kube.raw import (
    Json,
    annotations_of,
    dig,
    entries,
    is_terminating,
    ref_of,
    text,
    version_of,
)
from webhook.model.stored.deferred import encode_deferred, read_deferred
from webhook.model.stored.hold import BEFORE_HOLD, BY_HAND, Hold, read_allowance, read_hold, stored_hold
from webhook.rules.holds.deletion import (
    FLUX_FINALIZER,
    finalizers_of,
    prune_request,
    would_forget_prunes,
    would_orphan,
)
from webhook.rules.holds.held import annotation_ignored, still_held, suspension_recorded
from webhook.rules.holds.patch import RECORDS
from webhook.rules.inject.mutation import Mutation

FLUX_APPLIERS = ("kustomize-controller", "helm-controller", "flux-operator")
# `flux suspend` names no field manager, and nor do most dashboards. The suspension hook's match conditions
# repeat these and the next.
_SUSPENDING_MANAGERS = ("", "kubectl-patch", "flux-operator-ctl", "flux-operator-mcp")
# These send every object the same empty patch, to store it in the newest API version. Flux Operator does so
# on each minor upgrade of Flux, and a storage version migrator runs in kube-system.
_MIGRATORS = re.compile(r"system:serviceaccount:(kube-system:.*|.*:.*flux-operator)")

_CLIENT_SIDE_APPLY = "kubectl-client-side-apply"
_LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"


def keep_hold(
    kind: Kind, obj: Json, old: Json | None, manager: str, user: str, *, dry_run: bool = False
) -> Mutation:
    """A plain attempt to resume is left in, for the guard to deny."""
    if not (isinstance(obj.get("metadata"), dict) and isinstance(obj.get("spec"), dict)):
        return Mutation(obj, [])
    if manager == names.FIELD_MANAGER and old is not None:
        # One of our own commands. The guard checks that its user has the right.
        return Mutation(_sign_approvals(_sign_allowance(obj, old, user), old, user), [])
    stored, hold = annotations_of(old or {}), stored_hold(old or {})
    findings = [
        annotation_ignored(kind, ref_of(obj), name)
        for name in (*RECORDS, names.DEFERRED)
        if old is not None and annotations_of(obj).get(name) != stored.get(name)
    ]
    mutated = obj
    for name in (names.ALLOWED, names.SHUTS_AT, names.DEFERRED):
        mutated = _annotated(mutated, name, stored.get(name))
    if old is not None and (would_orphan(obj, old, manager) or would_forget_prunes(obj, old, manager)):
        return Mutation(_kept_for_pruning(mutated, old), [])
    if old is not None and is_terminating(old) and hold is None and not _is_suspended(obj):
        # Flux is to prune it, and the record stays until it has.
        return Mutation(_annotated(mutated, names.HELD, stored.get(names.HELD)), findings)
    if old is None or hold is None:
        return Mutation(_without_copied_hold(mutated, old or {}), findings)

    lifts, declarative = not _is_suspended(obj), _is_declarative(obj, manager)
    if lifts and not (declarative or hold.user_suspended):
        return Mutation(mutated, [])
    if dry_run and takes_back_suspension(obj, old, manager):
        return Mutation(_annotated(mutated, names.HELD, stored[names.HELD]), findings)
    kept = _with_suspensions(obj, old, hold, manager, user)
    mutated = _annotated(mutated, names.HELD, stored[names.HELD] if kept == hold else kept.encode())
    if lifts:
        # A manager that sent `false` must not own our `true`, or it would seem to have sent that.
        mutated = disowned(_suspended(mutated, True))
    elif kept.suspended_by != hold.suspended_by and kept.user_suspended:
        # While we share the field, Git could not take its own `suspend: true` back.
        mutated = disowned(mutated, names.FIELD_MANAGER)
    return Mutation(mutated, findings + _explain(kind, obj, hold, kept, manager))


def takes_back_suspension(obj: Json, old: Json, manager: str) -> bool:
    """Whether kustomize-controller's manifest would end a suspension that is recorded beside the hold.

    Its dry run of that is left as it was sent. It then sees the field itself differ, and so its
    `spec.ignore` decides, as on stock Flux, whether the suspension ends.
    """
    hold = stored_hold(old)
    if hold is None or manager != "kustomize-controller" or _is_suspended(obj) or is_terminating(old):
        return False
    return not {manager, BEFORE_HOLD}.isdisjoint(hold.suspended_by)


def _with_suspensions(obj: Json, old: Json, hold: Hold, manager: str, user: str) -> Hold:
    others, written_by, count = set(hold.suspended_by), hold.written_by, hold.empty_writes
    if not _is_suspended(obj):
        # A manifest speaks for its own manager. `flux resume` takes back every suspension, as it always does.
        others = others - {manager, BEFORE_HOLD} if _is_declarative(obj, manager) else set()
    elif (applies := _applies_suspend(obj, manager)) is not None:
        others = others | {manager} if applies and BEFORE_HOLD not in others else others - {manager}
    elif manager in _SUSPENDING_MANAGERS and not _MIGRATORS.fullmatch(user):
        if obj == old and not manager and (BY_HAND not in others or written_by == user):
            written_by, count = user, count + 1  # it may be `flux migrate`: see migration.py
            others.add(BY_HAND)
        elif obj == old or _says_who_suspends(obj, old):
            written_by = ""
            others.add(BY_HAND)
    if not (written_by and BY_HAND in others):
        written_by, count = "", 0
    return replace(hold, suspended_by=tuple(sorted(others)), written_by=written_by, empty_writes=count)


def _says_who_suspends(obj: Json, old: Json) -> bool:
    """Some dashboards add an annotation such as `suspended-by` in the same write."""
    added = annotations_of(obj).keys() - annotations_of(old).keys()
    return obj["spec"] == old["spec"] and any("suspended" in key for key in added)


def _explain(kind: Kind, obj: Json, before: Hold, after: Hold, manager: str) -> list[Finding]:
    """Flux is told nothing: it would be told again on every reconcile, and nobody reads that."""
    if not _is_suspended(obj) and manager not in FLUX_APPLIERS:
        return [still_held(kind, ref_of(obj), after)]
    if BY_HAND in after.suspended_by and not before.user_suspended:
        return [suspension_recorded(kind, ref_of(obj))]
    return []


def _is_declarative(obj: Json, manager: str) -> bool:
    """The write applies a manifest. Denying it would stop everything else that is applied with it."""
    return manager in (*FLUX_APPLIERS, "helm") or _applies_suspend(obj, manager) is not None


def _applies_suspend(obj: Json, manager: str) -> bool | None:
    """Whether the manager's manifest has `spec.suspend`, or None if the write shows no manifest."""
    if manager == _CLIENT_SIDE_APPLY:
        applied = parse_json_object(text(annotations_of(obj), _LAST_APPLIED))
        return _is_suspended(applied) and names.HELD not in annotations_of(applied) if applied else None
    for entry in entries(obj, "metadata", "managedFields"):
        is_apply = entry.get("operation") == "Apply" and "subresource" not in entry
        if is_apply and entry.get("manager") == manager:
            return applies_suspend(entry)
    return None


def _without_copied_hold(obj: Json, old: Json) -> Json:
    """A restore, or a manifest saved during a hold, brings a hold that the leader never made."""
    copied = read_hold(annotations_of(obj))
    if copied is None:
        return obj
    is_users = copied.user_suspended or _is_suspended(old) or names.HELD in annotations_of(old)
    return _annotated(obj if is_users else _suspended(obj, False), names.HELD, None)


def _kept_for_pruning(obj: Json, old: Json) -> Json:
    """The leader makes Flux look at it again. If it has done so already, this reconcile read it too early."""
    is_stale = not (_is_suspended(old) or names.DEFERRED in annotations_of(old))
    annotations = annotations_of(obj) | (prune_request(version_of(old)) if is_stale else {})
    metadata = {"annotations": annotations, "finalizers": [*finalizers_of(obj), FLUX_FINALIZER]}
    return _suspended(obj | {"metadata": obj["metadata"] | metadata}, _is_suspended(old))


def _sign_approvals(obj: Json, old: Json, user: str) -> Json:
    record, before = read_deferred(annotations_of(obj)), read_deferred(annotations_of(old))
    signed = {
        entry: deferral._replace(approved_by=user)
        for entry, deferral in record.items()
        if deferral.approved_by and not (entry in before and before[entry].approved_by)
    }
    return _annotated(obj, names.DEFERRED, encode_deferred({**record, **signed})) if signed else obj


def _sign_allowance(obj: Json, old: Json, user: str) -> Json:
    allowance = read_allowance(annotations_of(obj))
    if allowance is None or allowance == read_allowance(annotations_of(old)):
        return obj
    return _annotated(obj, names.ALLOWED, replace(allowance, by=user).encode())


def _is_suspended(obj: Json) -> bool:
    return dig(obj, "spec", "suspend") is True


def _suspended(obj: Json, suspend: bool) -> Json:
    if _is_suspended(obj) == suspend:
        return obj
    spec = {key: value for key, value in obj["spec"].items() if key != "suspend"}
    return obj | {"spec": spec | {"suspend": True} if suspend else spec}


def _annotated(obj: Json, name: str, value: str | None) -> Json:
    if annotations_of(obj).get(name) == value:
        return obj
    others = {key: item for key, item in annotations_of(obj).items() if key != name}
    return obj | {
        "metadata": obj["metadata"] | {"annotations": others if value is None else others | {name: value}}
    }


def disowned(obj: Json, manager: str | None = None) -> Json:
    """Without that manager's claim on `spec.suspend`, or with None without anybody's."""
    stored, kept = entries(obj, "metadata", "managedFields"), []
    for entry in stored:
        if manager not in (None, entry.get("manager")) or dig(entry, "fieldsV1", *SUSPEND_FIELD) is None:
            kept.append(entry)
            continue
        spec = {key: value for key, value in entry["fieldsV1"]["f:spec"].items() if key != "f:suspend"}
        if fields := {key: value for key, value in (entry["fieldsV1"] | {"f:spec": spec}).items() if value}:
            kept.append(entry | {"fieldsV1": fields})
    return obj if kept == stored else obj | {"metadata": obj["metadata"] | {"managedFields": kept}}
