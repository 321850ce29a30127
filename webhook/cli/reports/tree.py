"""The graph as a tree in the terminal. Each object has one line, under the deepest thing it waits for."""

from collections.abc import Iterator, Sequence

from webhook.cli.reports.picture import Picture
from webhook.cli.reports.terminal import Line
from webhook.model.findings import arrows
from webhook.rules.waits.states import State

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


def draw_tree(pictures: Sequence[Picture]) -> Iterator[Line]:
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
        yield [(branch, "dim"), *_label(picture, ref, parent)]
        for position, child in enumerate(reversed(under.get(ref, []))):
            fork, trunk = ("├─ ", "│  ") if position else ("└─ ", "   ")
            stack.append((child, ref, indent + fork, indent + trunk))


def _label(picture: Picture, ref: str, parent: str | None) -> Line:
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
