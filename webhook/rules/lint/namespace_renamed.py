"""namespace-renamed: `targetNamespace` also renames a Namespace object, which can then be pruned."""

from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.findings import Finding
from webhook.model.names import Action
from webhook.model.objects import FluxObject
from webhook.model.rule import Rule
from webhook.rules.registry import declare

NAMESPACE_RENAMED = declare(
    Rule(
        "namespace-renamed",
        summary="targetNamespace renames a Namespace",
        kinds=(KUSTOMIZATION,),
        action=Action.WARN,
        field=("spec", "targetNamespace"),
    )
)


def namespace_renamed_finding(
    owner: FluxObject, written: str, target: str, place: str, *, prunable: bool
) -> Finding:
    risk = f", and a prune would delete {target} with all that is in it" if owner.prunes and prunable else ""
    problem = (
        f"targetNamespace renames Namespace {written} ({place}) to {target}, so {written} is not made{risk}."
    )
    fix = "Move the Namespace to another Kustomization, or remove targetNamespace."
    return Finding.of(NAMESPACE_RENAMED, owner.kind, owner.ref, problem, fix, key=written)
