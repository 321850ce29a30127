"""A rule: its name, and all that the policy and the hooks need to know about it."""

from dataclasses import dataclass

from webhook.model.kinds import Kind
from webhook.model.names import Action

Field = tuple[str | int, ...]
"""The path to a value in an object, such as `("spec", "dependsOn", 0)`."""


def field_name(field: Field) -> str:
    """As people write it: `spec.dependsOn[0]`."""
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in field).removeprefix(".")


@dataclass(frozen=True, eq=False, slots=True)
class Rule:
    name: str
    """How messages, metrics, reports and the policy's `lint` know it."""
    summary: str
    kinds: tuple[Kind, ...]
    action: Action
    """What it does unless the policy says otherwise."""
    field: Field
    """Where its findings belong, unless one of them names a more exact field."""
    set_by_graph_action: bool = False
    """The policy's `graph.action` sets its action."""
    binds_tenants: bool = False
    """No label or annotation changes its action."""
    same_in_any_commit: bool = False
    """Nothing else in a commit can change its verdict, so it denies an applier's dry run too.

    For other rules the commit may change the policy or another object, but only if it gets past its dry
    runs. There an applier's dry run is warned, and its real write is judged.
    """
