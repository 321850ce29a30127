"""`fluxward doctor`: check an install from end to end, and say how to fix each fault."""

import argparse
import asyncio
import json
from collections import Counter
from dataclasses import asdict

from webhook.cli.doctor.checks import CHECKS, diagnose
from webhook.cli.doctor.diagnosis import Diagnosis, Health
from webhook.cli.options.cluster import add_kube_options, connect
from webhook.cli.options.output import add_output_option
from webhook.cli.reports.terminal import Line, counted, print_lines, print_text

_STYLES = {Health.OK: "green", Health.NOTE: "cyan", Health.FAULT: "bold red", Health.UNCHECKED: "yellow"}
_HEALTH_WIDTH, _CHECK_WIDTH = max(map(len, Health)) + 2, max(map(len, CHECKS)) + 2


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 healthy, 1 a fault or an unchecked item, 2 could not read the hooks."
    parser.add_argument(
        "-n", "--namespace", help="the namespace that fluxward runs in (default: the one that its hooks call)"
    )
    add_output_option(parser, "text", "json")
    add_kube_options(parser)


def run(args: argparse.Namespace) -> int:
    """Exits with 1 on a fault, and also if something could not be checked."""
    cluster, found = asyncio.run(_diagnose(args))
    counts = Counter(diagnosis.health for _, diagnosis in found)
    if args.output == "json":
        checks = [{"check": name, **asdict(diagnosis)} for name, diagnosis in found]
        print_text([json.dumps({"cluster": cluster, "checks": checks}, indent=2)])
    else:
        rows = [line for name, diagnosis in found for line in _lines(name, diagnosis)]
        print_lines([[(f"Cluster: {cluster}", "")], [], *rows, [], [(_summary(counts), "bold")]])
    return 1 if counts[Health.FAULT] or counts[Health.UNCHECKED] else 0


async def _diagnose(args: argparse.Namespace) -> tuple[str, list[tuple[str, Diagnosis]]]:
    async with connect(args) as client:
        return str(client.target), await diagnose(client, args.namespace)


def _lines(name: str, diagnosis: Diagnosis) -> list[Line]:
    health = (diagnosis.health.ljust(_HEALTH_WIDTH), _STYLES[diagnosis.health])
    lines = [[health, (name.ljust(_CHECK_WIDTH), "bold"), (diagnosis.message, "")]]
    if diagnosis.fix:
        lines.append([(" " * (_HEALTH_WIDTH + _CHECK_WIDTH) + diagnosis.fix, "")])
    return lines


def _summary(counts: Counter[Health]) -> str:
    faults, skipped = counts[Health.FAULT], counts[Health.UNCHECKED]
    if not (faults or skipped):
        return "fluxward is healthy."
    found = f"Found {counted(faults, 'fault')}.{' Start with the first.' * (faults > 1)}"
    return f"{found} {counted(skipped, 'check')} could not be made." if skipped else found
