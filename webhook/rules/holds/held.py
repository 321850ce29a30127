"""held: a write that would lift a hold, or whose effect a hold changes."""

from webhook.kinds import FLUX_KINDS
from webhook.model import names
from webhook.model.findings import Finding
from webhook.model.kinds import Kind
from webhook.model.kube.raw import name_of, namespace_of
from webhook.model.names import Action
from webhook.model.objects import FluxObject
from webhook.model.rule import Rule
from webhook.model.stored.hold import Hold
from webhook.rules.registry import declare

HELD = declare(
    Rule(
        "held",
        summary="A window or a freeze holds the object, and this write cannot lift that",
        kinds=FLUX_KINDS,
        action=Action.ENFORCE,
        field=("spec", "suspend"),
        same_in_any_commit=True,
    )
)


def allow_command(kind: Kind, ref: str) -> str:
    return f"fluxward allow {kind.name.lower()}/{name_of(ref)} -n {namespace_of(ref)} --for 1h --reason TEXT"


def resume_denied(kind: Kind, ref: str, hold: Hold) -> Finding:
    problem = f"it is {hold.describe()}, so spec.suspend must stay true."
    return Finding.of(HELD, kind, ref, problem, f"To ship now, run: {allow_command(kind, ref)}")


def run_refused(obj: FluxObject, reason: str) -> Finding:
    problem = f"no run may start, as {reason}."
    fix = f"Flux will run it when that ends. To ship now, run: {allow_command(obj.kind, obj.ref)}"
    return Finding.of(HELD, obj.kind, obj.ref, problem, fix)


def bypass_needed(kind: Kind, ref: str) -> Finding:
    problem = (
        "opening it outside its window, or approving its prunes, needs the RBAC verb bypass on the "
        "FluxwardPolicy named default."
    )
    return Finding.of(HELD, kind, ref, problem, "Ask someone who has that right.")


def still_held(kind: Kind, ref: str, hold: Hold) -> Finding:
    problem = f"it stays suspended, as it is {hold.describe()}."
    fix = f"To ship now, run: {allow_command(kind, ref)}"
    return Finding.of(HELD, kind, ref, problem, fix, advisory=True)


def suspension_recorded(kind: Kind, ref: str) -> Finding:
    problem = "this empty write looks like flux suspend, so the object will stay suspended after the hold."
    fix = "To undo that, run flux resume. If it was flux migrate, fluxward undoes it by itself."
    return Finding.of(HELD, kind, ref, problem, fix, advisory=True)


def annotation_ignored(kind: Kind, ref: str, name: str) -> Finding:
    writer = "fluxward allow" if name == names.ALLOWED else "fluxward"
    problem = f"only {writer} writes the annotation {name}, so this change to it is ignored."
    field = ("metadata", "annotations", name)
    return Finding.of(HELD, kind, ref, problem, "Leave it out of manifests.", field=field, advisory=True)
