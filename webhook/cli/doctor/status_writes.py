"""Whether the API server drops needless status writes by itself, or calls the webhook for that."""

from collections.abc import AsyncIterator

from webhook.cli.doctor.diagnosis import Diagnosis, InstallUnderTest, note, ok
from webhook.cluster.client import MERGE_PATCH, ApiError, Client
from webhook.cluster.native_policies import NATIVE_KINDS, served_version
from webhook.kinds import RESYNCING_KINDS
from webhook.model.kinds import Kind
from webhook.model.kube.duration import format_time, parse_time
from webhook.model.kube.raw import Json, entries, ref_of, text
from webhook.model.names import PROBE_FRACTION, STATUS_HOOK
from webhook.model.stored.break_glass import is_switched_off
from webhook.rules.status.conditions import BEFORE_THE_HEARTBEAT
from webhook.rules.status.native import POLICY_NAMES

_TRIED_OF_EACH_KIND = 5


async def check_status_writes(install: InstallUnderTest) -> AsyncIterator[Diagnosis]:
    client, hook = install.client, install.hooks.get(STATUS_HOOK)
    version = await served_version(client)
    if version and await _has_policies(client):
        yield await _try_resyncs(client, version.rpartition("/")[2])
    elif not hook or is_switched_off(hook) or _policy_drops_nothing(hook):
        yield ok("No status write of a Grafana object is dropped, as the policy or the hook is switched off.")
    elif not version:
        yield ok("Webhook mode: the cluster does not serve MutatingAdmissionPolicy, so a replica is called.")
    else:
        yield note(
            "Webhook mode: the cluster serves MutatingAdmissionPolicy, but the leader has not stored ours.",
            f"If that lasts, see whether the API server refused them: {install.read_logs}",
        )


def _policy_drops_nothing(hook: Json) -> bool:
    return {"name": BEFORE_THE_HEARTBEAT, "expression": "false"} in entries(hook, "matchConditions")


async def _has_policies(client: Client) -> bool:
    for name in POLICY_NAMES:
        if all([await client.get(kind, f"/{name}", metadata_only=True) for kind in NATIVE_KINDS]):
            return True
    return False


async def _try_resyncs(client: Client, version: str) -> Diagnosis:
    """An API server can serve the API and yet run no policy, which only a write shows."""
    async for kind, obj in _some_objects(client):
        if await _is_held_back(client, kind, obj, PROBE_FRACTION):
            return ok(f"Native mode: our MutatingAdmissionPolicy ({version}) drops needless status writes.")
        if await _is_held_back(client, kind, obj, "Z"):
            return note(
                f"Webhook mode: our MutatingAdmissionPolicy ignored a dry run of {kind} {ref_of(obj)}.",
                "To save CPU, turn on the API server's feature gate and admission plugin of that name.",
            )
    return ok(
        f"Native mode is installed, as MutatingAdmissionPolicy {version}. It was not seen to act, "
        "because no Grafana object was found whose resync would be dropped."
    )


async def _some_objects(client: Client) -> AsyncIterator[tuple[Kind, Json]]:
    for kind in RESYNCING_KINDS:
        try:
            path = await client.path(kind, "/")
            page = await client.request("GET", path, query={"limit": _TRIED_OF_EACH_KIND})
        except ApiError as error:
            if error.status != 404:
                raise
            continue
        for obj in entries(page, "items"):
            yield kind, obj


async def _is_held_back(client: Client, kind: Kind, obj: Json, ending: str) -> bool:
    """A dry run of the operator's next resync."""
    stored = text(obj, "status", "lastResync")
    writers = [item for item in entries(obj, "metadata", "managedFields") if item.get("subresource")]
    if (moment := parse_time(stored)) is None or not writers:
        return False
    answer = await client.request(
        "PATCH",
        f"{await client.path(kind, ref_of(obj))}/status",
        query={"dryRun": "All", "fieldManager": writers[-1]["manager"]},
        body={"status": {"lastResync": format_time(moment + 1).replace("Z", ending)}},
        content_type=MERGE_PATCH,
    )
    return text(answer, "status", "lastResync") == stored
