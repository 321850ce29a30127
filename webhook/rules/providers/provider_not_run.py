"""provider-not-run: a provider that is shut, and has not run since its spec last changed."""

from collections.abc import Iterator

from webhook.kinds.resourceset import PROVIDER
from webhook.model import names
from webhook.model.findings import Finding
from webhook.model.kinds import Kind
from webhook.model.kube.raw import (
    Json,
    annotations_of,
    condition_of,
    entries,
    integer,
    mapping,
    name_of,
    namespace_of,
    ref_of,
    text,
)
from webhook.model.names import Action
from webhook.model.rule import Rule
from webhook.rules.providers.schedules import has_exported
from webhook.rules.registry import Context, declare, manifest_check

PROVIDER_NOT_RUN = declare(
    Rule(
        "provider-not-run",
        summary="The provider has not run since it changed, and its window is shut",
        kinds=(PROVIDER,),
        action=Action.WARN,
        field=("spec", "schedule"),
    )
)


@manifest_check(PROVIDER_NOT_RUN)
def findings(kind: Kind, obj: Json, context: Context) -> Iterator[Finding]:
    """Only for the audit: at admission the operator has not seen the write yet."""
    if context.now is None or not _is_skipping(obj):
        return
    ref = ref_of(obj)
    ready = condition_of(mapping(obj, "status"), "Ready")
    if not has_exported(obj):
        problem = "it has exported nothing and its schedule is shut, so a ResourceSet finds no inputs in it."
    elif integer(ready, "observedGeneration") < integer(obj, "metadata", "generation"):
        problem = (
            "its window or spec changed outside its window, so anything that depends on it with a plain "
            "ready: true waits until the window opens."
        )
    else:
        return
    fix = (
        f"To run it now: flux-operator reconcile inputprovider {name_of(ref)} -n {namespace_of(ref)} --force"
    )
    yield Finding.of(PROVIDER_NOT_RUN, kind, ref, problem, fix, advisory=True)


def _is_skipping(provider: Json) -> bool:
    """The operator has put its next run off to a later window, and no forced run is on its way."""
    forced = text(annotations_of(provider), names.FORCE_AT)
    return bool(
        entries(provider, "spec", "schedule") and text(provider, "status", "nextSchedule", "cron")
    ) and forced in ("", text(provider, "status", "lastHandledForceAt"))
