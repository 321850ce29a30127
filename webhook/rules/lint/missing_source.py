"""missing-source: an object names a source that no file defines, while one with almost that name exists."""

from collections.abc import Collection

from webhook.kinds import FLUX_KINDS
from webhook.model.findings import Finding
from webhook.model.kube.raw import name_of, namespace_of
from webhook.model.names import Action
from webhook.model.objects import FluxObject, Target
from webhook.model.rule import Field, Rule
from webhook.rules.near_names import names_near
from webhook.rules.registry import declare

MISSING_SOURCE = declare(
    Rule(
        "missing-source",
        summary="A source's name, kind or namespace is mistyped",
        kinds=FLUX_KINDS,
        action=Action.ENFORCE,
        field=("spec", "sourceRef"),
    )
)


def near_source(wanted: Target, known: Collection[Target]) -> Target | None:
    """The same name under another kind, a name that is a typo away, or the same name in another namespace."""
    namespace, name = namespace_of(wanted.ref), name_of(wanted.ref)
    others = sorted(source for source in known if source != wanted)
    alike = [source for source in others if source.kind == wanted.kind]
    beside = [name_of(source.ref) for source in alike if namespace_of(source.ref) == namespace]
    candidates = (
        *(source for source in others if source.ref == wanted.ref),
        *(Target(wanted.kind, f"{namespace}/{near}") for near in names_near(name, beside)),
        *(source for source in alike if name_of(source.ref) == name),
    )
    return candidates[0] if candidates else None


def missing_source_finding(obj: FluxObject, near: Target, field: Field) -> Finding:
    problem = f"it reads {obj.source}, which does not exist, so Flux will wait for it."
    fix = f"Did you mean {near}?"
    return Finding.of(MISSING_SOURCE, obj.kind, obj.ref, problem, fix, field=field, key=str(obj.source))
