"""`fluxward sandbox`: a local API server with fluxward installed."""

import argparse
import json
import os
import shlex
import signal
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from webhook.cli.options.policy_file import add_policy_option, load_policy
from webhook.errors import FluxwardError
from webhook.sandbox import tools
from webhook.sandbox.cluster import SUMMARY, Sandbox
from webhook.sandbox.flux import Flux, flux_folder
from webhook.sandbox.manifests import default_crds, read_crds
from webhook.sandbox.operators import FluxOperator, GrafanaOperator

PROGRAMS = ("etcd", "kube-apiserver", "kubectl", "flux")
_MOST_REPLICAS = 16


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--dir", type=Path, required=True, help="the folder for sandbox.json, the data and the logs"
    )
    parser.add_argument(
        "--replicas", type=int, default=1, metavar="N", help="how many replicas to run (default: 1)"
    )
    add_policy_option(parser, "each replica starts with it")
    parser.add_argument(
        "--crds",
        type=Path,
        metavar="DIR",
        help="install the CRDs in this folder, in place of any built-in ones of the same name",
    )
    parser.add_argument(
        "--component",
        action="append",
        default=[],
        metavar="NAME",
        help="also install this folder of manifests/components; may be repeated",
    )
    add_program_options(parser)


def add_program_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("programs to use instead of the pinned ones from conda-forge")
    for program in PROGRAMS:
        group.add_argument(
            f"--{program}",
            dest=program,
            metavar="PATH",
            help=f"the {program} to run (default: ${tools.variable(program)})",
        )


def prepare(args: argparse.Namespace) -> None:
    """Fetch the programs, and make SIGTERM and SIGHUP unwind like Ctrl-C, so that everything is stopped."""
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        signal.signal(number, signal.default_int_handler)
    for program in PROGRAMS:
        if named := getattr(args, program):
            os.environ[tools.variable(program)] = named
        tools.fetch(program)


def run(args: argparse.Namespace) -> int:
    if not 1 <= args.replicas <= _MOST_REPLICAS:
        raise FluxwardError(f"--replicas is {args.replicas}. Use 1 to {_MOST_REPLICAS}.")
    load_policy(args.policy)
    extra = read_crds(args.crds) if args.crds else []
    real_flux = flux_folder() is not None
    prepare(args)
    sandbox = Sandbox(
        args.dir,
        replica_count=args.replicas,
        serve_flags=[f"--policy={args.policy.absolute()}"] if args.policy else [],
        components=[f"manifests/components/{name}" for name in args.component],
        crds=list({crd["metadata"]["name"]: crd for crd in (*default_crds(), *extra)}.values()),
        balanced=args.replicas > 1,
    )
    summary = args.dir / SUMMARY
    try:
        with sandbox, ExitStack() as running:
            try:
                if real_flux:
                    _start_controllers(sandbox, running)
                _announce(sandbox, summary)
                while True:
                    sandbox.plane.etcd.check_alive()
                    for replica in sandbox.replicas:
                        replica.process.poll()  # so that a killed one does not linger as a zombie
                    time.sleep(0.1)
            finally:
                summary.unlink(missing_ok=True)
    except KeyboardInterrupt:
        return 0


def _start_controllers(sandbox: Sandbox, running: ExitStack) -> None:
    started = list(running.enter_context(Flux(sandbox)).processes)
    if FluxOperator.available():
        started.append(running.enter_context(FluxOperator(sandbox)).name)
    if GrafanaOperator.available():
        operator = running.enter_context(GrafanaOperator(sandbox))
        operator.add_instance("default/grafana")
        started.append(operator.name)
    print(f"Running {', '.join(started)} from {flux_folder()}.", file=sys.stderr)


def _announce(sandbox: Sandbox, summary: Path) -> None:
    replicas = [
        {"pid": replica.process.pid, "url": replica.url, "metrics": replica.metrics_url}
        for replica in sandbox.replicas
    ]
    partial = sandbox.state / summary.name
    partial.write_text(
        json.dumps({"kubeconfig": str(sandbox.plane.kubeconfig), "replicas": replicas}, indent=2)
    )
    partial.replace(summary)
    print(f"The sandbox is ready, and its logs are in {sandbox.state}. Ctrl-C stops it.", file=sys.stderr)
    print(f"export KUBECONFIG={shlex.quote(str(sandbox.plane.kubeconfig))}")
    print(f"alias kubectl={shlex.quote(str(tools.fetch('kubectl')))}", flush=True)
