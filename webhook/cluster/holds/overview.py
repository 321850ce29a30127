"""The holds of a live cluster as the leader would decide them, read with the caller's own rights."""

import time
from contextlib import suppress
from dataclasses import dataclass, field

from webhook.cluster.client import ApiError, Client
from webhook.cluster.holds.reads import HoldReader
from webhook.cluster.holds.release import read_flux_objects
from webhook.cluster.hooks import CONFIGURATION_NAME
from webhook.kinds.resourceset import RESOURCE_SET, read_resource_set
from webhook.model.kinds import MUTATING_HOOKS, POLICY, VALIDATING_HOOKS, Kind
from webhook.model.kube.raw import Json, dig, labels_of
from webhook.model.names import POLICY_NAME
from webhook.model.objects import owners_of
from webhook.model.stored.break_glass import BREAK_GLASS, is_switched_off
from webhook.model.stored.policy import PolicyError, PolicySpec
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.holds.context import Coverage, HoldContext
from webhook.rules.holds.status import HoldOverview, hold_statuses
from webhook.rules.policy import parse_stored_policy


@dataclass
class _Reading:
    client: Client
    notes: list[str] = field(default_factory=list)
    sees_every_namespace: bool = True

    async def objects(self, namespace: str) -> ClusterIndex:
        """Every namespace if it may, since a window can come from an owner in another."""
        try:
            cluster = await read_flux_objects(self.client)
        except ApiError as error:
            if error.status != 403 or not namespace:
                raise
        else:
            with suppress(ApiError):  # they matter only where one of them applies the policy
                async for raw in self.client.list(RESOURCE_SET):
                    cluster.add(read_resource_set(raw))
            return cluster
        self.sees_every_namespace = False
        self.notes.append(
            f"You may read only {namespace}, so owners and dependencies elsewhere are not shown."
        )
        return await read_flux_objects(self.client, namespace)

    async def get(self, kind: Kind, name: str) -> Json | None:
        try:
            return await self.client.get(kind, f"/{name}")
        except ApiError as error:
            if error.status != 403:
                raise
        return None


async def read_holds(client: Client, namespace: str = "") -> tuple[HoldOverview, ClusterIndex]:
    reading = _Reading(client)
    cluster, stored = await reading.objects(namespace), await reading.get(POLICY, POLICY_NAME)
    configurations = [
        await reading.get(kind, CONFIGURATION_NAME) for kind in (MUTATING_HOOKS, VALIDATING_HOOKS)
    ]
    coverage, policy = Coverage.of(filter(None, configurations)), _in_force(stored)
    if policy and any(map(is_switched_off, coverage.hooks)):
        policy = policy.model_copy(update={"audit_only": True})
        reading.notes.append(
            f"The glass is broken, so nothing is held. To end that, run: {BREAK_GLASS} --undo"
        )
    elif policy and policy.audit_only:
        reading.notes.append("The policy is audit-only, so nothing is held.")
    sees_all = bool(policy and all(configurations) and reading.sees_every_namespace)
    if not (policy and all(configurations)):
        reading.notes.append(
            "The FluxwardPolicy or fluxward's hooks are missing or hidden from you, so this shows only the "
            "holds and allowances that are recorded on objects."
        )
    context = HoldContext(
        cluster, policy or PolicySpec(), time.time(), coverage, owners_of(labels_of(stored or {}))
    )

    async def overview() -> HoldOverview:
        statuses = hold_statuses(context, trusted=sees_all)
        return HoldOverview(context.now, context.policy, statuses, reading.notes)

    return await HoldReader(client, secrets=True).decide(context, overview), cluster


def _in_force(stored: Json | None) -> PolicySpec | None:
    """While the stored policy is invalid, its status has the one that is in force."""
    for spec in (dig(stored, "spec") or {}, dig(stored, "status", "inForce")) if stored else ():
        try:
            return None if spec is None else parse_stored_policy({"spec": spec}).spec
        except PolicyError:
            continue
    return None
