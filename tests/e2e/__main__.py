"""`make e2e`: install fluxward on a cluster that has nodes, try it, and remove it.

It is the only way in. `checks.py` has no name that pytest collects, and gets its cluster from here.
"""

import argparse
import signal
import sys
from pathlib import Path
from types import ModuleType

import pytest

from tests.e2e.cluster import NAMESPACE, connect, read_context
from webhook.cli.reports.terminal import agrees
from webhook.errors import FluxwardError

QUESTION = (
    f"This installs and removes fluxward several times, adds the namespace {NAMESPACE} and any of Flux's\n"
    "CRDs that are absent, and stops a replica. Meanwhile fluxward judges and annotates every Flux object\n"
    "that is written, and some writes may be refused. Use a cluster that nobody depends on."
)


def parse(arguments):
    parser = argparse.ArgumentParser(
        prog="make e2e",
        description="Give make KUBECONFIG, IMAGE, PREVIOUS_IMAGE and YES=1, and the other flags in ARGS.",
        epilog="Any other flag, such as -k helm, goes to pytest.",
        allow_abbrev=False,
    )
    parser.add_argument("--kubeconfig", required=True, help="one file")
    parser.add_argument("--context", default="", help="default: the file's current one")
    parser.add_argument("--image", required=True, help="this checkout's image, as REPOSITORY:TAG")
    parser.add_argument("--previous-image", default="", help="the last release's. Without it, no upgrade")
    parser.add_argument("--yes", action="store_true", help="do not ask")
    parser.add_argument("--patience", type=int, default=300, help="seconds for each wait (default: 300)")
    parser.add_argument("--slow", action="store_true", help="lengthen the hooks' and the start's timeouts")
    options, rest = parser.parse_known_args(arguments)
    if not Path(options.kubeconfig).is_file():
        parser.error(f"KUBECONFIG must name one file, and is {options.kubeconfig!r}")
    for name, image in {"IMAGE": options.image, "PREVIOUS_IMAGE": options.previous_image or "a:b"}.items():
        if ":" not in image.rpartition("/")[2] or "@" in image:
            parser.error(f"{name} must be REPOSITORY:TAG, and is {image!r}")
    return options, rest


def run_checks(cluster, pytest_flags):
    plugin = ModuleType("given_cluster")
    plugin.cluster = pytest.fixture(lambda: cluster, scope="session", name="cluster")
    checks = Path(__file__).with_name("checks.py")
    return pytest.main([str(checks), "--verbose", *pytest_flags], plugins=[plugin])


def main(arguments):
    options, pytest_flags = parse(arguments)
    try:
        options.context, server = read_context(options.kubeconfig, options.context)
        print(f"Cluster: context {options.context}, server {server}", flush=True)
        if not options.yes and not agrees(QUESTION, "this cluster. Add YES=1"):
            print("Nothing has changed.")
            return 1
        with connect(options) as cluster:
            if found := cluster.parts_of_fluxward():
                raise FluxwardError(f"this cluster already has {', '.join(found)}. Nothing has changed.")
            with cluster.prepared():
                return run_checks(cluster, pytest_flags)
    except FluxwardError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a cancelled job cleans up too
    sys.exit(main(sys.argv[1:]))
