"""window-overridden: the label has no effect, because the policy imposes another window."""

from collections.abc import Iterator

from webhook.kinds import FLUX_KINDS
from webhook.model.findings import Finding, quote
from webhook.model.kube.raw import text
from webhook.model.names import WINDOW_LABEL, Action
from webhook.model.objects import FluxObject
from webhook.model.rule import Rule
from webhook.rules.holds.restrictions import imposed_window
from webhook.rules.registry import Context, declare, flux_check

WINDOW_OVERRIDDEN = declare(
    Rule(
        "window-overridden",
        summary="The policy imposes another window than the label names",
        kinds=FLUX_KINDS,
        action=Action.WARN,
        field=("metadata", "labels", WINDOW_LABEL),
    )
)


@flux_check(WINDOW_OVERRIDDEN)
def findings(obj: FluxObject, context: Context) -> Iterator[Finding]:
    label = text(obj.labels, WINDOW_LABEL)
    if label and (imposed := imposed_window(obj, context.settings.spec)) not in ("", label):
        problem = f"label {WINDOW_LABEL} has no effect, as the policy imposes the window {quote(imposed)}."
        yield Finding.of(WINDOW_OVERRIDDEN, obj.kind, obj.ref, problem, "Remove the label.")
