"""Judges every stored graph with networkx. It shares no code with the product."""

from functools import lru_cache

import networkx as nx


def digraph(graph):
    return nx.DiGraph((name, below) for name, dependencies in graph.items() for below in dependencies)


def is_valid(graph, max_depth):
    length = _longest_chain(frozenset((name, below) for name, names in graph.items() for below in names))
    return length is not None and length <= max_depth


@lru_cache(maxsize=50_000)
def _longest_chain(edges):
    """In objects, or None if there is a cycle. The graphs are small, so most come up again and again."""
    try:
        return len(list(nx.topological_generations(nx.DiGraph(iter(edges)))))
    except nx.NetworkXUnfeasible:
        return None


def on_a_cycle(graph, edges):
    """Whether one of these edges of the graph lies on a cycle."""
    whole = digraph(graph)
    return any(nx.has_path(whole, below, name) for name, below in edges)


class Oracle:
    def __init__(self, max_depth):
        self.graph, self.failures = {}, []
        self.checks_depth = True
        """Until a write is excused, after which a chain may be too deep for a while."""
        self._max_depth, self._history = max_depth, [{}]
        self._excused = set()
        """Edges that docs/design.md allows to close a cycle."""

    @property
    def now(self):
        return len(self._history) - 1

    def throughout(self, since):
        """The edges that have been stored all the time since then. A review may have missed any other."""
        return {
            name: [
                below for below in names if all(below in past.get(name, ()) for past in self._history[since:])
            ]
            for name, names in self.graph.items()
        }

    def has_had(self, name, below, since):
        return any(below in past.get(name, ()) for past in self._history[since:])

    def adds(self, name, dependencies):
        return [below for below in dependencies if below not in self.graph.get(name, ())]

    def stored(self, name, dependencies, excusable):
        added = self.adds(name, dependencies)
        self._change(self.graph | {name: dependencies})
        if excusable:
            self._excused.update((name, below) for below in added)
        if added:
            self._check()

    def assume(self, graph):
        """The graph that the run starts from."""
        self._change(dict(graph))

    def deleted(self, name):
        self._change({other: names for other, names in self.graph.items() if other != name})

    def completed(self, edges):
        """The attempt that added these edges has written everything, so their excuse is over."""
        if not self._excused.isdisjoint(edges):
            self._excused.difference_update(edges)
            self._check()

    def _change(self, graph):
        self.graph = graph
        self._history.append(graph)
        self._excused = {(name, below) for name, below in self._excused if below in graph.get(name, ())}

    def _check(self):
        graph = {
            name: [below for below in names if (name, below) not in self._excused]
            for name, names in self.graph.items()
        }
        if not is_valid(graph, self._max_depth if self.checks_depth else len(graph) + 10):
            problem = "too deep" if nx.is_directed_acyclic_graph(digraph(graph)) else "cycle"
            self.failures.append((problem, str(self.graph)))
