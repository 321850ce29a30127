"""`fluxward graph`: the dependency graph of files or of a cluster, drawn."""

import argparse
import asyncio
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from webhook.cli.live import print_unseen, read_live
from webhook.cli.options.cluster import connect
from webhook.cli.options.inputs import add_input_options, read_paths, wants_cluster
from webhook.cli.options.output import add_output_option
from webhook.cli.reports.markup import draw_dot, draw_mermaid, draw_tree
from webhook.cli.reports.picture import Picture, picture_of, waits_picture
from webhook.cli.reports.svg import draw_svg
from webhook.cli.reports.terminal import print_lines, print_text
from webhook.errors import FluxwardError
from webhook.kinds import FLUX_KINDS, spec_of
from webhook.model.findings import printable
from webhook.model.kube.raw import name_of
from webhook.model.objects import OWNER_LABELS, FluxObject, Target
from webhook.repository.contents import FileRule
from webhook.repository.findings.cluster_report import judge
from webhook.repository.findings.owners import rendered_contents
from webhook.rules.explain.root_causes import WaitDiagnosis
from webhook.rules.graph.index import KindIndex
from webhook.rules.waits.needs import NeedsGraph
from webhook.rules.waits.states import State, state_of
from webhook.rules.waits.traversal import breadth_first
from webhook.rules.waits.waiting import WaitContext, typed_entries

if TYPE_CHECKING:
    from webhook.cluster.wait_context import LiveWaits

_DRAWINGS = {"mermaid": draw_mermaid, "dot": draw_dot, "svg": draw_svg}
_SHORT_KINDS = {spec_of(kind).short_name: kind.name.lower() for kind in FLUX_KINDS}


@dataclass
class _Subject:
    """One cluster to draw."""

    title: str
    objects: list[FluxObject]
    needs: NeedsGraph
    diagnosis: WaitDiagnosis | None
    """Of the live cluster, if it was read."""

    def state(self, target: Target) -> State:
        """What `why` says of an object that the cluster has."""
        diagnosis, obj = self.diagnosis, self.needs.find(target)
        if diagnosis and obj and (stored := diagnosis.context.cluster.find(target)):
            return diagnosis.state(stored)
        if diagnosis and not obj and not diagnosis.context.sees(target):
            return State.UNREADABLE
        return state_of(obj, WaitContext(self.needs.cluster)) if target.kind in OWNER_LABELS else State.PLAIN


def configure(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser, "the live cluster")
    parser.set_defaults(namespace=None)
    parser.epilog = (
        "With no PATH, -n draws one namespace of the cluster, for which a tenant's rights are enough."
    )
    add_output_option(parser, "tree", *_DRAWINGS)
    what = parser.add_mutually_exclusive_group()
    what.add_argument(
        "--kind",
        type=lambda word: _SHORT_KINDS.get(word.lower(), word.lower().removesuffix("s")),
        choices=_SHORT_KINDS.values(),
        help="draw only this kind, which you can shorten to ks or hr",
    )
    what.add_argument(
        "--waits",
        action="store_true",
        help="draw all kinds together, with owners, health checks and deadlocks",
    )
    parser.add_argument(
        "--focus",
        action="append",
        metavar="[NAMESPACE/]NAME",
        help="draw only this object, what it waits for and what waits for it; * is a wildcard",
    )


def run(args: argparse.Namespace) -> int:
    subjects = _files(args) if args.paths else [_cluster(args)]
    pictures = [picture for subject in subjects for picture in _pictures(subject, args) if picture.states]
    if not pictures:
        chosen = " that --kind and --focus select" if args.kind or args.focus else ""
        raise FluxwardError(f"nothing to draw: found no Kustomization or HelmRelease{chosen}")
    if args.output == "tree":
        print_lines(draw_tree(pictures))
    else:
        print_text(_DRAWINGS[args.output](pictures))
    return 0


def _pictures(subject: _Subject, args: argparse.Namespace) -> Iterator[Picture]:
    def in_focus(ref: str) -> bool:
        return any(fnmatchcase(ref if "/" in wanted else name_of(ref), wanted) for wanted in args.focus)

    focus = in_focus if args.focus else None
    if args.waits:
        yield waits_picture(
            subject.objects, subject.needs, subject.title, focus, subject.state, subject.diagnosis
        )
        return
    if any(map(typed_entries, subject.objects)):
        print(
            "Entries that name another kind, or have ready: false, are drawn only with --waits.",
            file=sys.stderr,
        )
    for kind in FLUX_KINDS:
        if args.kind in (None, kind.name.lower()):
            index = KindIndex(obj for obj in subject.objects if obj.kind == kind)
            yield picture_of(kind, index, subject.title, focus, subject.state)


def _cluster(args: argparse.Namespace) -> _Subject:
    """The objects in the namespace, and those that they depend on or are held up by."""
    try:
        diagnosis, namespace, unseen = _read_waits(args, args.namespace)
    except FluxwardError as error:
        hint = "To draw the files in this folder instead, run `fluxward graph .`"
        raise FluxwardError(f"{str(error).rstrip('.')}. {hint}") from None
    print_unseen(unseen)
    cluster = diagnosis.context.cluster

    def dependencies(target: Target) -> list[Target]:
        obj = cluster.find(target)
        if obj is None:
            return []
        typed = [item.target for item in typed_entries(obj)]
        return [Target(target.kind, ref) for ref in obj.dependencies] + typed

    starts = [*diagnosis.asked, *(need.goal.target for need in diagnosis.unmet_needs())]
    objects = [obj for target in breadth_first(starts, dependencies) if (obj := cluster.find(target))]
    title = f"namespace {namespace}" if namespace else args.context or "cluster"
    return _Subject(title, objects, NeedsGraph(cluster), diagnosis)


def _files(args: argparse.Namespace) -> list[_Subject]:
    """What the picture lacks is said on standard error."""
    args.namespace = args.namespace or "default"
    contents, live, diagnosis = read_paths(args), None, None
    if wants_cluster(args):
        live, diagnosis = read_live(args), _read_waits(args, "").diagnosis
    subjects = []
    for report in (judge(cluster, None, live) for cluster in contents.clusters):
        faults = (result for result in report.results if isinstance(result.rule, FileRule))
        notes = [f"{fault.place}: error: {fault.message}" for fault in faults]
        notes += [f"{gap.place}: unchecked: {gap.message}." for gap in report.gaps]
        sys.stderr.writelines(f"{printable(note)}\n" for note in notes)
        needs = NeedsGraph(report.index, rendered_contents(report.cluster))
        subjects.append(_Subject(report.cluster.entry, report.index.all_objects(), needs, diagnosis))
    return subjects


def _read_waits(args: argparse.Namespace, namespace: str | None) -> "LiveWaits":
    from webhook.cluster.wait_context import read_waits  # the Kubernetes client is slow to load

    async def read() -> "LiveWaits":
        async with connect(args) as client:
            return await read_waits(client, namespace, for_picture=True)

    return asyncio.run(read())
