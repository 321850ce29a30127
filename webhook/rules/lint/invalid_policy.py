"""invalid-policy: a FluxwardPolicy that cannot be used, or that has no effect."""

from collections.abc import Iterator

from webhook.model import names
from webhook.model.findings import Finding, quote
from webhook.model.kinds import POLICY
from webhook.model.names import Action
from webhook.model.rule import Field, Rule, field_name
from webhook.model.stored.policy import PolicyError, PolicySpec
from webhook.rules.registry import declare

INVALID_POLICY = declare(
    Rule(
        "invalid-policy",
        summary="The FluxwardPolicy is invalid",
        kinds=(POLICY,),
        action=Action.ENFORCE,
        field=(),
        same_in_any_commit=True,
    )
)


def invalid_policy_finding(ref: str, error: PolicyError) -> Finding:
    return Finding.of(INVALID_POLICY, POLICY, ref, f"{error}.", field=error.field)


def ambiguous_time_findings(ref: str, spec: PolicySpec) -> Iterator[Finding]:
    """No PolicyError, since a stored policy with such a time must stay in force."""
    for index, freeze in enumerate(spec.freezes):
        for name, value in freeze.ambiguous_times.items():
            field: Field = ("spec", "freezes", index, name)
            problem = (
                f"{field_name(field)}: {quote(value)} is in UTC, or is an unquoted time in "
                f"{freeze.time_zone} that kustomize rewrote."
            )
            local = value[:-1].removesuffix(":00")
            fix = f'Write "{local}" for that zone, or "{local}+00:00" for UTC, with the quotes.'
            yield Finding.of(INVALID_POLICY, POLICY, ref, problem, fix, field=field, key=value)


def ignored_field_finding(ref: str, field: Field) -> Finding:
    name = field_name(field)
    problem = f"this release of fluxward does not know {name}, so the policy is in force without it."
    fix = "Check its spelling, or upgrade fluxward."
    return Finding.of(INVALID_POLICY, POLICY, ref, problem, fix, field=field, key=name, advisory=True)


def unused_policy_finding(ref: str) -> Finding:
    problem = f'only the policy named "{names.POLICY_NAME}" is in force, so this one does nothing.'
    return Finding.of(INVALID_POLICY, POLICY, ref, problem, field=("metadata", "name"), advisory=True)
