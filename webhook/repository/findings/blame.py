"""Which `dependsOn` entry a cycle or a chain is blamed on."""

from collections.abc import Mapping
from pathlib import Path

from webhook.repository.yaml.places import Place
from webhook.rules.graph.dependency_graph import Edge, Graph

# A checkout writes its files in one go, so a smaller gap says nothing about which one was edited.
_EDITED_LATER_SECONDS = 1


def newest_edge(places: Mapping[Edge, Place], graph: Graph) -> Edge:
    """The entry of a cycle or a chain that was most likely added last.

    That is the one in the file edited last. Failing that, a cycle usually closes when something basic
    comes to depend on what is built on it: the object that most others depend on, or the one written first.
    """
    edited = {edge: _edited_at(at.file) for edge, at in places.items()}
    newest = max(edited.values())
    recent = (edge for edge in places if edited[edge] > newest - _EDITED_LATER_SECONDS)
    return max(recent, key=lambda edge: (len(graph.dependents(edge[0])), -places[edge].line))


def _edited_at(file: str) -> float:
    try:
        return Path(file).stat().st_mtime
    except OSError:  # standard input, or a file that only the base revision has
        return 0
