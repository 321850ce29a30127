"""With the waker, a strict graph rolls out in order, and each object is woken once."""

import time
from collections import Counter

from tests.support.flux_history import History
from tests.support.flux_samples import CHAIN
from tests.support.helpers import annotations
from webhook.model.kube.raw import text
from webhook.model.names import REQUESTED_AT
from webhook.sandbox.flux import install_graph

GRAPH = CHAIN | {"cache": ["controllers"], "shop": ["apps", "cache", "bootstrap"]}


def out_of_order(history, graph):
    """Each (object, revision) that Flux began to build before a dependency had applied that revision."""
    applied, early = set(), set()
    for _, name, obj in history.seen:
        applied.add((name, text(obj, "status", "lastAppliedRevision")))
        revision = text(obj, "status", "lastAttemptedRevision")
        if (
            revision
            and (name, revision) not in applied
            and any((below, revision) not in applied for below in graph[name])
        ):
            early.add((name, revision))
    return early


def roll_out(site, versions, pause=0):
    history = History(site.api, site.kustomization("any"))
    for version in versions:
        time.sleep(pause)
        revision = site.commit(site.layers(GRAPH, version))
    site.flux.wait_applied(revision, *(f"{site.ns}/{name}" for name in GRAPH))
    for name in GRAPH:
        history.first(
            name,
            lambda seen, name=name: (
                seen.name == name and seen.obj["status"]["lastAppliedRevision"] == revision
            ),
        )
    return history


def test_a_commit_rolls_out_in_order_with_one_wake_up_each(site):
    install_graph(site.flux, site.ns, GRAPH)
    history = roll_out(site, [1])

    assert out_of_order(history, GRAPH) == set()
    requests = {(name, annotations(obj).get(REQUESTED_AT)) for _, name, obj in history.seen}
    woken = Counter(name for name, request in requests if request)
    assert woken["shop"] == 1
    assert set(woken.values()) == {1}
    assert "bootstrap" not in woken
    assert {obj["metadata"]["generation"] for _, _, obj in history.seen} == {1}


def test_commits_that_overtake_each_other_still_roll_out_in_order(site):
    install_graph(site.flux, site.ns, GRAPH)
    assert out_of_order(roll_out(site, range(1, 9), pause=0.4), GRAPH) == set()
    assert {site.delivered(name) for name in GRAPH} == {"8"}


def test_once_gives_up_that_order(site):
    """This also shows that the check above can fail."""
    install_graph(site.flux, site.ns, GRAPH, annotations={"fluxward.io/dependency-mode": "once"})
    assert out_of_order(roll_out(site, [1]), GRAPH)


def test_a_graph_that_is_created_all_at_once_comes_up_in_order(site):
    revision = site.commit(site.layers(GRAPH, 0))
    history = History(site.api, site.kustomization("any"))
    for name in reversed(GRAPH):
        site.apply(site.kustomization(name, *GRAPH[name]))
    history.first(
        "shop",
        lambda seen: seen.name == "shop" and text(seen.obj, "status", "lastAppliedRevision") == revision,
    )
    assert {seen.name for seen in history.seen} == set(GRAPH)
    assert out_of_order(history, GRAPH) == set()
