"""`fluxward timeline`: where the time went on a source's latest revision."""

import argparse
import asyncio
import sys
import time
from collections import Counter

from webhook.cli.live import print_unseen
from webhook.cli.options.cluster import add_kube_options, connect
from webhook.cli.options.output import add_output_option
from webhook.cli.reports.terminal import counted, print_json, print_lines, print_text
from webhook.cli.reports.timeline import timeline_json, timeline_text
from webhook.cli.reports.waterfall import draw_waterfall
from webhook.errors import FluxwardError
from webhook.kinds import APPLIER_KINDS, KINDS_BY_NAME
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.kinds.sources import SOURCE_KINDS, read_source
from webhook.model.findings import printable, quote
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json, name_of, namespace_of, ref_of
from webhook.model.objects import FluxObject, Target
from webhook.rules.explain.timeline import Timeline, read_run_history, timeline_of
from webhook.rules.waits.waiting import WaitContext

_MOST_LISTED = 5


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source",
        nargs="?",
        metavar="SOURCE",
        help="NAME or KIND/NAME, such as fleet or oci/fleet (default: the one that most Kustomizations read)",
    )
    parser.add_argument(
        "-n", "--namespace", help="the namespace of the source, or of objects that read it (default: any)"
    )
    add_output_option(parser, "text", "json", "svg")
    add_kube_options(parser)


def run(args: argparse.Namespace) -> int:
    timeline = asyncio.run(_read(args))
    if not timeline.rows:
        raise FluxwardError(
            f"no object has run since {timeline.source} fetched {printable(timeline.revision)}."
        )
    if args.output == "text":
        print_lines(timeline_text(timeline))
    elif args.output == "json":
        print_json(timeline_json(timeline))
    else:
        print_text(draw_waterfall(timeline))
    return 0


async def _read(args: argparse.Namespace) -> Timeline:
    from webhook.cluster.snapshot import read_snapshot  # the Kubernetes client is slow to load

    histories = {}

    def note_history(kind: Kind, raw: Json) -> None:
        histories[Target(kind.name, ref_of(raw))] = read_run_history(raw)

    async with connect(args) as client:
        narrow_to = args.namespace or client.default_namespace
        snapshot = await read_snapshot(client, APPLIER_KINDS, narrow_to=narrow_to, on_object=note_history)
        print_unseen(snapshot.unseen())
        context = WaitContext(snapshot.cluster)
        source = _choose(context.cluster.all_objects(), args.source, args.namespace)
        kind = KINDS_BY_NAME[source.kind]
        stored = await client.get(kind, source.ref)
    if stored is None or not (artifact := read_source(kind, stored)).revision:
        problem = "has no artifact" if stored else "does not exist"
        raise FluxwardError(f"{printable(str(source))} {problem}. `fluxward why` says what that blocks.")
    context.sources[source] = artifact
    return timeline_of(source, context, histories, time.time())


def _choose(objects: list[FluxObject], wanted: str | None, namespace: str | None) -> Target:
    kind, _, name = (wanted or "").rpartition("/")
    kinds = [
        item.name
        for item in SOURCE_KINDS
        if item.plural.startswith(kind.lower()) or item.name.lower() == kind.lower()
    ]
    if not kinds:
        raise FluxwardError(
            f"{quote(kind)} is not a kind of source. Write it as in: git/fleet -n flux-system"
        )
    readers = Counter(
        obj.source
        for obj in objects
        if obj.source
        and obj.source.kind in kinds
        and (name == name_of(obj.source.ref) or (not name and obj.kind == KUSTOMIZATION))
        and namespace in (None, namespace_of(obj.ref), namespace_of(obj.source.ref))
    )
    ranked = sorted(readers, key=lambda source: (-readers[source], source))
    if not ranked:
        sought = f"the source {quote(wanted)}" if wanted else "a source"
        raise FluxwardError(f"found nothing that reads {sought}. Check the name and -n.")
    if others := ranked[1:]:
        listed = printable(", ".join(map(str, others[:_MOST_LISTED]))) + ", ..." * (
            len(others) > _MOST_LISTED
        )
        if name:
            raise FluxwardError(f"{quote(wanted)} could be {ranked[0]}, or {listed}. Add its kind or -n.")
        print(f"Not shown: {counted(len(others), 'other source')} ({listed}).", file=sys.stderr)
    return ranked[0]
