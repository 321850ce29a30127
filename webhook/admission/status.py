"""The status hook: it turns a status write that says nothing new into one that etcd does not store.

The manifests register it twice, so that the writes of Flux's kinds can be left out.
"""

from dataclasses import dataclass

from webhook.admission.hook import MUTATE_PATH, STATUS_PATH, AdmissionHook, FailurePolicy
from webhook.admission.patches import patch_between
from webhook.admission.write import Verdict, Write
from webhook.cluster.resyncs import Resyncs
from webhook.kinds import RESYNCING_KINDS, spec_of
from webhook.model.kube.raw import ref_of, text
from webhook.model.names import STATUS_HOOK
from webhook.rules.status.no_op import held_back, says_nothing
from webhook.server import metrics


@dataclass
class StatusHook(AdmissionHook):
    name = STATUS_HOOK
    paths = (STATUS_PATH, MUTATE_PATH)
    failure_policy = FailurePolicy.IGNORE

    resyncs: Resyncs

    def handles(self, write: Write) -> bool:
        return write.request.sub_resource == "status" and spec_of(write.kind).status_writes is not None

    async def review(self, write: Write) -> Verdict:
        kind, obj, old = write.kind, write.object, write.old
        if old is None:
            return Verdict()
        dropped = says_nothing(kind, obj, old, write.settings)
        if not write.dry_run:
            self.resyncs.record(kind, ref_of(obj), text(obj, "status", "lastResync"))
            # Most stored writes of the Grafana kinds never reach us, so the leader counts those by a watch.
            if dropped or kind not in RESYNCING_KINDS:
                metrics.STATUS_WRITES.labels(kind.name, "dropped" if dropped else "stored").inc()
        return Verdict(patch=patch_between(obj, held_back(obj, old)) if dropped else None)
