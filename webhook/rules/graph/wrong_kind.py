"""wrong-kind: `dependsOn` names an object that exists only as the other kind."""

from webhook.kinds import FLUX_KINDS
from webhook.model.findings import Finding
from webhook.model.kinds import Kind
from webhook.model.names import Action
from webhook.model.rule import Rule
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.registry import declare

WRONG_KIND = declare(
    Rule(
        "wrong-kind",
        summary="A dependency names an object of the other kind",
        kinds=FLUX_KINDS,
        action=Action.WARN,
        field=("spec", "dependsOn"),
    )
)


def wrong_kind(index: ClusterIndex, kind: Kind, ref: str, dependency: str) -> Finding | None:
    """For a dependency that the object's own kind lacks."""
    other = next((other for other in index if other != kind and dependency in index[other]), None)
    if other is None:
        return None
    problem = f"dependsOn names {dependency}, which is a {other}."
    fix = (
        f"A {kind} can depend only on a {kind}. "
        "Name one, or put the dependency between the Kustomizations that apply these objects."
    )
    if kind in index.typed_kinds:
        fix = f"If you mean that one, give the entry its apiVersion and namespace, and kind: {other}."
    return Finding.of(WRONG_KIND, kind, ref, problem, fix, path=(ref, dependency))
