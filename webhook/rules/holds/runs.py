"""Where a run begins and ends, by what kustomize-controller and helm-controller store in the status.

Each controller stores a condition before it changes anything, and gives the run up if that write fails. The
fence's match conditions in admission/hooks/fence.py repeat `starts_run` and `is_remediating`.
"""

from webhook.kinds import flux_kind
from webhook.model.kube.raw import Json, condition_of, mapping, text
from webhook.model.objects import FluxObject

_KUSTOMIZE_BEGINS = "Fetching manifests"
# After a change of the release's name, helm-controller uninstalls with no other write than this one.
_HELM_BEGINS = "Fulfilling prerequisites"
_HELM_ACTS, _HELM_UPGRADES = "Running '", "Running 'upgrade'"
_HELM_REMEDIATES = ("Running 'uninstall'", "Running 'rollback'")
# Helm allows one timeout each for the hooks before an action, for the action, and for the hooks after it.
_TIMEOUTS, _MARGIN = 3, 30


def starts_run(obj: Json, old: Json) -> bool:
    """Whether this write to a status is the last before its controller takes up something new."""
    phase, before = (
        condition_of(mapping(obj, "status"), "Reconciling"),
        condition_of(mapping(old, "status"), "Reconciling"),
    )
    if phase.get("reason") != "Progressing":
        return False
    message, ready, was_ready = text(phase, "message"), _ready(obj), _ready(old)
    if message.startswith(_HELM_BEGINS):
        return any(phase.get(key) != before.get(key) for key in ("reason", "message", "observedGeneration"))
    if message.startswith(_HELM_UPGRADES):
        # A release that has waited or failed keeps its first condition, so its next try does not write that.
        return (was_ready, ready) == ("False", "Unknown")
    is_new = was_ready != "Unknown" or message != before.get("message")
    return message.startswith(_KUSTOMIZE_BEGINS) and ready == "Unknown" and is_new


def is_remediating(obj: FluxObject) -> bool:
    phase = obj.progress.condition("Reconciling")
    return phase is not None and phase.message.startswith(_HELM_REMEDIATES)


def run_deadline(obj: FluxObject) -> float | None:
    """When the run that is under way must be over, unless its controller has died. None if there is none."""
    phase, ready = obj.progress.condition("Reconciling"), obj.progress.condition("Ready")
    if obj.suspended or phase is None or ready is None or phase.since is None:
        return None
    # Ready stays False while Helm remediates, and True until it has found something to do.
    helm_works = phase.reason == "Progressing" and (
        phase.message.startswith(_HELM_ACTS) or (phase.message == _HELM_BEGINS and ready.status == "True")
    )
    if not (helm_works or ready.status == "Unknown"):
        return None
    return phase.since + _TIMEOUTS * flux_kind(obj.kind).timeout(obj) + _MARGIN


def is_under_way(obj: FluxObject, now: float) -> bool:
    return now < (run_deadline(obj) or 0)


def _ready(obj: Json) -> str:
    return text(condition_of(mapping(obj, "status"), "Ready"), "status")
