"""A resync storm with no fluxward, and with the default install in native mode and in webhook mode.

We play grafana-operator, on dashboards that have just been made in each of three ways.
"""

from contextlib import ExitStack
from dataclasses import dataclass

from benchmarks.machine import cpu_seconds, etcd_metric, fresh_sandbox, progress
from benchmarks.report import Row
from tests.support.native import wait_for_leader
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.control_plane import WITHOUT_NATIVE_POLICIES
from webhook.sandbox.processes import wait_for
from webhook.sandbox.storm import AS_FLUX_DOES, MAKERS, Storm

_DASHBOARDS, _SIZE = 40, 100_000
# A whole heartbeat period, so that every dashboard's heartbeat is counted. The set-ups take turns.
_TURNS, _MINUTES = 15, 2
_ETCD_BYTES = "etcd_network_client_grpc_received_bytes_total"
_BARE, _WEBHOOK, _NATIVE = "no fluxward", "fluxward, webhook", "fluxward, native"
_ALONE = "mutation alone"
_POLICY = "fluxward-status"
_MOST_CPU = {0: 1.0, 3: 0.85}
"""Of native mode against no fluxward, by the number of watchers."""


@dataclass
class _Cost:
    writes: int = 0
    stored: float = 0
    etcd_bytes: float = 0
    watch_bytes: float = 0
    cpu: float = 0

    def add(self, sandbox: Sandbox, storm: Storm, watchers: int) -> None:
        pid = sandbox.plane.api_server.pid
        cpu, etcd_bytes = cpu_seconds(pid), etcd_metric(sandbox, _ETCD_BYTES)
        toll = storm.run(_MINUTES, watchers)
        self.cpu += cpu_seconds(pid) - cpu
        self.etcd_bytes += etcd_metric(sandbox, _ETCD_BYTES) - etcd_bytes
        self.writes += toll.writes
        self.stored += toll.stored
        self.watch_bytes += toll.watch_bytes


def run() -> list[Row]:
    rows = []
    for made_by in MAKERS:
        storms = {watchers: _storm(made_by, watchers) for watchers in _MOST_CPU}
        rows += [_cpu(costs, watchers, made_by) for watchers, costs in storms.items()]
        rows += _savings(list(storms.values()), made_by)
    return rows


def _storm(made_by: str, watchers: int) -> dict[str, _Cost]:
    """On new API servers. One that stored an earlier storm still has it in its watch cache, and Go collects
    garbage less often in a larger heap, so each storm would make the next look cheaper to store.
    """
    progress(f"status writes: {made_by}, {watchers} watchers")
    with ExitStack() as stack:
        sandboxes = {
            _BARE: stack.enter_context(fresh_sandbox(installed=False)),
            _NATIVE: stack.enter_context(fresh_sandbox()),
        }
        if made_by == AS_FLUX_DOES:  # what a call costs does not depend on how the dashboard was made
            sandboxes[_WEBHOOK] = stack.enter_context(fresh_sandbox(api_server_flags=WITHOUT_NATIVE_POLICIES))
        sandboxes[_ALONE] = stack.enter_context(fresh_sandbox(installed=False))
        _copy_bare_mutation(sandboxes[_NATIVE], sandboxes[_ALONE])
        _warm_up(sandboxes)
        storms = {}
        for name, sandbox in sandboxes.items():
            sandbox.api.create(samples.namespace("storm")).checked()
            storms[name] = Storm(sandbox.api, "storm", _DASHBOARDS, _SIZE, made_by)
        costs = {name: _Cost() for name in sandboxes}
        for _ in range(_TURNS):
            for name, cost in costs.items():
                cost.add(sandboxes[name], storms[name], watchers)
    if costs[_ALONE].stored > _DASHBOARDS:
        raise RuntimeError("the policy with no conditions does not drop the writes")
    return costs


def _copy_bare_mutation(source: Sandbox, target: Sandbox) -> None:
    """Our policy with no condition, and no webhook behind it, is the least that dropping a write can cost."""
    for stored in wait_for_leader(source.api):
        if stored["metadata"]["name"] == _POLICY:
            stored["spec"].pop("matchConditions", None)
            target.api.create(stored | {"metadata": {"name": _POLICY}}).checked()


def _warm_up(sandboxes: dict[str, Sandbox]) -> None:
    """An API server is busy for a while after it starts, and takes a moment to load a policy."""
    storms = {name: Storm(sandbox.api, "default", 3, _SIZE) for name, sandbox in sandboxes.items()}

    def has_acted() -> bool:
        for storm in storms.values():
            storm.run(_MINUTES, 0)
        pages = (sandboxes[name].api.request("GET", "/metrics").body for name in (_NATIVE, _ALONE))
        return all(f'policy="{_POLICY}"' in page for page in pages)

    wait_for("native mode", has_acted, gap=1)


def _savings(phases: list[dict[str, _Cost]], made_by: str) -> list[Row]:
    rows = []
    savings = [("Stored writes", "stored", 1.0, "")]
    if made_by == AS_FLUX_DOES:
        savings += [
            ("Bytes to etcd", "etcd_bytes", 1e6, " MB"),
            ("Bytes to watchers", "watch_bytes", 1e6, " MB"),
        ]
    for measure, field, scale, unit in savings:
        names = (name for name in phases[0] if name != _ALONE)
        totals = {name: sum(getattr(costs[name], field) for costs in phases) / scale for name in names}
        bare = totals.pop(_BARE)
        saved, ours = 1 - max(totals.values()) / bare, _by_mode(totals, f"{{:.0f}}{unit}")
        beside = f"{bare:,.0f}{unit}: {saved:.1%} fewer"
        rows.append(Row(f"{measure}, {made_by}", ours, beside, "95% fewer", saved >= 0.95))
    return rows


def _cpu(costs: dict[str, _Cost], watchers: int, made_by: str) -> Row:
    each = {name: cost.cpu / cost.writes * 1e3 for name, cost in costs.items()}
    bars = tuple(each.items()) if made_by == AS_FLUX_DOES else ()
    bare, most = each.pop(_BARE), _MOST_CPU[watchers]
    ratios = ", ".join(f"{cpu / bare:.2f}x" for cpu in each.values())
    measure, ours = f"API server CPU a write, {made_by}, {watchers} watchers", _by_mode(each, "{:.1f} ms")
    return Row(
        measure, ours, f"{bare:.1f} ms: {ratios}", f"native {most}x", each[_NATIVE] <= most * bare, bars, "ms"
    )


def _by_mode(figures: dict[str, float], form: str) -> str:
    return ", ".join(
        f"{name.removeprefix('fluxward, ')} {form.format(value)}" for name, value in figures.items()
    )
