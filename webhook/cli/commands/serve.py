"""`fluxward serve`: the admission webhook."""

import argparse
import asyncio
import os
import re
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from webhook.cli.options.cluster import duration
from webhook.cli.options.policy_file import add_policy_option, load_policy
from webhook.errors import FluxwardError
from webhook.model.names import NAMESPACE, PROXY_FLAG
from webhook.server import logs

if TYPE_CHECKING:
    from webhook.server.replica import ReplicaOptions

_DAY = 24 * 3600
# A third of it must be enough to publish the next CA. The upper limit keeps dates within X.509's range.
_LIFETIMES = (10, 3650 * _DAY)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_policy_option(parser, 'it is used while the cluster has none named "default"')
    add("--audit-only", action="store_true", help="deny nothing and change nothing, whatever the policy says")
    add("--flux-status", action="store_true", help="make status.flux true where the policy leaves it unset")
    add(
        "--watch-secrets", action="store_true", help="wake an object as soon as a Secret that it needs exists"
    )
    add("--read-workloads", action="store_true", help="wake a failed object once its workloads are ready")
    add(
        "--kubeconfig",
        metavar="FILE",
        help="the kubeconfig to use (default: $KUBECONFIG, then the pod's service account)",
    )
    add("--context", metavar="NAME", help="the kubeconfig context to use")
    add(
        "--namespace",
        default=NAMESPACE,
        help="the namespace of the certificate, the ledger and the lease (default: %(default)s)",
    )
    add("--bind", metavar="ADDRESS", help="the address to listen on (default: all)")
    add("--port", type=int, default=9443, help="the TLS port for reviews (default: %(default)s)")
    add(
        "--metrics-port",
        type=int,
        default=8080,
        help="the HTTP port for probes and metrics (default: %(default)s)",
    )
    add(
        "--tls-host",
        action="append",
        default=[],
        metavar="HOST",
        help="add this name to the self-managed certificate; may be repeated",
    )
    add(
        "--tls-dir",
        type=Path,
        metavar="DIR",
        help="use tls.crt, tls.key and ca.crt from this folder in place of a self-managed certificate",
    )
    add(
        "--cert-lifetime",
        type=duration,
        default=90 * _DAY,
        metavar="DURATION",
        help="how long a self-managed certificate lasts; it is renewed with a third left (default: 2160h)",
    )
    add("--client-ca", type=Path, metavar="FILE", help="accept only clients with a certificate from this CA")
    add(
        PROXY_FLAG,
        action="append",
        default=[],
        metavar="NAMESPACE",
        help="take reviews from the pods of this namespace, as from those of kube-system; may be repeated",
    )
    add(
        "--api-request-timeout",
        type=duration,
        default=60.0,
        metavar="DURATION",
        help="set this to at least the API server's --request-timeout (default: 60s)",
    )
    add(
        "--shutdown-delay",
        type=duration,
        default=5.0,
        metavar="DURATION",
        help="how long to keep answering reviews after SIGTERM (default: 5s)",
    )
    add(
        "--log-level",
        choices=["debug", "info", "warning", "error"],
        default="info",
        help="the least severe messages to log (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    # A container's first process ignores SIGTERM until it has a handler, and the imports take a second.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    from webhook.server.replica import ReplicaOptions

    if not _LIFETIMES[0] <= args.cert_lifetime <= _LIFETIMES[1]:
        raise FluxwardError("--cert-lifetime must be from 10s to 87600h.")
    for host in args.tls_host:
        if not re.fullmatch(r"[\w:-]{1,63}(\.[\w-]{1,63})*", host, re.ASCII):
            raise FluxwardError(f"--tls-host: {host!r} is not a DNS name or an IP address.")
    for namespace in args.proxy_namespace:
        if not re.fullmatch(r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?", namespace):
            raise FluxwardError(
                f"{PROXY_FLAG}: {namespace!r} is not a namespace. Repeat the flag for each one."
            )
    options = ReplicaOptions(
        namespace=args.namespace,
        bind=args.bind,
        port=args.port,
        metrics_port=args.metrics_port,
        tls_hosts=[f"fluxward.{args.namespace}.svc", *args.tls_host],
        tls_dir=args.tls_dir,
        cert_lifetime=args.cert_lifetime,
        client_ca=args.client_ca,
        proxy_namespaces=tuple(args.proxy_namespace),
        pod_ip=os.environ.get("POD_IP", ""),
        policy=load_policy(args.policy),
        audit_only=args.audit_only,
        flux_status=args.flux_status,
        watch_secrets=args.watch_secrets,
        read_workloads=args.read_workloads,
        api_request_timeout=args.api_request_timeout,
        shutdown_delay=args.shutdown_delay,
    )
    logs.configure(args.log_level)
    asyncio.run(_serve(args, options))
    return 0


async def _serve(args: argparse.Namespace, options: "ReplicaOptions") -> None:
    from webhook.cluster.client import Client
    from webhook.server.replica import Replica

    async with await Client.connect(args.kubeconfig, args.context) as client:
        await Replica(client, options).run()
