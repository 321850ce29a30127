"""What a replica knows that bears on holds, for the leader and for the fence alike."""

from dataclasses import dataclass

from webhook.cluster.cache import Cache
from webhook.cluster.client import Client
from webhook.cluster.holds.reads import HoldReader
from webhook.cluster.hooks import CONFIGURATION_NAME, Registration
from webhook.cluster.policy import PolicySource
from webhook.model.kinds import MUTATING_HOOKS
from webhook.model.kube.raw import Json
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.holds.context import Coverage, HoldContext, PolicyStanding
from webhook.rules.holds.migration import IdleWrite, idle_writes
from webhook.rules.holds.plan import can_hold


@dataclass
class LiveHolds:
    client: Client
    cache: Cache
    policies: PolicySource
    registration: Registration
    reads_secrets: bool

    @property
    def cluster(self) -> ClusterIndex:
        return self.cache.cluster

    def context(self, now: float) -> HoldContext:
        policy, coverage = self.policies.for_holds(), Coverage.of(self.registration.configurations())
        return HoldContext(
            self.cluster, policy.spec, now, coverage, policy.appliers, standing=policy.standing
        )

    def reader(self) -> HoldReader:
        return HoldReader(self.client, secrets=self.reads_secrets)

    def are_hooks_wanted(self, now: float) -> bool | None:
        """Objects whose window has left the policy stay shut, so the fence stays while any has a record."""
        policy = self.policies.for_holds()
        if can_hold(policy.spec, now) or (self.cache.recorded and not policy.spec.audit_only):
            return True
        return None if policy.standing is PolicyStanding.UNKNOWN else False

    def idle_writes(self) -> list[IdleWrite]:
        return idle_writes(self.registration.configurations())

    async def annotate(self, annotations: Json) -> None:
        """Store or remove notes on idle writes."""
        patch = {"metadata": {"annotations": annotations}}
        await self.client.patch(MUTATING_HOOKS, f"/{CONFIGURATION_NAME}", patch)
