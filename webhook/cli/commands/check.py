"""`fluxward check`: the webhook's verdict on a whole change, before it is merged."""

import argparse
import sys
from dataclasses import replace
from functools import cache

from webhook.cli.live import read_live
from webhook.cli.options.inputs import add_input_options, open_builder, read_base, read_files, wants_cluster
from webhook.cli.options.output import add_output_option, collect_rarely
from webhook.cli.options.policy_file import add_policy_option, load_policy
from webhook.cli.reports.data import print_for_programs
from webhook.cli.reports.terminal import print_lines
from webhook.cli.reports.text import text_report
from webhook.errors import FluxwardError
from webhook.repository.contents import Contents
from webhook.repository.findings.cluster_report import ClusterReport, Severity, judge
from webhook.repository.plan.diff import Differ
from webhook.repository.review import copied_revision, review

_FAILS_ON = {
    "error": {Severity.ERROR},
    "warning": {Severity.ERROR, Severity.WARNING},
    "new": {Severity.ERROR},
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 passed, 1 failed, 2 could not check, or checked too little."
    add_input_options(parser, "the working folder")
    add_policy_option(parser, "it is used in place of the one in the files or the cluster")
    parser.add_argument(
        "--base",
        metavar="REF",
        help="show what Flux will do, and only the new findings, since this Git revision",
    )
    parser.add_argument(
        "--diff", action="store_true", help="with --base, show how each object in the plan differs"
    )
    parser.add_argument(
        "--fail-on",
        choices=_FAILS_ON,
        default="error",
        help="fail on any error (the default), on warnings too, or only on an error that is new since --base",
    )
    add_output_option(parser, "text", "json", "sarif", "markdown")
    parser.add_argument("--show-mutations", action="store_true", help="print what the webhook would inject")
    parser.add_argument("-v", "--verbose", action="store_true", help="list every warning and skipped file")


def run(args: argparse.Namespace) -> int:
    collect_rarely()
    base, fail_on = args.base, args.fail_on
    if fail_on == "new" and base is None:
        raise FluxwardError("--fail-on new needs --base, such as --base origin/main.")
    if args.diff and base is None:
        raise FluxwardError("--diff needs --base, such as --base origin/main.")
    contents, reports = _judge(args, base)
    _print(args, contents, reports)
    if any(result.severity in _FAILS_ON[fail_on] for report in reports for result in report.results):
        return 1
    old = (result for report in reports if report.change for result in report.change.old_results)
    if fail_on != "new" and any(result.severity in _FAILS_ON[fail_on] for result in old):
        print(
            "fluxward check: failed on what the base has already. --fail-on new lets that pass.",
            file=sys.stderr,
        )
        return 1
    return 2 if contents.shortfall else 0


def _judge(args: argparse.Namespace, base: str | None) -> tuple[Contents, list[ClusterReport]]:
    policy = load_policy(args.policy) if args.policy else None
    # The cluster is read once, and only after the files have proved readable.
    live = cache(lambda: read_live(args) if wants_cluster(args) else None)
    with open_builder() as builder:
        if base is None:
            contents = read_files(args, builder)
            return contents, [judge(cluster, policy, live()) for cluster in contents.clusters]
        with copied_revision(base, args.paths or ["."]) as revision:
            contents, before = read_files(args, builder), read_base(args, builder, revision)
            reports = review(
                contents, before, revision, lambda cluster, old: judge(cluster, policy, live(), old)
            )
            if args.diff:
                differ = Differ((*before.clusters, *contents.clusters), dict(args.set).values())
                for plan in filter(None, (report.plan for report in reports)):
                    differ.add_to(plan)
    old_files = {(item.kind, item.ref, item.place.file) for item in before.unreached}
    unreached = [
        item for item in contents.unreached if (item.kind, item.ref, item.place.file) not in old_files
    ]
    return replace(contents, unreached=unreached), reports


def _print(args: argparse.Namespace, contents: Contents, reports: list[ClusterReport]) -> None:
    skipped, unreached, mutations = contents.skipped, contents.unreached, args.show_mutations
    if args.output == "text":
        print_lines(
            text_report(
                reports,
                skipped,
                mutations=mutations,
                verbose=args.verbose,
                unreached=unreached,
                shortfall=contents.shortfall,
            )
        )
    else:
        print_for_programs(args.output, reports, contents, verbose=args.verbose, mutations=mutations)
