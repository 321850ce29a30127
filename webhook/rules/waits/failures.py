"""Why an object's latest run failed, where that is something that can come or come back by itself."""

from typing import NamedTuple

from webhook.model.failure_messages import FailureCause
from webhook.model.flux_status import Condition
from webhook.model.objects import FluxObject
from webhook.rules.waits.waiting import current


class Failure(NamedTuple):
    causes: tuple[FailureCause, ...]
    """Never empty. Flux names only what it met first."""
    condition: Condition
    """The one whose message names them."""
    out_of_retries: bool
    """Flux will not try again until the release is reset, or its spec, chart or values change."""


def reported_failure(obj: FluxObject) -> Failure | None:
    """None if the latest spec has not failed, or has failed in a way that we cannot explain.

    The causes of an object that is `remote` are on the cluster that its `kubeConfig` names.
    """
    ready, stalled = current(obj, "Ready"), current(obj, "Stalled")
    out_of_retries = bool(stalled and stalled.status == "True")
    if not ready or ready.status == "True" or (ready.status == "Unknown" and not out_of_retries):
        return None
    # Only Released says what went wrong after a rollback or uninstall, when Ready repeats Remediated. The
    # same goes for a stalled release that has since waited for something, which leaves Ready at Unknown.
    remediated = current(obj, "Remediated")
    masked = ready.status == "Unknown" or (remediated and remediated.reason == ready.reason)
    condition = current(obj, "Released") if masked else ready
    return Failure(condition.causes, condition, out_of_retries) if condition and condition.causes else None
