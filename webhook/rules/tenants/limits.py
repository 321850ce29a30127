"""The tenant rules, and the claims that break them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase

from webhook.kinds.claims import CLAIM_FIELDS, EVERY, Claim, Use
from webhook.model.findings import Finding, first_few, quote
from webhook.model.kinds import Kind
from webhook.model.kube.duration import LONGEST_DURATION, parse_duration
from webhook.model.kube.raw import namespace_of
from webhook.model.names import Action
from webhook.model.rule import Rule, field_name
from webhook.model.settings import Settings
from webhook.model.stored.policy import PolicySpec
from webhook.rules.registry import declare


def _declare(name: str, summary: str, *uses: Use) -> dict[Use, Rule]:
    kinds = dict.fromkeys(kind for field in CLAIM_FIELDS if field.use in uses for kind in field.kinds)
    rule = Rule(name, summary, tuple(kinds), Action.OFF, ("spec",), binds_tenants=True)
    return dict.fromkeys(uses, declare(rule))


RULE_OF = {
    **_declare("no-service-account", "An object acts with its controller's own rights", Use.ACCOUNT),
    **_declare(
        "cross-namespace-ref",
        "An object reaches into another namespace or cluster",
        Use.NAMESPACE,
        Use.CLUSTER,
        Use.EVERY_GRAFANA,
    ),
    **_declare(
        "short-interval", "An object runs more often than the policy allows", Use.INTERVAL, Use.SCHEDULE
    ),
    **_declare("source-not-allowed", "A source has an address that the policy does not list", Use.URL),
}
TENANT_RULES = tuple(dict.fromkeys(RULE_OF.values()))

RETRY_INTERVAL = ("spec", "retryInterval")
LEAVES_ITS_PATH = r"(?i)\.\.|%2e|%2f|%5c|\\"
"""A server may resolve such an address to one that no pattern allows."""

_MOST_LISTED = 5


def has_tenant_rules(spec: PolicySpec) -> bool:
    layers = (spec, *spec.overrides)
    return any(
        layer.lint.get(rule.name, Action.OFF) != Action.OFF for layer in layers for rule in TENANT_RULES
    )


def is_bound(settings: Settings) -> bool:
    return any(settings.actions[rule.name] is Action.ENFORCE for rule in TENANT_RULES)


def injected_retry_intervals(spec: PolicySpec) -> list[str]:
    """The policy's own choice is never too short."""
    return sorted({layer.inject.retry_interval or "" for layer in (spec, *spec.overrides)} - {""})


def violations(
    kind: Kind, ref: str, claims: Iterable[Claim], settings: Settings
) -> Iterator[tuple[Claim, Finding]]:
    for claim in claims:
        rule = RULE_OF[claim.use]
        if settings.actions[rule.name] is not Action.OFF and (said := _objection(claim, settings)):
            problem, key = f"{field_name(claim.field)} {said[0]}", field_name(claim.path)
            key += f"={claim.value}/{claim.name}"
            yield claim, Finding.of(rule, kind, ref, problem, said[1], field=claim.field, key=key)


def tenant_findings(kind: Kind, ref: str, claims: Iterable[Claim], settings: Settings) -> Iterator[Finding]:
    return (finding for _, finding in violations(kind, ref, claims, settings))


class EarlierClaims:
    """What an object claimed before a write. It may go on doing so, and may come nearer to the rule."""

    def __init__(self, claims: Sequence[Claim]) -> None:
        self._made = {(claim.path, claim.value, claim.name) for claim in claims}
        self._intervals = [claim for claim in claims if claim.use is Use.INTERVAL]

    def cover(self, claim: Claim) -> bool:
        return (claim.path, claim.value, claim.name) in self._made or any(
            old.path == claim.path
            and 0 < (parse_duration(old.value) or 0) <= (parse_duration(claim.value) or 0)
            for old in self._intervals
        )


def _objection(claim: Claim, settings: Settings) -> tuple[str, str] | None:
    """The problem, after the field's name, and the fix."""
    limits, value = settings.tenants, claim.value
    match claim.use:
        case Use.ACCOUNT:
            whose = "the controller's own rights" if value == "local" else "every right of its kubeConfig"
            return f"is not set, so it can act with {whose}.", "Name a service account in its namespace."
        case Use.NAMESPACE if not _matches(namespace_of(value), limits.shared_namespaces):
            shared = first_few(limits.shared_namespaces, _MOST_LISTED)
            choice = f"one of {shared}" if shared else "ask for that one to be in tenants.sharedNamespaces"
            return f"reaches into namespace {quote(namespace_of(value))}.", f"Use its own, or {choice}."
        case Use.CLUSTER if not limits.allow_kube_config:
            return "leads to another cluster.", "Remove spec.kubeConfig, or ask for tenants.allowKubeConfig."
        case Use.EVERY_GRAFANA if not limits.allow_cross_namespace_import:
            return (
                "lets it reach a Grafana in any namespace.",
                "Create it without that field, or ask for tenants.allowCrossNamespaceImport.",
            )
        case Use.INTERVAL if _is_short(claim, settings):
            return f"is {quote(value)}.", f"Use {limits.min_interval} or more."
        case Use.SCHEDULE if _is_frequent(value, limits.min_interval):
            return f"is {quote(value)}.", f"Use {EVERY}{limits.min_interval} or more."
        case Use.URL if re.search(LEAVES_ITS_PATH, value) or not _matches(value, limits.source_urls):
            listed = first_few(limits.source_urls, _MOST_LISTED)
            fix = f"Use one that matches {listed}." if listed else "Ask for it to be in tenants.sourceUrls."
            return "is not an address that the policy allows.", fix
    return None


def _is_short(claim: Claim, settings: Settings) -> bool:
    """Zero stops the timer. Go also reads a text that is too long for us, such as one padded with zeros."""
    seconds = parse_duration(claim.value)
    if seconds is None:
        return len(claim.value) > LONGEST_DURATION
    return 0 < seconds < (parse_duration(settings.tenants.min_interval) or 0) and not (
        claim.path == RETRY_INTERVAL and claim.value in injected_retry_intervals(settings.spec)
    )


def _is_frequent(schedule: str, least: str) -> bool:
    """Here zero does not stop the timer. It counts as a second."""
    return (parse_duration(schedule.partition(EVERY)[2].strip()) or 0) < (parse_duration(least) or 0)


def _matches(value: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(value, pattern) for pattern in patterns)
