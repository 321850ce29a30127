"""The rules about what a change deletes or leaves behind. `check --base` finds these in its plan."""

from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.names import Action
from webhook.model.rule import Rule
from webhook.rules.registry import declare


def _about_a_plan(name: str, summary: str, action: Action) -> Rule:
    return declare(Rule(name, summary, kinds=(KUSTOMIZATION,), action=action, field=("metadata", "name")))


LOSES_DATA = _about_a_plan(
    "loses-data", "What holds data is still in Git, and would be deleted", Action.ENFORCE
)
DELETES_DATA = _about_a_plan("deletes-data", "What holds data leaves Git, and would be deleted", Action.WARN)
ORPHANS_WORKLOAD = _about_a_plan(
    "orphans-workload", "An object is removed, and what it applied stays with no owner", Action.WARN
)
