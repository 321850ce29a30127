"""Who applies what in a cluster's files, in the form that the search for deadlocks takes."""

from collections.abc import Iterable, Iterator

from webhook.model.inventory import ApiKind, AppliedObject
from webhook.model.kube.raw import namespace_of
from webhook.model.objects import Target
from webhook.rules.waits.needs import RenderedContents

# These are there before Flux first runs, whoever applies them afterwards.
_BOOTSTRAPPED_GROUPS = ("toolkit.fluxcd.io", "fluxcd.controlplane.io")
_BOOTSTRAPPED_NAMESPACES = ("", "default", "kube-system", "kube-public", "flux-system")


def rendered_contents(inventory: Iterable[AppliedObject]) -> RenderedContents:
    applied: dict[Target, list[AppliedObject]] = {}
    for item in inventory:
        applied.setdefault(item.owner, []).append(item)
    crds = {item.defines: item.target for items in applied.values() for item in items if item.defines}
    contents = RenderedContents()
    for owner, items in applied.items():
        steps: list[list[Target]] = [[] for _ in range(1 + max(item.step for item in items))]
        for item in items:
            steps[item.step].append(item.target)
        contents.steps[owner] = tuple(map(tuple, steps))
        # An applier puts its own CRDs and namespaces first.
        own = {item.target for item in items}
        needed = {target for item in items for target in _prerequisites(item, crds)}
        contents.prerequisites[owner] = tuple(sorted(needed - own))
    return contents


def _prerequisites(item: AppliedObject, crds: dict[ApiKind, Target]) -> Iterator[Target]:
    if item.group_kind in crds and not item.group.endswith(_BOOTSTRAPPED_GROUPS):
        yield crds[item.group_kind]
    if namespace_of(item.ref) not in _BOOTSTRAPPED_NAMESPACES:
        yield Target("Namespace", f"/{namespace_of(item.ref)}")
