"""The hook `probe.fluxward.io`, which answers the dry run of cluster/reachability.py."""

from webhook.model.kube.review import AdmissionRequest, AdmissionResponse, Denial
from webhook.model.names import PROBE_ANSWER

PROBE_PATH = "/probe"


def answer_probe(request: AdmissionRequest) -> AdmissionResponse:
    """It denies, because the sender cannot tell an admission from a hook that was never called."""
    return AdmissionResponse(uid=request.uid, allowed=False, status=Denial(message=PROBE_ANSWER))
