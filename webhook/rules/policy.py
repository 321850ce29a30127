"""A policy in use: reading it, also as a later release stored it, and laying its overrides over it.

After a rollback, or during a rollout, it can have fields and rules that this release lacks. Discarding it for
that would put the defaults in force, and those enforce what the policy may have turned off.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from cachetools import FIFOCache
from pydantic import BaseModel, ValidationError

from webhook.model.findings import quote
from webhook.model.kube.duration import parse_duration
from webhook.model.kube.raw import Json, dig, labels_of, mapping, namespace_of, text
from webhook.model.names import Action, Guard, Mode
from webhook.model.rule import Field, field_name
from webhook.model.settings import Settings
from webhook.model.stored.policy import (
    DashboardPolicy,
    FluxwardPolicy,
    Override,
    PolicyError,
    PolicySpec,
    PrunePolicy,
    describe,
)
from webhook.rules.graph.depth import DEPTH
from webhook.rules.registry import all_rules

_MOST_CACHED = 1024

Section = TypeVar("Section", bound=BaseModel)


def parse_policy(document: Any) -> PolicySpec:
    """The spec of a FluxwardPolicy object. Raises PolicyError."""
    try:
        spec = FluxwardPolicy.model_validate(document).spec
    except ValidationError as error:
        raise PolicyError(describe(error), field=error.errors()[0]["loc"]) from None
    _check_window_names(spec)
    layers: list[Field] = [("spec",), *(("spec", "overrides", i) for i in range(len(spec.overrides)))]
    for where, layer in zip(layers, (spec, *spec.overrides), strict=True):
        if unknown := [name for name in layer.lint if name not in all_rules()]:
            field = (*where, "lint", unknown[0])
            problem = f"there is no rule {quote(unknown[0])}. Use one of {', '.join(all_rules())}"
            raise PolicyError(f"{field_name(field)}: {problem}", field=field)
    _check_tenant_overrides(spec)
    return spec


def _check_tenant_overrides(spec: PolicySpec) -> None:
    for index, override in enumerate(spec.overrides):
        fields: list[Field] = [("lint", name) for name in override.lint if all_rules()[name].binds_tenants]
        fields += [("tenants",)] if override.tenants.model_fields_set else []
        if fields and override.match.labels:
            field = ("spec", "overrides", index, *fields[0])
            problem = "a tenant chooses the labels that this override matches. Match by namespaces alone"
            raise PolicyError(f"{field_name(field)}: {problem}", field=field)


def _check_window_names(spec: PolicySpec) -> None:
    for index, override in enumerate(spec.overrides):
        if override.window is not None and override.window not in spec.windows:
            field: Field = ("spec", "overrides", index, "window")
            problem = f"there is no window {quote(override.window)}. Add it to spec.windows"
            raise PolicyError(f"{field_name(field)}: {problem}", field=field)
    for index, freeze in enumerate(spec.freezes):
        if any(other.name == freeze.name for other in spec.freezes[:index]):
            field = ("spec", "freezes", index, "name")
            problem = f"an earlier freeze is named {quote(freeze.name)} too. Give each its own name"
            raise PolicyError(f"{field_name(field)}: {problem}", field=field)


class Policy:
    """A valid policy, ready to answer for any object."""

    def __init__(self, spec: PolicySpec | None = None) -> None:
        self.spec = spec or PolicySpec()
        self._resolved: FIFOCache[tuple[int, ...], Settings] = FIFOCache(_MOST_CACHED)

    def settings(self, namespace: str, labels: Json) -> Settings:
        overrides = self.spec.overrides
        matched = tuple([i for i, item in enumerate(overrides) if item.match.selects(namespace, labels)])
        settings = self._resolved.get(matched)
        if settings is None:
            settings = self._resolved[matched] = self._resolve([overrides[i] for i in matched])
        return settings

    def settings_for(self, obj: Json) -> Settings:
        return self.settings(text(obj, "metadata", "namespace"), labels_of(obj))

    def prune_settings(self, owner: str, labels: Json, namespace: str) -> PrunePolicy:
        """For what a Kustomization prunes in a namespace. Most fleets keep the Kustomization in another."""
        own = self.settings(namespace_of(owner), labels).prune
        return stricter(own, self.settings(namespace, labels).prune) if namespace else own

    def guards_prunes(self) -> bool:
        layers = (self.spec, *self.spec.overrides)
        return not self.spec.audit_only and any(layer.prune.guard is not Guard.NONE for layer in layers)

    def enforces_anywhere(self, rule: str) -> bool:
        """For a rule that only warns by default."""
        return any(layer.lint.get(rule) is Action.ENFORCE for layer in (self.spec, *self.spec.overrides))

    def _resolve(self, overrides: list[Override]) -> Settings:
        # A tenant chooses an object's labels but not its namespace, so labels may only tighten.
        imposed = _layered(self.spec, [item for item in overrides if not item.match.labels])
        settings = _no_looser(_layered(self.spec, overrides), imposed)
        return _audit_only(settings) if self.spec.audit_only else settings


def _merged(base: Section, layers: Iterable[BaseModel]) -> Section:
    changes = {field: getattr(layer, field) for layer in layers for field in layer.model_fields_set}
    return base.model_copy(update=changes)


def _layered(spec: PolicySpec, overrides: list[Override]) -> Settings:
    actions = {name: rule.action for name, rule in all_rules().items()}
    for layer in (spec, *overrides):
        if "action" in layer.graph.model_fields_set:
            actions |= {
                name: layer.graph.action for name, rule in all_rules().items() if rule.set_by_graph_action
            }
        actions |= layer.lint
    inject = _merged(spec.inject, (item.inject for item in overrides))
    return Settings(
        graph=_merged(spec.graph, (item.graph for item in overrides)),
        inject=inject,
        status=_merged(spec.status, (item.status for item in overrides)),
        dashboards=_merged(spec.dashboards, (item.dashboards for item in overrides)),
        prune=_merged(spec.prune, (item.prune for item in overrides)),
        tenants=_merged(spec.tenants, (item.tenants for item in overrides)),
        wake=_merged(spec.wake, (item.wake for item in overrides)),
        audit=_merged(spec.audit, (item.audit for item in overrides)),
        actions=actions,
        allowed_modes=frozenset({Mode.STRICT, *inject.allowed_modes}),
        spec=spec,
    )


def _no_looser(settings: Settings, imposed: Settings) -> Settings:
    enforced = {rule: action for rule, action in imposed.actions.items() if action is Action.ENFORCE}
    graph: Json = {}
    if DEPTH.name in enforced:
        graph["max_depth"] = min(settings.graph.max_depth, imposed.graph.max_depth)
    if imposed.graph.helm_upgrades is Action.ENFORCE:
        graph["helm_upgrades"] = Action.ENFORCE
    return replace(
        settings,
        graph=settings.graph.model_copy(update=graph),
        dashboards=max(
            settings.dashboards,
            imposed.dashboards,
            key=lambda section: parse_duration(section.min_resync_period) or 0,
        ),
        prune=stricter(settings.prune, imposed.prune),
        actions=settings.actions | enforced,
        allowed_modes=settings.allowed_modes & imposed.allowed_modes,
    )


def stricter(one: PrunePolicy, other: PrunePolicy) -> PrunePolicy:
    if one == other:
        return one
    guard, kinds = max(one.guard, other.guard, key=list(Guard).index), dict.fromkeys(one.kinds + other.kinds)
    return one.model_copy(update={"guard": guard, "kinds": tuple(kinds)})


def _audit_only(settings: Settings) -> Settings:
    off = {"enabled": False}
    return replace(
        settings,
        inject=settings.inject.model_copy(update=off),
        status=settings.status.model_copy(update=off),
        wake=settings.wake.model_copy(update=off),
        dashboards=DashboardPolicy(),
        prune=settings.prune.model_copy(update={"guard": Guard.NONE}),
        actions={
            rule: Action.WARN if action is Action.ENFORCE else action
            for rule, action in settings.actions.items()
        },
    )


class StoredPolicy(NamedTuple):
    spec: PolicySpec
    ignored: tuple[Field, ...]
    """The fields and rule names that this release does not know."""


def parse_stored_policy(obj: Json) -> StoredPolicy:
    """Raises PolicyError if a field that this release knows has a bad value."""
    return _parse_without({"spec": obj.get("spec")}, _unknown_names(obj))


class PolicyInForce(NamedTuple):
    spec: PolicySpec | None
    """None if there is no FluxwardPolicy, or it has never been valid."""
    ignored: tuple[Field, ...] = ()
    problem: str = ""
    """Why the stored spec is not the one in force."""


def policy_in_force(stored: Json | None) -> PolicyInForce:
    """While the stored spec is invalid the last good one stays in force, which the status remembers."""
    try:
        return PolicyInForce(*parse_stored_policy(stored)) if stored else PolicyInForce(None)
    except PolicyError as error:
        return PolicyInForce(_last_good(dig(stored, "status", "inForce")), problem=str(error))


def _last_good(spec: Any) -> PolicySpec | None:
    try:
        return None if spec is None else parse_stored_policy({"spec": spec}).spec
    except PolicyError:
        return None


def parse_edited_policy(obj: Json, old: Json | None) -> StoredPolicy:
    """An unknown name that the edit adds is most likely a typo, so that one raises PolicyError."""
    stored = {_without_indexes(field) for field in _unknown_names(old or {})}
    return _parse_without(
        obj, tuple(field for field in _unknown_names(obj) if _without_indexes(field) in stored)
    )


def _parse_without(obj: Json, ignored: tuple[Field, ...]) -> StoredPolicy:
    removed = {_to_remove(field) for field in ignored}
    return StoredPolicy(parse_policy(_without(obj, removed)), ignored)


def _without(value: Any, fields: set[Field]) -> Any:
    if not fields:
        return value
    kept = {
        key: _without(item, {field[1:] for field in fields if field[0] == key})
        for key, item in (value.items() if isinstance(value, dict) else enumerate(value))
        if (key,) not in fields
    }
    return kept if isinstance(value, dict) else list(kept.values())


def _unknown_names(obj: Json) -> tuple[Field, ...]:
    document = {"spec": obj.get("spec")}
    return (*_unknown_fields(document), *_unknown_rules(document))


def _unknown_fields(document: Json) -> list[Field]:
    try:
        FluxwardPolicy.model_validate(document)
    except ValidationError as error:
        return [problem["loc"] for problem in error.errors() if problem["type"] == "extra_forbidden"]
    return []


def _unknown_rules(document: Json) -> list[Field]:
    overrides = dig(document, "spec", "overrides")
    layers: dict[Field, Any] = {("spec",): document["spec"]}
    if isinstance(overrides, list):
        layers |= {("spec", "overrides", index): layer for index, layer in enumerate(overrides)}
    return [
        (*where, "lint", name)
        for where, layer in layers.items()
        for name in mapping(layer, "lint")
        if name not in all_rules()
    ]


def _to_remove(field: Field) -> Field:
    """Without one of its conditions a `match` would take in more objects, so its whole entry goes."""
    return field[:-2] if field[-2] == "match" and isinstance(field[-3], int) else field


def _without_indexes(field: Field) -> Field:
    return tuple(step for step in field if isinstance(step, str))
