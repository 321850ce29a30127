"""Keeps the policies of rules/status/native.py in the cluster, wherever the API server serves their kind."""

import logging

from webhook.cluster.client import ApiError
from webhook.cluster.native_policies import NATIVE_KINDS, remove, served_version, store
from webhook.controllers.base import CLUSTER, Controller, Result
from webhook.model.kinds import MUTATING_POLICY, MUTATING_POLICY_BINDING, Kind
from webhook.model.kube.raw import Json, entries, is_terminating, text, version_of
from webhook.model.names import STATUS_HOOK
from webhook.model.objects import Target
from webhook.rules.status.native import POLICY_NAMES, native_policies

log = logging.getLogger(__name__)

# Nothing announces that a cluster has been upgraded. The webhook drops the writes meanwhile.
_LOOK_EVERY = 30.0


class NativeStatus(Controller):
    name = "native-status"
    turn = 5
    longest_backoff = _LOOK_EVERY

    async def start(self) -> None:
        self._stored: dict[tuple[Kind, str], object] = {}
        """What we last stored under each name."""
        self._refusal = ""
        self._followed = self._owner_and_hook()
        self.listen(self.parts.registration.on_change, self._configuration_changed)

    async def reconcile(self, target: Target) -> Result:
        if not await served_version(self.client):
            return _LOOK_EVERY
        # Storing them again after an upgrade moves them in etcd to the version that the next one can read.
        release = text(await self.client.request("GET", "/version"), "gitVersion")
        owner, hook = self._owner_and_hook()
        policies, refusal = native_policies(self.policies.current.spec, hook), ""
        for name in POLICY_NAMES:
            try:
                await self._keep(MUTATING_POLICY, name, policies.get(name), owner, release)
                binding = {"policyName": name} if name in policies else None
                await self._keep(MUTATING_POLICY_BINDING, name, binding, owner, release)
            except ApiError as error:
                if error.status not in (400, 403, 422):
                    raise
                refusal = refusal or str(error)
                await self._withdraw(name)
        if refusal and refusal != self._refusal:
            log.warning(
                "status writes go through the webhook, as the API server refused a policy: %s", refusal
            )
        self._refusal = refusal
        return _LOOK_EVERY

    async def _keep(self, kind: Kind, name: str, spec: Json | None, owner: Json, release: str) -> None:
        live = await self.client.get(kind, f"/{name}", metadata_only=True)
        if spec is None:
            if live and await remove(self.client, kind, name):
                log.info("deleted the %s %s", kind, name)
        elif live is None or self._stored.get((kind, name)) != (spec, owner, release, version_of(live)):
            live = await store(self.client, kind, name, spec, owner, exists=live is not None)
            self._stored[kind, name] = (spec, owner, release, version_of(live))
            log.info("stored the %s %s", kind, name)

    async def _withdraw(self, name: str) -> None:
        """One that cannot be updated would go on dropping what the FluxwardPolicy no longer lets it."""
        for kind in NATIVE_KINDS:
            try:
                await remove(self.client, kind, name)
            except ApiError as error:
                if error.status != 403:
                    raise

    def _owner_and_hook(self) -> tuple[Json, Json]:
        """The name and uid of the configuration that has the status hook, and that hook."""
        for stored in self.parts.registration.configurations():
            for hook in entries(stored, "webhooks"):
                if hook["name"] == STATUS_HOOK and not is_terminating(stored):
                    return {key: stored["metadata"][key] for key in ("name", "uid")}, hook
        return {}, {}

    def _configuration_changed(self) -> None:
        before, self._followed = self._followed, self._owner_and_hook()
        if before != self._followed:
            self.queue.add(CLUSTER)
