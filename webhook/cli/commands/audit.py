"""`fluxward audit`: the webhook's rules over what a live cluster stores."""

import argparse
import time
from itertools import chain

from webhook.cli.live import policy_of, print_unseen, read_cluster
from webhook.cli.options.cluster import add_kube_options
from webhook.cli.options.output import add_output_option
from webhook.cli.options.policy_file import add_policy_option, load_policy
from webhook.cli.reports.data import print_for_programs
from webhook.cli.reports.terminal import print_lines
from webhook.cli.reports.text import audit_report
from webhook.errors import FluxwardError
from webhook.model.findings import Finding, quote
from webhook.model.kube.raw import namespace_of
from webhook.model.stored.policy import PolicySpec
from webhook.repository.contents import Cluster, Contents
from webhook.repository.findings.absent import ABOUT_ABSENCE
from webhook.repository.findings.cluster_report import SEVERITIES, ClusterReport, Result, Severity
from webhook.rules.checks import audit_cluster
from webhook.rules.policy import Policy
from webhook.rules.registry import all_rules


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 no errors, 1 errors, 2 could not check."
    parser.add_argument("-n", "--namespace", help="show only this namespace (default: all)")
    parser.add_argument(
        "--rule",
        action="append",
        metavar="RULE",
        help="show every finding of this rule, and no other rule; may be repeated",
    )
    add_policy_option(parser, "it is used in place of the cluster's")
    add_output_option(parser, "text", "json", "sarif", "markdown")
    parser.add_argument("-v", "--verbose", action="store_true", help="list every finding")
    add_kube_options(parser)


def run(args: argparse.Namespace) -> int:
    rules = [name.strip() for listed in args.rule or () for name in listed.split(",")]
    if unknown := [name for name in rules if name not in all_rules()]:
        raise FluxwardError(f"there is no rule {quote(unknown[0])}. Use one of {', '.join(all_rules())}.")
    report, unseen = _audit(args, load_policy(args.policy) if args.policy else None)
    report.results = [result for result in report.results if not rules or result.rule in rules]
    verbose = args.verbose or bool(rules)
    if args.output == "text":
        print_lines(audit_report(report, unseen, verbose=verbose))
    else:
        print_unseen(unseen)
        print_for_programs(args.output, [report], Contents(), verbose=verbose)
    return int(any(result.severity is Severity.ERROR for result in report.results))


def _audit(args: argparse.Namespace, given: PolicySpec | None) -> tuple[ClusterReport, list[str]]:
    snapshot = read_cluster(args)
    cluster_index, stored = snapshot.cluster, None if given else policy_of(snapshot)
    if not any(args.namespace in (None, namespace_of(ref)) for ref in cluster_index.refs()):
        print_unseen(snapshot.unseen())
        scope = f"namespace {quote(args.namespace)}" if args.namespace else "the cluster"
        raise FluxwardError(f"found no object to audit in {scope}. Check -n and --context.")

    def is_shown(finding: Finding) -> bool:
        """An object in a namespace that the user may not list is not known to be missing."""
        narrowed = finding.rule in ABOUT_ABSENCE and finding.kind in snapshot.narrowed
        unsure = narrowed and not snapshot.has_listed(finding.kind, finding.path[-1])
        return args.namespace in (None, namespace_of(finding.ref)) and not unsure

    found = chain.from_iterable(
        audit_cluster(cluster_index, Policy(given or stored), time.time(), everywhere=True)
    )
    results = [
        Result(finding.rule, SEVERITIES[action], finding.message, None, finding.kind.name, finding.ref)
        for finding, action, _ in found
        if is_shown(finding)
    ]
    results.sort(key=lambda result: (list(Severity).index(result.severity), result.rule, result.ref))
    title = f"namespace {args.namespace}" if args.namespace else args.context or "cluster"
    policy_from = "--policy" if given else "the cluster" if stored else "the defaults"
    return ClusterReport(Cluster(title), cluster_index, results, [], policy_from, []), snapshot.unseen()
