"""The graph as text: a tree, Mermaid and DOT. In the last two, users' names stand only in labels, escaped."""

import re
from collections.abc import Iterator, Sequence

from webhook.cli.reports.picture import FILLS, INK, LINE, Picture
from webhook.cli.reports.terminal import Line
from webhook.model.findings import arrows, printable
from webhook.rules.waits.states import State

_MERMAID_SPECIAL = re.compile(r"[^A-Za-z0-9 ./,:()-]")
_STYLES = {
    State.READY: "green",
    State.STALE: "dark_orange",
    State.HELD: "magenta",
    State.UNREADABLE: "dim",
    State.PROGRESSING: "blue",
    State.WAITING: "yellow",
    State.FAILED: "red",
    State.SUSPENDED: "dim",
    State.MISSING: "red",
}


def draw_mermaid(pictures: Sequence[Picture]) -> Iterator[str]:
    yield "flowchart RL"
    colours: list[str] = []
    for number, picture in enumerate(pictures):
        ids = {ref: f"g{number}n{index}" for index, ref in enumerate(picture.states)}
        yield f'  subgraph g{number}["{_mermaid(picture.title)}"]'
        yield "    direction RL"
        if notes := _notes(picture):
            yield f'    g{number}note["{"<br>".join(map(_mermaid, notes))}"]'
            yield f"    style g{number}note fill:none,stroke:none"
        for ref, state in picture.states.items():
            yield f'    {ids[ref]}["{_mermaid(_label(ref, state))}"]'
            if state or picture.colour(ref) != LINE:
                dashes = ",stroke-dasharray:4" if state is State.MISSING else ""
                look = f"fill:{FILLS[state]},color:{INK},stroke:{picture.colour(ref)}{dashes}"
                yield f"    style {ids[ref]} {look}"
        for ref, dependency in picture.edges:
            label = picture.labels.get((ref, dependency))
            yield f"    {ids[ref]} {f'-.->|{label}|' if label else '-->'} {ids[dependency]}"
            colours.append(picture.colour((ref, dependency)))
        yield "  end"
    for colour in sorted(set(colours) - {LINE}):
        numbers = ",".join(str(index) for index, other in enumerate(colours) if other == colour)
        yield f"  linkStyle {numbers} stroke:{colour},stroke-width:3px"


def draw_dot(pictures: Sequence[Picture]) -> Iterator[str]:
    yield "digraph fluxward {"
    yield '  graph [rankdir=RL, fontname="Helvetica", labeljust=l];'
    yield '  node [shape=box, style="rounded,filled", fontname="Helvetica"];'
    for number, picture in enumerate(pictures):
        ids = {ref: f'"{number}:{_dot(ref)}"' for ref in picture.states}
        caption = "".join(f"{_dot(line)}\\l" for line in (picture.title, *_notes(picture)))
        yield f"  subgraph cluster_{number} {{"
        yield f'    label="{caption}";'
        for ref, state in picture.states.items():
            dashes = ', style="rounded,dashed"' if state is State.MISSING else ""
            look = f'fillcolor="{FILLS[state]}", {_stroke(picture.colour(ref))}{dashes}'
            yield f'    {ids[ref]} [label="{_dot(_label(ref, state))}", {look}];'
        for ref, dependency in picture.edges:
            look, label = _stroke(picture.colour((ref, dependency))), picture.labels.get((ref, dependency))
            look += f', style=dashed, label="{label}"' if label else ""
            yield f"    {ids[ref]} -> {ids[dependency]} [{look}];"
        yield "  }"
    yield "}"


def _notes(picture: Picture) -> list[str]:
    return [*filter(None, [picture.wait]), *picture.cycle_notes]


def _label(ref: str, state: State) -> str:
    return f"{ref} ({state})" if state else ref


def _stroke(colour: str) -> str:
    return f'color="{colour}"' if colour == LINE else f'color="{colour}", penwidth=2'


def _mermaid(text: str) -> str:
    return _MERMAID_SPECIAL.sub(lambda match: f"#{ord(match[0])};", printable(text))


def _dot(text: str) -> str:
    return printable(text).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")


def draw_tree(pictures: Sequence[Picture]) -> Iterator[Line]:
    """Each object has one line, under the deepest thing that it waits for."""
    for index, picture in enumerate(pictures):
        if index:
            yield []
        yield [(picture.title, "bold")]
        yield from _branches(picture)
        if picture.longest:
            yield [(f"* {picture.wait}", "bold blue")]
            yield [(f"  {arrows(picture.longest)}", "dim")]
        yield from ([(note, "bold red")] for note in picture.cycle_notes)


def _branches(picture: Picture) -> Iterator[Line]:
    graph = picture.graph
    under: dict[str | None, list[str]] = {}
    for ref in sorted(picture.states, key=lambda ref: -graph.above(ref)):
        # The edge that closes a cycle leads to a higher level, and is never a branch.
        lower = (to for to in graph.dependencies(ref) if graph.below(to) < graph.below(ref))
        under.setdefault(max(lower, key=graph.below, default=None), []).append(ref)
    stack: list[tuple[str, str | None, str, str]] = [(ref, None, "", "") for ref in reversed(under[None])]
    while stack:
        ref, parent, branch, indent = stack.pop()
        yield [(branch, "dim"), *_tree_label(picture, ref, parent)]
        for position, child in enumerate(reversed(under.get(ref, []))):
            fork, trunk = ("├─ ", "│  ") if position else ("└─ ", "   ")
            stack.append((child, ref, indent + fork, indent + trunk))


def _tree_label(picture: Picture, ref: str, parent: str | None) -> Line:
    line = [(f"{ref} *", "bold blue") if ref in picture.on_longest else (ref, "")]
    if ref in picture.in_cycles:
        line.append((" [cycle]", "bold red"))
    if state := picture.states[ref]:
        line.append((f" [{state}]", _STYLES[state]))
    if parent and (label := picture.labels.get((ref, parent))):
        line.append((f"  <{label}>", "cyan"))
    labelled = ((to, picture.labels.get((ref, to))) for to in picture.graph.dependencies(ref) if to != parent)
    if others := [f"{to} <{label}>" if label else to for to, label in labelled]:
        line.append((f"  ({'also ' if parent else ''}after {', '.join(others)})", "dim"))
    return line
