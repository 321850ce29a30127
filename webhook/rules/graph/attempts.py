"""What an owner's live status says about the attempt that is applying its objects right now.

kustomize-controller, helm-controller and Flux Operator all write the owner's status before they apply, and
leave it alone from an attempt's first dry run until its last write. So that status identifies the attempt.
"""

import re
from typing import NamedTuple

from webhook.model.digests import digest
from webhook.model.kinds import POLICY
from webhook.model.kube.raw import Json, dig, entries, mapping, text
from webhook.model.names import POLICY_NAME

# Only these messages tell, while they last. helm-controller stores `lastAttemptedReleaseAction` afterwards.
_RUNNING_HELM_ACTION = re.compile(r"Running '([a-z ]+)' action")
_APPLIED_STEP = re.compile(r"Applying step (\d{1,9})/(\d{1,9})")

_POLICY_IN_INVENTORY = f"_{POLICY_NAME}_{POLICY.group}_{POLICY.name}"


class Attempt(NamedTuple):
    id: str = ""
    """Empty if the owner shows no attempt, as when it lives on another cluster."""
    installs: bool = False
    """Helm is installing the release, which therefore has no older objects."""
    has_later_steps: bool = False
    """A ResourceSet has steps to come. Flux Operator dry-runs a step only after it has written this one."""
    may_prune_policy: bool = False
    """The owner applied the FluxwardPolicy last time, and deletes what has left Git."""


def read_attempt(owner: Json | None) -> Attempt:
    if owner is None:
        return Attempt()
    status = mapping(owner, "status")
    phase = next(
        (
            condition
            for condition in entries(status, "conditions")
            if condition.get("type") == "Reconciling" and condition.get("status") == "True"
        ),
        None,
    )
    # After a failure the condition stays, with another reason, until the next attempt begins.
    running = phase is not None and phase.get("reason") == "Progressing"
    # The inventory can be large, and adds nothing.
    identity = [text(owner, "metadata", "uid"), status | {"inventory": None}]
    return Attempt(
        id=digest(identity) if running else "",
        installs=_installs(status, text(phase, "message")),
        has_later_steps=_has_later_steps(owner, text(phase, "message")),
        may_prune_policy=dig(owner, "spec", "prune") is True
        and any(entry.get("id") == _POLICY_IN_INVENTORY for entry in entries(status, "inventory", "entries")),
    )


def _installs(status: Json, phase: str) -> bool:
    if action := _RUNNING_HELM_ACTION.match(phase):
        return action[1] == "install"
    return status.get("lastAttemptedReleaseAction") == "install" and not entries(status, "history")


def _has_later_steps(owner: Json, phase: str) -> bool:
    """Flux Operator names a step once it has written it, so the one after that is being applied."""
    if step := _APPLIED_STEP.match(phase):
        return int(step[1]) + 1 < int(step[2])
    return len(entries(owner, "spec", "steps")) > 1
