"""unknown-window: the label names a window that this cluster's policy lacks."""

from collections.abc import Iterator

from webhook.kinds.resourceset import PROVIDER
from webhook.model import names
from webhook.model.findings import Finding, quote
from webhook.model.kinds import Kind
from webhook.model.names import Action
from webhook.model.policy import PolicySpec
from webhook.model.raw import Json, ref_of
from webhook.model.rule import Rule
from webhook.rules.registry import Context, declare, manifest_check
from webhook.rules.windows.label import window_of

UNKNOWN_WINDOW = declare(
    Rule(
        "unknown-window",
        summary="The policy has no such delivery window",
        kinds=(PROVIDER,),
        action=Action.ENFORCE,
        field=("metadata", "labels", names.WINDOW_LABEL),
        judges_a_value=True,
    )
)


@manifest_check(UNKNOWN_WINDOW)
def findings(kind: Kind, obj: Json, context: Context) -> Iterator[Finding]:
    if finding := check_window_name(obj, context.settings.spec):
        yield finding


def check_window_name(obj: Json, policy: PolicySpec) -> Finding | None:
    name = window_of(obj)
    if not name or name in policy.windows:
        return None
    known = ", ".join(sorted(policy.windows)) or "none"
    problem = f"label {names.WINDOW_LABEL}: this cluster has no window {quote(name)}. Known windows: {known}."
    fix = "Use one of them, or add it to spec.windows of the FluxwardPolicy."
    return Finding.of(UNKNOWN_WINDOW, PROVIDER, ref_of(obj), problem, fix)
