"""The fence: the write to a status with which Flux starts a run.

It is registered twice. For an object that is held, or marked with a time that has passed, it fails closed.
For the others it fails open, and covers what the leader has not marked yet, such as a freeze that begins at
once.
"""

import time
from typing import ClassVar

from webhook.admission.hook import UPDATE, AdmissionHook, FailurePolicy, Match, Services
from webhook.admission.write import CannotJudge, Ruling, Verdict, Write
from webhook.cluster.client import ApiError
from webhook.kinds import FLUX_KINDS
from webhook.kinds.flux import read_object
from webhook.model.findings import Finding
from webhook.model.names import FENCE_HOOK
from webhook.rules.holds.fence import is_marked_shut, refuse_run
from webhook.rules.holds.runs import starts_run
from webhook.rules.waits.waiting import checked_dependencies

# CEL has no clock, but the write has the controller's time and the API server's.
_MARKED_AS_SHUT = """
    (has(oldObject.metadata.annotations) && ('fluxward.io/held' in oldObject.metadata.annotations
    || 'fluxward.io/shuts-at' in oldObject.metadata.annotations
    && [oldObject.metadata.annotations['fluxward.io/shuts-at']]
    .filter(record, record.contains(oldObject.metadata.uid)).map(record, record.substring(9, 29)).exists(mark,
    has(object.status) && has(object.status.conditions)
    && object.status.conditions.exists(c, c.lastTransitionTime >= mark)
    || has(object.metadata.managedFields)
    && object.metadata.managedFields.exists(entry, has(entry.time) && entry.time >= mark))))
"""
# rules/holds/runs.py explains these.
_RUN = {
    "starts-a-run": """
        has(oldObject.status) && has(oldObject.status.conditions)
        && has(object.status) && has(object.status.conditions) && !has(object.metadata.deletionTimestamp)
        && object.status.conditions.exists(phase, phase.type == 'Reconciling' && phase.reason == 'Progressing'
        && [[oldObject, object].map(o,
        o.status.conditions.filter(c, c.type == 'Ready').map(c, c.status).join())]
        .exists(ready, phase.message.startsWith('Fulfilling prerequisites')
        ? !(phase in oldObject.status.conditions)
        : phase.message.startsWith("Running 'upgrade'") ? ready == ['False', 'Unknown']
        : phase.message.startsWith('Fetching manifests') && ready[1] == 'Unknown'
        && (ready[0] != 'Unknown' || !oldObject.status.conditions.exists(c, c.message == phase.message))))
    """,
    # Stopping a release that is being remediated, or has been uninstalled, would leave no workload.
    "has-a-workload": """
        has(oldObject.status) && has(oldObject.status.conditions)
        && (has(oldObject.status.lastAppliedRevision)
        || has(oldObject.status.history) && size(oldObject.status.history) > 0
        && has(oldObject.status.history[0].status) && oldObject.status.history[0].status != 'uninstalled')
        && !oldObject.status.conditions.exists(c, c.reason == 'UninstallSucceeded'
        || c.type == 'Reconciling' && c.message.matches("^Running '(uninstall|rollback)'"))
    """,
}


class FenceHook(AdmissionHook):
    """Keeps a run from starting in a shut window. It has rules only while there is a window or a freeze."""

    name = FENCE_HOOK
    path = "/validate/fence"
    failure_policy = FailurePolicy.FAIL
    timeout = 5
    is_optional = True
    matches = (Match(FLUX_KINDS, UPDATE, "status"),)
    conditions: ClassVar = {"marked-as-shut": _MARKED_AS_SHUT, **_RUN}

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._holds, self._reader = services.holds, services.holds.reader()
        self._read_for: object = None

    def is_wanted(self) -> bool | None:
        return self.services.holds.are_hooks_wanted(time.time())

    async def review(self, write: Write) -> Verdict:
        if write.old is None or not (self.is_enforcing(write) and starts_run(write.object, write.old)):
            return Verdict()
        obj, context = read_object(write.kind, write.old), self._holds.context(time.time())
        # A dependency that has run since the sources were read may have run on a newer revision.
        found = filter(None, map(context.cluster.find, checked_dependencies(obj)))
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
    """The other half of the fence, for what the leader has yet to mark."""

    name = "fence-unmarked.fluxward.io"
    path = "/validate/fence-unmarked"
    failure_policy = FailurePolicy.IGNORE
    timeout = 2
    conditions: ClassVar = {"not-marked-as-shut": f"!{_MARKED_AS_SHUT.lstrip()}", **_RUN}
