"""What a plan is made of."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from webhook.model.objects import Target
from webhook.repository.plan.state import Placed


class PlanAction(StrEnum):
    """In the order in which a plan lists them."""

    DELETE = "delete"
    RECREATE = "recreate"
    ORPHAN = "orphan"
    MOVE = "move"
    CHANGE = "change"
    CREATE = "create"


DESTRUCTIVE = (PlanAction.DELETE, PlanAction.RECREATE)


class Deletion(NamedTuple):
    """Why an object is deleted."""

    why: str
    safe_way: str = ""
    """How to make the same change and keep the object, if that differs from protecting it first."""
    sure: bool = True
    """False if it depends on which controller is quicker."""
    guessed: bool = False
    """It rests on something that the files do not say."""
    pruner: Target | None = None
    """The Kustomization or ResourceSet whose pruning starts it."""
    guardable: bool = False
    """Only Kustomizations on this cluster take part, so the prune guard sees it."""
    through: Placed | None = None
    """The owner, Namespace or CRD that takes the object with it."""


class Stranding(NamedTuple):
    """A deleted applier loses something that it needs in order to delete its objects."""

    need: Placed
    sure: bool

    def __str__(self) -> str:
        return f"{self.need.key} {'goes' if self.sure else 'may go'} first"


class PlanStep(NamedTuple):
    """For a HelmRelease, the action says what happens to its release."""

    action: PlanAction
    reason: str
    old: Placed | None
    new: Placed | None
    """The same object after the change, or the one that takes its place under another name."""
    deletion: Deletion | None = None
    refused: tuple[str, ...] = ()
    """The changed fields that the API server will refuse."""
    abandons: bool = False
    """It is deleted while it is suspended, so what it applied stays."""
    stranding: Stranding | None = None
    """Set if that leaves something behind, or may."""
    diff: tuple[str, ...] = ()

    @property
    def subject(self) -> Placed:
        """The object as the plan names it. A deleted one stands under its old owner."""
        found = (self.old or self.new) if self.action in DESTRUCTIVE else (self.new or self.old)
        assert found
        return found


@dataclass
class CommitPlan:
    steps: list[PlanStep] = field(default_factory=list)
    later: list[PlanStep] = field(default_factory=list)
    """What follows once the owners that are suspended, failing or waiting for those can run."""
    notes: list[str] = field(default_factory=list)
    """Which owners will not run, and what the plan could not see."""
    partial: bool = False
    """Some of the cluster's objects could not be rendered."""
