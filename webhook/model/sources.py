"""The sources, ConfigMaps and Secrets that Flux objects draw on, cut down to whether they are there."""

from dataclasses import dataclass
from typing import NamedTuple

from webhook.model.flux_status import Condition
from webhook.model.objects import Target


@dataclass(slots=True)
class Source:
    version: int
    generation: int
    revision: str
    """Of its artifact. Empty while it has none."""
    static: bool
    """An OCI HelmRepository, which is only an address and never has an artifact."""
    current: bool
    """Its latest spec has been reconciled and it has not stalled, which helm-controller insists on."""
    suspended: bool
    terminating: bool
    request: str
    handled_request: str
    trouble: Condition | None
    """Its Ready condition, if that is False."""
    repository: Target | None
    """What a HelmChart is built from."""
    fetched_at: float | None = None
    """When it got its artifact."""
    suspended_since: float | None = None
    failing_since: float | None = None
    """From FetchFailed, which a retry does not reset as it does Ready."""
    stalled: bool = False


class Config(NamedTuple):
    """A ConfigMap or Secret, as far as its metadata tells."""

    version: int
    keys: tuple[str, ...] | None
    """From managedFields, which name the keys and hold no values. None if it has no managedFields."""
    watched_by_flux: bool


class ObjectHealth(NamedTuple):
    """Any other object that something waits for, such as a Deployment."""

    ready: bool
    reason: str = ""
    message: str = ""
    since: float | None = None
    failed: bool = False
    """It reports an error, and is not merely still rolling out."""


class ControllerStatus(NamedTuple):
    """What the Deployment of one of Flux's controllers says of it."""

    workers: int | None
    """Its `--concurrent`, if that is set."""
    down: ObjectHealth | None
    """Why it has no ready pod. None if it has one."""
