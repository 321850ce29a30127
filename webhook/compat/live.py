"""The release's functions for reading a live cluster, on top of today's readers."""

import argparse

from webhook.cli.live_graph import read_live
from webhook.cluster.client import Client
from webhook.cluster.wait_context import WaitReader
from webhook.model.objects import FluxObject
from webhook.rules.waits.waiting import WaitContext


def read_objects(args: argparse.Namespace) -> list[FluxObject]:
    return read_live(args).objects


async def read_surroundings(client: Client, start: FluxObject) -> WaitContext:
    reader = WaitReader(client)
    reader.context.world.add(start)
    return (await reader.diagnose([start], None)).context
