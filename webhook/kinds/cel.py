"""Parts of the CEL that `once` and `settled` compile to. Flux evaluates it in place of its own check.

No user text goes into these. Every field is guarded by `has`, because Flux leaves out empty ones.
"""

FAILED = "c.type == 'Ready' && c.status == 'False' && c.reason != 'DependencyNotReady'"


def any_condition(test: str) -> str:
    return f"(has(dep.status.conditions) && dep.status.conditions.exists(c, {test}))"


def ready_expr(test: str) -> str:
    return f"has(dep.status) && {test}"
