"""The provider guard hook. The mutating hook fails open, so this one makes sure that it ran."""

from webhook.admission.hook import VALIDATE_PATH, AdmissionHook, FailurePolicy
from webhook.admission.write import CannotJudge, Verdict, Write
from webhook.kinds.resourceset import RESOURCE_SET
from webhook.model.kube.raw import entries
from webhook.model.names import PROVIDER_GUARD_HOOK
from webhook.rules.inject.mutation import mutate


class ProviderGuardHook(AdmissionHook):
    name = PROVIDER_GUARD_HOOK
    paths = (VALIDATE_PATH,)
    failure_policy = FailurePolicy.FAIL

    def handles(self, write: Write) -> bool:
        return write.kind == RESOURCE_SET and not write.request.sub_resource

    async def review(self, write: Write) -> Verdict:
        wanted = mutate(RESOURCE_SET, write.object, write.old, write.policy).object
        written = entries(write.object, "spec", "dependsOn")
        if any(entry not in written for entry in entries(wanted, "spec", "dependsOn")):
            raise CannotJudge("the guard for its provider was not added")
        return Verdict()
