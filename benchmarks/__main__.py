"""Runs the benchmarks, and writes each one's table and chart into benchmarks/README.md."""

import argparse
import compileall
import importlib
import os
import platform
import re
import sys
from pathlib import Path

import webhook
from benchmarks.chart import chart
from benchmarks.report import Row

NAMES = (
    "chains",
    "health_checks",
    "cold_start",
    "recovery",
    "watching",
    "decisions",
    "commits",
    "memory",
    "list_memory",
    "reconnect",
    "hung",
    "latency",
    "overload",
    "status_writes",
    "holds",
    "prunes",
    "soak",
    "simulation",
    "check",
    "check_scale",
    "plan",
    "why",
)
PAGE = Path(__file__).resolve().parent / "README.md"

_VERDICTS = {True: "met", False: "**missed**", None: ""}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)} (all)")
    parser.add_argument("--print-only", action="store_true", help="leave benchmarks/README.md as it is")
    args = parser.parse_args()
    if unknown := set(args.names) - set(NAMES):
        parser.error(f"no benchmark named {', '.join(sorted(unknown))}")
    if sys.platform != "linux":
        parser.error("the benchmarks read CPU time and memory in ways that only Linux has")
    compileall.compile_dir(Path(webhook.__file__).parent, quiet=1)  # as pip does when it installs
    for name in args.names or NAMES:
        rows = importlib.import_module(f"benchmarks.{name}").run()
        print(f"\n{name}\n{table(rows)}\n", flush=True)
        # One that could not run says why in a row with no target, and must not replace real figures.
        if not args.print_only and any(row.met is not None for row in rows):
            publish(name, rows)
    return 0


def table(rows: list[Row]) -> str:
    lines = [("Measure", "fluxward", "Beside", "Target", ""), ("---",) * 5]
    lines += [(row.measure, row.ours, row.beside, row.target, _VERDICTS[row.met]) for row in rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def publish(name: str, rows: list[Row]) -> None:
    parts = [table(rows), f"Run on {machine()}."]
    if charted := [row for row in rows if row.bars]:
        image = PAGE.parent / "images" / f"bench-{name.replace('_', '-')}.svg"
        image.write_text(chart(charted))
        parts.append(f"![Bar chart of the table above](images/{image.name})")
    section = f"<!-- {name} -->\n" + "\n\n".join(parts) + f"\n<!-- end of {name} -->"
    page, count = re.subn(
        f"<!-- {name} -->.*<!-- end of {name} -->", lambda _: section, PAGE.read_text(), flags=re.DOTALL
    )
    if count != 1:
        raise RuntimeError(f"{PAGE} has no place for {name}")
    PAGE.write_text(page)


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = model[1] if model else platform.machine()
    python, load = platform.python_version(), os.getloadavg()[1]
    return f"{os.cpu_count()} cores of {processor}, Python {python}, at a load average of {load:.1f}"


if __name__ == "__main__":
    sys.exit(main())
