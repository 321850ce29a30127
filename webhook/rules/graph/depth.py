"""depth: a chain of dependencies that is longer than the policy allows."""

from webhook.kinds import FLUX_KINDS
from webhook.model.findings import Finding, arrows
from webhook.model.kinds import Kind
from webhook.model.names import Action
from webhook.model.rule import Rule
from webhook.rules.registry import declare

DEPTH = declare(
    Rule(
        "depth",
        summary="A dependency chain is longer than the policy allows",
        kinds=FLUX_KINDS,
        action=Action.ENFORCE,
        field=("spec", "dependsOn"),
        set_by_graph_action=True,
    )
)


def depth_finding(kind: Kind, ref: str, chain: list[str], max_depth: int, *, older: bool = False) -> Finding:
    problem = f"dependency depth {len(chain)} is over the limit of {max_depth}: {arrows(chain)}."
    fix = "Remove one of these dependsOn entries, or raise graph.maxDepth."
    return Finding.of(DEPTH, kind, ref, problem, fix, advisory=older, path=tuple(chain))


def long_chain_finding(kind: Kind, ref: str, depth: int, warn_depth: int) -> Finding:
    problem = f"dependency depth {depth} is over graph.warnDepth ({warn_depth})."
    fix = "Each object in the chain waits for the next, so remove any dependsOn entries that are not needed."
    return Finding.of(DEPTH, kind, ref, problem, fix, advisory=True)
