"""What an object's own status says: that it is ready, waits, runs or has failed. Waking and `why` share it.

Flux spreads this over several conditions. A wait, a retry or a rollback takes over Ready, and the others
can be left over from an earlier spec.
"""

from enum import StrEnum
from typing import NamedTuple

from webhook.kinds import spec_of
from webhook.model.failure_messages import FailureCause
from webhook.model.flux_status import Condition
from webhook.model.kube.raw import name_of
from webhook.model.objects import FluxObject, Input, Target

DEPENDENCY_NOT_READY = "DependencyNotReady"


class Wait(StrEnum):
    """What Flux says that an object waits for."""

    DEPENDENCY = "dependency"
    SOURCE = "source"
    VALUES = "values"


class Summary(NamedTuple):
    """At most one of the first four holds. None does while Flux has yet to look at the latest spec."""

    ready: bool = False
    wait: Wait | None = None
    running: bool = False
    """It occupies one of its controller's workers, perhaps for an earlier spec."""
    failed: bool = False
    error: Condition | None = None
    """The condition that says what went wrong. A release keeps it during a later wait or retry."""
    stalled: bool = False
    """Flux will not try again until a release is reset, or its spec, chart or values change."""

    @property
    def causes(self) -> tuple[FailureCause, ...]:
        """What the run lacked, as far as Flux got. Those of a `remote` object are on its other cluster."""
        return self.error.causes if self.error else ()


_READY = Summary(ready=True)


def summarize(obj: FluxObject) -> Summary:
    ready = current(obj, "Ready")
    if ready is None:
        return Summary(running=obj.progress.says("Ready", "Unknown") and not obj.suspended)
    if ready.status == "True":
        return _READY
    wait = _wait(obj, ready)
    stall = current(obj, "Stalled") if obj.progress.says("Stalled", "True") else None
    # A release that stalls again after a wait is left at Ready=Unknown.
    failed = not wait and (ready.status == "False" or stall is not None)
    running = not (wait or failed or obj.suspended)
    return Summary(False, wait, running, failed, _error(obj, ready, wait, stall), stall is not None)


def is_failing(obj: FluxObject) -> bool:
    """Whether its last finished run failed, at whatever spec. This is what the CEL of `settled` sees."""
    ready, flux = obj.progress.condition("Ready"), spec_of(obj.kind).flux
    if ready and ready.status == "False" and ready.reason != DEPENDENCY_NOT_READY:
        return True
    return flux.last_run_failed(obj) if flux else obj.progress.last_run_failed


def current(obj: FluxObject, name: str) -> Condition | None:
    """A condition, unless it is about an earlier spec. The top-level observedGeneration lags in a wait."""
    condition = obj.progress.condition(name)
    return condition if condition and condition.generation in (0, obj.generation) else None


def reported_inputs(obj: FluxObject) -> list[Input]:
    """The inputs that Flux's message names. It stops at the first that it lacks."""
    ready = obj.progress.condition("Ready")
    return [item for item in obj.inputs if ready and _names(ready.message.lower(), item.target)]


def _wait(obj: FluxObject, ready: Condition) -> Wait | None:
    if ready.status != "False":
        return None
    if ready.reason == DEPENDENCY_NOT_READY:
        return Wait.DEPENDENCY
    # The other reasons are also given for a bad download, bad values or a bad build.
    absent = "not found" in ready.message
    if ready.reason == "SourceNotReady":
        return Wait.SOURCE
    if ready.reason == "ArtifactFailed" and absent and "path not found" not in ready.message:
        return Wait.SOURCE
    if ready.reason == "ValuesError" and absent and obj.inputs:
        return Wait.VALUES
    if ready.reason == "BuildFailed" and absent and reported_inputs(obj):
        return Wait.VALUES
    return None


def _error(obj: FluxObject, ready: Condition, wait: Wait | None, stall: Condition | None) -> Condition | None:
    """After a rollback or an uninstall, Ready only repeats Remediated."""
    remediated = current(obj, "Remediated")
    if ready.status == "False" and not wait and not (remediated and remediated.reason == ready.reason):
        return ready
    # A new spec that waits has not been tried yet.
    released = current(obj, "Released") if wait else obj.progress.condition("Released")
    # A failed test may be one that the release ignores.
    tested = obj.progress.condition("TestSuccess") if remediated or stall else None
    hidden = next((item for item in (released, tested) if item and item.status == "False"), remediated)
    # Flux clears Stalled when a run starts, so in a wait it may be left over.
    return hidden or (None if wait else stall)


def _names(message: str, target: Target) -> bool:
    kind, name = target.kind.lower(), name_of(target.ref)
    phrases = (
        f'{kind}s "{name}" not found',
        f'{kind} "{name}" not found',
        f"substitute from '{kind}/{name}'",
        f"{kind} chart values reference '{target.ref}'",
    )
    return any(phrase in message for phrase in phrases)
