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


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(3106, id="a renamed release is reverted while the old name goes"),
        pytest.param(3248, id="a child has its new owner's labels, and is in no inventory of its yet"),
        pytest.param(4596, id="an owner adopts a deferred Kustomization and moves an object to it"),
        pytest.param(4794, id="a deleted owner is reverted with an earlier prune deferred"),
        pytest.param(6889, id="a deleted owner is reverted while its child goes"),
        pytest.param(9287, id="a peer is ready, and its inventory does not yet show a reverted child"),
    ],
)
def test_a_rare_order_of_steps(seed):
    assert play(refactoring(seed), World(seed)) == ([], [])


def test_the_same_refactorings_lose_objects_without_fluxward():
    losses = [seed for seed in range(30) if play(refactoring(seed), World(seed, guard=None))[0]]
    assert len(losses) > 5
