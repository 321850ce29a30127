"""invalid-annotation: a bad value in one of our annotations."""

from collections.abc import Iterator

from webhook.kinds import FLUX_KINDS
from webhook.kinds.grafana import DASHBOARD
from webhook.model import names
from webhook.model.findings import Finding, quote
from webhook.model.kinds import Kind
from webhook.model.kube.duration import positive_duration
from webhook.model.kube.raw import Json, annotations_of, namespace_of, ref_of
from webhook.model.names import Action, Mode
from webhook.model.objects import FluxObject
from webhook.model.rule import Rule
from webhook.rules.inject.modes import parse_modes
from webhook.rules.registry import Context, declare, flux_check, manifest_check

INVALID_ANNOTATION = declare(
    Rule(
        "invalid-annotation",
        summary="A fluxward.io annotation has an invalid value",
        kinds=(*FLUX_KINDS, DASHBOARD),
        action=Action.ENFORCE,
        field=("metadata", "annotations"),
        same_in_any_commit=True,
    )
)


@flux_check(INVALID_ANNOTATION)
def flux_findings(obj: FluxObject, context: Context) -> Iterator[Finding]:
    yield from check_duration(obj.kind, obj.ref, obj.annotations, names.REQUEUE_AFTER)
    name = names.DEPENDENCY_MODE
    value = obj.annotations.get(name)
    if value is None or value == Mode.STRICT:
        return
    try:
        modes = parse_modes(value, namespace_of(obj.ref))
    except ValueError as error:
        fix = "Use strict, settled or once, and NAME=MODE for one dependency, as in settled,db=strict."
        yield _finding(obj.kind, obj.ref, name, f"annotation {name}: {error}.", fix)
        return
    if stray := [ref for ref in modes.edges if ref not in obj.dependencies]:
        reason = "is not in spec.dependsOn"
        if any(item.target.ref == stray[0] for item in obj.requirements):
            reason = "can have no mode: it is of another kind, or has ready: false"
        problem = f"annotation {name} names {quote(stray[0])}, which {reason}."
        yield _finding(obj.kind, obj.ref, name, problem, "Correct it or remove it.", advisory=True)


@manifest_check(INVALID_ANNOTATION)
def dashboard_findings(kind: Kind, obj: Json, context: Context) -> Iterator[Finding]:
    return check_duration(kind, ref_of(obj), annotations_of(obj), names.STATUS_HEARTBEAT)


def check_duration(kind: Kind, ref: str, annotations: Json, name: str) -> Iterator[Finding]:
    value = annotations.get(name)
    if isinstance(value, str) and value != names.OFF and positive_duration(value) is None:
        problem = f"annotation {name}: {quote(value)} is invalid."
        yield _finding(kind, ref, name, problem, 'Use a duration such as 5s or 1h30m, or "off".')


def _finding(kind: Kind, ref: str, name: str, problem: str, fix: str, *, advisory: bool = False) -> Finding:
    """The problem names the bad value, and another bad value is a new violation."""
    field = (*INVALID_ANNOTATION.field, name)
    return Finding.of(
        INVALID_ANNOTATION, kind, ref, problem, fix, field=field, key=problem, advisory=advisory
    )
