"""What a Kustomization or HelmRelease gets: a dependency mode, compiled into `readyExpr`, and timings."""

from functools import cache

from webhook.kinds import spec_of
from webhook.kinds.flux import dependencies_of, dependency_ref, ready_exprs_of
from webhook.kinds.spec import Injection
from webhook.model import names
from webhook.model.findings import Finding
from webhook.model.kinds import Kind
from webhook.model.names import Action, Mode
from webhook.model.raw import Json, annotations_of, dig, entries, ref_of, text
from webhook.model.settings import Settings
from webhook.rules.inject.draft import Draft, digest, read_record
from webhook.rules.inject.expressions import READY_EXPRS
from webhook.rules.inject.mode_not_allowed import MODE_NOT_ALLOWED
from webhook.rules.inject.modes import parse_modes
from webhook.rules.inject.ready_expr_unsupported import unsupported_finding

_our_digest = cache(digest)


def inject(
    kind: Kind, draft: Draft, old: Json | None, settings: Settings, *, ready_expr: bool
) -> list[Finding]:
    """Edit the draft. `ready_expr` says whether this cluster's CRD has that field."""
    policy = settings.inject
    default = policy.dependency_mode if policy.dependency_mode in settings.allowed_modes else Mode.STRICT
    draft.default_annotation(names.DEPENDENCY_MODE, default.value)
    gap = _tuned_gap(kind, draft) if policy.requeue_after == "auto" else policy.requeue_after
    draft.default_annotation(names.REQUEUE_AFTER, gap if settings.wake.enabled else None)
    if Injection.RETRY_INTERVAL in spec_of(kind).injections:
        draft.default_field("retryInterval", policy.retry_interval)

    modes = _relaxed_edges(kind, draft, default, settings)
    if old:
        _sort_out_ownership(kind, draft, old, modes)
    compile_modes(kind, draft, modes if ready_expr else {})
    if modes and not ready_expr:
        return [unsupported_finding(kind, ref_of(draft.original))]
    return []


def compile_modes(kind: Kind, draft: Draft, modes: dict[str, Mode]) -> None:
    """Give these dependencies our expression, take it off the others, and leave the user's own alone."""
    listed = draft.spec.get("dependsOn")
    ours, theirs = _strings(draft.record, "readyExpr"), _strings(draft.record, "ownReadyExpr")
    if not (modes or ours or theirs):
        return
    namespace = text(draft.original, "metadata", "namespace")
    compiled, used, own = [], set(), {}
    for entry in listed if isinstance(listed, list) else []:
        if ref := dependency_ref(kind, namespace, entry):
            current = entry.get("readyExpr")
            is_ours = isinstance(current, str) and digest(current) in ours and ref not in theirs
            if current not in (None, "") and not is_ours:
                own[ref] = digest(current) if isinstance(current, str) else ""
            elif ref in modes:
                entry = entry | {"readyExpr": READY_EXPRS[kind, modes[ref]]}
                used.add(_our_digest(entry["readyExpr"]))
            elif is_ours:
                entry = {key: value for key, value in entry.items() if key != "readyExpr"}
        compiled.append(entry)
    if compiled:
        draft.spec["dependsOn"] = compiled
    draft.remember("readyExpr", sorted(used))
    draft.remember("ownReadyExpr", sorted(ref for ref, mark in own.items() if mark in used))


def _sort_out_ownership(kind: Kind, draft: Draft, old: Json, modes: dict[str, Mode]) -> None:
    """Bring the record up to date with what this write did to the expressions and to the record itself."""
    if names.INJECTED not in draft.annotations:
        # Someone removed the record. Without it our expressions would pass for the user's for ever.
        before = read_record(annotations_of(old))
        for key in ("readyExpr", "ownReadyExpr"):
            draft.remember(key, before.get(key))
    if "readyExpr" in draft.record:
        # One that this write brings is the user's, unless it is just what the edge's mode gives: an
        # edit that renames a dependency carries ours along.
        brought = set(ready_exprs_of(kind, draft.original)) - set(ready_exprs_of(kind, old))
        theirs = [
            ref
            for ref, expression in brought
            if expression != READY_EXPRS.get((kind, modes.get(ref, Mode.STRICT)))
        ]
        draft.remember("ownReadyExpr", [*_strings(draft.record, "ownReadyExpr"), *theirs])


def _relaxed_edges(kind: Kind, draft: Draft, default: Mode, settings: Settings) -> dict[str, Mode]:
    """The dependencies that are not strict. A value that is invalid or not allowed relaxes nothing."""
    value = text(draft.annotations, names.DEPENDENCY_MODE)
    if value == Mode.STRICT:
        return {}
    try:
        modes = parse_modes(value, text(draft.original, "metadata", "namespace"))
    except ValueError:
        return {}
    usable = settings.allowed_modes if settings.actions[MODE_NOT_ALLOWED] is Action.ENFORCE else set(Mode)
    chosen = {
        ref: modes.edges.get(ref, modes.default or default) for ref in dependencies_of(kind, draft.original)
    }
    return {ref: mode for ref, mode in chosen.items() if mode is not Mode.STRICT and mode in usable}


def tuned_seconds(waited_on: int) -> int:
    """2 to 5, a second more each time the things waited on double: each can cause a wake-up."""
    return min(5, max(2, 1 + waited_on.bit_length()))


def _tuned_gap(kind: Kind, draft: Draft) -> str:
    spec = draft.spec
    waited_on = (
        len(dependencies_of(kind, draft.original))
        + len(entries(spec, "valuesFrom"))
        + len(entries(spec, "postBuild", "substituteFrom"))
        + bool(dig(spec, "decryption", "secretRef"))
    )
    return f"{tuned_seconds(waited_on)}s"


def _strings(record: Json, key: str) -> list[str]:
    value = record.get(key)
    return value if isinstance(value, list) else []
