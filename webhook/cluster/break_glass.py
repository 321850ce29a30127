"""Switching the stored hooks off, and on again. model/stored/break_glass.py says why it is done this way."""

from webhook.cluster.client import STRATEGIC_PATCH, ApiError, Client
from webhook.cluster.hooks import CONFIGURATION_NAME
from webhook.model.kinds import MUTATING_HOOKS, VALIDATING_HOOKS, Kind
from webhook.model.kube.raw import Json, entries
from webhook.model.names import PROBE_HOOK
from webhook.model.stored.break_glass import CONDITION, is_switched_off


async def read_configurations(client: Client) -> dict[Kind, Json]:
    """Those that exist. The validating one comes first, since it is the one that refuses writes."""
    return {
        kind: stored
        for kind in (VALIDATING_HOOKS, MUTATING_HOOKS)
        if (stored := await client.get(kind, f"/{CONFIGURATION_NAME}"))
    }


async def switch_hooks(client: Client, *, off: bool, spare: str = "") -> list[str]:
    """Returns the hooks that changed. `spare` stays on, as does the probe, to show when replicas answer."""
    condition = CONDITION if off else {"name": CONDITION["name"], "$patch": "delete"}
    configurations, changed = list((await read_configurations(client)).items()), []
    # A hook that fails closed may check the work of a mutating one, so it is off whenever that one is.
    for kind, stored in configurations if off else reversed(configurations):
        names = [
            hook["name"]
            for hook in entries(stored, "webhooks")
            if is_switched_off(hook) != off and not (off and hook["name"] in (PROBE_HOOK, spare))
        ]
        if names:
            await _patch(client, kind, stored, {name: {"matchConditions": [condition]} for name in names})
            changed += names
    return changed


async def _patch(client: Client, kind: Kind, stored: Json, changes: dict[str, Json]) -> None:
    # Naming every hook keeps their order. Another order would look like drift to Flux.
    hooks = [{"name": hook["name"], **changes.get(hook["name"], {})} for hook in entries(stored, "webhooks")]
    try:
        await client.patch(kind, f"/{CONFIGURATION_NAME}", {"webhooks": hooks}, content_type=STRATEGIC_PATCH)
    except ApiError as error:
        raise ApiError(error.status, f"cannot change the {kind} {CONFIGURATION_NAME}: {error}") from None
