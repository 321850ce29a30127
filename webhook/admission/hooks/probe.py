"""The probe hook, which answers the dry run of cluster/reachability.py."""

from typing import ClassVar

from webhook.admission.hook import PROBE_PATH, AdmissionHook, FailurePolicy, Match
from webhook.admission.write import Verdict, Write
from webhook.model.kinds import CONFIG_MAP
from webhook.model.names import NAMESPACE, PROBE_ANSWER, PROBE_HOOK, PROBE_LABEL


class ProbeHook(AdmissionHook):
    """Matches nothing but the dry run by which a replica, or `fluxward doctor`, learns whether the API server
    can reach a replica. It fails closed only so that the API server says why it cannot.
    """

    name = PROBE_HOOK
    path = PROBE_PATH
    failure_policy = FailurePolicy.FAIL
    timeout = 5
    matches = (Match([CONFIG_MAP], ("CREATE",)),)
    selectors: ClassVar = {
        "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": NAMESPACE}},
        "objectSelector": {"matchLabels": {PROBE_LABEL: "true"}},
    }
    conditions: ClassVar = {"dry-run": "request.dryRun"}

    @classmethod
    def can_refuse_writes(cls) -> bool:
        return False

    async def review(self, write: Write) -> Verdict:
        """It denies, because the sender cannot tell an admission from a hook that was never called."""
        return Verdict(refusal=PROBE_ANSWER)
