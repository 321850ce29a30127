"""unknown-window: the label names a window that this cluster's policy lacks."""

from collections.abc import Iterator

from webhook.kinds import FLUX_KINDS
from webhook.kinds.resourceset import PROVIDER
from webhook.model import names
from webhook.model.findings import Finding, quote
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json, ref_of, text
from webhook.model.names import Action
from webhook.model.objects import FluxObject
from webhook.model.rule import Rule
from webhook.model.stored.policy import PolicySpec
from webhook.rules.registry import Context, declare, flux_check, manifest_check
from webhook.rules.schedule.window import window_of

UNKNOWN_WINDOW = declare(
    Rule(
        "unknown-window",
        summary="The policy has no such delivery window",
        kinds=(*FLUX_KINDS, PROVIDER),
        action=Action.ENFORCE,
        field=("metadata", "labels", names.WINDOW_LABEL),
    )
)


@manifest_check(UNKNOWN_WINDOW)
def findings(kind: Kind, obj: Json, context: Context) -> Iterator[Finding]:
    if finding := check_window_name(obj, context.settings.spec):
        yield finding


@flux_check(UNKNOWN_WINDOW)
def flux_findings(obj: FluxObject, context: Context) -> Iterator[Finding]:
    if finding := _check(obj.kind, obj.ref, text(obj.labels, names.WINDOW_LABEL), context.settings.spec):
        yield finding


def check_window_name(obj: Json, policy: PolicySpec, kind: Kind = PROVIDER) -> Finding | None:
    return _check(kind, ref_of(obj), window_of(obj), policy)


def _check(kind: Kind, ref: str, name: str, policy: PolicySpec) -> Finding | None:
    if not name or name in policy.windows:
        return None
    known = ", ".join(sorted(policy.windows)) or "none"
    problem = f"label {names.WINDOW_LABEL}: this cluster has no window {quote(name)}. Known windows: {known}."
    fix = "Use one of them, or add it to spec.windows of the FluxwardPolicy."
    return Finding.of(UNKNOWN_WINDOW, kind, ref, problem, fix)
