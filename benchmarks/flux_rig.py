"""A sandbox with real Flux in it, and the instruments that the benchmarks on it read."""

import json
import re
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from graphlib import TopologicalSorter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple

from prometheus_client.parser import text_string_to_metric_families

from tests.support import flux_samples
from tests.support.flux_history import History, Seen
from webhook.model.kube.duration import parse_duration
from webhook.model.kube.raw import text
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.flux import SOURCE_API, Flux, install_graph, ready_condition
from webhook.sandbox.flux_git import Files
from webhook.sandbox.processes import LOOPBACK, wait_for

Graph = Mapping[str, list[str]]

_FINISHED = re.compile(r"Reconciliation finished in (\S+),")


class Rollout(NamedTuple):
    seconds: float
    """From the source showing the new revision to the last Kustomization showing it applied."""
    critical_path: float
    """The sum of the reconciles on the longest path, as kustomize-controller logged them."""
    requests: float
    events: int


class _Notifications(BaseHTTPRequestHandler):
    """Stands where notification-controller would, and counts. Kubernetes Events are merged and throttled."""

    def __init__(self, events: list[str], *connection: Any) -> None:
        self._events = events
        super().__init__(*connection)

    def do_POST(self) -> None:
        event = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self._events.append(event["involvedObject"]["namespace"])
        self.send_response(202)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_: object) -> None:
        pass


class Rig:
    def __init__(self, flux: Flux, events: list[str]) -> None:
        self.flux, self.api, self._events = flux, flux.sandbox.api, events

    def events_in(self, namespace: str) -> int:
        return self._events.count(namespace)

    def requests(self) -> float:
        """Every request for a resource that the API server has answered, whoever sent it."""
        lines = self.api.request("GET", "/metrics").body.splitlines(keepends=True)
        wanted = "".join(line for line in lines if line.startswith("apiserver_request_total{"))
        return sum(
            sample.value
            for family in text_string_to_metric_families(wanted)
            for sample in family.samples
            if sample.labels["resource"]
        )

    def reconcile_seconds(self, namespace: str, revision: str) -> dict[str, float]:
        lines = self.flux.processes["kustomize-controller"].log.read_text().split("\n")[:-1]
        seconds: dict[str, float] = {}
        for entry in (json.loads(line) for line in lines if revision in line):
            if entry.get("namespace") == namespace and (match := _FINISHED.match(entry["msg"])):
                seconds.setdefault(entry["name"], parse_duration(match[1]) or 0)
        return seconds

    def late_values(self, delay: float) -> float:
        """Seconds from a valuesFrom ConfigMap, made `delay` after its release, to the install starting."""
        self.api.apply(samples.namespace("late")).checked()
        self.flux.commit("late/fleet", flux_samples.chart())
        release = flux_samples.release("late/app", valuesFrom=[{"kind": "ConfigMap", "name": "values"}])
        history = History(self.api, release)
        self.api.apply(release).checked()
        time.sleep(delay)
        sent = time.monotonic()
        self.api.create(samples.config_map("late/values", {"values.yaml": "greeting: hi"})).checked()
        installing = history.first(
            "the install", lambda seen: "Running 'install'" in text(ready_condition(seen.obj), "message"), 300
        )
        return installing.time - sent


@contextmanager
def rig(
    folder: Path, *, fluxward: bool, flags: Sequence[str] = (), components: Sequence[str] = ()
) -> Iterator[Rig]:
    events: list[str] = []
    with ThreadingHTTPServer((LOOPBACK, 0), partial(_Notifications, events)) as receiver:
        threading.Thread(target=receiver.serve_forever, daemon=True).start()
        flags = [f"--events-addr=http://{LOOPBACK}:{receiver.server_port}/", *flags]
        try:
            with (
                Sandbox(folder, installed=fluxward, balanced=False, components=components) as sandbox,
                Flux(sandbox, flags) as flux,
            ):
                yield Rig(flux, events)
        finally:
            receiver.shutdown()


class Fleet:
    """One graph of Kustomizations on one repository, in a namespace of its own."""

    def __init__(
        self,
        rig: Rig,
        namespace: str,
        graph: Graph,
        mode: str = "",
        *,
        contents: Callable[[int], Files] | None = None,
        **spec: Any,
    ) -> None:
        """`contents` gives the files of each commit by its number, from 0. By default all layers change."""
        self._contents = contents or partial(samples.layers, namespace, graph)
        if contents:
            rig.flux.push(f"{namespace}/fleet", contents(0))
        self._rig, self._namespace, self._graph = rig, namespace, graph
        annotations = {"fluxward.io/dependency-mode": mode} if mode else None
        install_graph(rig.flux, namespace, graph, annotations=annotations, **spec)
        self._layers = History(rig.api, samples.kustomization(f"{namespace}/any"))
        self._source = History(rig.api, samples.sample(SOURCE_API, "GitRepository", f"{namespace}/any"))
        self._finished = time.monotonic()
        self.rollouts: list[Rollout] = []

    def roll_out(self, rest: float) -> None:
        """Commit a change, `rest` seconds after the last one was applied at the earliest."""
        rig, source = self._rig, f"{self._namespace}/fleet"
        revision = rig.flux.push(source, self._contents(len(self.rollouts) + 1))
        time.sleep(max(0, self._finished + rest - time.monotonic()))
        requests, events, start = rig.requests(), rig.events_in(self._namespace), len(self._layers.seen)
        rig.flux.fetch(source)
        began = self._source.first(
            revision, lambda seen: text(seen.obj, "status", "artifact", "revision") == revision
        )
        behind = set(self._graph)

        def completes(seen: Seen) -> bool:
            if text(seen.obj, "status", "lastAppliedRevision") == revision:
                behind.discard(seen.name)
            return not behind

        self._finished = self._layers.first(f"{self._namespace} to roll out", completes, 600, start).time
        wait_for(
            "Flux's log", lambda: len(rig.reconcile_seconds(self._namespace, revision)) == len(self._graph)
        )
        time.sleep(0.2)  # Flux sends its last event and Event after it logs
        self.rollouts.append(
            Rollout(
                self._finished - began.time,
                longest_path(self._graph, rig.reconcile_seconds(self._namespace, revision))[1],
                rig.requests() - requests,
                rig.events_in(self._namespace) - events,
            )
        )


def longest_path(graph: Graph, seconds: Mapping[str, float]) -> tuple[int, float]:
    """The path with the most objects: how many, and the sum of their seconds."""
    best: dict[str, tuple[int, float]] = {}
    for name in TopologicalSorter(graph).static_order():
        levels, total = max((best[dependency] for dependency in graph[name]), default=(0, 0.0))
        best[name] = (levels + 1, total + seconds.get(name, 0))
    return max(best.values())
