"""Which batch a dry run belongs to. cluster/batches.py has the memory."""

import asyncio
from dataclasses import dataclass, replace

from webhook.admission.batched_dry_run import BatchedDryRun, run_of
from webhook.admission.write import Write
from webhook.cluster.batches import BatchStore, Scope
from webhook.cluster.cache import Cache
from webhook.cluster.client import Client
from webhook.cluster.ledger.reservations import Reservations
from webhook.model.kinds import POLICY
from webhook.model.kube.raw import version_of
from webhook.model.objects import FluxObject, Target
from webhook.rules.graph.commits import Applier
from webhook.rules.graph.objections import policy_among

_CREDENTIAL = "authentication.kubernetes.io/credential-id"
# Of the review's time, so that the answer is sure to arrive.
_OUR_SHARE = 0.9


@dataclass
class Batches:
    client: Client
    cache: Cache
    reservations: Reservations
    store: BatchStore

    async def join(self, write: Write) -> BatchedDryRun | None:
        """None for a real write, and for Helm, which dry-runs only to detect drift."""
        if not write.dry_run:
            return None
        if write.old and version_of(write.object) not in (0, version_of(write.old)):
            return None  # it will end in a conflict, and `kubectl diff` will send it again
        writer = write.applier_among(("*",))
        if writer and writer.is_helm:
            return None
        began = asyncio.get_running_loop().time()
        if writer and write.applier:
            scope = await self._attempt_scope(writer)
        else:
            scope = self._persons_scope(write, writer)
            write.diffed = scope.applier
        owner, deadline = scope.applier and self.owner_of(scope.applier), began + write.timeout * _OUR_SHARE
        return BatchedDryRun(
            self.client, self.cache.cluster, self.reservations, self.store, write, scope, owner, deadline
        )

    def under_own_policy(self, write: Write) -> Write:
        """A person's dry run is judged by a policy that they have just dry-run, as its real write will be."""
        if write.kind == POLICY or write.applier:
            return write
        batch = self.store.current(self._persons_scope(write, write.applier_among(("*",))))
        if (policy := policy_among(batch.runs) if batch else None) is None:
            return write
        return replace(write, policy=policy, settings=policy.settings_for(write.object))

    def recognise_diff(self, write: Write) -> None:
        """For a hook that joins the batch only once it has a finding, which `flux diff` must defer too."""
        if write.dry_run and not write.applier and (writer := write.applier_among(("*",))):
            write.diffed = None if writer.is_helm else self._persons_scope(write, writer).applier

    def _persons_scope(self, write: Write, writer: Applier | None) -> Scope:
        """A hub that is no applier looks like `flux diff`, but its owner is on another cluster."""
        credential = [*write.request.user_info.extra.get(_CREDENTIAL, ()), write.manager]
        return Scope(write.user, repr(credential), writer if writer and self.owner_of(writer) else None)

    async def _attempt_scope(self, applier: Applier) -> Scope:
        """It comes from the cache, so that a routine reconcile makes no request."""
        for _ in range(8):
            owner = self.owner_of(applier)
            scope = Scope(applier.user, "", applier, run_of(owner))
            batch = self.store.find(scope)
            if (
                owner is None
                or scope.run is None
                or (not batch.was_denied if batch else owner.progress.is_running)
            ):
                return scope
            await asyncio.sleep(0.05)  # the run that the cache shows is over, so the watch is behind
        if batch:
            self.store.forget(scope)
        return scope

    def owner_of(self, applier: Applier) -> FluxObject | None:
        owner = self.cache.cluster.find(Target(applier.owner_kind, applier.owner))
        return None if owner is None or owner.remote else owner
