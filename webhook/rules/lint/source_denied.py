"""source-denied: an object reads a source in another namespace, and its controller forbids that."""

from collections.abc import Iterator, Sequence

from webhook.kinds import FLUX_KINDS
from webhook.model.controllers import FluxController
from webhook.model.findings import Finding
from webhook.model.kube.raw import namespace_of
from webhook.model.names import Action
from webhook.model.objects import FluxObject
from webhook.model.rule import Field, Rule
from webhook.rules.registry import declare

SOURCE_DENIED = declare(
    Rule(
        "source-denied",
        summary="Flux may not read a source in another namespace",
        kinds=FLUX_KINDS,
        action=Action.ENFORCE,
        field=("spec", "sourceRef"),
    )
)


def check_source(obj: FluxObject, controllers: Sequence[FluxController], field: Field) -> Iterator[Finding]:
    """`controllers` are all that are known for the object's kind."""
    home, serving = namespace_of(obj.ref), [item for item in controllers if item.serves(obj.labels)]
    other = namespace_of(obj.source.ref) if obj.source else home
    if other != home and "${" not in home + other and serving and all(item.locked for item in serving):
        problem = (
            f"it reads {obj.source}, but {serving[0].program} has --no-cross-namespace-refs, "
            "so it stalls with AccessDenied."
        )
        fix = f"Give it a source in {home}."
        yield Finding.of(SOURCE_DENIED, obj.kind, obj.ref, problem, fix, field=field, advisory=obj.suspended)
