"""The parts of our webhook configurations that the manifests leave to us: the CA bundle, some rules, and
the conditions that list Helm releases or forced owners, or spell out the tenant rules or the heartbeat.

A hook that fails closed ships with no rules, so it matches nothing until a replica arms it, and a
replica does that only after the API server has reached one. Otherwise a new cluster could never create the
CNI or cert-manager that our pods wait for, and a firewall would turn the install into an outage.
"""

import base64
import logging
import secrets
from collections.abc import Callable, Iterable
from functools import partial

from webhook.cluster.client import STRATEGIC_PATCH, ApiError, Client
from webhook.cluster.events import create_event
from webhook.cluster.tasks import Signal
from webhook.cluster.watch import Watch
from webhook.model.kinds import MUTATING_HOOKS, VALIDATING_HOOKS, Kind
from webhook.model.kube.raw import Json, entries, text
from webhook.model.names import GRAPH_HOOK, PRUNE_HOOK, STATUS_HOOK, TENANT_HOOK, TENANT_WARNING_HOOK
from webhook.model.stored.break_glass import is_switched_off
from webhook.rules.status.conditions import BEFORE_THE_HEARTBEAT

log = logging.getLogger(__name__)

CONFIGURATION_NAME = "fluxward"
LISTED = "listed-helm-releases"
_OTHER_NAMES = dict.fromkeys((TENANT_HOOK, TENANT_WARNING_HOOK), "breaks-a-tenant-rule")
_OTHER_NAMES[PRUNE_HOOK] = "owner-is-not-forced"
_OTHER_NAMES[STATUS_HOOK] = BEFORE_THE_HEARTBEAT

# A CA also leaves a bundle with time, and nothing signals that.
_LOOK_EVERY = 0.2
_REF = f"/{CONFIGURATION_NAME}"


async def is_armed(client: Client) -> bool:
    hooks = entries(await client.get(VALIDATING_HOOKS, _REF), "webhooks")
    return any(hook["name"] == GRAPH_HOOK and hook.get("rules") for hook in hooks)


class Registration:
    """Puts those parts back whenever they differ.

    `ca_bundle` maps a hook's name and stored bundle to the wanted one. `rules` gives None for no change.
    `may_arm` is asked with a hook's name, just before that hook gets its rules. `listed` gives some hooks
    one more match condition, or with an empty one takes it away.
    """

    def __init__(
        self,
        client: Client,
        ca_bundle: Callable[[str, bytes], bytes],
        rules: Callable[[], dict[str, list[Json]] | None],
        may_arm: Callable[[str], bool],
        listed: Callable[[], dict[str, str]],
    ) -> None:
        self.changed = Signal()
        self.on_change: list[Callable[[], None]] = [self.changed.fire]
        self._client, self._ca_bundle, self._rules, self._may_arm = client, ca_bundle, rules, may_arm
        self._listed = listed
        self._stored: dict[Kind, Json] = {}
        self.watches = [self._watch(kind) for kind in (MUTATING_HOOKS, VALIDATING_HOOKS)]

    @property
    def synced(self) -> bool:
        return all(watch.synced for watch in self.watches)

    @property
    def glass_broken(self) -> bool:
        return any(hook["name"] == GRAPH_HOOK and is_switched_off(hook) for hook in self._hooks())

    @property
    def armed(self) -> bool:
        return self.is_active(GRAPH_HOOK)

    def configurations(self) -> list[Json]:
        """Our webhook configurations, as they are stored."""
        return list(self._stored.values())

    def bundles(self) -> set[bytes]:
        """The CA bundles as they are stored. A hook that has none adds an empty one."""
        return {_bundle_of(hook) for hook in self._hooks()}

    def failure_policy(self, name: str) -> str:
        """A hook's failurePolicy as it is stored, or an empty string if there is no such hook."""
        return next((text(hook, "failurePolicy") for hook in self._hooks() if hook["name"] == name), "")

    async def run(self) -> None:
        while True:
            seen = dict(self._stored)
            for kind, stored in seen.items():
                await self._reconcile(kind, stored)
            await self.changed.until(partial(self._stored.__ne__, seen), _LOOK_EVERY)

    async def report_unreachable(self, problem: str) -> None:
        if stored := self._stored.get(VALIDATING_HOOKS):
            suffix, message = secrets.token_hex(8), self.describe_unreachable(problem)
            await create_event(
                self._client, VALIDATING_HOOKS, stored, suffix, "Unreachable", message, warning=True
            )

    def describe_unreachable(self, problem: str) -> str:
        effect = "" if self.armed else ", so the hooks that fail closed are not armed"
        return f"The API server has not reached a replica{effect}: {problem}. Run `fluxward doctor`."

    def _hooks(self) -> list[Json]:
        return [hook for stored in self._stored.values() for hook in entries(stored, "webhooks")]

    def has_hooks(self, names: Iterable[str]) -> bool:
        return {hook["name"] for hook in self._hooks()}.issuperset(names)

    def is_active(self, name: str) -> bool:
        return any(
            hook["name"] == name and hook.get("rules") and _bundle_of(hook) and not is_switched_off(hook)
            for hook in self._hooks()
        )

    def _watch(self, kind: Kind) -> Watch:
        def put(obj: Json) -> None:
            self._stored[kind] = obj
            self._tell()

        def drop(_: str) -> None:
            self._stored.pop(kind, None)
            self._tell()

        return Watch(self._client, kind, put, drop, name=CONFIGURATION_NAME)

    def _tell(self) -> None:
        for listener in self.on_change:
            listener()

    async def _reconcile(self, kind: Kind, stored: Json) -> None:
        rules, hooks = self._rules() or {}, []
        listed = self._listed()
        for hook in entries(stored, "webhooks"):
            change: Json = {"name": hook["name"]}
            bundle = self._ca_bundle(hook["name"], _bundle_of(hook))
            if bundle != _bundle_of(hook):
                change["clientConfig"] = {"caBundle": base64.b64encode(bundle).decode()}
            # With no CA bundle the API server could not call us, and an armed hook would refuse writes.
            wanted = rules.get(hook["name"])
            differs = bundle and wanted is not None and hook.get("rules", []) != wanted
            if differs and (not wanted or self._may_arm(hook["name"])):
                change["rules"] = wanted
            # The list of conditions is merged by name, so Flux and Helm leave this one alone.
            if bundle and (expression := listed.get(hook["name"], _listed_in(hook))) != _listed_in(hook):
                condition = {"expression": expression} if expression else {"$patch": "delete"}
                change["matchConditions"] = [{"name": _OTHER_NAMES.get(hook["name"], LISTED), **condition}]
            hooks.append(change)
        if all(len(change) == 1 for change in hooks):
            return
        patch = {
            "metadata": {"resourceVersion": text(stored, "metadata", "resourceVersion")},
            "webhooks": hooks,
        }
        try:
            await self._client.patch(kind, _REF, patch, content_type=STRATEGIC_PATCH)
            log.info("updated the %s", kind)
        except ApiError as error:
            if error.status not in (404, 409):
                raise


def _listed_in(hook: Json) -> str:
    conditions, name = entries(hook, "matchConditions"), _OTHER_NAMES.get(hook["name"], LISTED)
    return next((text(item, "expression") for item in conditions if item.get("name") == name), "")


def _bundle_of(hook: Json) -> bytes:
    return base64.b64decode(text(hook, "clientConfig", "caBundle"))
