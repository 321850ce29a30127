"""Reading what a decision about holds needs, for the leader and for the commands that show holds."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import NamedTuple, TypeVar

from webhook.cluster.break_glass import read_configurations
from webhook.cluster.client import ApiError, Client
from webhook.cluster.snapshot import read_snapshot
from webhook.kinds import APPLIER_KINDS, FLUX_KINDS, KINDS_BY_NAME
from webhook.kinds.sources import SOURCE_KINDS
from webhook.model.kinds import (
    CONFIG_MAP,
    MUTATING_HOOKS,
    NAMESPACE_KIND,
    POLICY,
    SECRET,
    VALIDATING_HOOKS,
    Kind,
)
from webhook.model.kube.raw import Json, dig, entries, labels_of, mapping, name_of, namespace_of, ref_of, text
from webhook.model.objects import Target, owners_of
from webhook.model.stored.break_glass import BREAK_GLASS, is_switched_off
from webhook.model.stored.policy import PolicySpec
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.holds.context import Coverage, HoldContext, PolicyStanding
from webhook.rules.holds.preview import HoldPreview, outlooks
from webhook.rules.holds.status import HoldOverview, hold_statuses

# Few objects are ever asked for, so reading them again now and then costs less than watching them.
_FRESH_FOR = 10.0
_AT_ONCE = 8
# For more sources of one kind than this, one list of them all is cheaper.
_MOST_BY_NAME = 20

Result = TypeVar("Result")


class HoldReader:
    def __init__(self, client: Client, *, secrets: bool = False) -> None:
        """Without `secrets` it reads none, since the server has no right to unless it is given one."""
        self._client, self._readable = client, (*SOURCE_KINDS, CONFIG_MAP, *([SECRET] if secrets else []))
        self._related: dict[Target, Json | None] = {}
        self._namespaces: dict[str, Json] | None = None
        self._expires = 0.0
        self._turns = asyncio.Semaphore(_AT_ONCE)

    def forget(self) -> None:
        self._expires = 0.0

    async def decide(self, context: HoldContext, decide: Callable[[], Awaitable[Result]]) -> Result:
        """Call `decide` until it has asked the context for nothing that is still unread."""
        if time.monotonic() > self._expires:
            self._related, self._namespaces, self._expires = {}, None, time.monotonic() + _FRESH_FOR
        if context.coverage.selects_by_label:
            if self._namespaces is None:
                listed = await self._list(NAMESPACE_KIND, "", {})
                self._namespaces = {name_of(ref): labels_of(item) for ref, item in listed.items()}
            context.coverage.namespace_labels = self._namespaces
        context.related = self._related
        while True:
            result = await decide()
            if not context.unread:
                return result
            for name in {target.kind for target in context.unread}:
                wanted = [target for target in context.unread if target.kind == name]
                context.related |= await self._read(KINDS_BY_NAME.get(name), wanted)
            context.unread.clear()

    async def _read(self, kind: Kind | None, wanted: list[Target]) -> dict[Target, Json | None]:
        """By lists, which is the right that the server has."""
        found: dict[str, Json] = {}
        if kind in SOURCE_KINDS and len(wanted) > _MOST_BY_NAME:
            found = await self._list(kind, "", {})
        if kind in self._readable and not found:
            for listed in await asyncio.gather(*(self._list_one(kind, target.ref) for target in wanted)):
                found |= listed
        return {target: found.get(target.ref) for target in wanted}

    async def _list_one(self, kind: Kind, ref: str) -> dict[str, Json]:
        async with self._turns:
            return await self._list(
                kind, namespace_of(ref), {"fieldSelector": f"metadata.name={name_of(ref)}"}
            )

    async def _list(self, kind: Kind, namespace: str, query: Json) -> dict[str, Json]:
        pages = self._client.pages(kind, namespace, query=query, metadata_only=kind not in SOURCE_KINDS)
        try:
            return {ref_of(item): _cut_down(item) async for page in pages for item in entries(page, "items")}
        except ApiError as error:
            if error.status not in (400, 403, 404):  # 400: a reference to a name that no object can have
                raise
            return {}


def _cut_down(obj: Json) -> Json:
    """Even a Secret's metadata can hold its data, in kubectl's annotation."""
    writes: list[Json] = [
        {"time": entry.get("time"), "fieldsV1": {"f:data": {}}}
        for entry in entries(obj, "metadata", "managedFields")
        if "f:data" in mapping(entry, "fieldsV1")
    ]
    return {
        "metadata": {"labels": labels_of(obj), "managedFields": writes},
        "spec": {"suspend": dig(obj, "spec", "suspend")},
        "status": {"artifact": {"revision": text(obj, "status", "artifact", "revision")}},
    }


async def read_holds(client: Client, namespace: str = "") -> tuple[HoldOverview, ClusterIndex]:
    """As the leader would decide them, but read with the caller's own rights."""
    context, policy, sees_hooks, narrowed, notes = await _read_standing(client, namespace)
    if policy and any(map(is_switched_off, context.coverage.hooks)):
        context.policy = policy.model_copy(update={"audit_only": True})
        notes.append(f"The glass is broken, so nothing is held. To end that, run: {BREAK_GLASS} --undo")
    elif policy and policy.audit_only:
        notes.append("The policy is audit-only, so nothing is held.")
    if not (sees_install := bool(policy) and sees_hooks):
        notes.append(
            "The FluxwardPolicy or fluxward's hooks are missing or hidden from you, so this shows only the "
            "holds and allowances that are recorded on objects."
        )

    async def overview() -> HoldOverview:
        statuses = hold_statuses(context, trusted=sees_install and not narrowed)
        return HoldOverview(context.now, context.policy, statuses, notes)

    return await HoldReader(client, secrets=True).decide(context, overview), context.cluster


async def read_preview(client: Client, proposed: PolicySpec, namespace: str = "") -> HoldPreview:
    """The leader's decisions under both policies, at one moment. It works before fluxward is installed."""
    context, stored, sees_hooks, _, notes = await _read_standing(client, namespace)
    if any(map(is_switched_off, context.coverage.hooks)):
        notes.append(f"The glass is broken, so none of this holds until you run: {BREAK_GLASS} --undo")
    if proposed.audit_only:
        notes.append("The file's policy is audit-only, so it holds nothing.")
    if not sees_hooks:
        context.coverage.fenced = True
        notes.append(
            "fluxward's hooks are missing or hidden from you. This takes them to be the shipped ones, and "
            "cannot tell what applies fluxward, which is never held."
        )
    context.coverage.assumed = True

    async def preview() -> HoldPreview:
        standing = PolicyStanding.STORED if stored else PolicyStanding.ABSENT
        before, after = replace(context, standing=standing), replace(context, policy=proposed)
        overview = HoldOverview(context.now, proposed, hold_statuses(after, trusted=True), notes)
        return HoldPreview(overview, outlooks(after), stored, outlooks(before))

    return await HoldReader(client, secrets=True).decide(context, preview)


class _Standing(NamedTuple):
    context: HoldContext
    policy: PolicySpec | None
    sees_hooks: bool
    narrowed: bool
    notes: list[str]


async def _read_standing(client: Client, namespace: str) -> _Standing:
    """It reads every namespace if it may, since a window can come from an owner in another.

    ResourceSets matter only where one of them applies the policy.
    """
    snapshot = await read_snapshot(client, (*APPLIER_KINDS, POLICY), narrow_to=namespace, required=FLUX_KINDS)
    notes = []
    if narrowed := any(kind in snapshot.narrowed for kind in FLUX_KINDS):
        notes.append(f"You may read only {namespace}, so owners and dependencies elsewhere are not shown.")
    try:
        configurations = await read_configurations(client)
    except ApiError as error:
        if error.status != 403:
            raise
        configurations = {}
    coverage, policy = Coverage.of(configurations.values()), snapshot.policy.spec
    appliers = owners_of(labels_of(snapshot.stored_policy or {}))
    context = HoldContext(snapshot.cluster, policy or PolicySpec(), time.time(), coverage, appliers)
    sees_hooks = configurations.keys() == {MUTATING_HOOKS, VALIDATING_HOOKS}
    return _Standing(context, policy, sees_hooks, narrowed, notes)
