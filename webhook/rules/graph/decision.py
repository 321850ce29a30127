"""Whether a write may add its edges: admit, deny, or what must be found out first.

`decide` is called again after each inquiry. Before it denies, it rules out every way in which the denial
could be wrong, the cheapest first. It asks for nothing twice, so it ends unless the graph keeps changing.
"""

from webhook.model.findings import Finding
from webhook.model.kube.raw import namespace_of
from webhook.model.names import Action
from webhook.model.settings import Ruling, denies
from webhook.rules.graph import advice
from webhook.rules.graph.commit_graph import commit_violation
from webhook.rules.graph.commits import Applier, Attempt, runs_through_owner, runs_through_unowned
from webhook.rules.graph.cycle import CYCLE
from webhook.rules.graph.dependency_limit import too_many
from webhook.rules.graph.edges import nearing_depth, violation
from webhook.rules.graph.index import KindIndex
from webhook.rules.graph.missing_dependency import missing_dependencies
from webhook.rules.graph.question import (
    Admit,
    AwaitStored,
    CatchUp,
    CollectDryRuns,
    CollectPolicyDryRuns,
    ConfirmPath,
    Decision,
    Deny,
    EdgeWrite,
    Evidence,
    GraphSnapshot,
    Inquiry,
    LookUpNames,
    ReadAttempt,
    RetryLater,
)

# A mere warning is worth this many requests to the API server, and no more.
_MOST_LOOKUPS = 10


def decide(write: EdgeWrite, snapshot: GraphSnapshot, evidence: Evidence) -> Decision:
    decision = _decide(write, snapshot, evidence)
    if isinstance(decision, Deny) and write.applier and write.policy_after_pruning and not write.dry_run:
        decision = _decide_after_pruning(write, snapshot, evidence, decision)
    if isinstance(decision, Deny) and write.applier and write.applier.is_helm and not write.dry_run:
        if evidence.attempt is None:
            return ReadAttempt(write.applier)
        if evidence.attempt.must_not_fail:
            return Admit(spared(decision.rulings))  # and not later, so that its edges are reserved
    return decision


def spared(rulings: list[Ruling]) -> list[Ruling]:
    """Each denial as a warning, for a Helm action that must not fail."""
    return [
        _excused(ruling.finding, advice.SPARED, Action.WARN) if ruling.action is Action.ENFORCE else ruling
        for ruling in rulings
    ]


def _decide(write: EdgeWrite, snapshot: GraphSnapshot, evidence: Evidence) -> Decision:
    rulings = []
    if finding := too_many(write.change.kind, write.change.ref, write.entries):
        rulings.append(write.rule(finding, new=write.entries > write.entries_before))
        if denies(rulings):
            return Deny(rulings)
    if snapshot.recovering and not write.dry_run:
        return RetryLater("its ledger was lost, so it is waiting for earlier writes to finish")
    if snapshot.behind:
        return CatchUp()
    for judge in (_judge_names, _judge_edges):
        outcome = judge(write, snapshot, evidence)
        if not isinstance(outcome, list):
            return outcome
        rulings += outcome
        if denies(outcome):
            return Deny(rulings)
    return Admit(rulings)


def _decide_after_pruning(
    write: EdgeWrite, snapshot: GraphSnapshot, evidence: Evidence, denial: Deny
) -> Decision:
    """Flux prunes last, so the policy that a commit deletes is still in force for the commit's writes."""
    applier, policy = write.applier, write.policy_after_pruning
    if applier is None or policy is None:
        return denial
    settings = policy.settings(namespace_of(write.change.ref), write.labels)
    *others, denied = sorted(denial.rulings, key=lambda ruling: ruling.action is Action.ENFORCE)
    # That the policy has left Git is a guess from a missing dry run. A wrong guess must not cost a cycle.
    if denied.finding.rule == CYCLE.name and settings.actions[CYCLE.name] is not Action.ENFORCE:
        return denial
    decision = _decide(write._replace(policy=policy, settings=settings), snapshot, evidence)
    if not isinstance(decision, Admit):
        return denial if isinstance(decision, Deny) else decision
    if evidence.attempt is None:
        return ReadAttempt(applier)
    if not evidence.attempt.may_prune_policy:
        return Deny([*others, _noted(denied, advice.DELETE_POLICY_FIRST)])
    if evidence.policy_left_git is None:
        return CollectPolicyDryRuns(applier)
    if not evidence.policy_left_git:
        return Deny([*others, _noted(denied, advice.POLICY_MAY_GO)])
    return Admit([*decision.rulings, _excused(denied.finding, advice.POLICY_EXCUSE, Action.AUDIT)])


def _judge_names(write: EdgeWrite, snapshot: GraphSnapshot, evidence: Evidence) -> list[Ruling] | Inquiry:
    """The rules about dependencies that do not exist."""
    change, applier = write.change, write.applier
    missing = list(missing_dependencies(snapshot.index, change.kind, change.ref, change.added))
    if not missing:
        return []
    # A release is judged by its record. With none, nothing says what else it will create.
    unannounced = bool(
        (applier and applier.is_helm) or (evidence.attempt and evidence.attempt.has_later_steps)
    )
    rulings = [write.rule(finding, new=not unannounced) for finding in missing]
    if write.dry_run and not denies(rulings):
        return rulings
    suspects = [finding.path[1] for finding in missing[: None if denies(rulings) else _MOST_LOOKUPS]]
    if unknown := tuple(ref for ref in suspects if ref not in evidence.exists):
        return LookUpNames(unknown)
    rulings = [ruling for ruling in rulings if not evidence.exists.get(ruling.finding.path[1])]
    if denies(rulings) and applier and (inquiry := _learn_commit(applier, evidence)):
        return inquiry
    commit = evidence.commit
    return [ruling for ruling in rulings if not (commit and commit.has(ruling.finding.path[1]))]


def _judge_edges(write: EdgeWrite, snapshot: GraphSnapshot, evidence: Evidence) -> list[Ruling] | Inquiry:
    """The cycle and depth rules."""
    change, limits, applier = write.change, write.settings.graph, write.applier
    index = snapshot.index[change.kind]
    finding = violation(index.graph, change, limits.max_depth)
    if finding is None:
        if not write.dry_run and (doubtful := _unconfirmed_cycle(index, evidence)):
            return ConfirmPath(doubtful)
        long = nearing_depth(index.graph, change, limits.warn_depth)
        return [write.rule(long)] if long else []
    ruling = write.rule(finding)
    if write.dry_run and ruling.action is not Action.ENFORCE:
        return [ruling]
    if (
        write.dry_run
        and applier
        and (runs_through_owner(finding, index, applier) or runs_through_unowned(finding, index))
    ):
        return [_excused(finding, advice.COMMIT_EXCUSE, Action.WARN)]
    if not evidence.confirmed.issuperset(finding.path):
        return ConfirmPath(finding.path)
    if ruling.action is not Action.ENFORCE:
        return [ruling]
    if not evidence.waited and snapshot.rests_on_reserved_edge(finding):
        return AwaitStored(finding)
    if applier and not write.dry_run:
        return _judge_commit(write, applier, snapshot, evidence, finding)
    return _denied(finding, advice.for_denial(write, snapshot, evidence, finding))


def _unconfirmed_cycle(index: KindIndex, evidence: Evidence) -> tuple[str, ...]:
    """A cycle through a reserved edge, which may rest on a removal that the watch has not shown yet.

    Chains are not measured through a cycle, so one that is not really stored could hide a long chain.
    """
    for ref, reserved in index.reserved.items() if index.graph.has_cycles else ():
        if (path := index.graph.path(reserved, ref)) and not evidence.confirmed.issuperset(path):
            return (ref, *path)
    return ()


def _judge_commit(
    write: EdgeWrite, applier: Applier, snapshot: GraphSnapshot, evidence: Evidence, finding: Finding
) -> list[Ruling] | Inquiry:
    """Excuse a violation if the graph that the whole commit leaves is valid."""
    if inquiry := _learn_commit(applier, evidence):
        return inquiry
    commit, attempt, action = evidence.commit, evidence.attempt, write.settings.graph.helm_upgrades
    if commit is None or commit.will_be_denied or not commit.announces(write.change):
        return _denied(finding, advice.for_denial(write, snapshot, evidence, finding))
    given = (
        snapshot.index,
        write.change,
        commit,
        applier,
        write.policy,
        write.settings,
        attempt or Attempt(),
    )
    left = commit_violation(*given)
    if left is None:
        return [_excused(finding, advice.COMMIT_EXCUSE, Action.AUDIT)]
    if not evidence.confirmed.issuperset(left.path):
        return ConfirmPath(left.path)
    if not evidence.waited and snapshot.rests_on_reserved_edge(left):
        return AwaitStored(left)
    may_guess = (
        attempt and attempt.has_later_steps and finding.rule == CYCLE.name and action is not Action.ENFORCE
    )
    if may_guess and commit_violation(*given, later_steps=True) is None:
        return [_excused(finding, advice.STEPS_EXCUSE, action)]
    if set(left.path) != set(finding.path):
        return _denied(finding, f"The whole commit is invalid too: {left.detail}")
    return _denied(finding, advice.for_denial(write, snapshot, evidence, finding))


def _learn_commit(applier: Applier, evidence: Evidence) -> Inquiry | None:
    if evidence.attempt is None:
        return ReadAttempt(applier)
    return None if evidence.collected else CollectDryRuns(applier, evidence.attempt)


def _denied(finding: Finding, note: str) -> list[Ruling]:
    return [Ruling(finding.with_note(note), Action.ENFORCE)]


def _excused(finding: Finding, why: str, action: Action) -> Ruling:
    return Ruling(finding.with_note(why), action, excused=True)


def _noted(ruling: Ruling, note: str) -> Ruling:
    return ruling._replace(finding=ruling.finding.with_note(note))
