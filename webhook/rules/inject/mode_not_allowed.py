"""mode-not-allowed: a dependency mode outside the policy's `inject.allowedModes`."""

from collections.abc import Iterator

from webhook.kinds import FLUX_KINDS
from webhook.model import names
from webhook.model.findings import Finding
from webhook.model.kube.raw import namespace_of
from webhook.model.names import Action, Mode
from webhook.model.objects import FluxObject
from webhook.model.rule import Rule
from webhook.model.stored.injected import InjectedRecord
from webhook.rules.inject.modes import parse_modes
from webhook.rules.registry import Context, declare, flux_check

MODE_NOT_ALLOWED = declare(
    Rule(
        "mode-not-allowed",
        summary="The policy does not allow this dependency mode",
        kinds=FLUX_KINDS,
        action=Action.ENFORCE,
        field=("metadata", "annotations", names.DEPENDENCY_MODE),
    )
)


@flux_check(MODE_NOT_ALLOWED)
def findings(obj: FluxObject, context: Context) -> Iterator[Finding]:
    value, allowed = obj.annotations.get(names.DEPENDENCY_MODE), context.settings.allowed_modes
    if value in (None, Mode.STRICT) or value == (InjectedRecord.of(obj.annotations).dependency_mode or None):
        return
    try:
        modes = parse_modes(str(value), namespace_of(obj.ref))
    except ValueError:
        return  # invalid-annotation reports it
    fix = f"Use {' or '.join(mode for mode in Mode if mode in allowed)}."
    for mode in sorted(modes.chosen() - allowed):
        problem = f"annotation {names.DEPENDENCY_MODE}: the policy does not allow {mode} here."
        yield Finding.of(MODE_NOT_ALLOWED, obj.kind, obj.ref, problem, fix, key=mode)
