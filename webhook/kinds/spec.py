"""What a kind can declare about itself."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto

from webhook.model.kinds import Kind
from webhook.model.names import Mode
from webhook.model.objects import FluxObject


class Injection(Enum):
    """Something that fluxward adds to an object. `rules/inject/` adds each, and takes it out again."""

    DEPENDENCY_MODE = auto()
    """The mode and its `readyExpr`, and the least gap between wake-ups."""
    RETRY_INTERVAL = auto()
    STATUS_HEARTBEAT = auto()
    RESYNC_PERIOD = auto()
    SCHEDULE = auto()
    PROVIDER_GUARD = auto()
    """A `dependsOn` entry that waits for the first export of each provider that the object names."""


@dataclass(frozen=True, kw_only=True)
class StatusWrites:
    """What moves in a kind's status although nothing has happened."""

    stamps_resync: bool = False
    """Its controller sets `status.lastResync` on every pass."""
    moves_transition_times: bool = False
    """Its controller sets each condition's `lastTransitionTime` on every pass."""
    unstable_hash: bool = False
    """Its `status.hash` is of its spec and its `valuesFrom` values, as JSON with keys in random order."""
    phase_condition: str = ""
    """The condition whose message only names the phase of a run."""


@dataclass(frozen=True, kw_only=True)
class Reconciler:
    """The controller of a kind that applies other objects."""

    name: str
    workers: int
    """Its default `--concurrent`."""
    backs_off: bool
    """It retries a failure after pauses that grow to 15 minutes, and not after `retryInterval`."""
    is_ready: Callable[[FluxObject], bool]
    """Whether an object is Ready at its present generation."""


class FluxKind(ABC):
    """How Flux treats a kind whose objects can depend on each other."""

    controller: str
    ready_exprs: Mapping[Mode, str]
    """The CEL that each relaxed mode compiles to. `passed_once` and `last_run_failed` are it in Python."""
    former_ready_exprs: tuple[tuple[Mode, str], ...] = ()
    """What earlier releases compiled them to. An object keeps that until its next write."""
    ordered_by_revision: bool
    """On one source, a strict dependency must have applied the source's revision."""
    needs_current_source: bool
    """An artifact from an earlier spec of its source will not do."""
    forgets_failure_in_retry: bool
    """After some failures, its status shows nothing of them while the next try runs."""
    gives_up: bool
    """It stalls once its retries are used up, until someone resets it."""
    timeout_bounds_run: bool

    @abstractmethod
    def passed_once(self, obj: FluxObject) -> bool:
        """Whether it has ever been applied and found healthy."""

    @abstractmethod
    def last_run_failed(self, obj: FluxObject) -> bool:
        """Whether its status shows a failure anywhere but in the Ready condition."""

    @abstractmethod
    def timeout(self, obj: FluxObject) -> float:
        """In seconds: that of the Helm action under way, or else `spec.timeout` or its default."""


@dataclass(frozen=True, kw_only=True)
class Rendering:
    """The part that a kind plays when `check` renders a repository."""

    builds_path: bool = False
    """It applies the folder `spec.path` of its source."""
    has_templates: bool = False
    """It applies the templates in its own spec."""
    gives_inputs: bool = False
    """It gives inputs to such templates."""
    gives_variables: bool = False
    """`postBuild.substituteFrom` can name it."""
    confidential: bool = False
    """Its values are never read."""
    is_git: bool = False
    """It is a source that an address and a branch identify, as they do a checkout."""
    is_generated: bool = False
    """It is a source whose artifact another object makes out of other sources."""
    is_chart_index: bool = False
    """It is a source that lists charts, and has no files to build."""
    omits_links: bool = False
    """It is a source whose artifact never holds a symlink, nor what one leads to."""
    text_fields: tuple[str, ...] = ()
    """Fields that the API server takes only as text, and that often get a variable. `*` is every key."""


@dataclass(frozen=True, kw_only=True)
class KindSpec:
    kind: Kind
    short_name: str = ""
    """What kubectl and flux accept in place of its name. Every kind that applies other objects has one."""
    judged: bool = False
    """The hooks review its writes, or the writes to its status."""
    injections: tuple[Injection, ...] = ()
    woken: bool = False
    """The leader may set `reconcile.fluxcd.io/requestedAt` on it."""
    command: str = ""
    """The upstream command for a verb such as `resume`, which stands for `{}`. The name follows it."""
    reconciler: Reconciler | None = None
    """Only for the kinds that apply other objects."""
    status_writes: StatusWrites | None = None
    """None if every status write is stored."""
    flux: FluxKind | None = None
    rendering: Rendering = Rendering()
