"""source-denied: an object reads a source in another namespace, and its controller forbids that."""

from collections.abc import Iterator, Sequence

from webhook.kinds import FLUX_KINDS, reconciler_of
from webhook.model.controllers import FluxController
from webhook.model.findings import Finding
from webhook.model.kube.raw import namespace_of
from webhook.model.names import Action
from webhook.model.objects import FluxObject
from webhook.model.rule import Field, Rule
from webhook.rules.registry import Context, declare, flux_check
from webhook.rules.waits.summary import current

SOURCE_DENIED = declare(
    Rule(
        "source-denied",
        summary="Flux may not read a source in another namespace",
        kinds=FLUX_KINDS,
        action=Action.ENFORCE,
        field=("spec", "sourceRef"),
    )
)


@flux_check(SOURCE_DENIED)
def findings(obj: FluxObject, context: Context) -> Iterator[Finding]:
    """For the audit. A replica may not read the controllers' flags, so it goes by what Flux has said."""
    ready = current(obj, "Ready") if context.now is not None else None
    # A feature gate that is off has the same reason.
    if ready and ready.reason == "AccessDenied" and "cross-namespace references" in ready.message:
        yield _finding(obj, reconciler_of(obj.kind).name, SOURCE_DENIED.field)


def check_source(obj: FluxObject, controllers: Sequence[FluxController], field: Field) -> Iterator[Finding]:
    """`controllers` are all that are known for the object's kind."""
    home, serving = namespace_of(obj.ref), [item for item in controllers if item.serves(obj.labels)]
    other = namespace_of(obj.source.ref) if obj.source else home
    if other != home and "${" not in home + other and serving and all(item.locked for item in serving):
        yield _finding(obj, serving[0].program, field)


def _finding(obj: FluxObject, program: str, field: Field) -> Finding:
    problem = (
        f"it reads {obj.source}, but {program} has --no-cross-namespace-refs, so it stalls with AccessDenied."
    )
    fix = f"Give it a source in {namespace_of(obj.ref)}."
    return Finding.of(SOURCE_DENIED, obj.kind, obj.ref, problem, fix, field=field, advisory=obj.suspended)
