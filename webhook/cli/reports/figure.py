"""The SVG elements for one connected part of a graph: its boxes and its arrows."""

from collections import Counter
from itertools import accumulate, pairwise
from statistics import fmean
from typing import NamedTuple
from xml.sax.saxutils import escape

from webhook.cli.reports.layout import lay_out
from webhook.cli.reports.picture import CYCLE, FILLS, LINE, LONGEST, Picture
from webhook.model.findings import printable, shorten
from webhook.model.kube.raw import name_of, namespace_of
from webhook.rules.graph.dependency_graph import Edge
from webhook.rules.waits.states import State

BOX_HEIGHT = 36
# Monospaced letters are 0.6 em wide in every common font, so a box can be sized with no font at hand.
_NAME_LETTER, _NOTE_LETTER, _PADDING = 7.3, 6.1, 9
_LONGEST_LABEL = 44
_BOX_GAP, _LINE_GAP = 10, 12
# An edge that closes a cycle runs beside the one that it answers.
_ASIDE = 9
_LOOP = 28

DASHES = {
    "settled": "9 3",
    "once": "2 3",
    "readyExpr": "9 3 2 3",
    "exists": "2 6",
    "health check": "5 4",
    "applied by": "1 4",
    "source": "14 4",
    "values": "14 4 2 4",
    "prerequisite": "14 4 2 4 2 4",
    "earlier step": "5 2 5 8",
}
"""By the label of an edge. Words on the lines would cover each other, so the legend has them."""

Point = tuple[float, float]


class Figure(NamedTuple):
    width: float
    height: float
    elements: list[str]


def xml(text: str) -> str:
    return escape(printable(text))


def box_width(picture: Picture, ref: str) -> float:
    name, note = _labels(picture, ref)
    return round(max(len(name) * _NAME_LETTER, len(note) * _NOTE_LETTER)) + 2 * _PADDING


def box(picture: Picture, ref: str, x: float, y: float, width: float) -> str:
    (name, note), state, colour = _labels(picture, ref), picture.states[ref], picture.colour(ref)
    dashes = ' stroke-dasharray="4 3"' if state is State.MISSING else ""
    return (
        f'<g transform="translate({x:.0f} {y:.0f})"><title>{xml(ref)}</title>'
        f'<rect width="{width:.0f}" height="{BOX_HEIGHT}" rx="6" fill="{FILLS[state]}" '
        f"{stroke(colour)}{dashes}/>"
        f'<text class="note" x="{_PADDING}" y="14">{xml(note)}</text>'
        f'<text class="name" x="{_PADDING}" y="28">{xml(name)}</text></g>'
    )


def stroke(colour: str) -> str:
    return f'stroke="{colour}" stroke-width="{1 if colour == LINE else 2}"'


def arrow(path: str, colour: str, label: str = "") -> str:
    look = f'fill="none" {stroke(colour)} marker-end="url(#head{colour[1:]})"'
    if not label:
        return f'<path d="{path}" {look}/>'
    return f'<path d="{path}" {look} stroke-dasharray="{DASHES[label]}"><title>{xml(label)}</title></path>'


def draw_part(picture: Picture, refs: list[str], edges: list[Edge], *, sideways: bool) -> Figure:
    """Dependencies stand on the left if `sideways`, and otherwise at the top."""
    return _ConnectedPart(picture, refs, edges, sideways).figure()


class _ConnectedPart:
    def __init__(self, picture: Picture, refs: list[str], edges: list[Edge], sideways: bool) -> None:
        self._picture, self._edges, self._sideways = picture, edges, sideways
        self._levels = levels = {ref: picture.graph.below(ref) - 1 for ref in refs}
        self._widths = {ref: box_width(picture, ref) for ref in refs}
        bundles = {
            edge: (picture.colour(edge), picture.labels.get(edge), levels[edge[0]] < levels[edge[1]])
            for edge in edges
        }
        breadths = {ref: (BOX_HEIGHT if sideways else self._widths[ref]) + _BOX_GAP for ref in refs}
        self._layout = lay_out(levels, breadths, bundles, _LINE_GAP)

        # Each layer's extent along the graph. Lines that fan out far get more room to do it in.
        self._lengths, spread = Counter[int](), Counter[int]()
        for ref, level in levels.items():
            self._lengths[level] = max(
                self._lengths[level], round(self._widths[ref]) if sideways else BOX_HEIGHT
            )
        for below, above in (pair for route in self._layout.routes.values() for pair in pairwise(route)):
            spread[below.level] = max(spread[below.level], round(abs(below.across - above.across)))
        rooms = (
            self._lengths[level] + min(200, 36 + spread[level] / 6) for level in range(max(levels.values()))
        )
        self._starts = list(accumulate(rooms, initial=0.0))

    def figure(self) -> Figure:
        picture, junctions, elements = self._picture, self._junctions(), []
        for edge in sorted(self._edges, key=lambda edge: (LINE, LONGEST, CYCLE).index(picture.colour(edge))):
            junction = junctions.get(edge[0]) if self._is_plain(edge) else None
            elements.append(
                arrow(self._path(edge, junction), picture.colour(edge), picture.labels.get(edge, ""))
            )
        for x, y in map(self._turned, dict.fromkeys(junctions.values())):
            elements.append(f'<circle cx="{x:.0f}" cy="{y:.0f}" r="3.5" fill="{LINE}"/>')
        for ref, slot in self._layout.slots.items():
            width = self._lengths[slot.level] if self._sideways else self._widths[ref]
            half = (BOX_HEIGHT if self._sideways else width) / 2
            elements.append(
                box(picture, ref, *self._turned((self._starts[slot.level], slot.across - half)), width)
            )
        loops = _LOOP if any(ref == dependency for ref, dependency in self._edges) else 0
        length = self._starts[-1] + self._lengths[len(self._starts) - 1] + loops
        return Figure(*self._turned((length, self._layout.breadth)), elements)

    def _is_plain(self, edge: Edge) -> bool:
        return self._picture.colour(edge) == LINE and edge not in self._picture.labels

    def _junctions(self) -> dict[str, Point]:
        """Objects with the same several dependencies reach them through one point: m + n lines, not m * n."""
        below: dict[str, list[str]] = {}
        for edge in self._edges:
            if self._is_plain(edge):
                below.setdefault(edge[0], []).append(edge[1])
        twins: dict[tuple[int, frozenset[str]], list[str]] = {}
        for ref, dependencies in below.items():
            if len(dependencies) > 1:
                twins.setdefault((self._levels[ref], frozenset(dependencies)), []).append(ref)
        junctions: dict[str, Point] = {}
        for (level, _), refs in twins.items():
            if len(refs) > 2:
                gap = self._starts[level] - self._starts[level - 1] - self._lengths[level - 1]
                across = fmean(self._layout.slots[ref].across for ref in refs)
                junctions |= dict.fromkeys(refs, (self._starts[level] - gap / 3, across))
        return junctions

    def _path(self, edge: Edge, junction: Point | None) -> str:
        """From the dependent to the dependency."""
        points = [
            (self._starts[slot.level] + offset, slot.across)
            for slot in self._layout.routes[edge]
            for offset in (0, self._lengths[slot.level])
        ][1:-1]
        if edge[0] == edge[1]:
            end, middle = points[0]
            loop = [(end + _LOOP, middle - 16), (end + _LOOP, middle + 16), (end, middle + 8)]
            return f"M{self._written([(end, middle - 8)])} C{self._written(loop)}"
        if self._levels[edge[0]] > self._levels[edge[1]]:
            points = [points[-1], *filter(None, [junction]), *points[-2::-1]]
        else:
            for index in (0, -1):
                points[index] = (points[index][0], points[index][1] + _ASIDE)
        path = f"M{self._written(points[:1])}"
        for start, end_point in pairwise(points):
            half = (start[0] + end_point[0]) / 2
            path += f" C{self._written([(half, start[1]), (half, end_point[1]), end_point])}"
        return path

    def _turned(self, point: Point) -> Point:
        """From along and across to x and y."""
        return point if self._sideways else (point[1], point[0])

    def _written(self, points: list[Point]) -> str:
        return " ".join(f"{x:.0f},{y:.0f}" for x, y in map(self._turned, points))


def _labels(picture: Picture, ref: str) -> tuple[str, str]:
    """The state is written out as well as coloured."""
    state = picture.states[ref]
    namespace = shorten(printable(namespace_of(ref)), _LONGEST_LABEL)
    return shorten(printable(name_of(ref)), _LONGEST_LABEL), f"{namespace} ({state})" if state else namespace
