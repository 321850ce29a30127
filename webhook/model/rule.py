"""A rule: its name, and all that the policy, the hooks and the reports need to know about it."""

from typing import Self

from webhook.model.kinds import Kind
from webhook.model.names import Action

Field = tuple[str | int, ...]
"""The path to a value in an object, such as `("spec", "dependsOn", 0)`."""


def field_name(field: Field) -> str:
    """As people write it: `spec.dependsOn[0]`."""
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in field).removeprefix(".")


class Rule(str):
    """It equals its name, which is how messages, metrics, reports and the policy's `lint` know it."""

    def __new__(cls, name: str, **_: object) -> Self:
        return super().__new__(cls, name)

    def __init__(
        self,
        name: str,
        *,
        summary: str,
        kinds: tuple[Kind, ...],
        action: Action,
        field: Field,
        set_by_graph_action: bool = False,
        same_in_any_commit: bool = False,
        judges_a_value: bool = False,
        about_edges: bool = False,
        about_absence: bool = False,
        fails_check: bool = False,
    ) -> None:
        self.summary = summary
        self.kinds = kinds
        self.action = action
        """What it does unless the policy says otherwise."""
        self.field = field
        """Where its findings belong, unless one of them names a more exact field."""
        self.set_by_graph_action = set_by_graph_action
        """The policy's `graph.action` sets its action."""
        self.same_in_any_commit = same_in_any_commit
        """Nothing else in a commit can change its verdict, so it denies an applier's dry run too.

        For other rules the commit may change the policy or another object, but only if it gets past its dry
        runs. There an applier's dry run is warned, and its real write is judged.
        """
        self.judges_a_value = judges_a_value
        """It judges the text in its field, so `check` holds it back while that text has a `${variable}`."""
        self.about_edges = about_edges
        """A finding's path is made of `dependsOn` entries, and `check` blames the newest of them."""
        self.about_absence = about_absence
        """It misses an object. At admission that may be applied next, but `check` sees every file."""
        self.fails_check = fails_check or about_absence
        """In `check` its warning is an error, unless the policy's `lint` names the rule."""

    @property
    def value(self) -> str:
        return str(self)

    @property
    def name(self) -> str:
        return self.upper().replace("-", "_")
