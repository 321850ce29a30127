"""The hold guard: a write that still lifts a hold, forges an allowance or orphans a workload.

The hold hook fails open, so that an outage refuses only these writes. The guard's match conditions skip the
leader, and our own commands when their user has the verb `bypass`.
"""

from typing import ClassVar

from webhook.admission.hook import CREATE_OR_UPDATE, NOT_BY_US, AdmissionHook, FailurePolicy, Match
from webhook.admission.write import CannotJudge, Verdict, Write
from webhook.kinds import FLUX_KINDS
from webhook.model import names
from webhook.model.kube.raw import annotations_of, dig, is_terminating, ref_of
from webhook.model.stored.hold import stored_hold
from webhook.rules.holds.deletion import would_forget_prunes, would_orphan
from webhook.rules.holds.held import bypass_needed, resume_denied
from webhook.rules.holds.writes import keep_hold, takes_back_suspension

NOT_MUTATED = "the API server skipped the hook that protects holds"


class HoldGuardHook(AdmissionHook):
    """It matches only what the hold hook should have prevented, and that hook's own changes to a record."""

    name = names.HOLD_GUARD_HOOK
    path = "/validate/hold-guard"
    failure_policy = FailurePolicy.FAIL
    timeout = 10
    has_side_effects = True
    is_essential = True
    matches = (Match(FLUX_KINDS, CREATE_OR_UPDATE),)
    conditions: ClassVar = {
        "not-the-leader": NOT_BY_US,
        # The last parts are `would_orphan` and `would_forget_prunes`, which rules/holds/deletion.py explains.
        "changes-a-record-or-lifts-a-hold-or-orphans": """
            (oldObject == null ? ['fluxward.io/allowed', 'fluxward.io/deferred']
            : ['fluxward.io/allowed', 'fluxward.io/shuts-at', 'fluxward.io/deferred']).exists(name,
            [[oldObject, object].map(o, o != null && has(o.metadata.annotations)
            && name in o.metadata.annotations
            ? o.metadata.annotations[name] : '')].exists(values, values[0] != values[1]))
            || [[oldObject, object].map(o, o != null && has(o.spec) && has(o.spec.suspend) && o.spec.suspend
            && has(o.metadata.annotations) && 'fluxward.io/held' in o.metadata.annotations
            ? o.metadata.annotations['fluxward.io/held'] : 'none')]
            .exists(holds, holds[0] != 'none' && holds[0] != holds[1])
            || oldObject != null && has(oldObject.metadata.deletionTimestamp)
            && has(oldObject.metadata.annotations)
            && [oldObject, object].map(o, has(o.metadata.finalizers)
            && 'finalizers.fluxcd.io' in o.metadata.finalizers)
            == [true, false]
            && [has(request.options.fieldManager) && request.options.fieldManager.endsWith('-controller')]
            .exists(flux, flux && 'fluxward.io/deferred' in oldObject.metadata.annotations
            || 'fluxward.io/held' in oldObject.metadata.annotations
            && !oldObject.metadata.annotations['fluxward.io/held'].contains('"suspendedBy":')
            && (has(oldObject.spec.suspend) && oldObject.spec.suspend
            || flux && !(has(oldObject.status) && has(oldObject.status.lastHandledReconcileAt)
            && oldObject.status.lastHandledReconcileAt.startsWith('fluxward-prune-'))))
        """,
        # `fluxward allow`, `break-glass` and `uninstall` name this field manager. Flux's own account
        # usually has the verb too, but never that manager, so nothing in Git can grant an allowance.
        "not-our-command-with-the-verb-bypass": """
            !(has(request.options.fieldManager) && request.options.fieldManager == 'fluxward'
            && authorizer.group('fluxward.io').resource('fluxwardpolicies').name('default')
            .check('bypass').allowed())
        """,
    }

    async def review(self, write: Write) -> Verdict:
        kind, obj, old, ref = write.kind, write.object, write.old or {}, ref_of(write.object)
        manager = write.manager
        if manager == names.FIELD_MANAGER:
            return Verdict([write.rule(bypass_needed(kind, ref))])
        # In audit-only too, while the last holds are being released.
        if would_orphan(obj, old, manager) or would_forget_prunes(obj, old, manager):
            raise CannotJudge(NOT_MUTATED)
        if not self.is_enforcing(write):
            return Verdict()
        guarded = (names.ALLOWED, names.DEFERRED, *([names.SHUTS_AT] if old else []))
        if any(annotations_of(obj).get(name) != annotations_of(old).get(name) for name in guarded):
            raise CannotJudge(NOT_MUTATED)
        hold, kept = stored_hold(old), stored_hold(obj)
        if hold is None or (is_terminating(old) and dig(obj, "spec", "suspend") is not True):
            return Verdict()
        if kept is not None and kept.without_suspension() == hold.without_suspension():
            return Verdict()
        if write.dry_run and takes_back_suspension(obj, old, manager):
            return Verdict()
        # Flux is asked to retry, which the waker does for it. A person is told what to do instead.
        if dig(keep_hold(kind, obj, old, manager, "").object, "spec", "suspend") is True:
            raise CannotJudge(NOT_MUTATED)
        return Verdict([write.rule(resume_denied(kind, ref, hold))])
