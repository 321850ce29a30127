"""The plan, held to a recording of what real Flux did with each seeded change."""

from tests.support.seeded_changes import SEEDS, disagreements, recorded, seeded_change

# Two changes of each kind. The test on real Flux takes them all.
REPLAYED = SEEDS[:40]


def test_the_plan_deletes_what_flux_deleted_and_nothing_else(review):
    outcomes, found = recorded(), {}
    for seed in REPLAYED:
        change = seeded_change(seed)
        if problems := disagreements(review(change.base, change.after).report["plan"], outcomes[seed]):
            found[seed] = change.edits, problems
    assert found == {}
