"""Placing a connected graph in layers, one for each level, so that lines cross little and never hit a box.

Positions have two axes: `along` runs from dependencies to dependents, and `across` runs within a layer.
"""

from bisect import bisect, insort
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from statistics import fmean

from webhook.rules.graph.dependency_graph import Edge

_SWEEPS = 12


@dataclass(eq=False)
class Slot:
    """An object's box, or the room for a line that passes through a layer."""

    level: int
    breadth: float
    across: float = 0
    """Its middle."""
    lower: list["Slot"] = field(default_factory=list)
    upper: list["Slot"] = field(default_factory=list)


@dataclass
class Layout:
    slots: dict[str, Slot]
    routes: dict[Edge, list[Slot]]
    """The slots that each edge passes, from its lower end to its upper one."""
    breadth: float


def lay_out(
    levels: Mapping[str, int],
    breadths: Mapping[str, float],
    edges: Mapping[Edge, object],
    line_breadth: float,
) -> Layout:
    """Long edges that start at one object and have the same value in `edges` share a line until they part."""
    slots = {ref: Slot(level, breadths[ref]) for ref, level in levels.items()}
    shared: dict[object, Slot] = {}
    routes = {}
    for edge, bundle in edges.items():
        low, high = sorted(edge, key=levels.__getitem__)
        between = range(levels[low] + 1, levels[high])
        passing = (shared.setdefault((low, bundle, level), Slot(level, line_breadth)) for level in between)
        routes[edge] = [slots[low], *passing, slots[high]]
    for below, above in dict.fromkeys(pair for route in routes.values() for pair in pairwise(route)):
        if below is not above:
            below.upper.append(above)
            above.lower.append(below)

    layers: list[list[Slot]] = [[] for _ in range(max(levels.values()) + 1)]
    for slot in (*slots.values(), *shared.values()):
        layers[slot.level].append(slot)
    layers = _untangled(layers)
    _straighten(layers)
    start = min(layer[0].across - layer[0].breadth / 2 for layer in layers if layer)
    for layer in layers:
        for slot in layer:
            slot.across -= start
    return Layout(slots, routes, max(layer[-1].across + layer[-1].breadth / 2 for layer in layers if layer))


def _untangled(layers: list[list[Slot]]) -> list[list[Slot]]:
    """Sort each layer by where its neighbours are, up and down in turn, and keep the best order seen."""
    for layer in layers:
        _pack(layer, [0.0] * len(layer))
    best, fewest = layers, None
    for sweep in range(_SWEEPS):
        for layer in reversed(layers) if sweep % 2 else layers:
            wanted = {slot: _middle(slot, slot.upper if sweep % 2 else slot.lower) for slot in layer}
            layer.sort(key=wanted.__getitem__)
            _pack(layer, [wanted[slot] for slot in layer])
        crossings = sum(map(_crossings, layers))
        if fewest is None or crossings < fewest:
            best, fewest = [list(layer) for layer in layers], crossings
    return best


def _straighten(layers: list[list[Slot]]) -> None:
    for layer in layers:
        _pack(layer, [0.0] * len(layer))
    for sweep in range(2 * _SWEEPS):
        for layer in reversed(layers) if sweep % 2 else layers:
            _pack(layer, [_middle(slot, slot.lower + slot.upper) for slot in layer])


def _middle(slot: Slot, neighbours: list[Slot]) -> float:
    return fmean([other.across for other in neighbours]) if neighbours else slot.across


def _pack(layer: list[Slot], wanted: list[float]) -> None:
    """Put each slot as near as it can be to where it is wanted, in order and with no overlap.

    Less the room that earlier slots take, positions must not decrease, so runs that would are averaged.
    """
    offsets = list(accumulate(((a.breadth + b.breadth) / 2 for a, b in pairwise(layer)), initial=0.0))
    runs: list[tuple[float, int]] = []
    for position, offset in zip(wanted, offsets, strict=False):
        total, count = position - offset, 1
        while runs and runs[-1][0] / runs[-1][1] > total / count:
            earlier_total, earlier_count = runs.pop()
            total, count = total + earlier_total, count + earlier_count
        runs.append((total, count))
    bases = (total / count for total, count in runs for _ in range(count))
    for slot, base, offset in zip(layer, bases, offsets, strict=False):
        slot.across = base + offset


def _crossings(layer: list[Slot]) -> int:
    """Between this layer and the one above."""
    ends: list[float] = []
    count = 0
    for slot in layer:
        for end in sorted(other.across for other in slot.upper):
            count += len(ends) - bisect(ends, end)
            insort(ends, end)
    return count
