"""dependency-limit: more `dependsOn` entries than the API server can compare."""

from webhook.kinds import FLUX_KINDS
from webhook.model.findings import Finding
from webhook.model.kinds import Kind
from webhook.model.names import Action
from webhook.model.rule import Rule
from webhook.rules.registry import declare

DEPENDENCY_LIMIT = declare(
    Rule(
        "dependency-limit",
        summary="An object has too many dependencies",
        kinds=FLUX_KINDS,
        action=Action.ENFORCE,
        field=("spec", "dependsOn"),
        set_by_graph_action=True,
        same_in_any_commit=True,
    )
)

# The graph hook compares old and new entries in CEL, which passes the API server's cost limit at 1,000.
MAX_DEPENDENCIES = 500


def too_many(kind: Kind, ref: str, count: int) -> Finding | None:
    if count <= MAX_DEPENDENCIES:
        return None
    problem = f"spec.dependsOn has {count} entries, and the limit is {MAX_DEPENDENCIES}."
    return Finding.of(
        DEPENDENCY_LIMIT, kind, ref, problem, "Depend on a few objects that each depend on some of these."
    )
