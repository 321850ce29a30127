"""Released functions and classes whose successors take other arguments."""

from collections.abc import Iterator

from webhook.kinds.grafana import DASHBOARD
from webhook.kinds.resourceset import PROVIDER
from webhook.model.findings import Finding
from webhook.model.injected import InjectedRecord
from webhook.model.objects import FluxObject
from webhook.model.policy import PolicySpec
from webhook.model.raw import Json
from webhook.model.rule import Field, Rule
from webhook.model.settings import Settings
from webhook.repository.yaml.places import Manifest
from webhook.rules.graph.index import ClusterIndex, index_of
from webhook.rules.inject import invalid_annotation, mode_not_allowed
from webhook.rules.lint import (
    fast_resync,
    invalid_duration,
    shared_source_chain,
    slow_retry,
    sops_ambient_credentials,
    wait_deadlock,
)
from webhook.rules.policy import Policy
from webhook.rules.registry import Context, all_rules, run_flux_checks, run_manifest_checks


class _RuleLookup(type):
    def __call__(cls, value: str) -> Rule:
        if value not in all_rules():
            raise ValueError(f"{value!r} is not a valid Rule")
        return all_rules()[value]

    def __iter__(cls) -> Iterator[Rule]:
        return iter(all_rules().values())

    def __len__(cls) -> int:
        return len(all_rules())

    def __getitem__(cls, name: str) -> Rule:
        return cls.__members__[name]

    def __getattr__(cls, name: str) -> Rule:
        if name not in cls.__members__:
            raise AttributeError(name)
        return cls[name]

    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, Rule)

    @property
    def __members__(cls) -> dict[str, Rule]:
        return {rule.name: rule for rule in all_rules().values()}


class RuleNames(metaclass=_RuleLookup):
    """The registry, used like the enum that `Rule` was: `Rule.CYCLE`, `Rule("cycle")`, `list(Rule)`."""


def _context(world: ClusterIndex | None = None, policy: PolicySpec | None = None) -> Context:
    return Context(world or index_of(), Policy(policy).settings("", {}), in_files=True)


def _only(obj: FluxObject, context: Context, *rules: Rule) -> Iterator[Finding]:
    return (finding for finding in run_flux_checks(obj, context) if finding.rule in rules)


def check_flux_annotations(obj: FluxObject, settings: Settings) -> Iterator[Finding]:
    rules = (invalid_annotation.INVALID_ANNOTATION, mode_not_allowed.MODE_NOT_ALLOWED)
    return _only(obj, Context(index_of(), settings), *rules)


def inspect_flux(obj: FluxObject, world: ClusterIndex, settings: Settings) -> Iterator[Finding]:
    return run_flux_checks(obj, Context(world, settings))


def lint(obj: FluxObject, world: ClusterIndex) -> Iterator[Finding]:
    yield from _only(obj, _context(world), wait_deadlock.WAIT_DEADLOCK)
    for check in (check_slow_retry, check_sops_ambient_credentials, check_shared_source_chain):
        yield from check(obj, world)


def check_slow_retry(obj: FluxObject, world: ClusterIndex) -> Iterator[Finding]:
    return _only(obj, _context(world), slow_retry.SLOW_RETRY)


def check_sops_ambient_credentials(obj: FluxObject, world: ClusterIndex) -> Iterator[Finding]:
    return _only(obj, _context(world), sops_ambient_credentials.SOPS_AMBIENT_CREDENTIALS)


def check_shared_source_chain(obj: FluxObject, world: ClusterIndex) -> Iterator[Finding]:
    return _only(obj, _context(world), shared_source_chain.SHARED_SOURCE_CHAIN)


def check_fast_resync(dashboard: Json) -> Iterator[Finding]:
    yield from fast_resync.findings(DASHBOARD, dashboard, _context())


def check_resync_period(obj: Json) -> Iterator[Finding]:
    yield from invalid_duration.findings(DASHBOARD, obj, _context())


def check_provider(obj: Json, policy: PolicySpec) -> Iterator[Finding]:
    return run_manifest_checks(PROVIDER, obj, _context(policy=policy))


def field_of(finding: Finding, manifest: Manifest) -> Field:
    return finding.field or finding.rule.field


def read_record(annotations: Json) -> Json:
    return InjectedRecord.of(annotations).as_json()
