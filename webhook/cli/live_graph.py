"""Reading a live cluster once, for `check --cluster`, `graph` and `audit`. It writes nothing."""

import argparse
import asyncio
import sys

from webhook.cli.options.cluster import connect
from webhook.cluster.client import ApiError, Client
from webhook.kinds import FLUX_KINDS
from webhook.kinds.flux import read_object, supports_ready_expr
from webhook.model.kinds import CRD, POLICY
from webhook.model.names import POLICY_NAME
from webhook.model.stored.policy import PolicyError, PolicySpec
from webhook.model.stored.policy_status import describe_ignored
from webhook.repository.findings.live_merge import Live
from webhook.rules.policy import parse_stored_policy


def read_live(args: argparse.Namespace) -> Live:
    """The objects, with what else the webhook's verdict rests on, as far as the user may read it."""

    async def read() -> Live:
        async with connect(args) as client:
            objects = [read_object(kind, obj) for kind in FLUX_KINDS async for obj in client.list(kind)]
            policy = await read_policy(client)
            lacking = [
                kind for kind in FLUX_KINDS if await _lacks_ready_expr(client, f"/{kind.plural}.{kind.group}")
            ]
            return Live(objects, policy, frozenset(lacking))

    return asyncio.run(read())


async def read_policy(client: Client) -> PolicySpec | None:
    try:
        stored = await client.get(POLICY, f"/{POLICY_NAME}")
        if stored is None:
            return None
        spec, ignored = parse_stored_policy(stored)
        if ignored:
            print(f"The cluster's {POLICY} is used without {describe_ignored(ignored)}", file=sys.stderr)
        return spec
    except (ApiError, PolicyError) as error:
        print(f"The cluster's {POLICY} is not used: {error}", file=sys.stderr)
        return None


async def _lacks_ready_expr(client: Client, crd: str) -> bool:
    try:
        return not supports_ready_expr(await client.get(CRD, crd))
    except ApiError:
        return False  # without the right to read CRDs, take Flux to be recent
