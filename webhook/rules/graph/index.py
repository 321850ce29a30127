"""Everything that the rules know about a cluster, whether it came from a watch or from files."""

from collections.abc import Iterable

from webhook.kinds import FLUX_KINDS
from webhook.model.kinds import Kind
from webhook.model.objects import FluxObject
from webhook.model.raw import name_of, namespace_of
from webhook.model.sharing import shared
from webhook.rules.graph.dependency_graph import Graph


class KindIndex:
    """The objects of one kind and their graph.

    The graph also holds reserved edges: admitted, and not yet seen stored.
    """

    def __init__(self, objects: Iterable[FluxObject] = ()) -> None:
        self.objects = {obj.ref: obj for obj in objects}
        self.graph = Graph({ref: obj.dependencies for ref, obj in self.objects.items()})
        self.reserved: dict[str, tuple[str, ...]] = {}
        self.names_in: dict[str, dict[str, None]] = {}
        self.namespaces_with: dict[str, tuple[str, ...]] = {}
        for ref in self.objects:
            self._index(ref)

    def __contains__(self, ref: str) -> bool:
        return ref in self.objects or ref in self.reserved

    def stored(self, ref: str) -> tuple[str, ...]:
        """An object's dependencies without the reserved ones."""
        obj = self.objects.get(ref)
        return obj.dependencies if obj else ()

    def put(self, obj: FluxObject) -> None:
        if obj.ref not in self.objects:
            self._index(obj.ref)
        self.objects[obj.ref] = obj
        self._link(obj.ref)

    def remove(self, ref: str) -> None:
        if self.objects.pop(ref, None) is None:
            return
        namespace, name = namespace_of(ref), name_of(ref)
        del self.names_in[namespace][name]
        if not self.names_in[namespace]:
            del self.names_in[namespace]
        if others := tuple(other for other in self.namespaces_with.pop(name, ()) if other != namespace):
            self.namespaces_with[name] = others
        self._link(ref)

    def reserve(self, ref: str, dependencies: tuple[str, ...]) -> None:
        """Replace an object's reserved edges."""
        if dependencies:
            self.reserved[ref] = dependencies
        else:
            self.reserved.pop(ref, None)
        self._link(ref)

    def _link(self, ref: str) -> None:
        self.graph.set(ref, self.stored(ref) + self.reserved.get(ref, ()))

    def _index(self, ref: str) -> None:
        namespace, name = shared(namespace_of(ref)), name_of(ref)
        self.names_in.setdefault(namespace, {})[name] = None
        # This only feeds a hint, so a few namespaces are enough for a name that every tenant uses.
        self.namespaces_with[name] = (*self.namespaces_with.get(name, ())[:2], namespace)


ClusterIndex = dict[Kind, KindIndex]


def index_of(objects: Iterable[FluxObject] = ()) -> ClusterIndex:
    listed = list(objects)
    return {kind: KindIndex(obj for obj in listed if obj.kind == kind) for kind in FLUX_KINDS}
