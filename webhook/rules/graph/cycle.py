"""cycle: objects that depend on each other, so that none of them is ever applied."""

from collections.abc import Sequence

from webhook.kinds import FLUX_KINDS
from webhook.model.findings import Finding, arrows
from webhook.model.kinds import Kind
from webhook.model.names import Action
from webhook.model.rule import Rule
from webhook.rules.registry import declare

CYCLE = declare(
    Rule(
        "cycle",
        summary="Objects depend on each other in a cycle",
        kinds=FLUX_KINDS,
        action=Action.ENFORCE,
        field=("spec", "dependsOn"),
        set_by_graph_action=True,
        same_in_any_commit=True,
    )
)


def cycle_finding(kind: Kind, cycle: Sequence[str]) -> Finding:
    problem = f"dependency cycle: {arrows(list(cycle))}."
    return Finding.of(
        CYCLE, kind, cycle[0], problem, "Remove one of these dependsOn entries.", path=tuple(cycle)
    )
