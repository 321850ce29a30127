"""`fluxward graph` on files."""

import random
import re
from itertools import combinations
from xml.etree import ElementTree

import networkx
import pytest

from tests.check.files import ENTRY, cluster, hr, ks
from webhook.cli.reports.picture import CYCLE, LONGEST

SVG = "{http://www.w3.org/2000/svg}"
OBJECTS = [
    *(
        hr("shop", "db", "ingress"),
        hr("db", "crds"),
        hr("ingress", "gone"),
        hr("crds"),
        hr("alone", suspend=True),
    ),
    *(hr("x", "z"), hr("z", "x")),
]
EDGES = {("shop", "db"), ("shop", "ingress"), ("db", "crds"), ("ingress", "gone"), ("x", "z"), ("z", "x")}
WAIT = "Longest path: 3 objects. Stock Flux adds up to 1m along it."


@pytest.fixture
def graph(repo, fluxward):
    def draw(objects, *words):
        repo({"all.yaml": objects})
        outcome = fluxward("graph", "all.yaml", *words)
        assert outcome.status == 0, outcome.err
        return outcome.out

    return draw


def shapes(svg):
    """Each box as (left, top, right, bottom) by its title, and each arrow's colour and points."""
    boxes, arrows = {}, []

    def walk(element, x, y):
        moved = [float(number) for number in re.findall(r"-?\d+", element.get("transform", "0 0"))]
        x, y = x + moved[0], y + moved[1]
        if element.tag == f"{SVG}g" and (rect := element.find(f"{SVG}rect")) is not None:
            boxes[element.findtext(f"{SVG}title")] = (
                x,
                y,
                x + float(rect.get("width")),
                y + float(rect.get("height")),
            )
        if element.get("marker-end") and "," in element.get("d").partition(" ")[2]:
            points = [(x + int(a), y + int(b)) for a, b in re.findall(r"(-?\d+),(-?\d+)", element.get("d"))]
            arrows.append((element.get("stroke"), points))
        for child in element:
            walk(child, x, y)

    walk(ElementTree.fromstring(svg), 0, 0)
    return boxes, arrows


def within(box, point, margin):
    return box[0] - margin < point[0] < box[2] + margin and box[1] - margin < point[1] < box[3] + margin


def drawn_edges(svg):
    boxes, arrows = shapes(svg)

    def touched(point):
        [ref] = [ref for ref, box in boxes.items() if within(box, point, 2)]
        return ref.partition("/")[2]

    return {(touched(points[0]), touched(points[-1])): colour for colour, points in arrows}


def test_the_tree_has_each_object_once_with_cycles_and_the_longest_path_marked(graph):
    assert graph(OBJECTS).splitlines() == [
        "all.yaml: 7 HelmReleases",
        "apps/crds *",
        "└─ apps/db *",
        "   └─ apps/shop *  (also after apps/ingress)",
        "apps/gone [missing]",
        "└─ apps/ingress",
        "apps/z [cycle]  (after apps/x)",
        "└─ apps/x [cycle]",
        "apps/alone [suspended]",
        f"* {WAIT}",
        "  apps/shop -> apps/db -> apps/crds",
        "Cycle: apps/x -> apps/z -> apps/x",
    ]


def test_mermaid_has_every_edge_and_colours_cycles_and_the_longest_path(graph):
    out = graph(OBJECTS, "-o", "mermaid")
    names = dict(re.findall(r'(\w+)\["apps/(\w+)', out))
    edges = [(names[a], names[b]) for a, b in re.findall(r"(\w+) --> (\w+)", out)]
    styled = {
        colour: {edges[int(n)] for n in numbers.split(",")}
        for numbers, colour in re.findall(r"linkStyle (\S+) stroke:(#\w+)", out)
    }
    assert set(edges) == EDGES
    assert styled == {CYCLE: {("x", "z"), ("z", "x")}, LONGEST: {("shop", "db"), ("db", "crds")}}
    assert WAIT in out


def test_dot_and_svg_have_the_same_edges_in_the_same_colours(graph):
    dot, svg = graph(OBJECTS, "-o", "dot"), graph(OBJECTS, "-o", "svg")
    colours = {
        (a, b): colour for a, b, colour in re.findall(r'/(\w+)" -> "0:apps/(\w+)" \[color="(#\w+)"', dot)
    }
    assert set(colours) == EDGES
    assert (colours["x", "z"], colours["shop", "db"]) == (CYCLE, LONGEST)
    assert drawn_edges(svg) == colours
    assert WAIT in dot
    assert WAIT in svg
    assert not re.search(r"<script|<image|href|@import|url\((?!#)", svg)


def test_a_name_stays_text_in_every_format(graph):
    name = 'a"]; <script>&\\\n`x`'
    objects = [hr(name, "b"), hr("b", name)]
    assert set(shapes(graph(objects, "-o", "svg"))[0]) == {"apps/b", "apps/" + name.replace("\n", "\\n")}
    for line in graph(objects, "-o", "mermaid").splitlines():
        assert line.count('"') in (0, 2)
        assert not re.search("<script|`", line)
    assert "script" not in re.sub(r'"(?:[^"\\\n]|\\.)*"', "", graph(objects, "-o", "dot"))


@pytest.mark.parametrize("reach", [4, 130], ids=["deep", "wide"])
def test_at_130_objects_no_box_overlaps_another_or_a_line_and_only_implied_edges_are_left_out(graph, reach):
    chance = random.Random(reach)
    below = {
        f"app-{n}": {f"app-{chance.randrange(max(0, n - reach), n)}" for _ in range(min(n, 2))}
        for n in range(130)
    }
    svg = graph([hr(name, *sorted(others)) for name, others in below.items()], "-o", "svg")
    boxes, arrows = shapes(svg)
    page = [0, 0, *(float(ElementTree.fromstring(svg).get(side)) for side in ("width", "height"))]
    assert len(boxes) == 130
    assert all(within(page, box[:2], 0) and within(page, box[2:], 0) for box in boxes.values())
    for a, b in combinations(boxes.values(), 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
    assert not any(
        within(box, point, -2) for box in boxes.values() for _, points in arrows for point in points
    )
    assert set(drawn_edges(svg)) == set(networkx.transitive_reduction(networkx.DiGraph(below)).edges)


def test_objects_with_the_same_dependencies_share_a_junction(graph):
    objects = [hr("top", "a0"), *(hr(f"a{n}", "p", "q") for n in range(5)), hr("p"), hr("q")]
    svg = graph(objects, "-o", "svg")
    assert svg.count("<circle") == 1
    assert len(drawn_edges(svg)) == 11


def test_focus_and_kind_narrow_the_picture(graph, fluxward):
    out = graph([*OBJECTS, ks("db")], "--focus", "d*", "--kind", "HelmReleases")
    assert set(re.findall(r"/(\w+)", out)) == {"shop", "db", "crds"}
    assert fluxward("graph", "all.yaml", "--focus", "nobody").status == 2


def test_what_the_picture_lacks_is_said_on_standard_error(repo, fluxward):
    repo(cluster(ks("a"), ks("b", path="./gone"), ks("c", sourceRef={"kind": "Bucket", "name": "c"})))
    outcome = fluxward("graph", ENTRY, "-o", "svg")
    assert len(shapes(outcome.out)[0]) == 3
    assert [line.split(": ")[1] for line in outcome.err.splitlines()] == ["error", "unchecked"]
