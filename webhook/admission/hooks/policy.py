"""The policy hook: writes to a FluxwardPolicy."""

from typing import ClassVar

from webhook.admission.hook import CREATE_OR_UPDATE, VALIDATE_PATH, AdmissionHook, FailurePolicy, Match
from webhook.admission.notes import POLICY_REF, note_policy
from webhook.admission.write import Verdict, Write
from webhook.model.kinds import POLICY
from webhook.model.kube.raw import entries, ref_of, text
from webhook.model.stored.policy import PolicyError
from webhook.rules.lint.invalid_policy import (
    ambiguous_time_findings,
    ignored_field_finding,
    invalid_policy_finding,
    unused_policy_finding,
)
from webhook.rules.policy import parse_edited_policy
from webhook.rules.schedule.invalid_schedule import policy_findings


class PolicyHook(AdmissionHook):
    """Denies an invalid policy. It fails open, so that the policy can always be repaired."""

    name = "policy.fluxward.io"
    path = VALIDATE_PATH
    failure_policy = FailurePolicy.IGNORE
    timeout = 5
    has_side_effects = True
    selectors: ClassVar = {}
    matches = (Match([POLICY], CREATE_OR_UPDATE, scope="Cluster"),)

    async def review(self, write: Write) -> Verdict:
        verdict = await self._judge(write)
        if ref_of(write.object) == POLICY_REF and (dry_run := await self.services.batches.join(write)):
            verdict.rulings = await dry_run.after_lint(write.object, verdict.rulings)
        return verdict

    async def _judge(self, write: Write) -> Verdict:
        ref = ref_of(write.object)
        try:
            spec, ignored = parse_edited_policy(write.object, write.old)
        except PolicyError as error:
            if ref == POLICY_REF:
                # Without a note, the graph hook would think that the policy has left Git.
                await note_policy(self.services.dry_runs, write, ())
            new = write.old is None or write.old.get("spec") != write.object.get("spec")
            return Verdict([write.rule(invalid_policy_finding(ref, error), new=new)])
        if ref != POLICY_REF:
            return Verdict([write.rule(unused_policy_finding(ref))])
        # The window hook looks here for a window that arrives in the same commit as its provider.
        await note_policy(self.services.dry_runs, write, tuple(spec.windows))
        warnings = (*(ignored_field_finding(ref, field) for field in ignored), *policy_findings(write.object))
        freezes = entries(write.old, "spec", "freezes")
        stored = {text(freeze, name) for freeze in freezes for name in ("from", "until")}
        times = (write.rule(item, new=item.key not in stored) for item in ambiguous_time_findings(ref, spec))
        return Verdict([*times, *map(write.rule, warnings)])
