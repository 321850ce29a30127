"""A new cluster's 30 objects coming up on Flux's own controllers, with no `dependsOn` for most needs.

They need namespaces, CRDs and role bindings from each other, and one parent has a child that is slower than
its timeout. The sandbox runs no pods, so the benchmark marks that child's Deployment ready after a set time.
The fleet that is ordered by hand has a `dependsOn` for every need, and a timeout that is long enough.
"""

import tempfile
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from benchmarks.flux_rig import Rig, rig
from benchmarks.machine import progress
from benchmarks.report import Row
from tests.support import causes
from tests.support.flux_history import History
from webhook.errors import FluxwardError
from webhook.model.kube.raw import Json, name_of, ref_of, text
from webhook.sandbox import samples
from webhook.sandbox.flux import VARIABLE, flux_folder, ready_condition
from webhook.sandbox.flux_git import Files

_OPERATORS, _TEAMS, _RELEASES, _CONFIGS, _APPS = 3, 4, 5, 6, 11
_OBJECTS = 30
# The least timeout that Flux allows is 30 s.
_TIMEOUT, _SLOW_CHILD = "30s", 35.0
_ROUNDS = 3
_FASTER = 20
_PATIENCE = 300.0
_BEHIND_SLOW_CHILD = frozenset(["database", *(f"app-{number}" for number in range(1, _APPS, 2))])


class Times(NamedTuple):
    """Seconds from the start until objects had been ready."""

    all: float
    others: float
    """Those that do not wait for the slow child, which otherwise decides the time alone."""


class ColdStart:
    """One fleet, which starts when this is made. Its namespaces and API groups all begin with `name`."""

    def __init__(self, running: Rig, name: str, *, ordered: bool) -> None:
        self._api, self._name, self._ordered = running.api, name, ordered
        for obj in (samples.namespace(name), causes.account(name)):
            self._api.apply(obj).checked()
        running.flux.commit(f"{name}/fleet", self._files())
        self._histories = [
            History(self._api, make(f"{name}/any")) for make in (samples.kustomization, samples.helm_release)
        ]
        threading.Thread(
            target=self._run_slow_child, args=(History(self._api, self._deployment()),), daemon=True
        ).start()
        self._began = time.monotonic()
        for layer in sorted(self._layers(), key=ref_of):  # the order in which a root would apply them
            self._api.apply(layer).checked()

    def wait(self, limit: float) -> Times | None:
        """None if some object has not been ready within that many seconds of the start."""
        while len(ready := self.ready_at()) < _OBJECTS:
            if time.monotonic() > self._began + limit:
                return None
            time.sleep(0.5)
        others = [at for (_, name), at in ready.items() if name not in _BEHIND_SLOW_CHILD]
        return Times(max(ready.values()) - self._began, max(others) - self._began)

    def ready_at(self) -> dict[tuple[str, str], float]:
        """When each object was first ready, by kind and name."""
        first: dict[tuple[str, str], float] = {}
        for seen in [seen for history in self._histories for seen in history.seen]:
            if ready_condition(seen.obj).get("status") == "True":
                first.setdefault((text(seen.obj, "kind"), seen.name), seen.time)
        return first

    def _layers(self) -> list[Json]:
        operators = [f"operator-{number}" for number in range(_OPERATORS)]
        tenant = {"serviceAccountName": name_of(ref_of(causes.account(self._name)))}
        return [
            self._layer("namespaces"),
            self._layer("tenants", "namespaces"),
            *(self._layer(name, "namespaces") for name in operators),
            self._layer("releases", *operators),
            *(self._layer(f"config-{n}", "namespaces", operators[n % _OPERATORS]) for n in range(_CONFIGS)),
            self._layer("database", "namespaces", wait=True, timeout="5m" if self._ordered else _TIMEOUT),
            # Waiting for a running database is what dependsOn is for, so both fleets say that.
            *(
                self._layer(name, "tenants", after=["database"] * (name in _BEHIND_SLOW_CHILD), **tenant)
                for name in (f"app-{n}" for n in range(_APPS))
            ),
        ]

    def _layer(self, name: str, *needs: str, after: list[str] | None = None, **spec: Any) -> Json:
        dependencies = [*(needs if self._ordered else ()), *(after or ())]
        return samples.kustomization(f"{self._name}/{name}", *dependencies, path=name, interval="10m", **spec)

    def _files(self) -> Files:
        name = self._name
        teams = [f"{name}-team-{number}" for number in range(_TEAMS)]
        groups = [f"{name}-{number}.example.com" for number in range(_OPERATORS)]
        account = {"kind": "ServiceAccount", "name": "deployer", "namespace": name}
        layers = {
            "namespaces": [samples.namespace(item) for item in (*teams, f"{name}-operators", f"{name}-data")],
            "tenants": [causes.binding(team, account) for team in teams],
            "releases": [self._release(f"{name}/release-{n}", f"chart-{n}") for n in range(_RELEASES)],
            "database": [
                samples.config_map(f"{name}-data/settings"),
                self._release(f"{name}/database", "chart-database"),
            ],
        }
        charts = causes.chart_of("chart-database", self._deployment())
        for n, group in enumerate(groups):
            layers[f"operator-{n}"] = [
                causes.widget_crd(group),
                samples.config_map(f"{name}-operators/{n}"),
            ]
        for n in range(_CONFIGS):
            layers[f"config-{n}"] = [causes.widget(groups[n % _OPERATORS], f"{teams[n % _TEAMS]}/config-{n}")]
        for n in range(_APPS):
            layers[f"app-{n}"] = [samples.config_map(f"{teams[n % _TEAMS]}/app-{n}")]
        for n in range(_RELEASES):
            charts |= causes.chart_of(
                f"chart-{n}", causes.widget(groups[n % _OPERATORS], f"{name}/release-{n}")
            )
        return {**charts, **{f"{layer}/objects.yaml": objects for layer, objects in layers.items()}}

    def _release(self, ref: str, chart: str) -> Json:
        template = {"spec": {"chart": chart, "sourceRef": {"kind": "GitRepository", "name": "fleet"}}}
        return samples.helm_release(ref, chart=template)

    def _deployment(self) -> Json:
        return causes.workload("Deployment", f"{self._name}-data/database")

    def _run_slow_child(self, deployments: History) -> None:
        with suppress(FluxwardError, OSError):  # a baseline can be stopped before it gets this far
            made = deployments.first("the Deployment", lambda _: True, 3600)
            time.sleep(max(0, made.time + _SLOW_CHILD - time.monotonic()))
            self._api.patch(
                self._deployment(), {"status": causes.HEALTHY["Deployment"]}, subresource="status"
            )


def run() -> list[Row]:
    if flux_folder() is None:
        return [Row("A cold start", f"not run: {VARIABLE} names no folder of Flux's controllers")]
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        folder = Path(name)
        # The two baselines sleep for 10 minutes at a time, so they start first and are read last.
        stock = ColdStart(stack.enter_context(rig(folder / "stock", fluxward=False)), "stock", ordered=False)
        two_seconds = stack.enter_context(
            rig(folder / "2s", fluxward=False, flags=["--requeue-dependency=2s"])
        )
        quick = ColdStart(two_seconds, "quick", ordered=False)
        with rig(folder / "fluxward", fluxward=True) as woken:
            rounds = [
                (_time(woken, f"hand{n}", ordered=True), _time(woken, f"free{n}", ordered=False))
                for n in range(_ROUNDS)
            ]
        by_hand, ours = (Times(*map(median, zip(*times, strict=True))) for times in zip(*rounds, strict=True))
        quick_by_hand = _time(two_seconds, "hand", ordered=True)
        limit = _FASTER * ours.all + 1
        progress(f"cold_start: from here on it only sleeps, until the baselines have run for {limit:.0f} s")
        baselines = [
            _baseline(title, start, ours.all, limit)
            for title, start in (("stock Flux", stock), ("the 2 s setting", quick))
        ]
    return [
        Row(
            f"{_OBJECTS} objects with no `dependsOn` for CRDs, namespaces or rights",
            f"{ours.all:.1f} s, {ours.all / by_hand.all:.2f}x",
            f"ordered by hand, with fluxward {by_hand.all:.1f} s",
            "within 1.3x",
            ours.all <= 1.3 * by_hand.all,
        ),
        Row(
            "The same, beside ordering by hand with the 2 s setting",
            f"{ours.all / quick_by_hand.all:.2f}x",
            f"{quick_by_hand.all:.1f} s",
        ),
        *baselines,
        Row(
            "Only the objects that do not wait for the slow child",
            f"{ours.others:.1f} s, {ours.others / by_hand.others:.2f}x",
            f"ordered by hand, with fluxward {by_hand.others:.1f} s",
        ),
    ]


def _time(running: Rig, name: str, *, ordered: bool) -> Times:
    times = ColdStart(running, name, ordered=ordered).wait(_PATIENCE)
    if times is None:
        raise RuntimeError(f"the fleet {name} was not ready after {_PATIENCE:g} s")
    progress(f"cold_start: {name}: {times.all:.1f} s, and {times.others:.1f} s without the slow child")
    return times


def _baseline(title: str, start: ColdStart, ours: float, limit: float) -> Row:
    times = start.wait(limit)
    seconds = times.all if times else None
    if seconds is None:
        gain, beside = (
            f"over {_FASTER}x faster",
            f"stopped at {limit:.0f} s, with {len(start.ready_at())} ready",
        )
    else:
        gain, beside = f"{seconds / ours:.1f}x faster", f"{seconds:.0f} s"
    met = seconds is None or seconds >= _FASTER * ours
    return Row(f"The same, beside {title}", gain, beside, f"{_FASTER}x faster", met)
