"""The SARIF 2.1.0 report, for code scanning."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from urllib.parse import quote

from webhook import __version__
from webhook.model.kube.raw import Json
from webhook.repository.contents import Shortfall, Unreached
from webhook.repository.findings.cluster_report import ClusterReport, Result
from webhook.repository.yaml.places import Place, shown
from webhook.rules.registry import all_rules

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_FILE_RULES = {
    "invalid-file": "A file that would be applied is invalid",
    "build-failed": "Flux could not build this folder",
    "unset-variable": "postBuild does not set a variable",
}


def sarif_report(
    reports: Sequence[ClusterReport], unreached: Sequence[Unreached] = (), shortfall: Shortfall | None = None
) -> Json:
    """A finding that several clusters share is one result."""
    clusters: dict[Result, list[ClusterReport]] = {}
    for report in reports:
        for result in report.results:
            clusters.setdefault(result, []).append(report)
    rules = [
        {
            "id": rule,
            "shortDescription": {
                "text": all_rules()[rule].summary if rule in all_rules() else _FILE_RULES.get(rule, rule)
            },
        }
        for rule in sorted({result.rule for result in clusters})
    ]
    notes = [(str(item.reason), item.message, item.place) for report in reports for item in report.gaps]
    notes += (
        ("not-reached", f"no cluster applies {item.kind or 'this'} {item.ref}", item.place)
        for item in unreached
    )
    notifications = [
        {
            "level": "warning",
            "descriptor": {"id": reason},
            "message": _message(f"unchecked: {message}"),
            "locations": [_location(place)],
        }
        for reason, message, place in dict.fromkeys(notes)
    ]
    if shortfall:
        said = _message(f"Incomplete: {shortfall.problem}. {shortfall.fix}")
        notifications.insert(0, {"level": "error", "descriptor": {"id": "incomplete"}, "message": said})
    run = {
        "tool": {"driver": {"name": "fluxward", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": not shortfall, "toolExecutionNotifications": notifications}],
        "results": [_result(result, holders) for result, holders in clusters.items()],
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _result(result: Result, holders: list[ClusterReport]) -> Json:
    location = _location(_file_for(result, holders[0]))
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
        "properties": {"clusters": [report.cluster.entry for report in holders]},
    }


def _file_for(result: Result, report: ClusterReport) -> Place:
    """GitHub refuses a whole report if one result has no file, so such a result gets a near one."""
    if result.place and not Path(result.place.file).is_dir():
        return result.place
    within = Path(result.place.file) if result.place else None
    files = [shown(path) for path in sorted(report.cluster.files)]
    files.sort(key=lambda file: not (within and Path(file).is_relative_to(within)))
    places = (
        *(step.place for step in result.steps if step.place),
        *map(Place, files[:1]),
        *(manifest.place() for manifest in islice(report.cluster.manifests.values(), 1)),
    )
    return places[0] if places else Place(f"{result.kind or 'cluster'}/{result.ref}")


def _message(text: str) -> Json:
    """In SARIF, `[text](target)` is a link, which a user's words must not form."""
    return {"text": text.replace("](", "\\](")}


def _location(place: Place) -> Json:
    path = Path(place.file)
    uri = path.as_uri() if path.is_absolute() else quote(place.file, errors="surrogateescape")
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": place.line}}}
