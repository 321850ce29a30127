"""`fluxward check`: the webhook's verdict on a whole change, before it is merged."""

import argparse
import atexit
import gc
import json

from webhook.cli.input_options import add_input_options, read_paths, wants_cluster
from webhook.cli.policy_file import add_policy_option, load_policy
from webhook.reports.data import json_report
from webhook.reports.sarif import sarif_report
from webhook.reports.terminal import print_lines, print_text
from webhook.reports.text import text_report
from webhook.repository.findings.cluster_report import Severity, judge


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 no errors, 1 errors, 2 could not check."
    add_input_options(parser, "the working folder")
    add_policy_option(parser, "used in place of the one in the files or the cluster")
    parser.add_argument("-o", "--output", choices=("text", "json", "sarif"), default="text")
    parser.add_argument("--show-mutations", action="store_true", help="print what the webhook would inject")
    parser.add_argument("-v", "--verbose", action="store_true", help="list every warning and skipped file")


def run(args: argparse.Namespace) -> int:
    atexit.register(gc.freeze)  # collecting garbage on the way out is a fair part of a small check
    policy = load_policy(args.policy) if args.policy else None
    contents, live = read_paths(args), None
    if wants_cluster(args):
        from webhook.cli.live_graph import read_live  # the Kubernetes client is slow to load

        live = read_live(args)
    verdicts = [judge(cluster, policy, live) for cluster in contents.clusters]
    skipped, mutations = contents.skipped, args.show_mutations
    if args.output == "text":
        print_lines(text_report(verdicts, skipped, mutations=mutations, verbose=args.verbose))
    else:
        is_sarif = args.output == "sarif"
        report = sarif_report(verdicts) if is_sarif else json_report(verdicts, skipped, mutations=mutations)
        print_text([json.dumps(report, indent=2)])
    return int(any(result.severity is Severity.ERROR for verdict in verdicts for result in verdict.results))
