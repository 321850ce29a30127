"""Searches on a graph that is given as a function, so that only the part they reach is ever built."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def strong_components(
    starts: Iterable[Node], links: Callable[[Node], Iterable[Node]]
) -> Iterator[list[Node]]:
    """Each group of nodes that reach each other, after all the groups that it leads to.

    This is Gabow's path-based algorithm, without recursion. A node on no cycle is a group of one.
    """
    finished = -1
    position: dict[Node, int] = {}
    stack: list[Node] = []
    boundaries: list[int] = []
    walk: list[tuple[Node | None, Iterator[Node]]] = [(None, iter(starts))]
    while walk:
        node, rest = walk[-1]
        following = next(rest, None)
        if following is None:
            walk.pop()
            if node is not None and boundaries[-1] == position[node]:
                first = boundaries.pop()
                component, stack[first:] = stack[first:], []
                position.update(dict.fromkeys(component, finished))
                yield component
        elif following not in position:
            position[following] = len(stack)
            boundaries.append(len(stack))
            stack.append(following)
            walk.append((following, iter(links(following))))
        elif position[following] != finished:
            while boundaries[-1] > position[following]:
                boundaries.pop()


def breadth_first(
    starts: Iterable[Node], links: Callable[[Node], Iterable[Node]], limit: int | None = None
) -> dict[Node, Node | None]:
    """The nodes that the starts lead to, nearest first, each with the one that it was reached from."""
    came_from: dict[Node, Node | None] = dict.fromkeys(starts)
    queue = deque(came_from)
    while queue:
        node = queue.popleft()
        for following in links(node):
            if limit is not None and len(came_from) >= limit:
                return came_from
            if following not in came_from:
                came_from[following] = node
                queue.append(following)
    return came_from


def way_back(came_from: dict[Node, Node | None], node: Node) -> list[Node]:
    """From a node that `breadth_first` reached to the start that it was reached from."""
    way = [node]
    while (previous := came_from[way[-1]]) is not None:
        way.append(previous)
    return way
