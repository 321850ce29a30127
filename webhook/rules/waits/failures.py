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
    ready = current(obj, "Ready")
    if not ready or ready.status != "False":
        return None
    # After a Helm rollback or uninstall, Ready repeats Remediated, and only Released says what went wrong.
    remediated = current(obj, "Remediated")
    condition = current(obj, "Released") if remediated and remediated.reason == ready.reason else ready
    if not condition or not condition.causes:
        return None
    stalled = current(obj, "Stalled")
    return Failure(condition.causes, condition, bool(stalled and stalled.status == "True"))
