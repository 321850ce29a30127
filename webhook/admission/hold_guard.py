"""The hold guard: a write that still lifts a hold, forges an allowance or orphans a workload.

The hold hook fails open, so that an outage refuses only these writes. The guard's match conditions skip the
leader, and our own commands when their user has the verb `bypass`.
"""

from webhook.admission.hook import AdmissionHook, FailurePolicy
from webhook.admission.write import CannotJudge, Verdict, Write
from webhook.kinds import FLUX_KINDS
from webhook.model import names
from webhook.model.kube.raw import annotations_of, dig, is_terminating, ref_of
from webhook.model.stored.hold import stored_hold
from webhook.rules.holds.deletion import would_orphan
from webhook.rules.holds.held import bypass_needed, resume_denied
from webhook.rules.holds.writes import keep_hold, takes_back_suspension

NOT_MUTATED = "the API server skipped the hook that protects holds"


class HoldGuardHook(AdmissionHook):
    name = names.HOLD_GUARD_HOOK
    paths = ("/validate/hold-guard",)
    failure_policy = FailurePolicy.FAIL

    def handles(self, write: Write) -> bool:
        return write.kind in FLUX_KINDS and not write.request.sub_resource

    async def review(self, write: Write) -> Verdict:
        kind, obj, old, ref = write.kind, write.object, write.old or {}, ref_of(write.object)
        manager = write.manager
        if manager == names.FIELD_MANAGER:
            return Verdict([write.rule(bypass_needed(kind, ref))])
        if would_orphan(obj, old, manager):  # in audit-only too, while the last holds are being released
            raise CannotJudge(NOT_MUTATED)
        if not self.is_enforcing(write):
            return Verdict()
        guarded = (names.ALLOWED, names.SHUTS_AT) if old else (names.ALLOWED,)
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
