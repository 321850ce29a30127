"""The SARIF 2.1.0 report, for code scanning."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from webhook import __version__
from webhook.model.raw import Json
from webhook.model.rule import Rule
from webhook.repository.findings.cluster_report import ClusterReport, Result
from webhook.repository.yaml.places import Place

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_FILE_RULES = {
    "invalid-file": "A file that would be applied is invalid",
    "build-failed": "Flux could not build this folder",
}


def sarif_report(verdicts: Sequence[ClusterReport]) -> Json:
    """A finding that several clusters share is one result."""
    clusters: dict[Result, list[str]] = {}
    for verdict in verdicts:
        for result in verdict.results:
            clusters.setdefault(result, []).append(verdict.cluster.entry)
    rules = [
        {
            "id": rule,
            "shortDescription": {
                "text": rule.summary if isinstance(rule, Rule) else _FILE_RULES.get(rule, rule)
            },
        }
        for rule in sorted({result.rule for result in clusters})
    ]
    notifications = [
        {
            "level": "warning",
            "descriptor": {"id": gap.reason},
            "message": _message(f"unchecked: {gap.message}"),
            "locations": [_location(gap.place)],
        }
        for gap in dict.fromkeys(gap for verdict in verdicts for gap in verdict.gaps)
    ]
    run = {
        "tool": {"driver": {"name": "fluxward", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": [_result(result, entries) for result, entries in clusters.items()],
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _result(result: Result, entries: list[str]) -> Json:
    location = _location(result.place) if result.place else {}
    if result.ref:
        location["logicalLocations"] = [{"fullyQualifiedName": result.ref, "kind": "resource"}]
    return {
        "ruleId": result.rule,
        "level": result.severity,
        "message": _message(result.message),
        "locations": [location],
        "relatedLocations": [
            {
                "id": index,
                "message": _message(f"{step.dependent} -> {step.dependency}"),
                **_location(step.place),
            }
            for index, step in enumerate(result.steps, 1)
            if step.place
        ],
        "properties": {"clusters": entries},
    }


def _message(text: str) -> Json:
    """In SARIF, `[text](target)` is a link, which a user's words must not form."""
    return {"text": text.replace("](", "\\](")}


def _location(place: Place) -> Json:
    path = Path(place.file)
    uri = path.as_uri() if path.is_absolute() else quote(place.file, errors="surrogateescape")
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": place.line}}}
