"""`fluxward why` and `graph` on what real Flux wrote in each incident, replayed into a real API server."""

import re

import pytest

from tests.support.incidents import EXPECTED, assert_explained, fluxward
from tests.support.recordings import replay


@pytest.fixture
def replayed(api, ns):
    """Running objects would count towards another test's starved workers, so they are deleted afterwards."""
    objects = []
    yield lambda name: objects.extend(replay(api, name, ns))
    for obj in objects:
        api.delete(obj)


@pytest.mark.parametrize("name", EXPECTED)
def test_the_root_cause_is_named(sandbox, replayed, ns, name):
    replayed(name)
    assert_explained(sandbox, name, ns)


@pytest.mark.parametrize("name", ["chart-fails", "source-fails", "parent-blocked", "workers-starved"])
def test_graph_gives_each_object_the_state_that_why_gives_it(sandbox, replayed, ns, name):
    replayed(name)
    tree = fluxward(sandbox, "graph", "-n", ns, "--waits")[1]
    drawn = re.findall(rf"(Kustomization|HelmRelease) {ns}/(\S+) \[(\w+)\]", tree)
    assert len(drawn) > 1
    for kind, object_name, state in drawn[:4]:
        said = fluxward(sandbox, "why", f"{kind}/{object_name}", "-n", ns)[1]
        assert said.startswith(f"{kind} {ns}/{object_name} is {state}")


def test_the_picture_of_all_waits_has_the_cause_and_says_how_each_object_waits(sandbox, replayed, ns):
    replayed("source-fails")
    assert fluxward(sandbox, "graph", "-n", ns, "--waits")[1].splitlines()[1:] == [
        f"GitRepository {ns}/fleet [failed]",
        f"└─ Kustomization {ns}/apps [stale]  <source>",
        f"   └─ HelmRelease {ns}/db [stale]  <applied by>  (also after GitRepository {ns}/fleet <source>)",
    ]
