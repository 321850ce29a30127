"""From a failure's cause going away to the wake-up being stored, on Flux's own controllers.

Every Kustomization fails for real, and is left until the waker asks about its cause at the slowest pace.
Each has a twin with waking off, which shows what stock Flux does in the same time.
"""

import socket
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from benchmarks.flux_rig import rig
from benchmarks.machine import progress
from benchmarks.report import Row
from tests.support import causes, flux_samples
from tests.support.flux_history import History, Seen
from webhook.model.kube.raw import Json, text
from webhook.model.names import OFF, REQUESTED_AT, REQUEUE_AFTER
from webhook.sandbox import samples
from webhook.sandbox.flux import VARIABLE, Flux, flux_folder, ready_condition
from webhook.sandbox.processes import LOOPBACK, wait_for

_NAMESPACE = "recovery"
_SAMPLES = 5
# By then the pause between two questions about one cause has grown to its limit.
_REST = 45.0
# So that the samples of one cause fall at different points of that pause.
_BETWEEN_REPAIRS = 0.3
_STALLED = {"type": "Progressing", "status": "False", "reason": "ProgressDeadlineExceeded"}


class _Failures:
    """A method named after a cause makes a Kustomization fail on it, and returns what removes it."""

    def __init__(self, flux: Flux) -> None:
        self._flux, self._api = flux, flux.sandbox.api
        self._api.apply(samples.namespace(_NAMESPACE)).checked()
        self._layers = History(self._api, samples.kustomization(f"{_NAMESPACE}/any"))
        self._releases = History(self._api, samples.helm_release(f"{_NAMESPACE}/any"))
        self._files: dict[str, Any] = {}
        self._new: list[Json] = []
        self._source = {"kind": "GitRepository", "name": "fleet"}

    def crd(self, name: str) -> Callable[[], float]:
        self._add(name, causes.widget(f"{name}.example.com", f"{_NAMESPACE}/{name}"))
        return partial(self._apply, causes.widget_crd(f"{name}.example.com"))

    def namespace(self, name: str) -> Callable[[], float]:
        self._add(name, samples.config_map(f"{name}/settings"))
        return partial(self._apply, samples.namespace(name))

    def rights(self, name: str) -> Callable[[], float]:
        self._api.apply(samples.namespace(name)).checked()
        self._add(name, samples.config_map(f"{name}/settings"), serviceAccountName="deployer")
        account = {"kind": "ServiceAccount", "name": "deployer", "namespace": _NAMESPACE}
        return partial(self._apply, causes.binding(name, account))

    def child(self, name: str) -> Callable[[], float]:
        """The release stalls on a namespace that does not exist, which fails its parent at once."""
        self._files |= causes.chart_of(f"chart-{name}", samples.config_map(f"{{{{ .Values.into }}}}/{name}"))
        chart = {"spec": {"chart": f"chart-{name}", "sourceRef": self._source}}
        release = partial(flux_samples.release, f"{_NAMESPACE}/{name}", chart=chart)
        self._new.append(release(values={"into": "nowhere"}))
        self._add_parent(name, release())

        def repair() -> float:
            self._apply(release(values={"into": _NAMESPACE}))
            return self._releases.first(name, partial(_is_ready, name)).time

        return repair

    def workload(self, name: str) -> Callable[[], float]:
        deployment = causes.workload("Deployment", f"{_NAMESPACE}/{name}")
        self._apply(deployment)
        self._report(deployment, {"observedGeneration": 1, "conditions": [_STALLED]})
        self._add_parent(name, deployment)
        return partial(self._report, deployment, causes.HEALTHY["Deployment"])

    def outage(self, name: str) -> Callable[[], float]:
        self._flux.sandbox.live_replicas()[0].process.end()
        self._add(name, samples.kustomization(f"{_NAMESPACE}/{name}-child", name, suspend=True))

        def restart() -> float:
            address = (LOOPBACK, self._flux.sandbox.start_replica(wait=False).port)
            wait_for("the replica's port", lambda: socket.create_connection(address), gap=0.01).close()
            return time.monotonic()

        return restart

    def start(self) -> None:
        """Commit, apply what has been added, and wait until all of it has failed."""
        self._flux.commit(f"{_NAMESPACE}/{self._source['name']}", self._files)
        for obj in self._new:
            self._apply(obj)
        for obj in self._new:
            history = self._layers if obj["kind"] == "Kustomization" else self._releases
            name = text(obj, "metadata", "name")
            history.first(f"{name} to fail", partial(_has_failed, name), 180)
        self._files, self._new = {}, []
        # Another commit to the same source would make Flux run the twins again.
        self._source = self._source | {"name": f"{self._source['name']}-next"}

    def woken_at(self, name: str, reason: str) -> float:
        """It must also become ready, or the wake-up was worth nothing."""
        self._layers.first(f"{name} to be ready", partial(_is_ready, name))
        return self._layers.first(f"{name} to be woken", partial(_was_woken, name, reason)).time

    def has_recovered(self, name: str) -> bool:
        return any(_is_ready(name, seen) for seen in self._layers.seen)

    def _add(self, name: str, content: Json, **spec: Any) -> None:
        self._files[f"{name}/object.yaml"] = content
        ref, spec = f"{_NAMESPACE}/{name}", {"path": name, "sourceRef": self._source, **spec}
        self._new += [
            samples.kustomization(ref, **spec),
            samples.kustomization(f"{ref}-stock", annotations={REQUEUE_AFTER: OFF}, **spec),
        ]

    def _add_parent(self, name: str, child: Json) -> None:
        check = {
            "apiVersion": child["apiVersion"],
            "kind": child["kind"],
            "name": name,
            "namespace": _NAMESPACE,
        }
        self._add(name, samples.config_map(f"{_NAMESPACE}/{name}-parent"), healthChecks=[check])

    def _apply(self, obj: Json) -> float:
        sent = time.monotonic()
        self._api.apply(obj).checked()
        return sent

    def _report(self, obj: Json, status: Json) -> float:
        sent = time.monotonic()
        self._api.patch(obj, {"status": status}, subresource="status").checked()
        return sent


class _Cause(NamedTuple):
    title: str
    fail: Callable[[_Failures, str], Callable[[], float]]
    reason: str
    """That of its wake-up."""
    limit: float

    @property
    def names(self) -> list[str]:
        return [f"{self.fail.__name__}-{number}" for number in range(_SAMPLES)]


_CAUSES = (
    _Cause("A CRD is created", _Failures.crd, "crd", 1),
    _Cause("A namespace is created", _Failures.namespace, "namespace", 1),
    _Cause("A health-checked HelmRelease turns ready", _Failures.child, "health", 1),
    _Cause("A health-checked Deployment turns ready", _Failures.workload, "health", 10),
    _Cause("A RoleBinding is created", _Failures.rights, "rights", 10),
)
_OUTAGE = _Cause("fluxward opens its port after a crash", _Failures.outage, "outage", 2)


def run() -> list[Row]:
    if flux_folder() is None:
        return [Row("Recovery from failures", f"not run: {VARIABLE} names no folder of Flux's controllers")]
    components = ["manifests/components/read-workloads"]
    with (
        tempfile.TemporaryDirectory() as folder,
        rig(Path(folder), fluxward=True, flags=["--concurrent=16"], components=components) as running,
    ):
        failures = _Failures(running.flux)
        repairs = {
            cause.names[n]: cause.fail(failures, cause.names[n]) for n in range(_SAMPLES) for cause in _CAUSES
        }
        failures.start()
        progress(f"recovery: all have failed, and are left for {_REST:g} s")
        time.sleep(_REST)
        repaired_at = {}
        for name, repair in repairs.items():
            repaired_at[name] = repair()
            time.sleep(_BETWEEN_REPAIRS)
        lags = {
            name: failures.woken_at(name, cause.reason) - repaired_at[name]
            for cause in _CAUSES
            for name in cause.names
        }
        progress(f"recovery: {', '.join(f'{name} {lag:.2f} s' for name, lag in lags.items())}")
        for name in _OUTAGE.names:
            restart = _OUTAGE.fail(failures, name)
            failures.start()
            opened_at = restart()
            lags[name] = failures.woken_at(name, _OUTAGE.reason) - opened_at
            progress(f"recovery: {name} {lags[name]:.2f} s")
        return [_row(cause, lags, failures) for cause in (*_CAUSES, _OUTAGE)]


def _row(cause: _Cause, lags: dict[str, float], failures: _Failures) -> Row:
    seconds = [lags[name] for name in cause.names]
    stuck = sum(not failures.has_recovered(f"{name}-stock") for name in cause.names)
    return Row(
        cause.title,
        f"{median(seconds):.2f} s, at worst {max(seconds):.2f} s",
        f"with waking off, {stuck} of {_SAMPLES} stay failed",
        f"within {cause.limit:g} s",
        max(seconds) <= cause.limit,
    )


def _is_ready(name: str, seen: Seen) -> bool:
    return seen.name == name and ready_condition(seen.obj).get("status") == "True"


def _has_failed(name: str, seen: Seen) -> bool:
    return seen.name == name and ready_condition(seen.obj).get("reason", "").endswith("Failed")


def _was_woken(name: str, reason: str, seen: Seen) -> bool:
    return seen.name == name and f" fluxward:{reason}:" in text(
        seen.obj, "metadata", "annotations", REQUESTED_AT
    )
