"""The fence: the write to a status with which Flux starts a run.

It is registered twice. For an object that is held, or marked with a time that has passed, it fails closed.
For the others it fails open, and covers what the leader has not marked yet, such as a freeze that begins at
once.
"""

import time

from webhook.admission.hook import AdmissionHook, FailurePolicy
from webhook.admission.write import CannotJudge, Ruling, Verdict, Write
from webhook.cluster.client import ApiError
from webhook.cluster.holds.context import LiveHolds
from webhook.kinds import FLUX_KINDS
from webhook.kinds.flux import read_object
from webhook.model.findings import Finding
from webhook.model.names import FENCE_HOOK, UNMARKED_FENCE_HOOK
from webhook.rules.holds.fence import is_marked_shut, refuse_run
from webhook.rules.holds.runs import starts_run


class FenceHook(AdmissionHook):
    name = FENCE_HOOK
    paths = ("/validate/fence",)
    failure_policy = FailurePolicy.FAIL

    def __init__(self, holds: LiveHolds) -> None:
        self._holds, self._reader = holds, holds.reader()
        self._read_for: object = None

    def handles(self, write: Write) -> bool:
        return write.kind in FLUX_KINDS and write.request.sub_resource == "status"

    async def review(self, write: Write) -> Verdict:
        if write.old is None or not (self.is_enforcing(write) and starts_run(write.object, write.old)):
            return Verdict()
        obj, context = read_object(write.kind, write.old), self._holds.context(time.time())
        # A dependency that has run since the sources were read may have run on a newer revision.
        found = filter(None, map(context.cluster[obj.kind].objects.get, obj.dependencies))
        checks = [(item.ref, item.version) for item in found if item.health_checks or item.footprint.children]
        if checks and checks != self._read_for:
            self._read_for = checks
            self._reader.forget()

        async def refusal() -> Finding | None:
            return refuse_run(obj, context)

        try:
            finding = await self._reader.decide(context, refusal)
        except ApiError:
            if is_marked_shut(obj, context.now):
                raise CannotJudge("it could not read the object's sources") from None
            return Verdict()
        rulings: list[Ruling] = [write.rule(finding)] if finding else []
        return Verdict(rulings)


class UnmarkedFenceHook(FenceHook):
    name = UNMARKED_FENCE_HOOK
    paths = ("/validate/fence-unmarked",)
    failure_policy = FailurePolicy.IGNORE
