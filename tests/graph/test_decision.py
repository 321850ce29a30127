"""The graph decision by itself: what it asks for, in which order, and what it makes of the answers."""

import pytest

from tests.support.helpers import owned_by
from tests.support.recordings import recorded
from webhook.kinds.flux import read_object
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.names import Action
from webhook.model.stored.ledger import Note, Notes
from webhook.model.stored.policy import GraphPolicy, PolicySpec
from webhook.rules.graph import question
from webhook.rules.graph.commits import Applier, Attempt, are_complete, merge_notes, read_attempt
from webhook.rules.graph.decision import decide
from webhook.rules.graph.edges import Change
from webhook.rules.graph.index import index_of
from webhook.rules.graph.question import Admit, Deny, EdgeWrite, Evidence, GraphSnapshot
from webhook.rules.policy import Policy
from webhook.sandbox.samples import kustomization

FLUX = Applier("flux", "Kustomization", "n/owner")
CYCLE = ("n/a", "n/b", "n/a")
OURS = owned_by("n/owner")


def snapshot(labels=OURS, **state):
    """`b -> a` is stored."""
    objects = (kustomization("n/a", labels=labels), kustomization("n/b", "a", labels=labels))
    return GraphSnapshot(index_of(read_object(KUSTOMIZATION, obj) for obj in objects), **state)


def write(ref="n/a", below="n/b", **fields):
    change, policy = Change.between(KUSTOMIZATION, ref, (), (below,)), Policy()
    return EdgeWrite(change, policy, policy.settings("n", {}), {}, 1, 0, **fields)


def note(*names, **fields):
    return Note(uid="", generation=0, names=names, **{"stamp": 5} | fields)


def test_a_valid_edge_needs_no_inquiry():
    assert decide(write("n/c"), snapshot(), Evidence()) == Admit([])


def test_a_replica_that_is_behind_catches_up_even_to_admit():
    assert decide(write("n/c"), snapshot(behind=True), Evidence()) == question.CatchUp()


def test_a_lost_ledger_holds_up_real_writes_only():
    assert isinstance(decide(write("n/c"), snapshot(recovering=True), Evidence()), question.RetryLater)
    assert decide(write("n/c", dry_run=True), snapshot(recovering=True), Evidence()) == Admit([])


def test_a_path_is_read_live_before_a_denial():
    assert decide(write(), snapshot(), Evidence()) == question.ConfirmPath(CYCLE)
    assert isinstance(decide(write(), snapshot(), Evidence(confirmed=set(CYCLE))), Deny)


def test_a_reserved_edge_gets_a_moment_to_be_stored():
    view, evidence = snapshot(), Evidence(confirmed={"n/b", "n/c"})
    view.index[KUSTOMIZATION].reserve("n/c", ("n/b",))
    assert isinstance(decide(write("n/b", "n/c"), view, evidence), question.AwaitStored)
    evidence.waited = True
    assert "is not stored yet" in decide(write("n/b", "n/c"), view, evidence).rulings[0].finding.message


def test_a_cycle_that_only_a_lagging_watch_shows_hides_no_long_chain():
    """`b -> a` has been removed and `a -> b` admitted, but the watch has shown neither write."""
    policy = Policy(PolicySpec(graph=GraphPolicy(maxDepth=2)))
    asked = write("n/c", "n/a")._replace(policy=policy, settings=policy.settings("n", {}))
    view = snapshot()
    view.index[KUSTOMIZATION].reserve("n/a", ("n/b",))
    assert decide(asked, view, Evidence()) == question.ConfirmPath(CYCLE)

    evidence = Evidence(confirmed={"n/a", "n/b", "n/c"}, waited=True)
    assert isinstance(decide(asked, view, evidence), Admit), "a cycle that is really there has no depth"
    view.index.add(read_object(KUSTOMIZATION, kustomization("n/b")))
    assert decide(asked, view, evidence).rulings[0].finding.rule == "depth"


def test_a_missing_name_is_looked_up_before_a_warning():
    assert decide(write(below="n/new"), snapshot(), Evidence()) == question.LookUpNames(("n/new",))
    assert decide(write(below="n/new"), snapshot(), Evidence(exists={"n/new": True})) == Admit([])


@pytest.mark.parametrize(
    ("labels", "outcome"),
    [(OURS, Admit), ({}, Admit), (owned_by("n/other"), Deny)],
    ids=["own", "none", "other"],
)
def test_an_appliers_dry_run_passes_if_its_commit_could_undo_the_cycle(labels, outcome):
    asked = write(applier=FLUX, dry_run=True)
    assert isinstance(decide(asked, snapshot(labels), Evidence(confirmed=set(CYCLE))), outcome)


def test_an_appliers_write_is_judged_on_its_attempt_and_its_dry_runs():
    asked, evidence = write(applier=FLUX), Evidence(confirmed=set(CYCLE))
    assert decide(asked, snapshot(), evidence) == question.ReadAttempt(FLUX)
    evidence.attempt = Attempt("now")
    assert decide(asked, snapshot(), evidence) == question.CollectDryRuns(FLUX, Attempt("now"))
    evidence.collected = True
    assert "fluxward restarted" in decide(asked, snapshot(), evidence).rulings[0].finding.message


@pytest.mark.parametrize(
    ("removal", "running", "reviews", "action"),
    [
        ("now", "now", (4, 5), Action.AUDIT),
        ("earlier", "now", (5,), Action.ENFORCE),
        ("", "now", (5,), Action.ENFORCE),
        ("earlier", "", (5,), Action.ENFORCE),
        ("", "", (5,), Action.AUDIT),
        ("", "", (4, 5), Action.ENFORCE),
        (None, "now", (5,), Action.ENFORCE),
        (None, "now", (4, 5), Action.ENFORCE),
    ],
)
def test_a_removal_counts_only_if_it_belongs_to_the_running_attempt(removal, running, reviews, action):
    answer = Notes(objects={"n/a": note("n/b", reviews=reviews), "n/b": note(attempt=removal)})
    commit = merge_notes([answer], running, "n/a")
    evidence = Evidence(confirmed=set(CYCLE), attempt=Attempt(running), collected=True, commit=commit)
    assert decide(write(applier=FLUX), snapshot(), evidence).rulings[0].action is action


def test_an_added_edge_counts_although_another_replicas_note_looks_newer():
    answers = [Notes(objects={"n/m": note("n/a", age=2)}), Notes(objects={"n/m": note("n/z", age=1)})]
    assert set(merge_notes(answers).changes["n/m"].names) == {"n/a", "n/z"}


def test_notes_that_were_lost_matter_until_the_next_denial():
    evicted = Notes(whole=False, evicted=7)
    assert not are_complete([evicted, Notes(refused=6)], notes_lost=0)
    assert are_complete([evicted, Notes(refused=7)], notes_lost=0)
    assert not are_complete([evicted, Notes(refused=7)], notes_lost=8)
    assert not are_complete([Notes(whole=False), Notes(refused=7)], notes_lost=0)


def attempt(state, **spec):
    return read_attempt({"spec": spec, "status": recorded(f"owners/{state}")})


def test_the_recorded_statuses_tell_attempts_actions_and_steps_apart():
    assert len({"", attempt("applying-a-typo").id, attempt("applying-the-next-commit").id}) == 3
    retried = {"remediation": {"retries": 1}}
    actions = ("first-install", "first-upgrade")
    assert [attempt(state, install=retried, upgrade=retried).must_not_fail for state in actions] == [
        True,
        False,
    ]
    assert [attempt(state, steps=[{}, {}]).has_later_steps for state in ("first-step", "last-step")] == [
        True,
        False,
    ]
    assert not attempt("first-step").has_later_steps


@pytest.mark.parametrize("owner", [None, {}, {"status": 3}, {"status": {"conditions": [1, {"type": []}]}}])
def test_an_owner_with_no_usable_status_shows_no_attempt(owner):
    assert read_attempt(owner) == Attempt()
