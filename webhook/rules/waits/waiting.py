"""What an object is waiting for, and which of those things are not there. The waker and `why` share this."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from webhook.kinds import flux_kind
from webhook.kinds.sources import Config, ControllerStatus, ObjectHealth, Source
from webhook.model.flux_status import Condition
from webhook.model.kube.raw import name_of
from webhook.model.names import Mode
from webhook.model.objects import FluxObject, Input, Target
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.waits.readiness import DEPENDENCY_NOT_READY, edge_modes, is_behind, is_failing, passes


class Wait(StrEnum):
    """What Flux says that an object waits for."""

    DEPENDENCY = "dependency"
    SOURCE = "source"
    VALUES = "values"


class Lack(Enum):
    MISSING = auto()
    NOT_READY = auto()
    OLD_REVISION = auto()
    MISSING_KEY = auto()


class Obstacle(NamedTuple):
    target: Target
    lack: Lack


@dataclass
class WaitContext:
    """The part of a cluster that bears on waiting."""

    cluster: ClusterIndex
    sources: dict[Target, Source] = field(default_factory=dict)
    configs: dict[Target, Config] = field(default_factory=dict)
    hidden: set[str | Target] = field(default_factory=set)
    """Whole kinds, by name, and single objects that we may not read. They may or may not exist."""
    retrying: set[Target] = field(default_factory=set)
    """Kustomizations that were seen to fail, and have not finished another try."""
    health: dict[Target, ObjectHealth | None] = field(default_factory=dict)
    """The objects of other kinds that were read. None stands for one that does not exist."""
    inventories: dict[Target, tuple[Target, ...]] = field(default_factory=dict)
    """What each running object health-checks."""
    controllers: dict[str, ControllerStatus] = field(default_factory=dict)
    """By name. Only commands read these, `health` and `inventories`; the server does not."""
    blamed_before: dict[Target, dict[Target, str]] = field(default_factory=dict)
    """What failed each object's health checks, which its status forgets in a retry. The leader keeps it."""

    def note_outcome(self, target: Target, obj: FluxObject | None) -> None:
        if obj and flux_kind(obj.kind).forgets_failure_in_retry and is_failing(obj):
            self.retrying.add(target)
        elif not (obj and obj.progress.says("Ready", "Unknown")):
            self.retrying.discard(target)

    def sees(self, target: Target) -> bool:
        return target.kind not in self.hidden and target not in self.hidden

    def source_of(self, obj: FluxObject) -> Source | None:
        target = obj.artifact_source
        return self.sources.get(target) if target else None

    def revision_for(self, obj: FluxObject) -> str:
        source = self.source_of(obj)
        return source.revision if source else ""


def current(obj: FluxObject, name: str) -> Condition | None:
    """A condition, unless it is about an earlier spec. The top-level observedGeneration lags in a wait."""
    condition = obj.progress.condition(name)
    return condition if condition and condition.generation in (0, obj.generation) else None


def reported_wait(obj: FluxObject) -> Wait | None:
    """None for an object that is ready, running or failed, or whose latest spec Flux has yet to look at."""
    ready = current(obj, "Ready")
    if not ready or ready.status != "False":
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


def reported_inputs(obj: FluxObject) -> list[Input]:
    """The inputs that Flux's message names. It stops at the first that it lacks."""
    ready = obj.progress.condition("Ready")
    return [item for item in obj.inputs if ready and _names(ready.message.lower(), item.target)]


def _names(message: str, target: Target) -> bool:
    kind, name = target.kind.lower(), name_of(target.ref)
    phrases = (
        f'{kind}s "{name}" not found',
        f'{kind} "{name}" not found',
        f"substitute from '{kind}/{name}'",
        f"{kind} chart values reference '{target.ref}'",
    )
    return any(phrase in message for phrase in phrases)


def dependency_obstacles(obj: FluxObject, context: WaitContext) -> Iterator[Obstacle]:
    """A user's own readyExpr cannot be judged here, so such a dependency need only exist."""
    objects, revision = context.cluster[obj.kind].objects, context.revision_for(obj)
    for ref, mode in edge_modes(obj).items():
        dependency = objects.get(ref)
        if dependency is None:
            yield Obstacle(Target(obj.kind.name, ref), Lack.MISSING)
        elif mode and not passes(mode, dependency):
            yield Obstacle(dependency.target, Lack.NOT_READY)
        elif mode is Mode.STRICT and is_behind(dependency, obj, revision):
            yield Obstacle(dependency.target, Lack.OLD_REVISION)


def source_obstacle(obj: FluxObject, context: WaitContext) -> Obstacle | None:
    target, source = obj.artifact_source, context.source_of(obj)
    if target is None or not context.sees(target):
        return None
    if source is None:
        return Obstacle(target, Lack.MISSING)
    usable = source.revision and (source.current or not flux_kind(obj.kind).needs_current_source)
    return None if usable else Obstacle(target, Lack.NOT_READY)


def repository_obstacle(repository: Target, context: WaitContext) -> Obstacle | None:
    """Whether a HelmChart can be built from this source."""
    source = context.sources.get(repository)
    if source is None:
        return Obstacle(repository, Lack.MISSING)
    return None if source.revision or source.static else Obstacle(repository, Lack.NOT_READY)


def waits_for_repository(chart: Source) -> bool:
    trouble = chart.trouble
    if not trouble or trouble.generation not in (0, chart.generation):
        return False
    return trouble.reason in ("SourceUnavailable", "NoSourceArtifact")


def input_obstacles(obj: FluxObject, context: WaitContext) -> Iterator[tuple[Input, Lack]]:
    # A key that a mutating webhook added has no manager, so a key counts as missing only once Flux agrees.
    blamed = (reported_inputs(obj) or obj.inputs) if reported_wait(obj) is Wait.VALUES else ()
    for item in obj.inputs:
        if not context.sees(item.target):
            continue
        config = context.configs.get(item.target)
        if config is None:
            yield item, Lack.MISSING
        elif item.key and item in blamed and config.keys is not None and item.key not in config.keys:
            yield item, Lack.MISSING_KEY


def awaited(obj: FluxObject, context: WaitContext) -> Iterator[Target]:
    """Everything whose change could end the object's wait."""
    yield from (Target(obj.kind.name, ref) for ref in obj.dependencies)
    source = context.source_of(obj)
    yield from filter(None, (obj.source, obj.artifact_source, source.repository if source else None))
    yield from (item.target for item in obj.inputs)
