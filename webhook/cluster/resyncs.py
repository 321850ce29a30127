"""Each Grafana object's last resync that we have seen, as a metric. In native mode that is the stored one."""

import time
from collections import OrderedDict

from webhook.model.kinds import Kind
from webhook.model.kube.duration import parse_time
from webhook.model.kube.raw import name_of, namespace_of
from webhook.server import metrics

_MOST_SERIES = 10_000
_LONGEST_REF = 63 + 1 + 253
# Only the leader hears of deletions. On the other replicas a series goes when nothing has moved it.
_FORGET_AFTER = 24 * 3600


class Resyncs:
    def __init__(self) -> None:
        self._touched: OrderedDict[tuple[Kind, str], float] = OrderedDict()

    def record(self, kind: Kind, ref: str, last_resync: str) -> None:
        moment, now = parse_time(last_resync), time.monotonic()
        if moment is None or len(ref) > _LONGEST_REF:
            return
        metrics.LAST_RESYNC.labels(kind.name, namespace_of(ref), name_of(ref)).set(moment)
        self._touched[kind, ref] = now
        self._touched.move_to_end((kind, ref))
        while len(self._touched) > _MOST_SERIES or next(iter(self._touched.values())) < now - _FORGET_AFTER:
            self.forget(*next(iter(self._touched)))

    def knows(self, kind: Kind, ref: str) -> bool:
        return (kind, ref) in self._touched

    def forget(self, kind: Kind, ref: str) -> None:
        if self._touched.pop((kind, ref), None) is not None:
            metrics.LAST_RESYNC.remove(kind.name, namespace_of(ref), name_of(ref))
