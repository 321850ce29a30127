"""`fluxward graph`: the dependency graph of files or of a cluster, drawn."""

import argparse
import sys
from fnmatch import fnmatchcase

from webhook.cli.input_options import add_input_options, read_paths, wants_cluster
from webhook.errors import FluxwardError
from webhook.kinds import FLUX_KINDS
from webhook.model.raw import name_of
from webhook.reports.markup import draw_dot, draw_mermaid
from webhook.reports.picture import picture_of
from webhook.reports.svg import draw_svg
from webhook.reports.terminal import print_lines, print_text, printable
from webhook.reports.tree import draw_tree
from webhook.repository.contents import FileRule
from webhook.repository.findings.cluster_report import judge
from webhook.rules.graph.index import ClusterIndex, index_of

_DRAWINGS = {"mermaid": draw_mermaid, "dot": draw_dot, "svg": draw_svg}
_SHORT_KINDS = {"ks": "kustomization", "hr": "helmrelease"}


def configure(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser, "the live cluster")
    parser.add_argument("-o", "--output", choices=("tree", *_DRAWINGS), default="tree")
    parser.add_argument(
        "--kind",
        type=lambda word: _SHORT_KINDS.get(word.lower(), word.lower().removesuffix("s")),
        choices=_SHORT_KINDS.values(),
        help="draw one kind only; ks and hr will do",
    )
    parser.add_argument(
        "--focus",
        action="append",
        metavar="[NAMESPACE/]NAME",
        help="draw only this, what it waits for and what waits for it; may hold *",
    )


def run(args: argparse.Namespace) -> int:
    def in_focus(ref: str) -> bool:
        return any(fnmatchcase(ref if "/" in wanted else name_of(ref), wanted) for wanted in args.focus)

    pictures = [
        picture
        for title, world in _worlds(args)
        for kind in FLUX_KINDS
        if args.kind in (None, kind.name.lower())
        and (picture := picture_of(kind, world[kind], title, in_focus if args.focus else None)).states
    ]
    if not pictures:
        chosen = " that --kind and --focus select" if args.kind or args.focus else ""
        raise FluxwardError(f"nothing to draw: found no Kustomization or HelmRelease{chosen}")
    if args.output == "tree":
        print_lines(draw_tree(pictures))
    else:
        print_text(_DRAWINGS[args.output](pictures))
    return 0


def _worlds(args: argparse.Namespace) -> list[tuple[str, ClusterIndex]]:
    """Each cluster's name and objects. What the picture lacks is said on standard error."""
    contents, live = read_paths(args) if args.paths else None, None
    if contents is None or wants_cluster(args):
        from webhook.cli.live_graph import read_live, read_objects  # the Kubernetes client is slow to load

        if contents is None:
            return [(args.context or "cluster", index_of(read_objects(args)))]
        live = read_live(args)
    verdicts = [judge(cluster, None, live) for cluster in contents.clusters]
    for verdict in verdicts:
        faults = (result for result in verdict.results if isinstance(result.rule, FileRule))
        notes = [f"{fault.place}: error: {fault.message}" for fault in faults]
        notes += [f"{gap.place}: unchecked: {gap.message}." for gap in verdict.gaps]
        sys.stderr.writelines(f"{printable(note)}\n" for note in notes)
    return [(verdict.cluster.entry, verdict.world) for verdict in verdicts]
