"""The graph as one SVG file that needs no script, font or other file.

Three things keep a large graph readable: an edge that a longer path implies is left out, parts that are
not connected are drawn apart, and objects with no edges go in a table at the end.
"""

import textwrap
from collections.abc import Iterator, Sequence

from webhook.cli.reports.figure import BOX_HEIGHT, Figure, arrow, box, box_width, draw_part, xml
from webhook.cli.reports.picture import CYCLE, INK, LINE, LONGEST, Picture
from webhook.cli.reports.terminal import counted
from webhook.rules.graph.dependency_graph import Edge
from webhook.rules.waits.traversal import breadth_first

_MARGIN, _PART_GAP, _CELL_GAP, _LINE_HEIGHT = 24, 28, 8, 20
# About the width of a page of documentation. A part is turned on its side to come nearer to it.
_PAGE_WIDTH, _LEAST_WIDTH, _CAPTION_LETTER = 1000, 620, 7
_MOST_CYCLE_NOTES = 5
_STYLE = (
    f"text{{font:13px system-ui,'Segoe UI',Helvetica,Arial,sans-serif;fill:{INK}}}"
    ".name,.note{font-family:ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace}"
    ".name{font-size:12px}.note{font-size:10px}.note,.quiet{fill:#59636e}"
    f".title{{font-size:16px;font-weight:bold}}.longest{{fill:{LONGEST}}}.cycle{{fill:{CYCLE}}}"
)


class _Page:
    """Figures set in rows, as words are."""

    def __init__(self, width: float) -> None:
        self.width, self.height = width, 0.0
        self.elements: list[str] = []

    def write(self, words: str, style: str) -> None:
        for line in textwrap.wrap(words, int(self.width / _CAPTION_LETTER), break_on_hyphens=False):
            self.height += _LINE_HEIGHT
            self.elements.append(f'<text class="{style}" y="{self.height - 5:.0f}">{xml(line)}</text>')

    def set(self, figures: Sequence[Figure], gap: float) -> None:
        x, top = 0.0, self.height + _CELL_GAP
        for figure in figures:
            if x and x + figure.width > self.width:
                x, top = 0, self.height + gap
            self.elements += [f'<g transform="translate({x:.0f} {top:.0f})">', *figure.elements, "</g>"]
            x, self.height = x + figure.width + gap, max(self.height, top + figure.height)


def draw_svg(pictures: Sequence[Picture]) -> Iterator[str]:
    drawn = [(picture, edges := _direct_edges(picture), _parts(picture, edges)) for picture in pictures]
    widest = max((part.width for _, _, parts in drawn for part in parts), default=0)
    is_large = sum(len(picture.states) for picture in pictures) > 30
    page = _Page(max(widest, _PAGE_WIDTH if is_large else _LEAST_WIDTH))
    for picture, edges, parts in drawn:
        _captions(page, picture, len(picture.edges) - len(edges))
        page.set(parts, _PART_GAP)
        _table(page, picture)
        page.height += _PART_GAP
    labels = {picture.labels.get(edge, "") for picture, edges, _ in drawn for edge in edges}
    page.set([_legend_entry(label) for label in sorted({"", *labels})], _CELL_GAP)

    width, height = round(page.width + 2 * _MARGIN), round(page.height + 2 * _MARGIN)
    size = f'width="{width}" height="{height}"'
    yield f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}">'
    yield f"<title>{xml('; '.join(picture.title for picture in pictures))}</title>"
    yield f"<style>{_STYLE}</style>"
    for colour in (LINE, LONGEST, CYCLE):
        yield (
            f'<marker id="head{colour[1:]}" markerUnits="userSpaceOnUse" markerWidth="9" markerHeight="8" '
            f'refX="8" refY="4" orient="auto"><path d="M0,0 L9,4 L0,8 z" fill="{colour}"/></marker>'
        )
    yield f'<rect {size} rx="8" fill="#ffffff"/>'
    yield f'<g transform="translate({_MARGIN} {_MARGIN})">'
    yield from page.elements
    yield "</g></svg>"


def _legend_entry(label: str) -> Figure:
    words = label or "depends on"
    caption = f'<text class="quiet" x="60" y="14">{words}</text>'
    return Figure(72 + len(words) * _CAPTION_LETTER, _LINE_HEIGHT, [arrow("M0,10 h52", LINE, label), caption])


def _captions(page: _Page, picture: Picture, implied: int) -> None:
    page.write(picture.title, "title")
    page.write(picture.wait, "longest")
    notes = picture.cycle_notes
    for note in notes[:_MOST_CYCLE_NOTES]:
        page.write(note, "cycle")
    if len(notes) > _MOST_CYCLE_NOTES:
        page.write(f"And {counted(len(notes) - _MOST_CYCLE_NOTES, 'more cycle')}.", "cycle")
    if implied:
        page.write(f"Not drawn: {counted(implied, 'edge')} that a longer path implies.", "quiet")


def _table(page: _Page, picture: Picture) -> None:
    linked = {ref for edge in picture.edges for ref in edge}
    alone = [ref for ref in picture.states if ref not in linked]
    if not alone:
        return
    if linked:
        page.height += _CELL_GAP
        page.write("With no dependencies or dependents:", "quiet")
    width = max(box_width(picture, ref) for ref in alone)
    page.set([Figure(width, BOX_HEIGHT, [box(picture, ref, 0, 0, width)]) for ref in alone], _CELL_GAP)


def _direct_edges(picture: Picture) -> list[Edge]:
    """The edges on cycles, and those that no longer path implies. A path with a label implies nothing."""
    graph = picture.graph
    bits = {ref: 1 << index for index, ref in enumerate(picture.states)}
    under: dict[str, int] = {}
    kept = set(picture.cycle_edges)
    for ref in sorted(picture.states, key=graph.below):
        under[ref] = 0
        for to in sorted(graph.dependencies(ref), key=graph.below, reverse=True):
            if graph.below(to) < graph.below(ref) and not under[ref] & bits[to]:
                kept.add((ref, to))
                under[ref] |= 0 if (ref, to) in picture.labels else bits[to] | under[to]
    return sorted(kept)


def _parts(picture: Picture, edges: list[Edge]) -> list[Figure]:
    """A figure for each connected part, the largest first."""
    graph, figures = picture.graph, []
    leaving: dict[str, list[Edge]] = {}
    for edge in edges:
        leaving.setdefault(edge[0], []).append(edge)
    while leaving:
        start = next(iter(leaving))
        refs = sorted(breadth_first([start], lambda ref: (*graph.dependencies(ref), *graph.dependents(ref))))
        own = [edge for ref in refs for edge in leaving.pop(ref, [])]
        figure = draw_part(picture, refs, own, sideways=True)
        if figure.width > _PAGE_WIDTH:
            figure = min(figure, draw_part(picture, refs, own, sideways=False), key=lambda item: item.width)
        figures.append(figure)
    return sorted(figures, key=lambda figure: -figure.width * figure.height)
