"""What a replica knows of the things that Flux objects wait for and fail on, beyond its cache."""

from collections.abc import Callable, Collection

from webhook.kinds.sources import SOURCE_KINDS
from webhook.model.kinds import CONFIG_MAP, SECRET
from webhook.model.objects import Target
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.waits.waiting import WaitContext
from webhook.rules.wake.recovery import CauseIndex


class Causes:
    """Only the leader watches them. On the other replicas every one of their kinds is hidden."""

    def __init__(self, cluster: ClusterIndex, *, reads_secrets: bool, reads_workloads: bool) -> None:
        self.kinds = (*SOURCE_KINDS, CONFIG_MAP, *([SECRET] if reads_secrets else []))
        self.context, self.known = WaitContext(cluster), CauseIndex(reads_workloads=reads_workloads)
        self.listeners: list[Callable[[Target | None], None]] = []
        """Each is called with an object that changed or went, or with None if any may have."""
        self.awaited: Collection[object] = ()
        """What some object waits for."""
        self.forget()

    def forget(self) -> None:
        self.are_watched = self.known.has_all_namespaces = False
        self.context.hidden = {SECRET.name, *(kind.name for kind in self.kinds)}
        for kept in (self.context.sources, self.context.configs, self.context.blamed_before):
            kept.clear()
        self.known.namespaces.clear()
        self.tell(None)

    def tell(self, target: Target | None) -> None:
        for listener in self.listeners:
            listener(target)
