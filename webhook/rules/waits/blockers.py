"""Walking down from an object to the root blockers: those that wait for no other Flux object."""

from collections import deque
from typing import NamedTuple

from webhook.model.findings import arrows
from webhook.model.objects import FluxObject
from webhook.rules.graph.dependency_graph import Graph
from webhook.rules.waits.causes import Cause, diagnose
from webhook.rules.waits.waiting import WaitContext


class Blocker(NamedTuple):
    path: tuple[str, ...]
    """A shortest way from the object that was asked about down to this one."""
    cause: Cause


class Walk(NamedTuple):
    blockers: list[Blocker]
    visited: list[FluxObject]


def walk(start: FluxObject, view: WaitContext) -> Walk:
    """Each object is visited once: a real graph can have millions of paths."""
    objects = view.world[start.kind].objects
    paths: dict[str, tuple[str, ...]] = {start.ref: (start.ref,)}
    held_by: dict[str, list[str]] = {}
    blockers: list[Blocker] = []
    queue = deque([start.ref])
    while queue:
        ref = queue.popleft()
        causes, held_by[ref] = diagnose(objects[ref], view)
        blockers += (Blocker(paths[ref], cause) for cause in causes)
        for dependency in held_by[ref]:
            if dependency not in paths:
                paths[dependency] = (*paths[ref], dependency)
                queue.append(dependency)
    for cycle in Graph(held_by).cycles():
        cause = Cause(
            f"These are in a cycle, so none of them can go first: {arrows(cycle)}.",
            "Remove one of these dependsOn entries.",
        )
        blockers.append(Blocker(min((paths[ref] for ref in cycle), key=len), cause))
    return Walk(blockers, [objects[ref] for ref in paths])
