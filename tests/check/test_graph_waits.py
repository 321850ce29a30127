"""`fluxward graph` on files: each edge's mode, and with `--waits` the other waits."""

import re
from xml.etree import ElementTree

from tests.check.files import ENTRY, cluster, hr, ks
from webhook.cli.reports.picture import CYCLE
from webhook.model.names import DEPENDENCY_MODE

MODES = [
    hr(
        "shop",
        "db",
        "cache",
        {"name": "flags", "readyExpr": "true"},
        annotations={DEPENDENCY_MODE: "cache=once"},
    ),
    *(hr("db", "cache", annotations={DEPENDENCY_MODE: "settled"}), hr("cache"), hr("flags")),
]


def test_every_format_says_each_edges_mode(repo, fluxward):
    repo({"all.yaml": MODES})
    tree, mermaid, dot, svg = (
        fluxward("graph", "all.yaml", "-o", name).out for name in ("tree", "mermaid", "dot", "svg")
    )
    assert "apps/db *  <settled>" in tree
    assert "(also after apps/cache <once>, apps/flags <readyExpr>)" in tree
    modes = ["once", "readyExpr", "settled"]
    assert (
        sorted(re.findall(r"-\.->\|(\w+)\|", mermaid))
        == sorted(re.findall(r'dashed, label="(\w+)"', dot))
        == modes
    )
    assert sorted({item.text for item in ElementTree.fromstring(svg).findall(".//{*}path/{*}title")}) == modes


def fleet(*dependencies):
    layers = cluster(ks("infra", path="./infra", wait=True), ks("apps", "infra", path="./apps"))
    return layers | {
        "infra/release.yaml": hr("ingress", *dependencies),
        "apps/release.yaml": hr("monitoring"),
    }


def test_owners_and_health_checks_join_the_kinds(repo, fluxward):
    repo(fleet())
    assert fluxward("graph", ENTRY, "--waits").out.splitlines()[1:] == [
        "HelmRelease apps/ingress",
        "└─ Kustomization flux-system/infra  <health check>",
        "   └─ Kustomization flux-system/apps",
        "      └─ HelmRelease apps/monitoring  <applied by>",
    ]


def test_a_deadlock_is_drawn_in_red_and_said_in_words(repo, fluxward):
    repo(fleet("monitoring"))
    dot = fluxward("graph", ENTRY, "--waits", "-o", "dot").out
    assert len(re.findall(rf'" -> ".*color="{CYCLE}"', dot)) == 4
    assert "Deadlock: Kustomization flux-system/apps depends on" in dot


def test_with_no_cluster_it_suggests_the_files(repo, fluxward):
    outcome = fluxward("graph")
    assert (outcome.status, "`fluxward graph .`" in outcome.err) == (2, True)
