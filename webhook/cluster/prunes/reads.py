"""Reading deferred prunes with the caller's own rights."""

import time

from webhook.cluster.client import ApiError, Client
from webhook.cluster.snapshot import Snapshot, read_snapshot
from webhook.kinds import FLUX_KINDS, KINDS_BY_NAME
from webhook.kinds.flux import is_never_pruned
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.model.inventory import inventory_of
from webhook.model.kinds import POLICY, Kind
from webhook.model.kube.raw import annotations_of, labels_of, text
from webhook.model.objects import FluxObject, Target
from webhook.model.stored.deferred import Deferral
from webhook.rules.policy import Policy
from webhook.rules.prunes.context import Prune, PruneContext, Stance, record_of, takes_its_objects
from webhook.rules.prunes.steps import handover


async def read_prunes(client: Client, narrow_to: str) -> tuple[PruneContext, list[str]]:
    """With notes on what could not be seen. A peer can be in any namespace, so it reads all if it may."""
    snapshot = await read_snapshot(client, (*FLUX_KINDS, POLICY), narrow_to=narrow_to, required=FLUX_KINDS)
    notes = [f"You may not read {what}, so there may be other reasons." for what in snapshot.unseen()]
    if POLICY in snapshot.refused:
        notes.append("You may not read the FluxwardPolicy, so some reasons are not shown.")
    return await prune_context(client, snapshot), notes


async def prune_context(client: Client, snapshot: Snapshot) -> PruneContext:
    policy, revisions = Policy(snapshot.policy.spec), dict[Target, str]()
    stance = Stance.HANDING_BACK if policy.spec.audit_only else Stance.GUARDING
    context = PruneContext(snapshot.cluster, policy, time.time(), stance, revisions)
    for source in {prune.owner.source for prune in context.prunes}:
        if source and (kind := KINDS_BY_NAME.get(source.kind)):
            try:
                revisions[source] = text(await client.get(kind, source.ref), "status", "artifact", "revision")
            except ApiError as error:
                if error.status != 403:
                    raise
    return context


async def what_goes_with(client: Client, context: PruneContext, prune: Prune) -> list[str]:
    """Lines that say what else is deleted with it, indented by depth."""
    if prune.target.kind in ("Namespace", "CustomResourceDefinition"):
        return [f"with every object {'in it' if prune.target.kind == 'Namespace' else 'of its kind'}"]
    obj = context.flux_object(prune)
    if obj is None:
        return ["with whatever it has applied, which you may not read"] if prune.is_flux_object else []
    return await _applied_by(client, context, obj, frozenset())


async def _applied_by(
    client: Client, context: PruneContext, obj: FluxObject, above: frozenset[Target]
) -> list[str]:
    if not takes_its_objects(obj) or obj.target in above:
        return []
    inventory = inventory_of(await client.get(obj.kind, obj.ref) or {})
    if obj.kind == HELM_RELEASE and handover(context, obj, inventory)[0]:
        return []
    lines = ["with its Helm release"] if obj.kind == HELM_RELEASE else []
    for entry in sorted({*inventory, *record_of(obj)}):
        inner = Prune(obj, entry, record_of(obj).get(entry) or Deferral(inventory[entry], 0))
        child = context.flux_object(inner)
        is_adopted = obj.kind != HELM_RELEASE and context.adopter(entry, obj)  # Helm would not know
        if not (is_adopted or await _is_spared(client, inner)):
            below = await (
                _applied_by(client, context, child, above | {obj.target})
                if child
                else what_goes_with(client, context, inner)
            )
            lines += [str(inner), *(f"  {line}" for line in below)]
    return lines


async def _is_spared(client: Client, prune: Prune) -> bool:
    """It is gone already, or is marked to be kept. What the user may not read counts as deleted."""
    (group, name), ref = prune.kind, prune.target.ref
    try:
        served = await client.resources(f"{group}/{prune.deferral.version}".removeprefix("/"))
        plural = next((text(item, "name") for item in served if item.get("kind") == name), "")
        live = await client.get(Kind(group, name, plural), ref, metadata_only=True) if plural else None
    except ApiError:
        return False
    if live is None:
        return True
    marks = annotations_of(live)
    if prune.owner.kind != HELM_RELEASE:
        return is_never_pruned(labels_of(live), marks)
    # Helm deletes a CRD that is a template. One from a chart's `crds/` has no such annotation, and stays.
    is_apart = name == "CustomResourceDefinition" and "meta.helm.sh/release-name" not in marks
    return is_apart or text(marks, "helm.sh/resource-policy") == "keep"
