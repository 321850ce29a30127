"""How a policy in a file differs from the cluster's, for `audit --policy` and `windows --policy`."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from webhook.cli.reports.digest import FieldChange, changes
from webhook.model.kube.raw import Json
from webhook.model.stored.policy import PolicySpec
from webhook.repository.findings.cluster_report import Result, Severity

_SHOWN = 3


class FindingChange(NamedTuple):
    result: Result
    stored: Severity | None
    proposed: Severity | None


def field_changes(stored: PolicySpec | None, proposed: PolicySpec) -> list[FieldChange]:
    """Of the fields as they are written, since leaving one out of an override has a meaning."""
    old, new = (
        spec.model_dump(mode="json", by_alias=True, exclude_unset=True)
        for spec in (stored or PolicySpec(), proposed)
    )
    return list(changes(old, new, "spec"))


def finding_changes(stored: Sequence[Result], proposed: Sequence[Result]) -> list[FindingChange]:
    old, new = (
        {(item.rule, item.kind, item.ref, item.key): item for item in side} for side in (stored, proposed)
    )
    found = (
        FindingChange(result, *(side[key].severity if key in side else None for side in (old, new)))
        for key, result in (new | old | new).items()
    )
    return [change for change in found if change.stored != change.proposed]


def fields_as_text(stored: PolicySpec | None, proposed: PolicySpec) -> Iterator[str]:
    other = "the cluster's policy" if stored else "the defaults, as no policy of the cluster's is known"
    found = field_changes(stored, proposed)
    yield f"Compared with {other}:" if found else f"The file does not differ from {other}."
    for field, old, new in found:
        for sign, value in (("-", old), ("+", new)):
            if value is not None:
                yield f"  {sign} {field}: {json.dumps(value)}"


def fields_as_json(stored: PolicySpec | None, proposed: PolicySpec) -> Json:
    fields = [
        {"field": field, "stored": old, "proposed": new}
        for field, old, new in field_changes(stored, proposed)
    ]
    return {"comparedWith": "the cluster" if stored else "the defaults", "fields": fields}


def findings_as_text(found: Sequence[FindingChange], *, verbose: bool) -> Iterator[str]:
    def group(change: FindingChange) -> tuple[str, str, str]:
        return change.result.rule, change.stored or "nothing", change.proposed or "nothing"

    if not found:
        yield "No finding would change."
    for (rule, old, new), count in Counter(map(group, found)).items():
        yield f"{rule}: {count} would go from {old} to {new}."
        results = [change.result for change in found if group(change) == (rule, old, new)]
        yield from (f"  {result.message}" for result in results[: None if verbose else _SHOWN])
        if count > _SHOWN and not verbose:
            yield f"  ... and {count - _SHOWN} more. --rule {rule} lists them."


def findings_as_json(found: Sequence[FindingChange]) -> list[Json]:
    return [
        {"rule": item.rule, "kind": item.kind, "object": item.ref, "message": item.message}
        | {"stored": stored, "proposed": proposed}
        for item, stored, proposed in found
    ]
