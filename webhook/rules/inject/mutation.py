"""The whole mutation of one write: a pure function of the request, the policy and the CRD's schema."""

from typing import NamedTuple

from webhook.kinds import spec_of
from webhook.kinds.spec import Injection
from webhook.model.findings import Finding
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json, is_terminating
from webhook.rules.inject.dashboards import inject_heartbeat, raise_resync_period
from webhook.rules.inject.draft import Draft
from webhook.rules.inject.flux import inject
from webhook.rules.policy import Policy
from webhook.rules.providers.guard import set_guards, wants_guards
from webhook.rules.providers.schedules import apply_window


class Mutation(NamedTuple):
    object: Json
    """The very object that came in, if there is nothing to change."""
    findings: list[Finding]


def mutate(
    kind: Kind,
    obj: Json,
    old: Json | None,
    policy: Policy,
    *,
    ready_expr: bool = True,
    window_coming: bool = False,
) -> Mutation:
    """`ready_expr` says whether the cluster's CRD has that field; Flux before 2.7 has not.

    `window_coming` says that the same commit is about to give the policy its first window.
    """
    if is_terminating(obj) or policy.spec.audit_only:
        return Mutation(obj, [])
    settings, draft, findings = policy.settings_for(obj), Draft(obj), []
    injections = spec_of(kind).injections
    if Injection.DEPENDENCY_MODE in injections and settings.inject.enabled:
        findings = inject(kind, draft, old, settings, ready_expr=ready_expr)
    if Injection.STATUS_HEARTBEAT in injections and settings.inject.enabled:
        inject_heartbeat(draft, settings)
    if Injection.RESYNC_PERIOD in injections:
        raise_resync_period(draft, settings.dashboards.min_resync_period)
    if Injection.SCHEDULE in injections:
        apply_window(draft, old, policy.spec, settings)
    if Injection.PROVIDER_GUARD in injections:
        set_guards(draft, wanted=window_coming or wants_guards(policy.spec))
    return Mutation(draft.finish(), findings)
