"""Which of the things that an object waits for are not there yet. Waking and `why` share this."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from webhook.kinds import FLUX_KINDS, flux_kind, reconciler_of
from webhook.kinds.health import ControllerStatus, ObjectHealth
from webhook.kinds.sources import Config, Source
from webhook.model.failure_messages import MissingKind
from webhook.model.names import Mode
from webhook.model.objects import OWNER_LABELS, FluxObject, Input, Requirement, Target
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.inject.modes import MODE_OF
from webhook.rules.waits.summary import Wait, is_failing, reported_inputs, summarize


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
    """What each running object health-checks, and what each deleted one has applied."""
    controllers: dict[str, ControllerStatus] = field(default_factory=dict)
    """By the Deployment's name. Only commands read these, `health`, `inventories` and the next two."""
    leftovers: dict[Target, tuple[Target, ...]] = field(default_factory=dict)
    """What Flux applied, and is still there after its deletion, with its owners. `health` has it too."""
    served: dict[MissingKind, str] = field(default_factory=dict)
    """The `apiVersion` that has a kind which some run lacked. Empty if none does."""
    blamed_before: dict[Target, dict[Target, str]] = field(default_factory=dict)
    """What failed each object's health checks, which its status forgets in a retry. The leader keeps it."""

    def note_outcome(self, target: Target, obj: FluxObject | None) -> None:
        if (
            obj
            and obj.kind in FLUX_KINDS
            and flux_kind(obj.kind).forgets_failure_in_retry
            and is_failing(obj)
        ):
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


def dependency_obstacles(obj: FluxObject, context: WaitContext) -> Iterator[Target]:
    """A user's own readyExpr cannot be judged here, so such a dependency need only exist."""
    revision = context.revision_for(obj)
    for ref, mode in edge_modes(obj).items():
        dependency = context.cluster[obj.kind].objects.get(ref)
        if (
            dependency is None
            or (mode and not passes(mode, dependency, obj))
            or (mode is Mode.STRICT and is_behind(dependency, obj, revision))
        ):
            yield Target(obj.kind.name, ref)


def typed_entries(obj: FluxObject) -> tuple[Requirement, ...]:
    """A Kustomization's or a HelmRelease's entries that name another kind, or have `ready: false`."""
    return obj.requirements if obj.requirements and obj.kind in FLUX_KINDS else ()


def typed_obstacles(obj: FluxObject, context: WaitContext) -> Iterator[Target]:
    """The same for the typed entries, as far as they name a kind that we watch."""
    for item in typed_entries(obj):
        if item.target.kind in OWNER_LABELS and context.sees(item.target):
            other = context.cluster.find(item.target)
            if other is None or (item.ready and not passes(Mode.STRICT, other)):
                yield item.target


def checked_dependencies(obj: FluxObject) -> list[Target]:
    """What a Kustomization or a HelmRelease needs more of than that it exists, whatever its kind."""
    typed = [item.target for item in typed_entries(obj) if item.ready or item.ready_expr]
    return [Target(obj.kind.name, ref) for ref in obj.dependencies] + typed


def source_obstacle(obj: FluxObject, context: WaitContext) -> Target | None:
    target, source = obj.artifact_source, context.source_of(obj)
    if target is None or not context.sees(target):
        return None
    if source is None:
        return target
    usable = source.revision and (source.current or not flux_kind(obj.kind).needs_current_source)
    return None if usable else target


def repository_obstacle(repository: Target, context: WaitContext) -> Target | None:
    """Whether a HelmChart can be built from this source."""
    source = context.sources.get(repository)
    return None if source and (source.revision or source.static) else repository


def waits_for_repository(chart: Source) -> bool:
    trouble = chart.trouble
    if not trouble or trouble.generation not in (0, chart.generation):
        return False
    return trouble.reason in ("SourceUnavailable", "NoSourceArtifact")


def input_obstacles(obj: FluxObject, context: WaitContext) -> Iterator[Input]:
    """Those that do not exist, or lack their key."""
    # A key that a mutating webhook added has no manager, so a key counts as missing only once Flux agrees.
    blamed = (reported_inputs(obj) or obj.inputs) if summarize(obj).wait is Wait.VALUES else ()
    for item in obj.inputs:
        if not context.sees(item.target):
            continue
        config = context.configs.get(item.target)
        if config is None or (
            item.key and item in blamed and config.keys is not None and item.key not in config.keys
        ):
            yield item


def awaited(obj: FluxObject, context: WaitContext) -> Iterator[Target]:
    """Everything whose change could end the object's wait."""
    yield from (Target(obj.kind.name, ref) for ref in obj.dependencies)
    yield from (item.target for item in typed_entries(obj) if item.target.kind in OWNER_LABELS)
    source = context.source_of(obj)
    yield from filter(None, (obj.source, obj.artifact_source, source.repository if source else None))
    yield from (item.target for item in obj.inputs)


def edge_modes(obj: FluxObject) -> dict[str, Mode | None]:
    """Each dependency's mode, read from what Flux will evaluate. None stands for a user's own readyExpr."""
    modes: dict[str, Mode | None] = dict.fromkeys(obj.dependencies, Mode.STRICT)
    return modes | {ref: MODE_OF.get((obj.kind, expression)) for ref, expression in obj.ready_exprs}


def passes(mode: Mode, dependency: FluxObject, dependent: FluxObject | None = None) -> bool:
    """Whether Flux lets a dependent past. For `strict`, `is_behind` must be false too.

    `once` and `settled` are each kind's `ready_exprs` over again. One table of cases tests both.
    """
    if mode is Mode.STRICT:
        return reconciler_of(dependency.kind).is_ready(dependency)
    has_release = dependent is not None and bool(dependent.progress.chart_version)
    if mode is Mode.ONCE and has_release and dependency.progress.forgot_releases:
        return True
    once = flux_kind(dependency.kind).passed_once(dependency)
    return once and (mode is Mode.ONCE or not is_failing(dependency))


def is_behind(dependency: FluxObject, dependent: FluxObject, revision: str) -> bool:
    """Kustomizations on one source go in order: the dependency must have applied the source's revision."""
    same_source = flux_kind(dependent.kind).ordered_by_revision and dependency.source == dependent.source
    return same_source and bool(revision) and dependency.progress.applied != revision
