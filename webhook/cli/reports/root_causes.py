"""What `fluxward why` prints, as text and as JSON."""

from collections import Counter
from collections.abc import Iterator, Sequence

from webhook.cli.reports.terminal import Line, counted
from webhook.model.findings import first_few
from webhook.model.kube.duration import format_duration, format_time
from webhook.model.kube.raw import Json
from webhook.model.objects import FluxObject, Target
from webhook.rules.explain.causes import Category, Cause, flux_says
from webhook.rules.explain.root_causes import RootCause, WaitDiagnosis
from webhook.rules.waits.deadlocks import named
from webhook.rules.waits.needs import Via
from webhook.rules.waits.states import State

_MOST_LISTED = 5
_STYLES = {
    Category.RUNNING: "bold blue",
    Category.HELD: "bold",
    Category.DEFERRED: "bold",
    Category.QUEUED: "bold yellow",
}
_STATES = {
    State.STALE: "stale: Flux calls it ready, but changes do not reach it",
}


def shown_causes(diagnosis: WaitDiagnosis, *, one_object: bool) -> list[RootCause]:
    """Among many objects, a routine run that nothing waits for is not worth a mention."""
    return [
        root
        for root in diagnosis.causes
        if one_object or root.count or not (root.cause.routine and root.cause.category is Category.RUNNING)
    ]


def is_blocked(diagnosis: WaitDiagnosis) -> bool:
    """A run, or a hold with no change known to wait, counts only if something else waits for it."""
    return any(root.count or not root.cause.routine for root in diagnosis.causes)


def _faults(roots: list[RootCause]) -> list[RootCause]:
    return [root for root in roots if root.cause.category is not Category.RUNNING]


def object_report(
    diagnosis: WaitDiagnosis, obj: FluxObject, now: float | None, unseen: Sequence[str] = ()
) -> Iterator[Line]:
    state = diagnosis.state(obj)
    if diagnosis.causes:
        words = _STATES.get(state, state)
        if state is State.READY and any(root.spec_only for root in _faults(diagnosis.causes)):
            words += ", and still applies its source. Only its own spec cannot change"
        elif state is State.READY and not _faults(diagnosis.causes):
            words += ", and a change may be on its way to it"
        yield [(f"{obj.target} is {words}.", "bold")]
    else:
        sure = " that you can see" if unseen else ""
        yield [
            (f"{obj.target} is ready, and waits for nothing{sure}.", "bold green"),
            (f" Flux says: {flux_says(obj)}", ""),
        ]
    for root in diagnosis.causes:
        yield from _cause(diagnosis, root, now, count=False)
    yield from _unseen(unseen)


def scope_report(
    diagnosis: WaitDiagnosis, scope: str, now: float, unseen: Sequence[str] = ()
) -> Iterator[Line]:
    """`scope` is `the cluster` or `namespace NAME`."""
    roots, cluster = shown_causes(diagnosis, one_object=False), diagnosis.context.cluster
    states = Counter(diagnosis.state(obj) for target in diagnosis.asked if (obj := cluster.find(target)))
    each = ", ".join(f"{states[state]} {state}" for state in State if states[state])
    sure = " that you can see" if unseen else ""
    if faults := _faults(roots):
        yield [
            (f"{counted(len(faults), 'root cause')} in {scope}", "bold"),
            (f" ({each or 'no object'}).", ""),
        ]
    elif not states:
        yield [(f"Found no Kustomization, HelmRelease or ResourceSet in {scope}.", "bold")]
    elif roots:
        yield [
            (f"Nothing{sure} has failed in {scope}, and it is still coming up", "bold blue"),
            (f" ({each}).", ""),
        ]
    else:
        yield [(f"Nothing{sure} is blocked in {scope}", "bold green"), (f" ({each}).", "")]
    for root in roots:
        yield from _cause(diagnosis, root, now, count=True)
    yield from _unseen(unseen)


def causes_json(diagnosis: WaitDiagnosis, unseen: Sequence[str], *, one_object: bool) -> Json:
    return {
        "causes": [_cause_json(diagnosis, root) for root in shown_causes(diagnosis, one_object=one_object)],
        "unchecked": list(unseen),
    }


def _cause_json(diagnosis: WaitDiagnosis, root: RootCause) -> Json:
    cause, (start, needs) = root.cause, diagnosis.way(root)
    return {
        **cause.target.as_json(),
        "reason": cause.reason,
        "category": cause.category,
        "message": cause.what,
        "fix": cause.fix,
        "see": cause.see or None,
        "since": cause.since and format_time(cause.since),
        "nextRetry": cause.retry_at and format_time(cause.retry_at),
        "way": [start.as_json(), *(need.goal.target.as_json() | {"via": need.via} for need in needs)],
        "blocks": [target.as_json() for target in root.blocks],
        "specOnly": [target.as_json() for target in sorted(root.spec_only)],
    }


def _cause(diagnosis: WaitDiagnosis, root: RootCause, now: float | None, *, count: bool) -> Iterator[Line]:
    cause = root.cause
    facts = [cause.reason]
    if count and root.count:
        facts.append(f"blocks {counted(root.count, 'object')}")
    if cause.since:
        lasted = f"for {_rounded(now - cause.since)}, " if now else ""
        facts.append(f"{lasted}since {format_time(cause.since)}")
    yield []
    yield [(named(cause.target), _STYLES.get(cause.category, "bold red")), (f": {', '.join(facts)}", "bold")]
    yield [(f"  {cause.what}", "")]
    rows = {
        "Way": _way(diagnosis, root),
        "Blocks": first_few(_short(root.blocks), _MOST_LISTED) if count else "",
        "Specs": _spec_only(root) if count else "",
        "Next": _retry(cause, now),
        "See": cause.see,
        "Fix": cause.fix,
    }
    yield from ([(f"  {label + ':':<8}", "dim"), (words, "")] for label, words in rows.items() if words)


def _spec_only(root: RootCause) -> str:
    listed = first_few(_short(sorted(root.spec_only)), _MOST_LISTED)
    return listed and f"Only the spec cannot change, and the source is still applied, for {listed}"


def _way(diagnosis: WaitDiagnosis, root: RootCause) -> str:
    """A plain arrow is a dependsOn entry between two objects of one kind."""
    start, needs = diagnosis.way(root)
    words = [named(start)]
    for need in needs:
        plain = need.via is Via.DEPENDENCY
        same = plain and need.goal.target.kind == need.of.target.kind
        words.append(
            need.goal.target.ref if same else f"{'' if plain else f'({need.via}) '}{named(need.goal.target)}"
        )
    return " -> ".join(words) if needs else ""


def _retry(cause: Cause, now: float | None) -> str:
    if not cause.retry_at:
        return cause.retry
    subject, when = (
        "It opens" if cause.category is Category.HELD else "Flux retries",
        format_time(cause.retry_at),
    )
    if now and cause.retry_at <= now:
        return f"That was due at {when}."
    return f"{subject} {f'in {_rounded(cause.retry_at - now)}, ' if now else ''}at {when}."


def _rounded(seconds: float) -> str:
    unit = 1 if seconds < 600 else 60
    return format_duration(max(0, round(seconds / unit) * unit))


def _short(targets: list[Target]) -> list[str]:
    """A kind is written where it changes."""
    kinds = ["", *(target.kind for target in targets)]
    return [
        target.ref if target.kind == before else named(target)
        for target, before in zip(targets, kinds, strict=False)
    ]


def _unseen(unseen: Sequence[str]) -> Iterator[Line]:
    if unseen:
        yield []
        listed = first_few(unseen, _MOST_LISTED)
        yield [("Unchecked", "cyan"), (f": could not read {listed}. A cause may lie there.", "")]
