"""What `check` and `audit` print for programs: the JSON report, or else SARIF or Markdown."""

from collections.abc import Sequence

from webhook.cli.reports.digest import changes
from webhook.cli.reports.markdown import markdown_report
from webhook.cli.reports.plan import PlanLine, plan_lines
from webhook.cli.reports.sarif import sarif_report
from webhook.cli.reports.terminal import print_json, print_text
from webhook.kinds import FLUX_KINDS
from webhook.model.kube.raw import Json
from webhook.repository.contents import Contents, Skip, Unreached
from webhook.repository.findings.cluster_report import ClusterReport, Result
from webhook.repository.yaml.places import Place, shown


def print_for_programs(
    output: str,
    reports: Sequence[ClusterReport],
    contents: Contents,
    *,
    verbose: bool,
    mutations: bool = False,
) -> None:
    if output == "markdown":
        print_text(
            markdown_report(reports, contents.unreached, verbose=verbose, shortfall=contents.shortfall)
        )
    elif output == "sarif":
        print_json(sarif_report(reports, contents.unreached, contents.shortfall))
    else:
        data = json_report(reports, contents.skipped, mutations=mutations, unreached=contents.unreached)
        print_json(({"incomplete": contents.shortfall.problem} if contents.shortfall else {}) | data)


def json_report(
    reports: Sequence[ClusterReport],
    skipped: dict[str, Skip],
    *,
    mutations: bool,
    unreached: Sequence[Unreached] = (),
) -> Json:
    data: Json = {
        "clusters": [_cluster(report) for report in reports],
        "findings": [_finding(result, report) for report in reports for result in report.results],
        "unchecked": [
            {
                "cluster": report.cluster.entry,
                "reason": gap.reason,
                **_place(gap.place),
                "message": gap.message,
            }
            for report in reports
            for gap in report.gaps
        ],
        "skipped": [{"file": file, "reason": reason} for file, reason in sorted(skipped.items())],
        "unreached": [{"kind": item.kind, "object": item.ref, **_place(item.place)} for item in unreached],
    }
    if compared := [(report, report.change) for report in reports if report.change]:
        data["base"] = {
            "revision": compared[0][1].base,
            "commit": compared[0][1].commit,
            "findings": [_finding(old, report) for report, change in compared for old in change.old_results],
        }
        lines = [(report, line) for report in reports for line in plan_lines(report.plan)]
        data["plan"] = [_step(line, report) for report, line in lines if not line.later]
        data["later"] = [_step(line, report) for report, line in lines if line.later]
        data["plan_notes"] = [
            {"cluster": report.cluster.entry, "message": note}
            for report in reports
            for note in (report.plan.notes if report.plan else ())
        ]
    if mutations:
        data["mutations"] = [
            {
                "cluster": report.cluster.entry,
                "kind": manifest.kind.name,
                "object": manifest.ref,
                **_place(manifest.place()),
                "changes": [change._asdict() for change in changes(manifest.object, mutated)],
            }
            for report in reports
            for manifest, mutated in report.mutations
        ]
    return data


def _cluster(report: ClusterReport) -> Json:
    indexes = {kind.name: report.index[kind] for kind in FLUX_KINDS}
    change = report.change
    return {
        "entry": report.cluster.entry,
        "root": shown(report.cluster.root) if report.cluster.root else None,
        "further_roots": report.cluster.further_roots,
        "policy": report.policy_from,
        "objects": {name: len(index.objects) for name, index in indexes.items()},
        "edges": {name: sorted(index.graph.edges()) for name, index in indexes.items()},
        "depth": {
            name: max(map(index.graph.below, index.objects), default=0) for name, index in indexes.items()
        },
    } | ({"added": change.added_edges, "removed": change.removed_edges} if change else {})


def _step(line: PlanLine, report: ClusterReport) -> Json:
    return {
        "cluster": report.cluster.entry,
        "action": line.action,
        "kind": line.kind,
        "object": line.object,
        "owner": line.owner,
        "reason": line.reason,
    } | ({"diff": "\n".join(line.diff)} if line.diff else {})


def _finding(result: Result, report: ClusterReport) -> Json:
    return {
        "rule": result.rule,
        "severity": result.severity,
        "object": result.ref,
        **_place(result.place),
        "message": result.message,
        "kind": result.kind,
        "cluster": report.cluster.entry,
        "path": [
            {"object": step.dependent, "dependency": step.dependency, **_place(step.place)}
            for step in result.steps
        ],
    }


def _place(place: Place | None) -> Json:
    return place._asdict() if place else {"file": None, "line": None}
