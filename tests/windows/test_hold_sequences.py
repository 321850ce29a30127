"""Seeded random sequences of everything that can happen to a held object. See simulation.py."""

import asyncio
import random
from collections import Counter

import pytest

from tests.windows.simulation import DAY, HOUR, MIDNIGHT, Simulation
from webhook.model.names import ALLOWED, HELD
from webhook.model.stored.hold import BY_HAND, Allowance, Hold, stored_hold

LONGEST_RUN = 900

EVENTS = {
    "time passes": 6,
    "the leader acts": 6,
    "the leader plans": 2,
    "the leader writes late": 2,
    "the leader changes": 1,
    "Git changes": 3,
    "the parent reconciles": 4,
    "Flux reconciles": 6,
    "Flux reads a stale cache": 6,
    "flux suspend": 1,
    "suspensions are confirmed": 2,
    "flux resume": 3,
    "an annotation is edited": 2,
    "allow": 1,
    "delete": 1,
    "back up": 1,
    "an outage begins or ends": 1,
    "audit-only begins or ends": 0.5,
}
LEADERS = ("the leader acts", "the leader writes late")


def happen(event, sim, chance, pending):
    if event == "time passes":
        sim.now += chance.choice([60, HOUR, 5 * HOUR, 11 * HOUR])
    elif event == "Git changes":
        sim.git = chance.choice([None, None, False, True])
    elif event == "the parent reconciles":
        sim.parent_reconciles()
    elif event == "an outage begins or ends":
        sim.up = not sim.up or chance.random() < 0.3
        sim.leader_changes()
    elif event == "audit-only begins or ends":
        sim.audit_only = not sim.audit_only and chance.random() < 0.5
    elif event == "the leader changes":
        sim.leader_changes()
    elif event == "the leader acts" and sim.up:
        sim.leader_writes(sim.leader_plans())
    elif event == "the leader plans" and sim.up:
        pending[:] = [sim.leader_plans()]
    elif event == "the leader writes late" and pending:
        sim.leader_writes(pending.pop())
    elif event == "Flux reconciles":
        sim.flux_reconciles(chance.choice(["ready", "ready", "waiting", "health-checking"]))
    elif event == "Flux reads a stale cache" and sim.terminating and not sim.was_suspended_while_deleted:
        sim.flux_finalizes(stale=True)
    elif event == "flux suspend":
        sim.flux_suspend()
    elif event == "suspensions are confirmed" and sim.up:
        sim.suspensions_are_confirmed()
    elif event == "flux resume":
        sim.flux_resume()
    elif event == "an annotation is edited" and stored_hold(sim.stored) and not sim.audit_only:
        forged = {HELD: Hold(suspended_by=(BY_HAND,)).encode(), ALLOWED: Allowance(sim.now + DAY).encode()}
        name = chance.choice(list(forged))
        sim.edit_annotation(name, chance.choice([None, "{", forged[name]]))
    elif event == "allow" and not sim.audit_only:
        sim.allow()
    elif event == "delete":
        sim.delete()
    elif event == "back up" and not sim.terminating:
        sim.backup, sim.backup_wanted = sim.stored, sim.wants_by_hand or sim.wants_from_git


def run_sequence(seed, loop, seen):
    chance, sim, pending = random.Random(seed), Simulation(loop), []
    for event in chance.choices(list(EVENTS), list(EVENTS.values()), k=60):
        hold, wanted, was_suspended = (
            stored_hold(sim.stored),
            sim.wants_by_hand or sim.wants_from_git,
            sim.suspended,
        )
        # On stock Flux too, the workload's fate is a race if a user's suspension ends during the deletion.
        sim.was_suspended_while_deleted = sim.terminating and (
            sim.was_suspended_while_deleted or is_users(sim)
        )
        happen(event, sim, chance, pending)
        if sim.stored is None:
            assert wanted or not sim.orphaned, "a workload that only we had suspended was orphaned"
            assert sim.orphaned or not (hold and hold.user_suspended), "a suspended object was pruned"
            seen["orphaned" if sim.orphaned else "pruned"] += 1
            recreate(sim, seen)
            continue
        if event in LEADERS and was_suspended and not sim.suspended:
            assert not (sim.wants_by_hand or sim.wants_from_git), "we resumed the user's suspension"
            seen["released"] += 1
        if event in LEADERS and hold and sim.suspended and not stored_hold(sim.stored):
            seen["left suspended"] += 1
        if hold and event not in LEADERS:
            assert stored_hold(sim.stored) or sim.terminating or sim.audit_only, f"{event} lifted a hold"
            seen[f"{event} while held"] += 1
        # Git's `suspend: false`, or its dropping `true`, ends a suspension by hand on stock Flux too.
        if event == "the parent reconciles" and not is_users(sim):
            assert not (sim.wants_by_hand and hold and BY_HAND in hold.suspended_by) or sim.audit_only
            sim.wants_by_hand = False
    settle(sim)


def is_users(sim):
    hold = stored_hold(sim.stored)
    return hold.user_suspended if hold else sim.suspended


def recreate(sim, seen):
    sim.wants_by_hand = sim.wants_from_git = False
    if sim.backup:
        sim.restore()
    if sim.stored:
        sim.wants_by_hand = sim.backup_wanted and sim.suspended
        seen["restored"] += 1
    else:
        sim.parent_reconciles()


def settle(sim):
    """Whatever came before, a leader that is left alone reaches the right state, and then writes nothing."""
    sim.up, sim.audit_only = True, False
    if sim.terminating:
        for _ in range(3):
            if sim.stored:
                sim.leader_writes(sim.leader_plans())
                sim.flux_reconciles("ready")
        assert sim.stored is None, "a deletion is stuck"
        return
    sim.suspensions_are_confirmed()
    for moment in (sim.now, MIDNIGHT + 40 * DAY + 12 * HOUR, MIDNIGHT + 41 * DAY + 2 * HOUR):
        sim.parent_reconciles()
        sim.now = moment
        for _ in range(3):
            sim.leader_writes(sim.leader_plans())
            was_shut, sim.now = sim.shut, sim.now + LONGEST_RUN
        sim.now -= LONGEST_RUN
        if not sim.running:
            assert bool(stored_hold(sim.stored)) == (was_shut and sim.installed)
            assert sim.leader_plans() is None
    sim.parent_reconciles()
    assert stored_hold(sim.stored) is None
    assert sim.suspended <= (sim.wants_by_hand or sim.wants_from_git), (
        "it stays suspended, and nobody wants that"
    )
    assert sim.suspended >= (sim.git is True)


@pytest.mark.parametrize("first_seed", [0, 1000])
def test_nothing_is_orphaned_resumed_lifted_or_left_suspended(first_seed):
    seen, loop = Counter(), asyncio.new_event_loop()
    try:
        for seed in range(first_seed, first_seed + 150):
            try:
                run_sequence(seed, loop, seen)
            except AssertionError as error:
                error.add_note(f"seed {seed}")
                raise
    finally:
        loop.close()
    reached = ["released", "left suspended", "orphaned", "pruned", "restored"]
    assert [
        name
        for name in reached + [f"{event} while held" for event in EVENTS if event not in LEADERS]
        if not seen[name]
    ] == []
