"""The sentence after a cycle or depth finding: why it was admitted, or what would cure the denial."""

from itertools import pairwise

from webhook.model.findings import Finding, shorten
from webhook.model.objects import Target
from webhook.rules.graph.commits import Applier, runs_through_owner, runs_through_unowned
from webhook.rules.graph.cycle import CYCLE
from webhook.rules.graph.index import KindIndex
from webhook.rules.graph.question import EdgeWrite, Evidence, GraphSnapshot

COMMIT_EXCUSE = "Admitted because the rest of this commit may undo it."
SPARED = "Admitted because a denial could leave the Helm release uninstalled or broken."
STEPS_EXCUSE = "Admitted because a later step of this ResourceSet may remove one of them."
POLICY_EXCUSE = "Admitted because this commit deletes the FluxwardPolicy."

POLICY_MAY_GO = "If this commit also deletes the FluxwardPolicy, Flux's next retry will pass."
DELETE_POLICY_FIRST = (
    "If this commit also deletes the FluxwardPolicy, split it into two commits and delete the policy first: "
    "Flux prunes last."
)

IGNORED = "The owner's spec.ignore may keep Flux from changing the dependsOn of one of these objects."

_SPLIT = "split it into two commits: first remove the old entry, then add the new one."
NOT_YET_STORED = (
    "One of these entries was admitted a moment ago, and is not stored yet. "
    "If that write failed, retry in a minute."
)
_RETRY = "If the commit also removes one of these entries, Flux's next retry will pass."
_NOTES_LOST = (
    "fluxward restarted, or ran out of room for dry runs, while Flux was applying this commit. "
    f"{_RETRY} If it does not, {_SPLIT}"
)
_EARLIER_ATTEMPT = f"fluxward cannot tell this commit's dry runs from those of an earlier attempt. {_RETRY}"
_LATER_STEP = (
    "If a later step of this ResourceSet removes one of these entries, Flux Operator's next retry will pass. "
    f"If it does not, {_SPLIT}"
)
_PRUNED = "If this commit also deletes one of these objects, Flux's next retry will pass."
_ADOPTED = (
    "If this commit also adopts these objects and removes one of these entries, Flux's next retry will pass. "
    f"If it does not, {_SPLIT}"
)
_WILL_BE_DENIED = (
    "The rest of this commit cannot undo it, because the policy denies another object in the commit."
)
_NO_NOTICE = (
    "fluxward has not seen the record of this Helm release. If the release also removes one of these "
    f"entries, its next attempt will pass. If it does not, {_SPLIT}"
)
_TWO_OWNERS = f"If this change reverses a dependency between the objects of two owners, {_SPLIT}"
_UNANNOUNCED = f"If this change also removes one of these entries, {_SPLIT}"


def for_denial(write: EdgeWrite, snapshot: GraphSnapshot, evidence: Evidence, finding: Finding) -> str:
    index, applier = snapshot.index[finding.kind], write.applier
    others = set(finding.path) - {finding.ref}
    if not others:
        return ""  # It depends on itself.
    if snapshot.rests_on_reserved_edge(finding):
        return NOT_YET_STORED
    if unlisted := write.unlisted_applier:
        return _for_unlisted(unlisted) if _could_undo(unlisted, finding, index) else _TWO_OWNERS
    if applier is None:
        return ""
    if not _could_undo(applier, finding, index):
        return _TWO_OWNERS if finding.rule == CYCLE.name else _UNANNOUNCED
    if applier.is_helm:
        return "" if evidence.commit else _NO_NOTICE
    return _for_commit(evidence, finding, others) or (
        _ADOPTED if runs_through_unowned(finding, index) else ""
    )


def _for_commit(evidence: Evidence, finding: Finding, others: set[str]) -> str:
    commit = evidence.commit
    if commit is None:
        return _NOTES_LOST
    if commit.will_be_denied:
        return _WILL_BE_DENIED
    if evidence.attempt and evidence.attempt.has_later_steps:
        return _LATER_STEP
    ignores = evidence.attempt.ignores if evidence.attempt else ()
    if any(rule.may_cover_edges(Target(finding.kind.name, ref)) for rule in ignores for ref in others):
        return IGNORED
    if any(
        ref in commit.unproven and below not in (commit.changes[ref].names or ())
        for ref, below in pairwise(finding.path)
    ):
        return _EARLIER_ATTEMPT
    if finding.rule != CYCLE.name and not commit.exact and not all(map(commit.has, others)):
        return _PRUNED
    return ""


def _could_undo(applier: Applier, finding: Finding, index: KindIndex) -> bool:
    return runs_through_owner(finding, index, applier) or runs_through_unowned(finding, index)


def _for_unlisted(writer: Applier) -> str:
    return (
        "If Flux applies this commit through a kubeConfig, and the commit also removes one of these entries, "
        f'add "{shorten(writer.user, 320)}" to graph.appliers, or {_SPLIT}'
    )
