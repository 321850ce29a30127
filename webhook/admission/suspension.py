"""The suspension hook: a write that suspends a held object, and that the hold hook has not recorded.

Such a write changes nothing that Flux can see, so admitting it would lose the suspension at the opening.
"""

from webhook.admission.hold_guard import NOT_MUTATED
from webhook.admission.hook import AdmissionHook, FailurePolicy
from webhook.admission.write import CannotJudge, Verdict, Write
from webhook.kinds import FLUX_KINDS
from webhook.model.names import SUSPENSION_HOOK
from webhook.model.stored.hold import stored_hold
from webhook.rules.holds.writes import keep_hold


class SuspensionHook(AdmissionHook):
    name = SUSPENSION_HOOK
    paths = ("/validate/suspension",)
    failure_policy = FailurePolicy.FAIL

    def handles(self, write: Write) -> bool:
        return write.kind in FLUX_KINDS and not write.request.sub_resource

    async def review(self, write: Write) -> Verdict:
        wanted = keep_hold(write.kind, write.object, write.old, write.manager, write.user).object
        if stored_hold(wanted) != stored_hold(write.object):
            raise CannotJudge(NOT_MUTATED)
        return Verdict()
