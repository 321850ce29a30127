"""`fluxward doctor`: check an install from end to end, and say how to fix each fault."""

import argparse
import asyncio
import re
from collections import Counter
from collections.abc import AsyncIterator, Callable
from dataclasses import asdict

from webhook.cli.doctor import admission, certificate, replicas, status_writes, versions
from webhook.cli.doctor.diagnosis import Diagnosis, Health, InstallUnderTest, unchecked
from webhook.cli.options.cluster import add_kube_options, connect
from webhook.cli.options.output import add_output_option
from webhook.cli.reports.terminal import Line, counted, print_json, print_lines
from webhook.cluster.break_glass import read_configurations
from webhook.cluster.client import ApiError, Client
from webhook.cluster.installation import namespace_of_install

Check = Callable[[InstallUnderTest], AsyncIterator[Diagnosis]]

# In the order in which one fault causes the next.
CHECKS: dict[str, Check] = {
    "kubernetes": versions.check_kubernetes,
    "replicas": replicas.check_replicas,
    "certificate": certificate.check_certificate,
    "connection": admission.check_connection,
    "hooks": admission.check_hooks,
    "namespace": admission.check_namespace,
    "admission": admission.check_admission,
    "leader": replicas.check_leader,
    "policy": replicas.check_policy,
    "holds": replicas.check_holds,
    "flux": versions.check_flux,
    "operators": versions.check_operators,
    "status": status_writes.check_status_writes,
}


async def diagnose(client: Client, namespace: str | None = None) -> list[tuple[str, Diagnosis]]:
    """Each diagnosis with the name of its check. Raises an ApiError if not even the hooks can be read."""
    configurations = await read_configurations(client)
    namespace = namespace or namespace_of_install(configurations.values())
    install = InstallUnderTest(client, namespace, configurations)
    # Several may each wait for a hook to time out.
    results = await asyncio.gather(*(_run(check, install) for check in CHECKS.values()))
    return [(name, diagnosis) for name, found in zip(CHECKS, results, strict=True) for diagnosis in found]


async def _run(check: Check, install: InstallUnderTest) -> list[Diagnosis]:
    found = []
    try:
        async for diagnosis in check(install):
            found.append(diagnosis)
    except ApiError as error:
        found.append(diagnose_error(error))
    return found


def diagnose_error(error: ApiError) -> Diagnosis:
    """A 403 also comes from a quota, or from a namespace that is being deleted."""
    if error.status != 403:
        fix = "Run this again."
    elif re.search(r'User ".*" cannot ', str(error)):
        fix = "Run this as a user who may do that."
    else:
        fix = "Lift what refuses the request, and run this again."
    return unchecked(f"This could not be checked: {error}.", fix)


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
        print_json({"cluster": cluster, "checks": checks})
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
