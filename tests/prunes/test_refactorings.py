"""Seeded refactorings in memory. FLUXWARD_SEEDS=10000 runs the whole set."""

import os

import pytest

from tests.prunes.simulation import World, play
from tests.support.refactorings import refactoring

SEEDS = int(os.environ.get("FLUXWARD_SEEDS", "200"))


@pytest.mark.parametrize("first", range(0, SEEDS, 100))
def test_what_stays_in_git_keeps_its_uid_and_the_rest_goes(first):
    for seed in range(first, first + 100):
        change, world = refactoring(seed), World(seed)
        assert play(change, world) == ([], []), "\n".join([str(change), *world.trace[-80:]])


def test_the_same_refactorings_lose_objects_without_fluxward():
    losses = [seed for seed in range(30) if play(refactoring(seed), World(seed, guard=None))[0]]
    assert len(losses) > 5
