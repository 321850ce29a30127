"""The suspension hook: a write that suspends a held object, and that the hold hook has not recorded.

Such a write changes nothing that Flux can see, so admitting it would lose the suspension at the opening.
"""

from typing import ClassVar

from webhook.admission.hook import UPDATE, AdmissionHook, FailurePolicy, Match
from webhook.admission.hooks.hold_guard import NOT_MUTATED
from webhook.admission.write import CannotJudge, Verdict, Write
from webhook.kinds import FLUX_KINDS
from webhook.model.stored.hold import stored_hold
from webhook.rules.holds.writes import keep_hold


class SuspensionHook(AdmissionHook):
    """Matches a suspension of a held object only if the hold hook was skipped, and so has not recorded it."""

    name = "suspension.fluxward.io"
    path = "/validate/suspension"
    failure_policy = FailurePolicy.FAIL
    timeout = 5
    is_essential = True
    matches = (Match(FLUX_KINDS, UPDATE),)
    conditions: ClassVar = {
        "held": """
            [oldObject, object].all(o, has(o.spec) && has(o.spec.suspend) && o.spec.suspend
            && has(o.metadata.annotations) && 'fluxward.io/held' in o.metadata.annotations)
            && object.metadata.annotations['fluxward.io/held']
            == oldObject.metadata.annotations['fluxward.io/held']
        """,
        # By a command, or by a manifest. `keep_hold` in rules/holds/writes.py explains it.
        "suspends-unrecorded": """
            has(object.metadata.annotations) && 'fluxward.io/held' in object.metadata.annotations
            && [object.metadata.annotations['fluxward.io/held']].exists(record,
            [has(request.options.fieldManager) ? request.options.fieldManager : ''].exists(manager,
            manager in ['', 'kubectl-patch', 'flux-operator-ctl', 'flux-operator-mcp']
            && (!record.contains('"by-hand"') || record.contains('"writtenBy":')) && object.spec
            == oldObject.spec
            && !request.userInfo.username
            .matches('^system:serviceaccount:(kube-system:.*|.*:.*flux-operator|fluxward-system:fluxward)$')
            && (object.metadata == oldObject.metadata || object.metadata.annotations.exists(key,
            key.contains('suspended') && !(key in oldObject.metadata.annotations)))
            || !record.contains('"before-hold"') && !record.contains('"' + manager + '"')
            && (manager == 'kubectl-client-side-apply'
            ? object.metadata.annotations.exists(key, key
            == 'kubectl.kubernetes.io/last-applied-configuration'
            && object.metadata.annotations[key].contains('"suspend":true')
            && !object.metadata.annotations[key].contains('fluxward.io/held'))
            : has(object.metadata.managedFields) && object.metadata.managedFields.exists(entry,
            entry.manager == manager && entry.operation == 'Apply'
            && 'f:spec' in entry.fieldsV1 && 'f:suspend' in entry.fieldsV1['f:spec']
            && !('f:metadata' in entry.fieldsV1 && 'f:annotations' in entry.fieldsV1['f:metadata']
            && 'f:fluxward.io/held' in entry.fieldsV1['f:metadata']['f:annotations'])))))
        """,
    }

    async def review(self, write: Write) -> Verdict:
        wanted = keep_hold(write.kind, write.object, write.old, write.manager, write.user).object
        if stored_hold(wanted) != stored_hold(write.object):
            raise CannotJudge(NOT_MUTATED)
        return Verdict()
