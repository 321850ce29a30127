"""The status hooks: they turn a status write that says nothing new into one that etcd does not store."""

from typing import ClassVar

from webhook.admission.hook import MUTATE_PATH, STATUS_PATH, UPDATE, AdmissionHook, FailurePolicy, Match
from webhook.admission.patches import patch_between
from webhook.admission.write import Verdict, Write
from webhook.kinds import FLUX_KINDS, RESYNCING_KINDS
from webhook.model.kube.raw import ref_of, text
from webhook.model.names import PROBE_FRACTION, STATUS_HOOK
from webhook.rules.status.conditions import COULD_BE_A_NO_OP, RESYNCED, moves_only_its_time
from webhook.rules.status.no_op import held_back, says_nothing
from webhook.server import metrics


class StatusHook(AdmissionHook):
    """Drops status writes that say nothing. A write that cannot be a no-op never leaves the API server, and
    none does where the API server runs the MutatingAdmissionPolicies that the leader derives from this hook.
    """

    name = STATUS_HOOK
    path = STATUS_PATH
    failure_policy = FailurePolicy.IGNORE
    timeout = 5
    other_paths = (MUTATE_PATH,)
    matches = (Match(RESYNCING_KINDS, UPDATE, "status"),)
    conditions: ClassVar = {COULD_BE_A_NO_OP: f"{RESYNCED}\n&& {moves_only_its_time(RESYNCING_KINDS)}"}

    async def review(self, write: Write) -> Verdict:
        kind, obj, old = write.kind, write.object, write.old
        if old is None or (write.dry_run and text(obj, "status", "lastResync").endswith(PROBE_FRACTION)):
            return Verdict()
        dropped = says_nothing(kind, obj, old, write.settings)
        if not write.dry_run:
            self.services.resyncs.record(kind, ref_of(obj), text(obj, "status", "lastResync"))
            # Most stored writes of the Grafana kinds never reach us, so the leader counts those by a watch.
            if dropped or kind not in RESYNCING_KINDS:
                metrics.STATUS_WRITES.labels(kind.name, "dropped" if dropped else "stored").inc()
        return Verdict(patch=patch_between(obj, held_back(obj, old)) if dropped else None)


class FluxStatusHook(StatusHook):
    """The same for Flux's kinds. It has rules only while the policy's status.flux is true somewhere."""

    name = "flux-status.fluxward.io"
    timeout = 2
    is_optional = True
    matches = (Match(FLUX_KINDS, UPDATE, "status"),)
    conditions: ClassVar = {
        "moves-only-times-or-messages": """
            has(object.status) && has(oldObject.status) && has(object.status.conditions)
            && object.status != oldObject.status && size(object.status) == size(oldObject.status)
            && object.status.all(key, key in oldObject.status
            && (key == 'conditions' || object.status[key] == oldObject.status[key]))
            && object.status.conditions.map(c, c.type + c.status + c.reason)
            == oldObject.status.conditions.map(c, c.type + c.status + c.reason)
        """,
    }

    def is_wanted(self) -> bool:
        policy = self.services.policies.current.spec
        return not policy.audit_only and any(layer.status.flux for layer in (policy, *policy.overrides))
