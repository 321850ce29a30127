"""What a write through the API server costs with fluxward, beside a cluster that has no webhook."""

import json
import time
from collections.abc import Callable
from functools import partial
from statistics import median

from benchmarks.decisions import layered
from benchmarks.machine import cpu_seconds, fresh_sandbox, progress
from benchmarks.report import Row
from webhook.model.kube.raw import Json
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.samples import kustomization, namespace

_BOOTSTRAP = 1_000

Step = Callable[[Sandbox, int], object]


def run() -> list[Row]:
    progress("latency: kubectl apply, with and without fluxward")
    with fresh_sandbox() as ours, fresh_sandbox(installed=False) as bare:
        for sandbox in (ours, bare):
            for obj in (kustomization("default/base"), _edited(0)):
                _kubectl_apply(sandbox, [obj])
        compare = partial(_compare, ours, bare)
        rows = [
            compare(
                "`kubectl apply`, no new edge, p50",
                lambda sandbox, n: _kubectl_apply(sandbox, [_edited(n + 1)]),
                30,
                1.4,
            ),
            compare(
                "The bare request, no new edge, p50",
                lambda sandbox, n: sandbox.api.apply(_edited(-n)).checked(),
                400,
            ),
            compare(
                "The bare request, a new edge, p50",
                lambda sandbox, n: sandbox.api.apply(kustomization(f"default/new-{n}", "base")).checked(),
                400,
            ),
        ]
        before = cpu_seconds(ours.replicas[0].process.pid)
        rows.append(compare(f"`kubectl apply` of {_BOOTSTRAP:,} new objects", _bootstrap, 3, 2))
        spent = (cpu_seconds(ours.replicas[0].process.pid) - before) / (3 * _BOOTSTRAP)
    return [
        *rows,
        Row("Our CPU for each of those: both hooks, the ledger and the watch", f"{spent * 1e3:.1f} ms"),
    ]


def _compare(ours: Sandbox, bare: Sandbox, measure: str, step: Step, count: int, target: float = 0) -> Row:
    """The two clusters take turns, so that whatever else the machine does hits both."""
    times: tuple[list[float], list[float]] = ([], [])
    for number in range(count):
        for sandbox, taken in zip((ours, bare), times, strict=True):
            began = time.perf_counter()
            step(sandbox, number)
            taken.append(time.perf_counter() - began)
    with_us, without = map(median, times)
    ratio = with_us / without
    beside = f"no webhook {_shown(without)}: {ratio:.2f}x"
    if not target:
        return Row(measure, _shown(with_us), beside)
    return Row(measure, _shown(with_us), beside, f"within {target}x", ratio <= target)


def _shown(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1e3:.1f} ms"


def _edited(number: int) -> Json:
    return kustomization("default/app", "base", path=f"./{number}")


def _bootstrap(sandbox: Sandbox, number: int) -> None:
    """Four in five objects add edges."""
    home = f"bootstrap-{number}"
    sandbox.api.apply(namespace(home)).checked()
    objects = [
        kustomization(f"{home}/{ref.partition('/')[2]}", *(below.partition("/")[2] for below in listed))
        for ref, listed in layered(_BOOTSTRAP, 5, 1, 3).items()
    ]
    _kubectl_apply(sandbox, objects)


def _kubectl_apply(sandbox: Sandbox, objects: list[Json]) -> None:
    result = sandbox.plane.kubectl("apply", "-f-", stdin="\n".join(map(json.dumps, objects)))
    if result.returncode:
        raise RuntimeError(result.stderr)
