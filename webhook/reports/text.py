"""The report for people. Each finding starts with `file:line:`, which editors and terminals link."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence

from webhook.kinds import FLUX_KINDS
from webhook.reports.mutations import changes
from webhook.reports.terminal import Line, counted
from webhook.repository.contents import Skip
from webhook.repository.findings.cluster_report import ClusterReport, Result, Severity

_STYLES = {Severity.ERROR: "bold red", Severity.WARNING: "yellow", Severity.NOTE: "blue"}
_SKIPS = {
    Skip.TEMPLATE: "template",
    Skip.SOPS: "SOPS",
    Skip.OTHER: "other YAML",
    Skip.NOT_APPLIED: "applied by no cluster",
}
# A rule that warns on most of a repository would otherwise bury the errors.
_WARNINGS_A_RULE = 5
_IN_CLUSTER = "(in the cluster)"


def text_report(
    verdicts: Sequence[ClusterReport], skipped: dict[str, Skip], *, mutations: bool, verbose: bool
) -> Iterator[Line]:
    for verdict in verdicts:
        yield [(verdict.cluster.entry, "bold"), (f": {_contents(verdict)}", "")]
        yield from _findings(verdict.results, verbose)
        for gap in verdict.gaps:
            yield [(f"  {gap.place}: ", ""), ("unchecked", "cyan"), (f": {gap.message}.", "")]
        if mutations:
            yield from _mutations(verdict)
        yield []
    if verbose:
        yield from ([(f"{file}: skipped: {_SKIPS[why]}", "dim")] for file, why in sorted(skipped.items()))
    yield _summary(verdicts, skipped)


def _contents(verdict: ClusterReport) -> str:
    parts = []
    for kind in FLUX_KINDS:
        if objects := verdict.world[kind].objects:
            depth = max(map(verdict.world[kind].graph.below, objects))
            parts.append(f"{counted(len(objects), kind.name)} (depth {depth})")
    if others := sum(kind not in FLUX_KINDS for kind, _ in verdict.cluster.manifests):
        parts.append(counted(others, "other object"))
    return f"{', '.join(parts) or 'no objects'}; policy from {verdict.policy_from}"


def _findings(results: list[Result], verbose: bool) -> Iterator[Line]:
    warned: Counter[str] = Counter()
    for result in results:
        warned[result.rule] += result.severity is not Severity.ERROR
        if verbose or warned[result.rule] <= _WARNINGS_A_RULE:
            yield [
                (f"  {result.place or _IN_CLUSTER}: ", ""),
                (result.severity, _STYLES[result.severity]),
                (f": {result.message}", ""),
            ]
            for step in result.steps:
                yield [(f"    {step.place or _IN_CLUSTER}: {step.dependent} -> {step.dependency}", "dim")]
    for rule, count in warned.items():
        if not verbose and count > _WARNINGS_A_RULE:
            yield [(f"  ... and {count - _WARNINGS_A_RULE} more of {rule}; --verbose lists them", "dim")]


def _mutations(verdict: ClusterReport) -> Iterator[Line]:
    for manifest, mutated in verdict.mutations:
        yield [
            (f"  {manifest.place()}: ", ""),
            ("mutated", "green"),
            (f": {manifest.kind} {manifest.ref}", ""),
        ]
        for field, old, new in changes(manifest.object, mutated):
            for sign, value, style in (("-", old, "red"), ("+", new, "green")):
                if value is not None:
                    written = value if isinstance(value, str) else json.dumps(value)
                    yield [(f"    {sign} {field}: {written}", style)]


def _summary(verdicts: Sequence[ClusterReport], skipped: dict[str, Skip]) -> Line:
    found = Counter(result.severity for verdict in verdicts for result in verdict.results)
    rest = f", {counted(found[Severity.WARNING], 'warning')}"
    if found[Severity.NOTE]:
        rest += f", {counted(found[Severity.NOTE], 'note')}"
    if gaps := sum(len(verdict.gaps) for verdict in verdicts):
        rest += f", {gaps} unchecked"
    if reasons := Counter(skipped.values()):
        each = ", ".join(f"{reasons[why]} {words}" for why, words in _SKIPS.items() if reasons[why])
        rest += f", {counted(len(skipped), 'file')} skipped ({each})"
    errors = found[Severity.ERROR]
    return [(counted(errors, "error"), "bold red" if errors else "bold green"), (rest, "")]
