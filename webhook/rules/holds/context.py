"""All that a decision about holds depends on, including whether the hooks would protect one."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from webhook.kinds import KINDS_BY_NAME, flux_kind
from webhook.kinds.sources import SOURCE_KINDS
from webhook.model import names
from webhook.model.kube.duration import parse_time
from webhook.model.kube.raw import Json, entries, labels_of, mapping, namespace_of, text
from webhook.model.kube.selectors import selects
from webhook.model.objects import FluxObject, Target, owners_of
from webhook.model.stored.hold import hold_of
from webhook.model.stored.policy import PolicySpec
from webhook.rules.graph.index import ClusterIndex

_NAME_LABEL = "kubernetes.io/metadata.name"
_HOOKS = (names.HOLD_HOOK, names.HOLD_GUARD_HOOK)


@dataclass
class Coverage:
    hooks: list[Json]
    """Those of the hold hook and the hold guard that are registered."""
    appliers: tuple[Target, ...] = ()
    """What applies fluxward, by the labels on its webhook configurations."""
    namespace_labels: Mapping[str, Json] = field(default_factory=dict)
    """Needed only if `selects_by_label`."""
    fenced: bool = False
    """The fence is registered, so an object need not be suspended to be kept from running."""
    assumed: bool = False
    """For a preview: take the hooks to be armed, and those that are not known to be the shipped ones."""

    @classmethod
    def of(cls, configurations: Iterable[Json]) -> "Coverage":
        listed = list(configurations)
        hooks = [hook for item in listed for hook in entries(item, "webhooks")]
        return cls(
            [hook for hook in hooks if hook.get("name") in _HOOKS],
            tuple({owner: None for item in listed for owner in owners_of(labels_of(item))}),
            fenced=any(hook.get("name") == names.FENCE_HOOK for hook in hooks),
        )

    @property
    def armed(self) -> bool:
        active = [hook for hook in self.hooks if hook.get("rules") and text(hook, "clientConfig", "caBundle")]
        return self.assumed or len(active) == len(_HOOKS)

    @property
    def selects_by_label(self) -> bool:
        """The shipped selectors need only a namespace's name."""
        selectors = [mapping(hook, "namespaceSelector") for hook in self.hooks]
        keys = {key for selector in selectors for key in mapping(selector, "matchLabels")}
        keys |= {
            text(item, "key") for selector in selectors for item in entries(selector, "matchExpressions")
        }
        return bool(keys - {_NAME_LABEL})

    def skips(self, obj: FluxObject) -> bool:
        namespace = namespace_of(obj.ref)
        if self.assumed and not self.hooks:
            return namespace == names.NAMESPACE
        labels = {**self.namespace_labels.get(namespace, {}), _NAME_LABEL: namespace}
        return not all(
            selects(mapping(hook, "namespaceSelector"), labels)
            and selects(mapping(hook, "objectSelector"), obj.labels)
            for hook in self.hooks
        )


# helm-controller adds this much of an OCI artifact's digest to the chart's version.
_SHORT_DIGEST = 12


class PolicyStanding(Enum):
    STORED = auto()
    """It is the FluxwardPolicy, or the last good one while that is invalid or has only just gone."""
    ABSENT = auto()
    """There is none, so the defaults or the `--policy` file are in force."""
    UNKNOWN = auto()
    """The same, but only because this replica has seen no good one yet. That ends no hold."""


@dataclass
class HoldContext:
    cluster: ClusterIndex
    policy: PolicySpec
    now: float
    coverage: Coverage
    policy_appliers: tuple[Target, ...] = ()
    related: dict[Target, Json | None] = field(default_factory=dict)
    """The few sources and ConfigMaps that bear on a decision. None for one that is missing or hidden."""
    unread: set[Target] = field(default_factory=set)
    """What was asked for and is not in `related`. Whoever decides reads these, and decides again."""
    standing: PolicyStanding = PolicyStanding.STORED

    def look_up(self, target: Target) -> Json | None:
        if target not in self.related:
            self.unread.add(target)
        return self.related.get(target)

    def appliers_of(self, target: Target) -> tuple[Target, ...]:
        return owners_of(labels_of(self.look_up(target) or {}))

    def waiting_change(self, obj: FluxObject) -> str | None:
        """What the object would take if it ran now, or None if its source could not be read."""
        source = obj.artifact_source
        is_source = source is not None and KINDS_BY_NAME.get(source.kind) in SOURCE_KINDS
        revision = (
            text(self.look_up(source), "status", "artifact", "revision") if source and is_source else ""
        )
        changes = ["a spec change"] if has_new_spec(obj) else []
        if revision and not was_attempted(revision, last_attempt(obj)):
            changes.append(f"revision {revision}")
        changes += (f"a change to {target}" for target in self._changed_inputs(obj))
        return " and ".join(changes) if changes or revision else None

    def _changed_inputs(self, obj: FluxObject) -> Iterator[Target]:
        hold = hold_of(obj)
        last_run = (hold.reconciled or hold.since) if hold else obj.reconciled
        if last_run is None:
            return
        for target in dict.fromkeys((*(item.target for item in obj.inputs), *obj.optional_inputs)):
            writes = entries(self.look_up(target), "metadata", "managedFields")
            times = (parse_time(item.get("time")) for item in writes if "f:data" in mapping(item, "fieldsV1"))
            if any(time and time > last_run for time in times):
                yield target


def has_new_spec(obj: FluxObject) -> bool:
    if hold := hold_of(obj):
        return 0 < hold.generation < obj.generation
    # After a run Flux stores Ready's generation a moment before the status's own.
    ready = obj.progress.condition("Ready")
    return ready is not None and obj.generation not in (ready.generation, obj.progress.observed_generation)


def last_attempt(obj: FluxObject) -> str:
    """helm-controller notes a chart as attempted even if the fence has kept it from upgrading."""
    status = obj.progress
    if status.chart_version not in ("", status.attempted) and not flux_kind(obj.kind).last_run_failed(obj):
        return status.chart_version
    # With DisableChartDigestTracking, only the digest ties a version to a tag such as `latest`.
    return status.attempted_digest or status.attempted or status.applied


def was_attempted(revision: str, attempted: str) -> bool:
    """A HelmRelease notes a chart's version, where its source says `tag@sha256:digest`."""
    _, has_digest, digest = revision.rpartition(":")
    return attempted in (revision, revision.partition("@")[0]) or bool(
        has_digest and attempted.endswith((digest, digest[:_SHORT_DIGEST]))
    )
