"""What a Kustomization or HelmRelease gets: a dependency mode, compiled into `readyExpr`, and timings."""

from functools import cache

from webhook.kinds import spec_of
from webhook.kinds.flux import (
    count_waited_on,
    dependencies_of,
    dependency_ref,
    ready_exprs_of,
    without_typed_fields,
)
from webhook.kinds.spec import Injection
from webhook.model import names
from webhook.model.digests import digest
from webhook.model.findings import Finding
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json, annotations_of, ref_of, text
from webhook.model.names import Action, Mode
from webhook.model.settings import Settings
from webhook.model.stored.injected import InjectedRecord
from webhook.rules.inject.draft import Draft
from webhook.rules.inject.mode_not_allowed import MODE_NOT_ALLOWED
from webhook.rules.inject.modes import MODE_OF, READY_EXPRS, parse_modes
from webhook.rules.inject.ready_expr_unsupported import unsupported_finding

_our_digest = cache(digest)


def inject(
    kind: Kind, draft: Draft, old: Json | None, settings: Settings, *, ready_expr: bool
) -> list[Finding]:
    """Edit the draft. `ready_expr` says whether this cluster's CRD has that field."""
    policy = settings.inject
    default = policy.dependency_mode if policy.dependency_mode in settings.allowed_modes else Mode.STRICT
    draft.default_annotation(names.DEPENDENCY_MODE, default.value)
    gap = policy.requeue_after
    if gap == "auto":
        gap = f"{tuned_seconds(count_waited_on(kind, draft.original))}s"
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
    ours, theirs = draft.record.ready_exprs, draft.record.own_ready_exprs
    if not (modes or ours or theirs):
        return
    namespace = text(draft.original, "metadata", "namespace")
    compiled, used, own = [], set(), {}
    for entry in listed if isinstance(listed, list) else []:
        ref = edge = dependency_ref(kind, namespace, entry)
        if edge is None and isinstance(entry, dict):
            # An edit that changes an entry's kind, or sets `ready: false`, carries our expression along.
            ref = dependency_ref(kind, namespace, without_typed_fields(entry))
        if ref:
            current = entry.get("readyExpr")
            is_ours = isinstance(current, str) and digest(current) in ours and ref not in theirs
            if current not in (None, "") and not is_ours:
                own[ref] = digest(current) if isinstance(current, str) else ""
            elif edge in modes:
                entry = entry | {"readyExpr": READY_EXPRS[kind, modes[ref]]}
                used.add(_our_digest(entry["readyExpr"]))
            elif is_ours:
                entry = {key: value for key, value in entry.items() if key != "readyExpr"}
        compiled.append(entry)
    if compiled:
        draft.spec["dependsOn"] = compiled
    draft.record.ready_exprs = tuple(sorted(used))
    draft.record.own_ready_exprs = tuple(sorted(ref for ref, mark in own.items() if mark in used))


def _sort_out_ownership(kind: Kind, draft: Draft, old: Json, modes: dict[str, Mode]) -> None:
    """Bring the record up to date with what this write did to the expressions and to the record itself."""
    before = InjectedRecord.of(annotations_of(old))
    if names.INJECTED not in draft.annotations:
        # Someone removed the record. Without it our expressions would pass for the user's for ever.
        draft.record.ready_exprs, draft.record.own_ready_exprs = before.ready_exprs, before.own_ready_exprs
    if not draft.record.ready_exprs:
        return
    # An expression that this write adds is the user's, with two exceptions. One is copied together with its
    # entry in the record, as by a restore. The other is the one that the edge's mode gives anyway, because
    # an edit that renames a dependency carries our expression along.
    copied = set(draft.record.ready_exprs) - set(before.ready_exprs)
    draft.record.own_ready_exprs += tuple(
        ref
        for ref, expression in set(ready_exprs_of(kind, draft.original)) - set(ready_exprs_of(kind, old))
        if digest(expression) not in copied
        and MODE_OF.get((kind, expression)) is not modes.get(ref, Mode.STRICT)
    )


def _relaxed_edges(kind: Kind, draft: Draft, default: Mode, settings: Settings) -> dict[str, Mode]:
    """The dependencies that are not strict. A value that is invalid or not allowed relaxes nothing."""
    value = text(draft.annotations, names.DEPENDENCY_MODE)
    if value == Mode.STRICT:
        return {}
    try:
        modes = parse_modes(value, text(draft.original, "metadata", "namespace"))
    except ValueError:
        return {}
    usable = (
        settings.allowed_modes if settings.actions[MODE_NOT_ALLOWED.name] is Action.ENFORCE else set(Mode)
    )
    chosen = {
        ref: modes.edges.get(ref, modes.default or default) for ref in dependencies_of(kind, draft.original)
    }
    return {ref: mode for ref, mode in chosen.items() if mode is not Mode.STRICT and mode in usable}


def tuned_seconds(waited_on: int) -> int:
    """The default gap between wake-ups: 2 to 5. It grows with `count_waited_on`."""
    return min(5, max(2, 1 + waited_on.bit_length()))
