"""One kind's dependency graph, with the longest chain above and below each object kept up to date.

Keeping those two numbers makes the usual verdict a few lookups, whatever the size of the graph. A cycle
has no longest chain, so the edge that closes a stored cycle is set aside and counts for reachability only.
"""

import heapq
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager

Edge = tuple[str, str]


class _Direction:
    """The acyclic edges, read downwards or upwards, and the length of the longest chain that way."""

    def __init__(self) -> None:
        self.links: dict[str, dict[str, None]] = {}
        self.lengths: dict[str, int] = {}  # absent means 1: the object alone

    def chain(self, ref: str) -> list[str]:
        chain = [ref]
        while links := self.links.get(chain[-1]):
            chain.append(max(links, key=lambda link: self.lengths.get(link, 1)))
        return chain

    def link(self, ref: str, to: str, opposite: "_Direction") -> None:
        self.links.setdefault(ref, {})[to] = None
        lengths = self.lengths
        wanted = {ref: lengths.get(to, 1) + 1}
        # The old lengths order the affected objects, so each is settled once.
        queue = [(lengths.get(ref, 1), ref)]
        while queue:
            old, current = heapq.heappop(queue)
            new = wanted[current]
            if new <= old:
                continue
            lengths[current] = new
            for follower in opposite.links.get(current, ()):
                if new >= wanted.get(follower, lengths[follower]):
                    if follower not in wanted:
                        heapq.heappush(queue, (lengths[follower], follower))
                    wanted[follower] = new + 1

    def unlink(self, ref: str, to: str) -> None:
        del self.links[ref][to]
        if not self.links[ref]:
            del self.links[ref]

    def shorten(self, ref: str, opposite: "_Direction") -> None:
        lengths = self.lengths
        queue, queued = [(lengths[ref], ref)], {ref}
        while queue:
            old, current = heapq.heappop(queue)
            new = 1
            for link in self.links.get(current, ()):
                new = max(new, lengths.get(link, 1) + 1)
                if new == old:
                    break
            if new == old:
                continue
            if new == 1:
                del lengths[current]
            else:
                lengths[current] = new
            for follower in opposite.links.get(current, ()):
                if lengths[follower] == old + 1 and follower not in queued:
                    queued.add(follower)
                    heapq.heappush(queue, (old + 1, follower))

    def measure(self, order: Iterable[str]) -> None:
        """Compute every length at once, given an order that has each object after its links."""
        for ref in order:
            if links := self.links.get(ref):
                self.lengths[ref] = 1 + max(self.lengths.get(link, 1) for link in links)


class Graph:
    """Objects are `namespace/name` strings. An edge runs from a dependent down to its dependency."""

    def __init__(self, edges: Mapping[str, Iterable[str]] | None = None) -> None:
        self._edges = {
            ref: to for ref, all_to in (edges or {}).items() if (to := tuple(dict.fromkeys(all_to)))
        }
        self._down, self._up = _Direction(), _Direction()
        self._closing: dict[Edge, None] = {}
        order = self._load()
        self._down.measure(order)
        self._up.measure(reversed(order))

    def dependencies(self, ref: str) -> tuple[str, ...]:
        return self._edges.get(ref, ())

    def dependents(self, ref: str) -> list[str]:
        return [*self._up.links.get(ref, ()), *(above for above, below in self._closing if below == ref)]

    def edges(self) -> Iterator[Edge]:
        return ((ref, dependency) for ref, listed in self._edges.items() for dependency in listed)

    def below(self, ref: str) -> int:
        """How many objects the longest chain from this one downwards has, itself included."""
        return self._down.lengths.get(ref, 1)

    def above(self, ref: str) -> int:
        return self._up.lengths.get(ref, 1)

    def depth(self, ref: str) -> int:
        return self.above(ref) + self.below(ref) - 1

    def chain_below(self, ref: str) -> list[str]:
        return self._down.chain(ref)

    def chain_above(self, ref: str) -> list[str]:
        """The longest chain that ends at this object, from its top."""
        return self._up.chain(ref)[::-1]

    def longest_chain(self) -> list[str]:
        return self.chain_below(max(self._edges, key=self.below)) if self._edges else []

    @property
    def has_cycles(self) -> bool:
        return bool(self._closing)

    def cycles(self) -> list[list[str]]:
        """Cycles, at least one for each group of objects that reach each other.

        Each starts and ends at its least name.
        """
        cycles = set()
        for above, below in self._closing:
            cycle = self.path([below], above) or []
            start = cycle.index(min(cycle))
            cycles.add((*cycle[start:], *cycle[: start + 1]))
        return [list(cycle) for cycle in sorted(cycles)]

    def path(self, starts: Collection[str], goal: str) -> list[str] | None:
        """A shortest way down from any of the starts to the goal, if there is one."""
        if self._closing:
            return _search(starts, goal, self._edges, lambda _: True)
        return self._acyclic_path(starts, goal)

    def set(self, ref: str, dependencies: Iterable[str]) -> None:
        new, old = dict.fromkeys(dependencies), self._edges.get(ref, ())
        if tuple(new) == old:
            return
        if new:
            self._edges[ref] = tuple(new)
        else:
            del self._edges[ref]
        removed = [dependency for dependency in old if dependency not in new]
        for dependency in removed:
            self._remove(ref, dependency)
        # A removal may have broken a cycle, and then the edge that closed it counts for chains again.
        reopened = list(self._closing) if removed else []
        kept = frozenset(old)
        for edge in (*reopened, *((ref, dependency) for dependency in new if dependency not in kept)):
            self._add(*edge)

    @contextmanager
    def assuming(self, changes: Mapping[str, Iterable[str]]) -> Iterator[None]:
        """Let the graph have these dependencies for the length of a `with` block."""
        before = {ref: self.dependencies(ref) for ref in changes}
        self._set_all(changes)
        try:
            yield
        finally:
            self._set_all(before)

    def _set_all(self, changes: Mapping[str, Iterable[str]]) -> None:
        for ref, dependencies in changes.items():
            self.set(ref, dependencies)

    def _add(self, ref: str, dependency: str) -> None:
        if self._acyclic_path([dependency], ref):
            self._closing[ref, dependency] = None
            return
        self._closing.pop((ref, dependency), None)
        self._down.link(ref, dependency, self._up)
        self._up.link(dependency, ref, self._down)

    def _remove(self, ref: str, dependency: str) -> None:
        if (ref, dependency) in self._closing:
            del self._closing[ref, dependency]
            return
        self._down.unlink(ref, dependency)
        self._up.unlink(dependency, ref)
        self._down.shorten(ref, self._up)
        self._up.shorten(dependency, self._down)

    def _acyclic_path(self, starts: Collection[str], goal: str) -> list[str] | None:
        if goal in starts:
            return [goal]
        # Whatever reaches the goal has a longer chain below it than the goal has, and a shorter one above.
        down, up = self._down.lengths, self._up.lengths
        below, above = down.get(goal, 1), up.get(goal, 1)
        if above == 1:
            return None
        return _search(
            starts, goal, self._down.links, lambda at: down.get(at, 1) > below and up.get(at, 1) < above
        )

    def _load(self) -> list[str]:
        """Link every edge by a depth-first walk, and list the objects with dependencies first."""
        order: list[str] = []
        finished: dict[str, bool] = {}
        for root in self._edges:
            if root in finished:
                continue
            finished[root] = False
            stack = [(root, iter(self._edges[root]))]
            while stack:
                ref, rest = stack[-1]
                dependency = next(rest, None)
                if dependency is None:
                    finished[ref] = True
                    order.append(stack.pop()[0])
                elif finished.get(dependency) is False:
                    self._closing[ref, dependency] = None
                else:
                    self._down.links.setdefault(ref, {})[dependency] = None
                    self._up.links.setdefault(dependency, {})[ref] = None
                    if dependency not in finished:
                        finished[dependency] = False
                        stack.append((dependency, iter(self.dependencies(dependency))))
        return order


def _search(
    starts: Collection[str], goal: str, links: Mapping[str, Iterable[str]], may_lead: Callable[[str], bool]
) -> list[str] | None:
    came_from: dict[str, str | None] = dict.fromkeys(starts)
    queue = deque(filter(may_lead, starts))
    while queue and goal not in came_from:
        current = queue.popleft()
        for link in links.get(current, ()):
            if link not in came_from:
                came_from[link] = current
                if may_lead(link):
                    queue.append(link)
    if goal not in came_from:
        return None
    path = [goal]
    while (previous := came_from[path[-1]]) is not None:
        path.append(previous)
    return path[::-1]
