"""The holds of a live cluster as the leader would decide them, read with the caller's own rights."""

import time

from webhook.cluster.client import ApiError, Client
from webhook.cluster.holds.reads import HoldReader
from webhook.cluster.hooks import CONFIGURATION_NAME
from webhook.cluster.snapshot import read_snapshot
from webhook.kinds import APPLIER_KINDS, FLUX_KINDS
from webhook.model.kinds import MUTATING_HOOKS, POLICY, VALIDATING_HOOKS, Kind
from webhook.model.kube.raw import Json, labels_of
from webhook.model.objects import owners_of
from webhook.model.stored.break_glass import BREAK_GLASS, is_switched_off
from webhook.model.stored.policy import PolicySpec
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.holds.context import Coverage, HoldContext
from webhook.rules.holds.status import HoldOverview, hold_statuses


async def read_holds(client: Client, namespace: str = "") -> tuple[HoldOverview, ClusterIndex]:
    """As the leader would decide them, but read with the caller's own rights.

    It reads every namespace if it may, since a window can come from an owner in another. ResourceSets matter
    only where one of them applies the policy.
    """
    snapshot = await read_snapshot(client, (*APPLIER_KINDS, POLICY), narrow_to=namespace, required=FLUX_KINDS)
    cluster, stored, notes = snapshot.cluster, snapshot.stored_policy, []
    if narrowed := any(kind in snapshot.narrowed for kind in FLUX_KINDS):
        notes.append(f"You may read only {namespace}, so owners and dependencies elsewhere are not shown.")
    configurations = [await _configuration(client, kind) for kind in (MUTATING_HOOKS, VALIDATING_HOOKS)]
    coverage, policy = Coverage.of(filter(None, configurations)), snapshot.policy.spec
    if policy and any(map(is_switched_off, coverage.hooks)):
        policy = policy.model_copy(update={"audit_only": True})
        notes.append(f"The glass is broken, so nothing is held. To end that, run: {BREAK_GLASS} --undo")
    elif policy and policy.audit_only:
        notes.append("The policy is audit-only, so nothing is held.")
    sees_all = bool(policy and all(configurations) and not narrowed)
    if not (policy and all(configurations)):
        notes.append(
            "The FluxwardPolicy or fluxward's hooks are missing or hidden from you, so this shows only the "
            "holds and allowances that are recorded on objects."
        )
    context = HoldContext(
        cluster, policy or PolicySpec(), time.time(), coverage, owners_of(labels_of(stored or {}))
    )

    async def overview() -> HoldOverview:
        statuses = hold_statuses(context, trusted=sees_all)
        return HoldOverview(context.now, context.policy, statuses, notes)

    return await HoldReader(client, secrets=True).decide(context, overview), cluster


async def _configuration(client: Client, kind: Kind) -> Json | None:
    try:
        return await client.get(kind, f"/{CONFIGURATION_NAME}")
    except ApiError as error:
        if error.status != 403:
            raise
    return None
