"""The live cluster, for commands that only read it.

The Kubernetes client takes a second to load, which --help, a typo and a check of files must not pay. So
whatever needs it is imported inside these functions.
"""

import argparse
import asyncio
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

from webhook.cli.options.cluster import connect
from webhook.kinds import FLUX_KINDS
from webhook.kinds.claims import TENANT_KINDS, read_claims
from webhook.kinds.flux import supports_ready_expr, supports_typed_entries
from webhook.model.findings import printable
from webhook.model.kinds import CRD, POLICY, Kind
from webhook.model.kube.raw import Json, ref_of
from webhook.model.stored.policy import PolicySpec
from webhook.model.stored.policy_status import describe_ignored
from webhook.repository.findings.live_merge import Live
from webhook.rules.tenants.limits import has_tenant_rules

if TYPE_CHECKING:
    from webhook.cluster.client import Client
    from webhook.cluster.snapshot import Snapshot


def read_cluster(args: argparse.Namespace) -> "Snapshot":
    """As widely as the user may: the whole cluster, or else `-n` or the context's namespace."""
    from webhook.cluster.snapshot import read_snapshot

    async def read() -> "Snapshot":
        async with connect(args) as client:
            return await read_snapshot(client, narrow_to=args.namespace or client.default_namespace)

    return asyncio.run(read())


def read_for_audit(args: argparse.Namespace, given: PolicySpec | None) -> "Snapshot":
    """The same, with the claims that the tenant rules judge. Their other kinds are read only if one is on."""
    from webhook.cluster.snapshot import ALL_KINDS, Snapshot

    async def read() -> "Snapshot":
        def put(kind: Kind, raw: Json) -> None:
            if claims := read_claims(kind, raw):
                snapshot.cluster.claims[kind][ref_of(raw)] = claims

        async with connect(args) as client:
            snapshot, home = Snapshot(client, put), args.namespace or client.default_namespace
            await snapshot.read(ALL_KINDS, narrow_to=home)
            if any(spec and has_tenant_rules(spec) for spec in (given, snapshot.policy.spec)):
                await snapshot.read((kind for kind in TENANT_KINDS if kind not in ALL_KINDS), narrow_to=home)
            return snapshot

    return asyncio.run(read())


def read_live(args: argparse.Namespace) -> Live:
    """What files are laid over. No verdict is safe without the whole graph."""
    from webhook.cluster.snapshot import read_snapshot

    async def read() -> Live:
        async with connect(args) as client:
            snapshot = await read_snapshot(client, required=FLUX_KINDS)
            crds = {kind: await _crd_of(client, kind) for kind in FLUX_KINDS}
        lacking = [kind for kind, crd in crds.items() if not supports_ready_expr(crd)]
        # Without the right to read CRDs, a stored entry that has the fields shows that the CRD has them.
        snapshot.cluster.typed_kinds = {
            kind
            for kind, crd in crds.items()
            if supports_typed_entries(crd)
            or (crd is None and any(obj.requirements for obj in snapshot.cluster[kind].objects.values()))
        }
        print_unseen(snapshot.unseen())
        return Live(snapshot.cluster, policy_of(snapshot), frozenset(lacking))

    return asyncio.run(read())


def policy_of(snapshot: "Snapshot") -> PolicySpec | None:
    """The one that a replica has in force. If that is not the stored one, standard error says so."""
    spec, ignored, problem = snapshot.policy
    if problem and spec:
        print(f"The cluster's {POLICY} is invalid, so its last valid one is used: {problem}", file=sys.stderr)
    elif reason := problem or snapshot.refused.get(POLICY):
        print(f"The cluster's {POLICY} is not used: {reason}", file=sys.stderr)
    elif ignored:
        print(f"The cluster's {POLICY} is used without {describe_ignored(ignored)}", file=sys.stderr)
    return spec


def print_unseen(unseen: Iterable[str]) -> None:
    sys.stderr.writelines(f"unchecked: could not read {printable(item)}.\n" for item in unseen)


async def _crd_of(client: "Client", kind: Kind) -> Json | None:
    from webhook.cluster.client import ApiError

    try:
        return await client.get(CRD, f"/{kind.crd_name}")
    except ApiError:
        return None  # Flux is then taken to be the current release
