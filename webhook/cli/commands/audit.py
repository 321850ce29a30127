"""`fluxward audit`: the webhook's rules over what a live cluster stores."""

import argparse
import sys
import time
from itertools import chain
from typing import TYPE_CHECKING

from webhook.cli.live import policy_of, print_unseen, read_for_audit
from webhook.cli.options.cluster import add_kube_options
from webhook.cli.options.output import add_output_option
from webhook.cli.options.policy_file import add_policy_option, load_policy
from webhook.cli.reports.data import json_report, print_for_programs
from webhook.cli.reports.policy_change import (
    fields_as_json,
    fields_as_text,
    finding_changes,
    findings_as_json,
    findings_as_text,
)
from webhook.cli.reports.terminal import print_json, print_lines
from webhook.cli.reports.text import audit_report
from webhook.errors import FluxwardError
from webhook.kinds.claims import TENANT_KINDS
from webhook.model.findings import Finding, printable, quote
from webhook.model.kube.raw import Json, namespace_of
from webhook.model.stored.policy import PolicySpec
from webhook.repository.contents import Cluster, Contents
from webhook.repository.findings.absent import ABOUT_ABSENCE
from webhook.repository.findings.cluster_report import SEVERITIES, ClusterReport, Result, Severity
from webhook.rules.checks import audit_cluster
from webhook.rules.policy import Policy
from webhook.rules.registry import all_rules

if TYPE_CHECKING:
    from webhook.cluster.snapshot import Snapshot


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 no errors, 1 errors, 2 could not check."
    parser.add_argument("-n", "--namespace", help="show only this namespace (default: all)")
    parser.add_argument(
        "--rule",
        action="append",
        metavar="RULE",
        help="show every finding of this rule, and no other rule; may be repeated",
    )
    add_policy_option(parser, "it is used in place of the cluster's, and compared with that")
    add_output_option(parser, "text", "json", "sarif", "markdown")
    parser.add_argument("-v", "--verbose", action="store_true", help="list every finding")
    add_kube_options(parser)


def run(args: argparse.Namespace) -> int:
    rules = [name.strip() for listed in args.rule or () for name in listed.split(",")]
    if unknown := [name for name in rules if name not in all_rules()]:
        raise FluxwardError(f"there is no rule {quote(unknown[0])}. Use one of {', '.join(all_rules())}.")
    given = load_policy(args.policy) if args.policy else None
    snapshot = read_for_audit(args, given)
    stored, unseen, now = policy_of(snapshot), snapshot.unseen(TENANT_KINDS), time.time()
    refs = chain(snapshot.cluster.refs(), *snapshot.cluster.claims.values())
    if not any(args.namespace in (None, namespace_of(ref)) for ref in refs):
        print_unseen(unseen)
        scope = f"namespace {quote(args.namespace)}" if args.namespace else "the cluster"
        raise FluxwardError(f"found no object to audit in {scope}. Check -n and --context.")

    results = _audit(snapshot, given or stored, now, args.namespace, rules)
    title = f"namespace {args.namespace}" if args.namespace else args.context or "cluster"
    policy_from = "--policy" if given else "the cluster" if stored else "the defaults"
    report = ClusterReport(Cluster(title), snapshot.cluster, results, [], policy_from, [])
    verbose = args.verbose or bool(rules)
    lines: list[str] = []
    data: Json = {}
    if given:
        changed = finding_changes(_audit(snapshot, stored, now, args.namespace, rules), results)
        lines = ["", *fields_as_text(stored, given), *findings_as_text(changed, verbose=verbose)]
        data = {"policyChange": fields_as_json(stored, given) | {"findings": findings_as_json(changed)}}
    if args.output == "text":
        print_lines(chain(audit_report(report, unseen, verbose=verbose), ([(line, "")] for line in lines)))
    else:
        print_unseen(unseen)
        if args.output == "json":
            print_json(json_report([report], {}, mutations=False) | data)
        else:
            print_for_programs(args.output, [report], Contents(), verbose=verbose)
            sys.stderr.writelines(f"{printable(line)}\n" for line in lines[1:])
    return int(any(result.severity is Severity.ERROR for result in results))


def _audit(
    snapshot: "Snapshot", spec: PolicySpec | None, now: float, namespace: str | None, rules: list[str]
) -> list[Result]:
    def is_shown(finding: Finding) -> bool:
        """An object in a namespace that the user may not list is not known to be missing."""
        narrowed = finding.rule in ABOUT_ABSENCE and finding.kind in snapshot.narrowed
        unsure = narrowed and not snapshot.has_listed(finding.kind, finding.path[-1])
        is_asked = not rules or finding.rule in rules
        return is_asked and namespace in (None, namespace_of(finding.ref)) and not unsure

    found = chain.from_iterable(audit_cluster(snapshot.cluster, Policy(spec), now, everywhere=True))
    results = [
        Result(
            item.rule,
            SEVERITIES[action],
            item.message,
            None,
            item.kind.name,
            item.ref,
            key=(item.key, item.path),
        )
        for item, action, _ in found
        if is_shown(item)
    ]
    return sorted(
        results, key=lambda result: (list(Severity).index(result.severity), result.rule, result.ref)
    )
