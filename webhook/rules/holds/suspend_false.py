"""suspend-false: a manifest that says `suspend: false` would lift a hold each time that it is applied."""

from collections.abc import Iterator

from webhook.kinds import FLUX_KINDS
from webhook.model.findings import Finding
from webhook.model.names import Action
from webhook.model.objects import FluxObject
from webhook.model.rule import Rule
from webhook.rules.holds.restrictions import Restrictions, restrictions_of
from webhook.rules.registry import Context, declare, flux_check

SUSPEND_FALSE = declare(
    Rule(
        "suspend-false",
        summary="An object that can be held says suspend: false",
        kinds=FLUX_KINDS,
        action=Action.WARN,
        field=("spec", "suspend"),
    )
)


@flux_check(SUSPEND_FALSE)
def findings(obj: FluxObject, context: Context) -> Iterator[Finding]:
    if not obj.suspend_false:
        return
    if cause := restrictions_of(obj, context.cluster, context.settings.spec, context.now).beyond(
        Restrictions()
    ):
        problem = (
            f"spec.suspend is false, but {cause} can hold this object. If fluxward is down during a hold, "
            "applying it is refused, and its owner fails."
        )
        yield Finding.of(SUSPEND_FALSE, obj.kind, obj.ref, problem, "Remove that line.")
