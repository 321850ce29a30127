"""The policy hook: writes to a FluxwardPolicy."""

from dataclasses import dataclass

from webhook.admission.hook import VALIDATE_PATH, AdmissionHook, FailurePolicy
from webhook.admission.notes import POLICY_REF, note_policy
from webhook.admission.write import Verdict, Write
from webhook.cluster.ledger.dry_runs import DryRunStore
from webhook.model.kinds import POLICY
from webhook.model.kube.raw import entries, ref_of, text
from webhook.model.names import POLICY_HOOK
from webhook.model.stored.policy import PolicyError
from webhook.rules.lint.invalid_policy import (
    ambiguous_time_findings,
    ignored_field_finding,
    invalid_policy_finding,
    unused_policy_finding,
)
from webhook.rules.policy import parse_edited_policy
from webhook.rules.schedule.invalid_schedule import policy_findings


@dataclass
class PolicyHook(AdmissionHook):
    """It fails open, so that the policy can always be repaired."""

    name = POLICY_HOOK
    paths = (VALIDATE_PATH,)
    failure_policy = FailurePolicy.IGNORE

    dry_runs: DryRunStore

    def handles(self, write: Write) -> bool:
        return write.kind == POLICY and not write.request.sub_resource

    async def review(self, write: Write) -> Verdict:
        ref = ref_of(write.object)
        try:
            spec, ignored = parse_edited_policy(write.object, write.old)
        except PolicyError as error:
            if ref == POLICY_REF:
                # Without a note, the graph hook would think that the policy has left Git.
                await note_policy(self.dry_runs, write, ())
            new = write.old is None or write.old.get("spec") != write.object.get("spec")
            return Verdict([write.rule(invalid_policy_finding(ref, error), new=new)])
        if ref != POLICY_REF:
            return Verdict([write.rule(unused_policy_finding(ref))])
        # The window hook looks here for a window that arrives in the same commit as its provider.
        await note_policy(self.dry_runs, write, tuple(spec.windows))
        warnings = (*(ignored_field_finding(ref, field) for field in ignored), *policy_findings(write.object))
        freezes = entries(write.old, "spec", "freezes")
        stored = {text(freeze, name) for freeze in freezes for name in ("from", "until")}
        times = (write.rule(item, new=item.key not in stored) for item in ambiguous_time_findings(ref, spec))
        return Verdict([*times, *map(write.rule, warnings)])
