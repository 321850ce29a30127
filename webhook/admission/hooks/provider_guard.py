"""The provider guard hook. The mutating hook fails open, so this one makes sure that it ran."""

from typing import ClassVar

from webhook.admission.hook import UPDATE, VALIDATE_PATH, AdmissionHook, FailurePolicy, Match
from webhook.admission.write import CannotJudge, Verdict, Write
from webhook.kinds.resourceset import RESOURCE_SET
from webhook.model.kube.raw import entries
from webhook.model.names import PROVIDER_GUARD_HOOK
from webhook.rules.inject.mutation import mutate
from webhook.rules.providers.guard import wants_guards


class ProviderGuardHook(AdmissionHook):
    """Has rules only while the policy has a window. It matches only what the mutate hook should have
    prevented: a ResourceSet with no guard for a provider that may not have exported yet.
    """

    name = PROVIDER_GUARD_HOOK
    path = VALIDATE_PATH
    failure_policy = FailurePolicy.FAIL
    timeout = 10
    is_optional = True
    matches = (Match([RESOURCE_SET], UPDATE),)
    conditions: ClassVar = {
        "changes-a-set-with-providers": """
            has(object.spec) && has(object.spec.inputsFrom) && has(oldObject.spec)
            && object.spec != oldObject.spec
            && !has(object.metadata.deletionTimestamp)
        """,
        # Flux's routine apply drops our entries from the user's list. That must pass unless the set waits.
        "unguarded-provider-is-new-or-awaited": """
            object.spec.inputsFrom.exists(p, has(p.name) && p.name != ''
            && !(has(object.spec.dependsOn) && object.spec.dependsOn.exists(d, d.name == p.name
            && d.kind == 'ResourceSetInputProvider' && has(d.namespace) && d.namespace == request.namespace
            && has(d.ready) && d.ready && has(d.readyExpr) && d.readyExpr != ''))
            && (!has(oldObject.spec.inputsFrom) || !oldObject.spec.inputsFrom.exists(q, has(q.name)
            && q.name == p.name)
            || has(oldObject.status) && has(oldObject.status.conditions)
            && oldObject.status.conditions.exists(c, c.type == 'Ready' && c.reason == 'DependencyNotReady')))
        """,
    }

    def is_wanted(self) -> bool:
        return wants_guards(self.services.policies.current.spec)

    async def review(self, write: Write) -> Verdict:
        wanted = mutate(RESOURCE_SET, write.object, write.old, write.policy).object
        written = entries(write.object, "spec", "dependsOn")
        if any(entry not in written for entry in entries(wanted, "spec", "dependsOn")):
            raise CannotJudge("the guard for its provider was not added")
        return Verdict()
