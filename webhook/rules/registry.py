"""Every rule, and how each is checked. A rule's file declares it here, so there is no list to keep."""

import importlib
import pkgutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple, TypeVar

import webhook.rules
from webhook.kinds import FLUX_KINDS
from webhook.model.findings import Finding
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json
from webhook.model.objects import FluxObject
from webhook.model.rule import Rule
from webhook.model.settings import Settings
from webhook.rules.graph.index import ClusterIndex


class Context(NamedTuple):
    """What a check may know besides its object."""

    cluster: ClusterIndex
    """It may lack the object, or hold an older copy of it."""
    settings: Settings
    now: float | None = None
    """Only the audit has a clock."""
    in_files: bool = False
    """The object comes from a file, so no CRD has checked it."""
    whole_cluster: bool = False
    """The caller searches the whole cluster for deadlocks itself, which finds each only once."""


FluxCheck = Callable[[FluxObject, Context], Iterable[Finding]]
ManifestCheck = Callable[[Kind, Json, Context], Iterable[Finding]]
Check = TypeVar("Check")

_rules: dict[str, Rule] = {}
_flux_checks: dict[Rule, FluxCheck] = {}
_manifest_checks: dict[Rule, ManifestCheck] = {}


def declare(rule: Rule) -> Rule:
    if rule.name in _rules:
        raise ValueError(f"two files declare the rule {rule.name}")
    _rules[rule.name] = rule
    return rule


def flux_check(rule: Rule) -> Callable[[FluxCheck], FluxCheck]:
    """Run the decorated function on the rule's Kustomizations and HelmReleases, written or stored."""
    if not any(kind in FLUX_KINDS for kind in rule.kinds):
        raise ValueError(f"the rule {rule.name} has no Kustomizations or HelmReleases: use @manifest_check")
    return lambda check: _register(_flux_checks, rule, check)


def manifest_check(rule: Rule) -> Callable[[ManifestCheck], ManifestCheck]:
    """Run the decorated function on the objects of the rule's other kinds, written or stored."""
    if all(kind in FLUX_KINDS for kind in rule.kinds):
        raise ValueError(f"the rule {rule.name} has only Kustomizations or HelmReleases: use @flux_check")
    return lambda check: _register(_manifest_checks, rule, check)


def _register(checks: dict[Rule, Check], rule: Rule, check: Check) -> Check:
    if rule in checks:
        raise ValueError(f"the rule {rule.name} already has a check of this sort: join the two")
    checks[rule] = check
    return check


@cache
def all_rules() -> Mapping[str, Rule]:
    """By name, and in that order. The first call imports every file under `rules/`."""
    for module in pkgutil.walk_packages(webhook.rules.__path__, "webhook.rules."):
        importlib.import_module(module.name)
    return dict(sorted(_rules.items()))


def run_flux_checks(obj: FluxObject, context: Context) -> Iterator[Finding]:
    for rule in _rules_for(obj.kind):
        if check := _flux_checks.get(rule):
            yield from check(obj, context)


def run_manifest_checks(kind: Kind, obj: Json, context: Context) -> Iterator[Finding]:
    for rule in _rules_for(kind):
        if check := _manifest_checks.get(rule):
            yield from check(kind, obj, context)


@cache
def _rules_for(kind: Kind) -> tuple[Rule, ...]:
    return tuple(rule for rule in all_rules().values() if kind in rule.kinds)
