"""The hold hook: it keeps a hold in place through other people's writes, and has a deleted object pruned."""

from typing import ClassVar

from webhook.admission.hook import CREATE_OR_UPDATE, NOT_BY_US, AdmissionHook, FailurePolicy, Match
from webhook.admission.patches import patch_between
from webhook.admission.write import Verdict, Write
from webhook.kinds import FLUX_KINDS
from webhook.model.kube.raw import is_terminating
from webhook.model.names import HOLD_HOOK
from webhook.model.stored.hold import stored_hold
from webhook.rules.holds.writes import keep_hold
from webhook.server import metrics


class HoldHook(AdmissionHook):
    """Keeps a hold in place. It comes first so that it sees a write as it was sent: `flux suspend` on a held
    object is a write that changes nothing.
    """

    name = HOLD_HOOK
    path = "/mutate/hold"
    failure_policy = FailurePolicy.IGNORE
    timeout = 5
    has_side_effects = True
    is_first = True
    is_essential = True
    matches = (Match(FLUX_KINDS, CREATE_OR_UPDATE),)
    conditions: ClassVar = {
        "not-the-leader": NOT_BY_US,
        "held-or-allowed-or-changes-the-mark": """
            [object, oldObject].exists(o, o != null && has(o.metadata.annotations)
            && ('fluxward.io/held' in o.metadata.annotations
            || 'fluxward.io/allowed' in o.metadata.annotations))
            || ['fluxward.io/shuts-at', 'fluxward.io/deferred'].exists(name,
            [[oldObject, object].map(o, o != null && has(o.metadata.annotations)
            && name in o.metadata.annotations ? o.metadata.annotations[name] : '')]
            .exists(values, values[0] != values[1] || values[0] != '' && name == 'fluxward.io/deferred'
            && has(oldObject.metadata.deletionTimestamp)))
        """,
        # Flux dry-runs each child on every reconcile. Unless `suspend` is involved, there is nothing to do.
        "not-a-routine-apply": """
            !(oldObject != null && has(request.options.fieldManager)
            && request.options.fieldManager in ['kustomize-controller', 'helm-controller', 'flux-operator']
            && !has(oldObject.metadata.deletionTimestamp)
            && [object, oldObject].map(o, has(o.spec) && has(o.spec.suspend) && o.spec.suspend == true)
            == [true, true]
            && [object, oldObject].all(o, has(o.metadata.annotations)
            && 'fluxward.io/held' in o.metadata.annotations
            && !('fluxward.io/allowed' in o.metadata.annotations)
            && !('fluxward.io/deferred' in o.metadata.annotations)
            && !('fluxward.io/shuts-at' in o.metadata.annotations))
            && object.metadata.annotations['fluxward.io/held']
            == oldObject.metadata.annotations['fluxward.io/held']
            && !object.metadata.annotations['fluxward.io/held'].contains('"suspendedBy":')
            && has(object.metadata.managedFields) && !object.metadata.managedFields.exists(entry,
            entry.manager == request.options.fieldManager
            && 'f:spec' in entry.fieldsV1 && 'f:suspend' in entry.fieldsV1['f:spec']))
        """,
    }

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
