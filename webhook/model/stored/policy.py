"""The FluxwardPolicy, as people write it. The CRD is generated from these classes."""

import re
from collections.abc import Mapping
from datetime import date, datetime, tzinfo
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictBool,
    StrictInt,
    ValidationError,
    WithJsonSchema,
    model_validator,
)
from pydantic.alias_generators import to_camel

from webhook.errors import FluxwardError
from webhook.model.cron import check_cron, check_time_zone, load_zone
from webhook.model.findings import quote
from webhook.model.kube.duration import parse_duration, positive_duration
from webhook.model.kube.selectors import has_labels
from webhook.model.names import OFF, Action, Guard, Mode
from webhook.model.rule import Field as FieldPath
from webhook.model.rule import field_name

OWNER_NAMESPACE = "<owner>"
# Flux Operator's default reconcile timeout. It stalls on a non-zero window shorter than two of them.
PROVIDER_TIMEOUT = 120.0

# The pattern in Flux's CRDs. A duration that we copy into a spec must match it, or we would cause a 422.
_FLUX_DURATION = re.compile(r"([0-9]+(\.[0-9]+)?(ms|s|m|h))+")
_LABEL_VALUE = re.compile(r"[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?")

_GROUP_KIND = re.compile(r"([a-z0-9][-a-z0-9.]*/)?[A-Z][A-Za-z0-9]*")
_MOMENT = re.compile(
    r"[2-8][0-9]{3}-[0-9]{2}-[0-9]{2}([T ][0-9]{2}:[0-9]{2}(:[0-9]{2})?(Z|[+-][0-9]{2}:[0-9]{2})?)?"
)
# kustomize writes an unquoted `2026-12-20` or `2026-12-20 18:00:00` back as a time in UTC, in this form.
_REWRITTEN = re.compile(r"[-0-9]{10}T[:0-9]{8}Z")
_REWRITTEN_DATE = "T00:00:00Z"


class PolicyError(FluxwardError):
    """A policy that cannot be used. The message names each bad field."""

    def __init__(self, *args: object, field: FieldPath = ()) -> None:
        super().__init__(*args)
        self.field = field
        """The first of them."""


def _duration(value: str) -> str:
    if not _FLUX_DURATION.fullmatch(value) or (positive_duration(value) or 0) < 0.001:
        raise ValueError(f"{quote(value)} is not a duration above zero. Use units ms, s, m or h, as in 1h30m")
    return value


def _requeue_after(value: str) -> str:
    try:
        return value if value in ("auto", OFF) else _duration(value)
    except ValueError as error:
        raise ValueError(f"{error}, or use auto or off") from None


def _window(value: str) -> str:
    if parse_duration(value) != 0 or not _FLUX_DURATION.fullmatch(value):
        _duration(value)
    if 0 < (parse_duration(value) or 0) < 2 * PROVIDER_TIMEOUT:
        raise ValueError(f"{value} is less than twice Flux Operator's timeout. Use 4m or more")
    return value


def _window_name(value: str) -> str:
    if not _LABEL_VALUE.fullmatch(value):
        raise ValueError("a window's name goes in a label. Use up to 63 letters, digits, '-', '_' and '.'")
    return value


def _freeze_name(value: str) -> str:
    if not _LABEL_VALUE.fullmatch(value):
        raise ValueError("use up to 63 letters, digits, '-', '_' and '.'")
    return value


def _group_kind(value: str) -> str:
    if not _GROUP_KIND.fullmatch(value):
        raise ValueError(
            f"{quote(value)} is not a kind. Write its group and its name, as in postgresql.cnpg.io/Cluster, "
            "or only the name of a core kind, as in Secret"
        )
    return value


def _moment(value: str) -> str:
    try:
        if _MOMENT.fullmatch(value) and datetime.fromisoformat(value):
            return value
    except ValueError:
        pass
    raise ValueError(
        f'{quote(value)} is not a date or a time. Write "2026-12-20" or "2026-12-20T18:00:00+09:00"'
    )


# YAML reads a bare `off` as false, so a field that takes `off` takes false too, and has no type in the CRD.
_BareOff = BeforeValidator(lambda value: OFF if value is False else value)
_UNTYPED = {"x-kubernetes-preserve-unknown-fields": True}
ActionField = Annotated[Action, _BareOff, WithJsonSchema(_UNTYPED | {"enum": [*map(str, Action), False]})]
Duration = Annotated[str, AfterValidator(_duration)]
# Some YAML parsers read an unquoted date as a date.
_DateAsText = BeforeValidator(lambda value: value.isoformat() if isinstance(value, date) else value)
Moment = Annotated[str, _DateAsText, AfterValidator(_moment)]
Depth = Annotated[StrictInt, Field(ge=1, le=10_000)]


class _PolicySection(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel, extra="forbid", frozen=True, use_attribute_docstrings=True
    )

    @model_validator(mode="before")
    @classmethod
    def _null_is_unset(cls, value: Any) -> Any:
        """The API server drops a key with no value, so a file reads the same way."""
        if isinstance(value, dict):
            return {key: item for key, item in value.items() if item is not None}
        return value


class GraphLimits(_PolicySection):
    """Cycles and chain depth."""

    action: ActionField = Action.ENFORCE
    """What the cycle, depth and dependency-limit rules do: enforce, warn, audit or off."""
    max_depth: Depth = 50
    """The most objects on one dependsOn path."""
    warn_depth: Depth = 10
    """A path with more objects than this gets a warning."""
    helm_upgrades: ActionField = Action.WARN
    """The action when any step of a ResourceSet but the last closes a cycle through an older edge of the same
    set. Unless it is off at the top of the policy, the record of every Helm release is judged too, and that
    holds its secrets."""


class GraphPolicy(GraphLimits):
    """Cycles and chain depth."""

    appliers: tuple[str, ...] = ("flux-system", OWNER_NAMESPACE)
    """Who may have a whole commit judged at once. Each entry is a service account's namespace or a full
    user name, and may hold *. <owner> is the namespace of the Kustomization, HelmRelease or ResourceSet."""


class InjectPolicy(_PolicySection):
    """Annotations and fields that fluxward adds."""

    enabled: StrictBool = True
    """False injects none of the following. Windows and dashboards.minResyncPeriod still apply."""
    dependency_mode: Mode = Mode.STRICT
    """The mode of objects that set none."""
    allowed_modes: tuple[Mode, ...] = tuple(Mode)
    """The modes that objects may use. strict is always allowed, and stands in for a mode that is not."""
    requeue_after: Annotated[str, _BareOff, AfterValidator(_requeue_after), WithJsonSchema(_UNTYPED)] = "auto"
    """The least gap between wake-ups, for objects that set none: auto, off or a duration."""
    retry_interval: Duration | None = None
    """Fills in spec.retryInterval of Kustomizations that have none."""


class StatusPolicy(_PolicySection):
    """Dropping status writes that say nothing."""

    enabled: StrictBool = True
    """False stores every status write."""
    heartbeat: Duration = "30m"
    """How old the stored lastResync may get."""
    flux: StrictBool = False
    """Also drop the no-op status writes of Kustomizations and HelmReleases."""


class DashboardPolicy(_PolicySection):
    """GrafanaDashboards."""

    min_resync_period: Duration | None = None
    """Raises a shorter spec.resyncPeriod to between 100 and 120% of this."""


class PrunePolicy(_PolicySection):
    """What a Kustomization may delete, and when."""

    guard: Guard = Guard.NONE
    """With moves, a move or a rename deletes nothing, and deletions go in reverse order. With confirm,
    deleting what holds data also waits for a person."""
    kinds: tuple[Annotated[str, AfterValidator(_group_kind)], ...] = ()
    """More kinds that hold data, such as postgresql.cnpg.io/Cluster."""


class TenantPolicy(_PolicySection):
    """What the tenant rules allow. They are off until lint turns them on."""

    shared_namespaces: tuple[str, ...] = ()
    """The other namespaces that cross-namespace-ref lets an object name: names, or patterns with *."""
    allow_kube_config: StrictBool = False
    """True makes cross-namespace-ref allow spec.kubeConfig, which leads to another cluster."""
    allow_cross_namespace_import: StrictBool = False
    """True makes cross-namespace-ref allow that field of grafana-operator's kinds."""
    min_interval: Duration = "1m"
    """The shortest interval that short-interval allows."""
    source_urls: tuple[str, ...] = ()
    """The addresses that source-not-allowed lets a source have: whole ones, or patterns with *."""


class Switch(_PolicySection):
    enabled: StrictBool = True
    """False turns it off."""


class WakePolicy(Switch):
    reset_stalled: StrictBool = False
    """Also reset a HelmRelease that has run out of retries, once the cause of its failure has gone."""


class ScheduleEntry(_PolicySection):
    cron: Annotated[str, AfterValidator(check_cron)]
    """When the window opens: five fields, as Flux Operator reads them."""
    time_zone: Annotated[str, AfterValidator(check_time_zone)] = "UTC"
    """An IANA time zone."""
    window: Annotated[str, AfterValidator(_window)] = "0s"
    """How long it stays open. Zero restricts nothing."""


class ObjectMatch(_PolicySection):
    """Which objects it is for. An object must match both fields, where given."""

    namespaces: tuple[str, ...] = ()
    """Names, or patterns with *."""
    labels: dict[str, str] = Field(default_factory=dict)
    """Labels of the object itself. An override that has these cannot loosen an enforced rule."""

    def selects(self, namespace: str, labels: Mapping[str, Any]) -> bool:
        if self.namespaces and not any(fnmatchcase(namespace, pattern) for pattern in self.namespaces):
            return False
        return has_labels(self.labels, labels)


class Freeze(_PolicySection):
    """A period in which the Kustomizations and HelmReleases that it matches are held."""

    name: Annotated[str, AfterValidator(_freeze_name)]
    """Shown on everything that it holds."""
    from_: Moment = Field(alias="from")
    """When it begins: a time with an offset, or a date or local time in timeZone."""
    until: Moment
    """When it ends. That moment is not included."""
    time_zone: Annotated[str, AfterValidator(check_time_zone)] | None = None
    """An IANA time zone, for a from or until that has no offset."""
    match: ObjectMatch = ObjectMatch()

    @model_validator(mode="after")
    def _is_a_period(self) -> Self:
        for name, value in (("from", self.from_), ("until", self.until)):
            if not (self.time_zone or datetime.fromisoformat(value).tzinfo):
                raise ValueError(f"{name} {quote(value)} has no offset. Add one, or set timeZone")
        if self.ends <= self.begins:
            raise ValueError(
                "until must be later than from. It is not included, so for one day give the next"
            )
        return self

    @property
    def begins(self) -> float:
        return self._period[0]

    @property
    def ends(self) -> float:
        return self._period[1]

    @cached_property
    def _period(self) -> tuple[float, float]:
        """Midnight in UTC beside a timeZone is a date that kustomize rewrote, unless no period is left."""
        begins, ends = (
            self._seconds(value.removesuffix(_REWRITTEN_DATE) if self.time_zone else value)
            for value in (self.from_, self.until)
        )
        return (begins, ends) if begins < ends else (self._seconds(self.from_), self._seconds(self.until))

    @property
    def ambiguous_times(self) -> dict[str, str]:
        """By field: each time that is read as UTC, but may have been written as another time in timeZone."""
        fields = (("from", self.from_, self.begins), ("until", self.until, self.ends))
        return {
            name: value
            for name, value, seconds in fields
            if self.time_zone and _REWRITTEN.fullmatch(value) and seconds != self._seconds(value[:-1])
        }

    @property
    def zone(self) -> tzinfo:
        offset = None if self.time_zone else datetime.fromisoformat(self.until).tzinfo
        return offset or load_zone(self.time_zone or "UTC")

    def _seconds(self, value: str) -> float:
        moment = datetime.fromisoformat(value)
        return moment.replace(tzinfo=moment.tzinfo or self.zone).timestamp()


class Sections(_PolicySection):
    """The settings that an override can change."""

    graph: GraphLimits = GraphLimits()
    inject: InjectPolicy = InjectPolicy()
    status: StatusPolicy = StatusPolicy()
    dashboards: DashboardPolicy = DashboardPolicy()
    prune: PrunePolicy = PrunePolicy()
    tenants: TenantPolicy = TenantPolicy()
    wake: WakePolicy = WakePolicy()
    """Waking an object once what it waits for is there."""
    audit: Switch = Switch()
    """Reporting on stored objects."""
    lint: dict[str, ActionField] = Field(default_factory=dict)
    """Rule name to action: enforce, warn, audit or off."""


class Override(Sections):
    """Other settings for some objects. Fields that it leaves out stay as they were."""

    match: ObjectMatch = ObjectMatch()
    window: str | None = None
    """One of spec.windows, imposed on Kustomizations and HelmReleases. It wins over their label."""


class PolicySpec(Sections):
    """Every field is optional."""

    audit_only: StrictBool = False
    """Deny nothing and change nothing: enforced rules only warn, and every mutation is off."""
    graph: GraphPolicy = GraphPolicy()
    windows: dict[Annotated[str, AfterValidator(_window_name)], tuple[ScheduleEntry, ...]] = Field(
        default_factory=dict
    )
    """Delivery windows by name, for the fluxward.io/window label. An empty list is always open."""
    freezes: tuple[Freeze, ...] = ()
    """Periods in which matching Kustomizations and HelmReleases are held, whatever their window."""
    overrides: tuple[Override, ...] = ()
    """In order; a later one wins."""


class FluxwardPolicy(_PolicySection):
    """The cluster's rules for fluxward. The one named "default" is in force."""

    api_version: Literal["fluxward.io/v1alpha1"] = "fluxward.io/v1alpha1"
    kind: Literal["FluxwardPolicy"] = "FluxwardPolicy"
    metadata: dict[str, Any] = Field(default_factory=dict)
    spec: PolicySpec = PolicySpec()
    status: Any = None


def describe(error: ValidationError) -> str:
    """The first few problems of a validation, each after its field. Values are left out."""
    problems = []
    for problem in error.errors(include_url=False, include_input=False)[:5]:
        field = field_name(problem["loc"]).removesuffix(".[key]") or "the document"
        if problem["type"] == "extra_forbidden":
            problem["msg"] = "unknown field. Check its spelling and indentation"
        elif problem["type"] == "model_type":
            problem["msg"] = "Input should be a mapping"
        problems.append(f"{field}: {problem['msg'].removeprefix('Value error, ')}")
    return "; ".join(problems)
