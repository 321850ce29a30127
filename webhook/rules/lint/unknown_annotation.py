"""unknown-annotation: an annotation or label that looks like one of ours, and has no effect."""

from collections.abc import Iterator, Mapping

from rapidfuzz import process
from rapidfuzz.distance import OSA

from webhook.kinds import FLUX_KINDS, JUDGED_KINDS, RESYNCING_KINDS
from webhook.kinds.resourceset import PROVIDER
from webhook.model import names
from webhook.model.findings import Finding, quote
from webhook.model.kinds import POLICY, Kind
from webhook.model.kube.raw import Json, annotations_of, labels_of, ref_of
from webhook.model.marks import ignored_rules, resembles_ours
from webhook.model.names import Action
from webhook.model.objects import FluxObject
from webhook.model.rule import Rule
from webhook.rules.registry import Context, all_rules, declare, flux_check, manifest_check

_KINDS = tuple(kind for kind in JUDGED_KINDS if kind != POLICY)

UNKNOWN_ANNOTATION = declare(
    Rule(
        "unknown-annotation",
        summary="An annotation or label of fluxward's is misspelt or misplaced",
        kinds=_KINDS,
        action=Action.WARN,
        field=("metadata", "annotations"),
        same_in_any_commit=True,
    )
)

# Each of our names, and the kinds on which it has an effect.
_KNOWN: Mapping[str, Mapping[str, tuple[Kind, ...]]] = {
    "annotation": {
        names.DEPENDENCY_MODE: FLUX_KINDS,
        names.REQUEUE_AFTER: FLUX_KINDS,
        names.HELD: FLUX_KINDS,
        names.SHUTS_AT: FLUX_KINDS,
        names.DEFERRED: FLUX_KINDS,
        names.ALLOWED: (*FLUX_KINDS, PROVIDER),
        names.STATUS_HEARTBEAT: (*FLUX_KINDS, *RESYNCING_KINDS),
        names.INJECTED: _KINDS,
        names.IGNORE: _KINDS,
        names.PRUNE: _KINDS,
    },
    "label": {
        names.WINDOW_LABEL: (*FLUX_KINDS, PROVIDER),
        names.BYPASS_LABEL: FLUX_KINDS,
        names.PROBE_LABEL: _KINDS,
    },
}
_MOST_TYPOS = 4
_MOST_RULES = 10


@flux_check(UNKNOWN_ANNOTATION)
def flux_findings(obj: FluxObject, context: Context) -> Iterator[Finding]:
    return _findings(obj.kind, obj.ref, obj.annotations, obj.labels)


@manifest_check(UNKNOWN_ANNOTATION)
def other_findings(kind: Kind, obj: Json, context: Context) -> Iterator[Finding]:
    return _findings(kind, ref_of(obj), annotations_of(obj), labels_of(obj))


def _findings(kind: Kind, ref: str, annotations: Json, labels: Json) -> Iterator[Finding]:
    for sort, marks in (("annotation", annotations), ("label", labels)):
        for key in marks:
            if kind not in _KNOWN[sort].get(key, ()) and resembles_ours(key):
                problem, fix = _explain(kind, sort, key)
                field = ("metadata", f"{sort}s", key)
                yield Finding.of(
                    UNKNOWN_ANNOTATION, kind, ref, problem, fix, field=field, key=f"{sort} {key}"
                )
    if names.IGNORE not in annotations:
        return
    ignorable = [name for name, rule in all_rules().items() if not rule.binds_tenants]
    for rule in sorted(ignored_rules(annotations).difference(ignorable))[:_MOST_RULES]:
        problem = f"annotation {names.IGNORE} names {quote(rule)}, which is not a rule."
        fix = _suggestion(rule, list(all_rules())) or "List rule names, as in slow-retry,fast-resync."
        if rule in all_rules():
            problem, fix = f"annotation {names.IGNORE} cannot silence the tenant rule {rule}.", "Remove it."
        yield Finding.of(
            UNKNOWN_ANNOTATION,
            kind,
            ref,
            problem,
            fix,
            field=("metadata", "annotations", names.IGNORE),
            key=rule,
        )


def _explain(kind: Kind, sort: str, key: str) -> tuple[str, str]:
    if kinds := _KNOWN[sort].get(key):
        return (
            f"{sort} {key} has no effect on a {kind}.",
            f"Remove it, or put it on a {' or '.join(map(str, kinds[:3]))}.",
        )
    if other := next((other for other in _KNOWN if key in _KNOWN[other]), None):
        return f"{key} has no effect in metadata.{sort}s.", f"Move it to metadata.{other}s."
    fix = _suggestion(key, [name for known in _KNOWN.values() for name in known]) or "Remove it."
    return f"{sort} {quote(key)} is not one of fluxward's, and has no effect.", fix


def _suggestion(word: str, choices: list[str]) -> str:
    near = process.extractOne(word.lower(), choices, scorer=OSA.distance, score_cutoff=_MOST_TYPOS)
    return f"Did you mean {near[0]}?" if near else ""
