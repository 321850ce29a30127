"""Writes sent at the same instant, and a witness to what was stored."""

import json
import threading
from collections.abc import Sequence
from concurrent.futures import Executor

from webhook.model.kube.raw import Json, entries, ref_of, text, version_of
from webhook.sandbox import samples
from webhook.sandbox.api import Api, Reply, collection_of
from webhook.sandbox.processes import wait_for


def cycle_of(prefix: str, size: int) -> list[Json]:
    """`prefix` is `namespace/start-of-name`."""
    refs = [f"{prefix}-{number}" for number in range(size)]
    return [samples.kustomization(ref, refs[index - 1]) for index, ref in enumerate(refs)]


def race(api: Api, pool: Executor, objects: Sequence[Json]) -> list[Reply]:
    """The pool needs a thread for each object."""
    start = threading.Barrier(len(objects))

    def write(obj: Json) -> Reply:
        start.wait()
        return api.apply(obj)

    return list(pool.map(write, objects))


class Witness:
    """Follows a namespace's Kustomizations by a watch of its own, and looks for a cycle after each event.

    It shares no code with the graph under test.
    """

    def __init__(self, api: Api, namespace: str) -> None:
        self.cycles: list[str] = []
        """The object whose write closed each stored cycle."""
        self._api, self._namespace = api, namespace
        self._edges: dict[str, list[str]] = {}
        like = samples.kustomization(f"{namespace}/marker")
        listing = api.request("GET", collection_of(like)).checked()
        for obj in listing["items"]:
            self._see("ADDED", obj)
        self._version = version_of(listing)
        self._lines = api.watch(like, str(self._version), 7200)
        threading.Thread(target=self._follow, daemon=True).start()

    def finish(self) -> list[str]:
        """The cycles, once everything stored so far has been seen. Fails if the watch broke."""
        marker = version_of(self._api.create(samples.kustomization(f"{self._namespace}/marker")).checked())
        wait_for("the witness to catch up", lambda: self._version >= marker)
        return self.cycles

    def _follow(self) -> None:
        for line in self._lines:
            event = json.loads(line)
            if event["type"] == "ERROR":
                return
            self._see(event["type"], event["object"])
            self._version = version_of(event["object"])
            if text(event, "object", "metadata", "name") == "marker":
                return

    def _see(self, change: str, obj: Json) -> None:
        ref = ref_of(obj)
        if change == "DELETED":
            del self._edges[ref]
            return
        self._edges[ref] = [
            f"{entry.get('namespace', self._namespace)}/{entry['name']}"
            for entry in entries(obj, "spec", "dependsOn")
        ]
        reached, todo = set(), list(self._edges[ref])
        while todo:
            if (current := todo.pop()) not in reached:
                reached.add(current)
                todo += self._edges.get(current, [])
        if ref in reached:
            self.cycles.append(ref)
