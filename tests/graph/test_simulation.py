"""No interleaving stores a cycle or wedges a valid commit, and the simulation would notice if one did."""

import asyncio
from types import SimpleNamespace

import pytest

from tests.support.simulation.replica import SimulatedLink
from tests.support.simulation.scenario import run_seed, run_seeds
from webhook.admission import batched_dry_run, batches, dependencies, notes, releases
from webhook.cluster.ledger.dry_runs import DryRunStore
from webhook.cluster.ledger.note_cache import NoteCache
from webhook.cluster.ledger.reservations import Reservations
from webhook.cluster.ledger.store import Ledger
from webhook.model.stored.ledger import LedgerState
from webhook.rules.graph import commits
from webhook.rules.graph.commits import merge_notes

RUNS, BATCH = 2_000, 200
REPLAY = "to see a seed's trace, run: python -m tests.support.simulation SEED"
FAULTS = (
    "lagging watches",
    "lost replies",
    "cut connections",
    "crashes",
    "restarts",
    "lost ledgers",
    "floods of dry runs",
    "commits with a flaw",
    "admitted but never stored",
    "raced cycles",
    "lost notices",
    "peers that do not answer",
    "dry runs of a file",
    "cyclic commits",
    "unchanged dry runs denied",
)


@pytest.mark.parametrize(
    "first", [0, *(pytest.param(first, marks=pytest.mark.slow) for first in range(BATCH, RUNS, BATCH))]
)
def test_no_cycle_is_stored_and_no_valid_commit_is_wedged(first):
    counts, failures = run_seeds(range(first, first + BATCH))
    assert failures == [], REPLAY
    assert [
        name for name in (*FAULTS, "writes excused", "records denied", "ledger conflicts") if not counts[name]
    ] == []
    assert counts["valid commits"] > 0.9 * BATCH


def test_an_answer_that_comes_after_the_ledger_was_deleted_is_not_taken_for_the_latest():
    async def run():
        async def replace(_kind, _ref, obj):
            ledger._lost("")
            return obj | {"metadata": {"resourceVersion": "8"}}

        ledger = Ledger(SimpleNamespace(replace=replace), "n", None)
        data = {"ledger.json": LedgerState.empty().model_dump_json()}
        ledger._watched({"metadata": {"resourceVersion": "7"}, "data": data})
        await ledger.update(lambda draft: draft.replicas.append("me"))
        return ledger.state

    assert asyncio.run(run()) is None


def test_a_seed_always_gives_the_same_run():
    assert [run_seed(seed).trace for seed in range(10)] == [run_seed(seed).trace for seed in range(10)]


def first_failure():
    return next((failure[0] for seed in range(RUNS) for failure in run_seed(seed).oracle.failures), None)


class TestAFaultThatIsPutBack:
    def test_stale_notes_excuse_the_next_commit(self, monkeypatch):
        def trusting(*arguments):
            return merge_notes(*arguments)._replace(unproven=frozenset())

        monkeypatch.setattr(dependencies, "merge_notes", trusting)
        assert first_failure() == "cycle"

    def test_an_answer_claims_to_be_whole_after_an_eviction(self, monkeypatch):
        monkeypatch.setattr(NoteCache, "record_eviction", lambda *_: None)
        assert first_failure() == "cycle"

    def test_edges_are_not_reserved(self, monkeypatch):
        monkeypatch.setattr(Reservations, "reserve", lambda *_: True)
        assert first_failure() in ("cycle", "too deep")

    def test_a_replica_judges_although_its_watch_is_behind(self, monkeypatch):
        monkeypatch.setattr(Reservations, "is_behind", lambda *_: False)
        assert first_failure() in ("cycle", "too deep")

    def test_a_denial_does_not_end_the_attempt(self, monkeypatch):
        monkeypatch.setattr(DryRunStore, "refuse", lambda *_: None)
        assert first_failure() == "wedged"

    def test_a_release_record_is_not_judged(self, monkeypatch):
        monkeypatch.setattr(releases, "release_violation", lambda *_: None)
        assert first_failure() == "cyclic record"

    def test_a_release_record_leaves_no_notes(self, monkeypatch):
        monkeypatch.setattr(notes, "notice_among", lambda *_: None)
        assert first_failure() == "wedged"

    def test_a_denial_may_uninstall_a_release(self, monkeypatch):
        monkeypatch.setattr(commits, "must_not_fail", lambda _: False)
        assert first_failure() == "uninstalled"

    def test_the_replicas_keep_their_dry_runs_to_themselves(self, monkeypatch):
        async def lose(*_):
            return []

        monkeypatch.setattr(SimulatedLink, "send", lose)
        assert first_failure() in ("half applied", "wrong preview")

    def test_the_dry_runs_of_the_last_reconcile_count_as_this_ones(self, monkeypatch):
        for module in (batches, batched_dry_run):
            monkeypatch.setattr(module, "run_of", lambda owner: owner and "always the same")
        assert any("valid dry run denied" in dict(run_seed(seed).oracle.failures) for seed in range(RUNS))
