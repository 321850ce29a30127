"""This replica's copy of the cluster's ResourceSetInputProviders."""

from collections.abc import Callable

from webhook.cluster.client import Client
from webhook.cluster.watch import Watch
from webhook.kinds.resourceset import PROVIDER
from webhook.model.kube.raw import Json, mapping, ref_of


class ProviderCache:
    """Keeps `objects` current, by `namespace/name`, without the exported inputs, which can be large."""

    def __init__(self, client: Client, objects: dict[str, Json]) -> None:
        self.objects = objects
        self.listeners: list[Callable[[str], None]] = []
        """Each is called with the `namespace/name` of a provider that changed or went."""
        self.watch = Watch(client, PROVIDER, self._put, self._drop)

    def _put(self, obj: Json) -> None:
        mapping(obj, "status").pop("exportedInputs", None)
        self.objects[ref_of(obj)] = obj
        self._tell(ref_of(obj))

    def _drop(self, ref: str) -> None:
        self.objects.pop(ref, None)
        self._tell(ref)

    def _tell(self, ref: str) -> None:
        for listener in self.listeners:
            listener(ref)
