"""kubectl's flags for choosing a cluster, and the argument KIND/NAME with kubectl's short names."""

import argparse
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from webhook.errors import FluxwardError
from webhook.kinds import spec_of
from webhook.model.findings import quote
from webhook.model.kinds import Kind
from webhook.model.kube.duration import parse_duration

if TYPE_CHECKING:
    from webhook.cluster.client import Client


def add_kube_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("cluster access")
    group.add_argument(
        "--kubeconfig",
        metavar="FILE",
        help="the kubeconfig to use (default: $KUBECONFIG, then ~/.kube/config)",
    )
    group.add_argument("--context", metavar="NAME", help="the kubeconfig context to use")
    group.add_argument("--user", metavar="NAME", help="the kubeconfig user to use")
    group.add_argument("--as", dest="impersonate", metavar="USER", help="the user to impersonate")
    group.add_argument(
        "--as-group",
        action="append",
        default=[],
        metavar="GROUP",
        help="a group to impersonate; may be repeated",
    )
    group.add_argument("--as-uid", metavar="UID", help="the uid to impersonate")
    group.add_argument(
        "--request-timeout",
        type=duration,
        default=30.0,
        metavar="DURATION",
        help="how long to wait for each request (default: 30s)",
    )


def duration(value: str) -> float:
    """An argparse type for Go durations. As in kubectl, a bare number is seconds."""
    seconds = parse_duration(f"{value}s" if value.isdigit() else value)
    if seconds is None or seconds < 0:
        raise argparse.ArgumentTypeError(f"{value!r} is not a duration. Use one such as 30s or 2m")
    return seconds


@asynccontextmanager
async def connect(args: argparse.Namespace) -> AsyncIterator["Client"]:
    # Importing the Kubernetes client takes a second, which commands that read files must not pay.
    from webhook.cluster.access.target import Identity
    from webhook.cluster.client import Client

    identity = Identity(args.user, args.impersonate, args.as_group, args.as_uid)
    async with await Client.connect(args.kubeconfig, args.context, identity=identity) as client:
        client.timeout = args.request_timeout or client.timeout
        yield client


def parse_object_name(word: str, kinds: Sequence[Kind], other_kind: str) -> tuple[Kind, str]:
    """`other_kind` says what is wrong with any other kind, such as `cannot be held`."""
    given, _, name = word.partition("/")
    if not name or "/" in name:
        raise FluxwardError(f"{quote(word)} is not KIND/NAME. Write it as in: ks/apps -n flux-system")
    for kind in kinds:
        if given.lower().removesuffix(f".{kind.group}") in (
            spec_of(kind).short_name,
            kind.name.lower(),
            kind.plural,
        ):
            return kind, name
    *others, last = (f"{kind.name.lower()} ({spec_of(kind).short_name})" for kind in kinds)
    raise FluxwardError(f"{quote(given)} {other_kind}. Use {', '.join(others)} or {last}.")
