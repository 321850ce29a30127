"""ready-expr-unsupported: a relaxed mode on a Flux that is too old for it."""

from webhook.kinds import FLUX_KINDS
from webhook.model import names
from webhook.model.findings import Finding
from webhook.model.kinds import Kind
from webhook.model.names import Action
from webhook.model.rule import Rule
from webhook.rules.registry import declare

READY_EXPR_UNSUPPORTED = declare(
    Rule(
        "ready-expr-unsupported",
        summary="The cluster's Flux is too old for dependency modes",
        kinds=FLUX_KINDS,
        action=Action.WARN,
        field=("metadata", "annotations", names.DEPENDENCY_MODE),
    )
)


def unsupported_finding(kind: Kind, ref: str) -> Finding:
    problem = "this cluster's Flux is too old for dependsOn[].readyExpr, so every dependency stays strict."
    return Finding.of(
        READY_EXPR_UNSUPPORTED, kind, ref, problem, "Upgrade to Flux 2.7 or later.", advisory=True
    )
