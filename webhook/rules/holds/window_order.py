"""window-order: an object that can run while its owner, or a strict dependency, is held."""

from collections.abc import Iterator

from webhook.kinds import FLUX_KINDS, flux_kind
from webhook.model.findings import Finding
from webhook.model.names import Action, Mode
from webhook.model.objects import FluxObject
from webhook.model.rule import Rule
from webhook.rules.holds.restrictions import Restrictions, restrictions_of, window_name
from webhook.rules.registry import Context, declare, flux_check
from webhook.rules.waits.waiting import edge_modes

WINDOW_ORDER = declare(
    Rule(
        "window-order",
        summary="An object can run while what must come before it is held",
        kinds=FLUX_KINDS,
        action=Action.WARN,
        field=("spec", "dependsOn"),
    )
)


@flux_check(WINDOW_ORDER)
def findings(obj: FluxObject, context: Context) -> Iterator[Finding]:
    policy, index = context.settings.spec, context.cluster[obj.kind]
    if not (policy.windows or policy.freezes):
        return

    def restrictions(of: FluxObject) -> Restrictions:
        return restrictions_of(of, context.cluster, policy, context.now)

    own = restrictions(obj)
    for ref, mode in edge_modes(obj).items():
        dependency = index.objects.get(ref)
        if dependency and mode is Mode.STRICT and (cause := restrictions(dependency).beyond(own)):
            yield _about_dependency(obj, obj, dependency, cause)
    for item in obj.requirements:
        other = context.cluster.find(item.target) if item.ready else None
        if other and other.kind in FLUX_KINDS and (cause := restrictions(other).beyond(own)):
            yield _about_dependency(obj, obj, other, cause)

    for owner in filter(None, map(context.cluster.find, obj.owners)):
        has_window = own or window_name(obj, context.cluster, policy)
        if has_window and owner.kind in FLUX_KINDS and (cause := restrictions(owner).beyond(own)):
            effect = (
                "then waits for any change to that owner"
                if own
                else "can then run a new chart with old values"
            )
            problem = f"it can open while {cause} holds its owner, {owner.target}, and {effect}."
            fix = "Give both one window."
            yield Finding.of(
                WINDOW_ORDER, obj.kind, obj.ref, problem, fix, field=("metadata",), key=str(owner.target)
            )

    # The write that gives a dependency its window is warned too. Once it is stored, its dependents are.
    stored = index.objects.get(obj.ref)
    if own and not context.in_files and (stored is None or restrictions(stored) != own):
        for dependent in filter(None, map(index.objects.get, index.graph.dependents(obj.ref))):
            inherits = dependent.owner(obj.kind.name) == obj.ref
            strict = edge_modes(dependent).get(obj.ref) is Mode.STRICT
            if strict and not inherits and (cause := own.beyond(restrictions(dependent))):
                yield _about_dependency(obj, dependent, obj, cause, advisory=True)


def _about_dependency(
    obj: FluxObject, dependent: FluxObject, dependency: FluxObject, cause: str, *, advisory: bool = False
) -> Finding:
    same_kind = dependent.kind == dependency.kind
    name = dependency.ref if same_kind else dependency.target
    in_step = same_kind and flux_kind(obj.kind).ordered_by_revision and dependent.source == dependency.source
    effect = "after each commit it is not ready until that hold ends" if in_step else "it can upgrade first"
    problem = f"{dependent.ref} depends on {name}, which {cause} can hold, so {effect}."
    path = (dependent.ref, dependency.ref)
    fix = f"Give both one window{', or use dependency-mode settled' if same_kind else ''}."
    key = f"{dependent.ref} {name}"
    return Finding.of(WINDOW_ORDER, obj.kind, obj.ref, problem, fix, key=key, advisory=advisory, path=path)
