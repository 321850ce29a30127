"""What goes into the graph decision, and what can come out. `decision.py` gets from one to the other."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from webhook.model.findings import Finding
from webhook.model.kube.raw import Json
from webhook.model.settings import Ruling, Settings, rule_on
from webhook.rules.graph.commits import Applier, Attempt, Commit
from webhook.rules.graph.edges import Change
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.policy import Policy


class EdgeWrite(NamedTuple):
    """A write that adds at least one `dependsOn` edge."""

    change: Change
    policy: Policy
    settings: Settings
    labels: Json
    entries: int
    entries_before: int
    """The lengths of the new and the stored `dependsOn`, with duplicates."""
    dry_run: bool = False
    applier: Applier | None = None
    unlisted_applier: Applier | None = None
    """The writer, if it would be an applier but for `graph.appliers`."""
    policy_after_pruning: Policy | None = None
    """If this applier also applies the FluxwardPolicy: the policy that deleting it would put in force."""

    def rule(self, finding: Finding, *, new: bool = True) -> Ruling:
        return rule_on(finding, self.settings, new=new, applier_dry_run=self.dry_run and bool(self.applier))


@dataclass(slots=True)
class GraphSnapshot:
    """A replica's view at one instant: its cache, with the ledger's reserved edges."""

    index: ClusterIndex
    behind: bool = False
    """The watch has not reached the resourceVersion that the ledger requires."""
    recovering: bool = False
    """The ledger was lost, so writes may be in flight that nothing records."""

    def rests_on_reserved_edge(self, finding: Finding) -> bool:
        reserved = self.index[finding.kind].reserved
        return any(
            ref != finding.ref and below in reserved.get(ref, ()) for ref, below in pairwise(finding.path)
        )


@dataclass(slots=True)
class Evidence:
    """What has been found out for one write so far. Each `Inquiry` fills in its own part."""

    exists: dict[str, bool] = field(default_factory=dict)
    confirmed: set[str] = field(default_factory=set)
    waited: bool = False
    attempt: Attempt | None = None
    collected: bool = False
    commit: Commit | None = None
    """None until the dry runs are collected, and after that if some of them are missing."""
    policy_left_git: bool | None = None


@dataclass(frozen=True, slots=True)
class Admit:
    """A real write must have its edges reserved in the version of the ledger that it was judged on."""

    rulings: list[Ruling]


@dataclass(frozen=True, slots=True)
class Deny:
    rulings: list[Ruling]


@dataclass(frozen=True, slots=True)
class RetryLater:
    """No answer is safe just now."""

    reason: str


@dataclass(frozen=True, slots=True)
class CatchUp:
    """Wait until the snapshot is no longer `behind`."""


@dataclass(frozen=True, slots=True)
class LookUpNames:
    """Read whether these objects exist, into `exists`. The write just before may have created them."""

    refs: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class ConfirmPath:
    """Update the cache on these objects, and add them to `confirmed`. An edge may have just gone."""

    refs: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class AwaitStored:
    """Give the reserved edges on this path a moment to be stored, and set `waited`."""

    finding: Finding


@dataclass(frozen=True, slots=True)
class ReadAttempt:
    """Read the applier's owner live, into `attempt`."""

    applier: Applier


@dataclass(frozen=True, slots=True)
class CollectDryRuns:
    """Ask every replica for its notes on the applier's commit, into `commit`, and set `collected`."""

    applier: Applier
    attempt: Attempt


@dataclass(frozen=True, slots=True)
class CollectPolicyDryRuns:
    """Ask every replica whether the applier has dry-run the FluxwardPolicy, into `policy_left_git`."""

    applier: Applier


Inquiry = (
    CatchUp | LookUpNames | ConfirmPath | AwaitStored | ReadAttempt | CollectDryRuns | CollectPolicyDryRuns
)
Decision = Admit | Deny | RetryLater | Inquiry
