"""The hold hook: it keeps a hold in place through other people's writes, and has a deleted object pruned."""

from webhook.admission.hook import AdmissionHook, FailurePolicy
from webhook.admission.patches import patch_between
from webhook.admission.write import Verdict, Write
from webhook.kinds import FLUX_KINDS
from webhook.model.kube.raw import is_terminating
from webhook.model.names import HOLD_HOOK
from webhook.model.stored.hold import stored_hold
from webhook.rules.holds.writes import keep_hold
from webhook.server import metrics


class HoldHook(AdmissionHook):
    name = HOLD_HOOK
    paths = ("/mutate/hold",)
    failure_policy = FailurePolicy.IGNORE

    def handles(self, write: Write) -> bool:
        return write.kind in FLUX_KINDS and not write.request.sub_resource

    async def review(self, write: Write) -> Verdict:
        # Audit-only changes nothing, but a hold from before it needs protecting until it is released.
        old = write.old or {}
        if write.policy.spec.audit_only and not (stored_hold(old) or is_terminating(old)):
            return Verdict()
        mutated, findings = keep_hold(
            write.kind, write.object, write.old, write.manager, write.user, dry_run=write.dry_run
        )
        if mutated is not write.object:
            metrics.MUTATIONS.labels(write.kind.name).inc()
        return Verdict([write.rule(finding) for finding in findings], patch_between(write.object, mutated))
