"""The FluxwardPolicy's status: whether its spec is in force, and what the audit found."""

from collections import Counter
from itertools import chain, islice, zip_longest
from typing import Annotated

from pydantic import BaseModel, ConfigDict, WithJsonSchema
from pydantic.alias_generators import to_camel

from webhook.model.findings import Finding, plain, shorten
from webhook.model.kube.duration import format_time, parse_time
from webhook.model.kube.raw import Json, entries, integer, mapping
from webhook.model.names import Action
from webhook.model.rule import Field, field_name
from webhook.model.stored.policy import PolicySpec

MOST_FINDINGS = 50
_MESSAGE_LIMIT = 600
# Often enough to tell a settled cluster from a dead leader.
_REFRESH = 10 * 60


class _StatusSection(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, use_attribute_docstrings=True)


class PolicyCondition(_StatusSection):
    type: str
    status: str
    reason: str
    message: str
    observed_generation: int
    last_transition_time: str


class ReportedFinding(_StatusSection):
    rule: str
    action: str
    kind: str
    object: str
    message: str


class AuditReport(_StatusSection):
    """What the rules say of the objects that are already stored."""

    total: int
    """How many findings there are."""
    rules: dict[str, int]
    """How many each rule has."""
    findings: list[ReportedFinding]
    """Up to 50, with some of every rule, strictest action first. `fluxward audit` lists them all."""
    time: str | None = None
    """When this was written. While nothing changes, the leader writes it every ten minutes."""


class PolicyStatus(_StatusSection):
    """Written by the leading replica."""

    observed_generation: int
    conditions: list[PolicyCondition]
    """Ready is False while the spec is invalid, and says why."""
    in_force: (
        Annotated[Json, WithJsonSchema({"type": "object", "x-kubernetes-preserve-unknown-fields": True})]
        | None
    ) = None
    """The last valid spec, which stays in force while this one is invalid."""
    audit: AuditReport


def describe_ignored(ignored: tuple[Field, ...]) -> str:
    return shorten(plain(f"what this release does not know: {', '.join(map(field_name, ignored))}"), 1900)


def policy_status(
    stored: Json,
    problem: str,
    last_good: PolicySpec | None,
    findings: dict[Finding, Action],
    now: float,
    ignored: tuple[Field, ...] = (),
) -> Json:
    generation, ready = integer(stored, "metadata", "generation"), str(not problem)
    since = next(
        (
            old.get("lastTransitionTime")
            for old in entries(stored, "status", "conditions")
            if old["status"] == ready
        ),
        None,
    )
    fallback = "The last valid policy stays in force." if last_good else "The defaults are in force."
    if problem:
        reason, message = "InvalidPolicy", shorten(plain(f"{problem}. {fallback}"), 2000)
    elif ignored:
        reason, message = "PartlyInForce", f"The policy is in force without {describe_ignored(ignored)}."
    else:
        reason, message = "InForce", "The policy is in force."
    status = PolicyStatus(
        observed_generation=generation,
        conditions=[
            PolicyCondition(
                type="Ready",
                status=ready,
                reason=reason,
                message=message,
                observed_generation=generation,
                last_transition_time=since or format_time(now),
            )
        ],
        in_force=last_good.model_dump(mode="json", by_alias=True, exclude_unset=True) if last_good else None,
        audit=AuditReport(
            total=len(findings),
            rules=Counter(finding.rule for finding in findings),
            findings=[
                ReportedFinding(
                    rule=finding.rule,
                    action=findings[finding].value,
                    kind=finding.kind.name,
                    object=finding.ref,
                    message=shorten(finding.message, _MESSAGE_LIMIT),
                )
                for finding in _sample(findings)
            ],
        ),
    )
    written = status.model_dump(by_alias=True, exclude_none=True)
    before = mapping(stored, "status", "audit")
    age = now - (parse_time(before.get("time")) or 0)
    current = 0 <= age < _REFRESH and before == written["audit"] | {"time": before.get("time")}
    written["audit"]["time"] = before["time"] if current and "time" in before else format_time(now)
    return written


def _sample(findings: dict[Finding, Action]) -> list[Finding]:
    """The rules take turns, so that one with thousands of findings hides no other."""

    def rank(finding: Finding) -> tuple[int, str, str]:
        return list(Action).index(findings[finding]), finding.rule, finding.message

    by_rule: dict[str, list[Finding]] = {}
    for finding in sorted(findings, key=rank):
        by_rule.setdefault(finding.rule, []).append(finding)
    in_turns = filter(None, chain.from_iterable(zip_longest(*by_rule.values())))
    return sorted(islice(in_turns, MOST_FINDINGS), key=rank)
