"""Reading just what some objects' waits depend on, so that a tenant's own rights are enough."""

import asyncio
import time
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from webhook.cluster.client import ApiError, Client
from webhook.cluster.health_reader import HealthReader
from webhook.cluster.snapshot import Snapshot
from webhook.kinds import APPLIER_KINDS, FLUX_KINDS, KINDS_BY_NAME, reconciler_of
from webhook.kinds.health import READY_AT_ONCE, WORKLOAD_KINDS, checked_objects, read_controller
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.kinds.sources import SOURCE_CONTROLLER, SOURCE_KINDS, read_config, read_source
from webhook.model.failure_messages import MissingKind
from webhook.model.flux_status import with_long_messages
from webhook.model.kinds import CONFIG_MAP, DEPLOYMENT, SECRET, Kind
from webhook.model.kube.raw import Json, labels_of, mapping, name_of, namespace_of, ref_of, text
from webhook.model.objects import OWNER_LABELS, FluxObject, Target, owners_of
from webhook.rules.explain.causes import Category
from webhook.rules.explain.controller_causes import FLUX_NAMESPACE
from webhook.rules.explain.root_causes import WaitDiagnosis
from webhook.rules.waits.deadlocks import named
from webhook.rules.waits.states import State, is_checking_health, state_of, unhealthy
from webhook.rules.waits.summary import Wait, summarize
from webhook.rules.waits.waiting import WaitContext, dependency_obstacles

_AT_ONCE = 16
# From this many objects of one kind, a list is quicker than reading each.
_WORTH_A_LIST = 32
# A rollout can have thousands of workloads under health checks, and each costs a request.
_MOST_WORKLOADS, _MOST_RELEASES = 200, 20
# A HelmRelease had no inventory before Flux 2.8.
_USUAL_API_VERSIONS = {name: f"{kind.group}/v1" for name, kind in WORKLOAD_KINDS.items()}
_LISTED = (*APPLIER_KINDS, *SOURCE_KINDS)
_YOUNG_REASONS = ("Missing", "NotObserved", "OldRevision", "Due")
_CONTROLLERS = (SOURCE_CONTROLLER, *(reconciler_of(kind).name for kind in APPLIER_KINDS))


class LiveWaits(NamedTuple):
    diagnosis: WaitDiagnosis
    namespace: str
    """Empty for the whole cluster."""
    unseen: list[str]
    """What could not be read, in words."""


async def read_waits(client: Client, namespace: str | None, *, for_picture: bool = False) -> LiveWaits:
    """None stands for the whole cluster if the user may list it, and else for the context's namespace."""
    reader, scope = WaitReader(client, met_needs=for_picture), namespace or ""
    narrow_to = client.default_namespace if namespace is None else ""
    await reader.snapshot.read(_LISTED, scope, narrow_to)
    if not any(reader.snapshot.has_listed(kind, "/") for kind in FLUX_KINDS):
        scope = scope or narrow_to
    objects = [obj for obj in reader.context.cluster.all_objects() if scope in ("", namespace_of(obj.ref))]
    if not for_picture:
        kinds = {KUSTOMIZATION.name, *(obj.kind.name for obj in objects)}
        await reader.read_leftovers([Target(kind, f"{scope}/") for kind in sorted(kinds)])
    diagnosis = await reader.diagnose(objects, time.time())
    if not for_picture:
        await reader.read_pods(diagnosis)
    return LiveWaits(diagnosis, scope, reader.unread())


async def read_waits_of(client: Client, kind: Kind, ref: str) -> LiveWaits | None:
    """None if there is no such object."""
    reader = WaitReader(client)
    if (raw := await client.get(kind, ref)) is None:
        return None
    reader.snapshot.put(kind, raw)
    await reader.read_leftovers([Target(kind.name, ref)])
    diagnosis = await reader.diagnose(reader.context.cluster.all_objects(), time.time())
    await reader.read_pods(diagnosis)
    return LiveWaits(diagnosis, namespace_of(ref), reader.unread())


async def refs_named(client: Client, kind: Kind, name: str) -> list[str]:
    """The objects of that name in any namespace, or in Flux's own if the user may not list them all."""
    query = {"fieldSelector": f"metadata.name={name}"}
    with suppress(ApiError):
        return [ref_of(obj) async for obj in client.list(kind, query=query)]
    with suppress(ApiError):
        return [ref_of(obj) for obj in filter(None, [await client.get(kind, f"{FLUX_NAMESPACE}/{name}")])]
    return []


class WaitReader:
    """Fills `context`. What the user may not read goes into `context.hidden`."""

    def __init__(self, client: Client, *, met_needs: bool = False) -> None:
        """With `met_needs` it also reads the dependencies of ready objects, which a picture shows."""
        self._met_needs = met_needs
        self.snapshot = Snapshot(client, self._note)
        self.context = WaitContext(self.snapshot.cluster)
        self._client, self._slots = client, asyncio.Semaphore(_AT_ONCE)
        self._health = HealthReader(client)
        self._api_versions: dict[Target, str] = {}
        self._releasing: dict[Target, str] = {}
        """The HelmReleases that run or have failed, each with the namespace that it installs into."""
        self._asked: set[Target] = set()
        self._lacked: set[MissingKind] = set()
        self._workloads_left = _MOST_WORKLOADS

    def unread(self) -> list[str]:
        """In words."""
        objects = sorted(named(item) for item in self.context.hidden if isinstance(item, Target))
        return [*self.snapshot.unseen(), *objects, *sorted(self._health.unread)]

    async def read_leftovers(self, owners: list[Target]) -> None:
        """An owner with no name stands for all of its kind, in its namespace if it has one."""
        found = await self._health.terminating(list(map(_applied_by, owners)), namespace_of(owners[0].ref))
        for api_version, target, metadata in found:
            self._api_versions[target] = api_version
            self.context.leftovers[target] = owners_of(labels_of(metadata))
        self._asked.update(self.context.leftovers)
        await asyncio.gather(*map(self._read, self.context.leftovers))

    async def read_pods(self, diagnosis: WaitDiagnosis) -> None:
        now = time.time()
        reads = {
            root: self._health.with_pods(root.cause, root.cause.pods, now)
            for root in diagnosis.causes
            if root.cause.pods
        }
        diagnosis.revise(dict(zip(reads, await asyncio.gather(*reads.values()), strict=True)))

    async def diagnose(self, objects: list[FluxObject], now: float | None) -> WaitDiagnosis:
        """Read what the objects wait for, and find their root causes."""
        await asyncio.gather(self._follow(objects), self._read_controllers())
        await asyncio.gather(*map(self._read_served, list(self._lacked)))
        diagnosis = WaitDiagnosis(self.context, objects, now).run()
        # Other objects show a typo, who would apply a missing object, or what holds the workers.
        puzzling = [
            root
            for root in diagnosis.causes
            if root.cause.category in (Category.MISSING, Category.QUEUED)
            or root.cause.reason in _YOUNG_REASONS
        ]
        if not puzzling or self.snapshot.has_listed(APPLIER_KINDS[0], "/"):
            return diagnosis
        await self._list_namespace("")
        for namespace in {namespace_of(goal.target.ref) for root in puzzling for goal in root.goals}:
            await self._list_namespace(namespace)
        return WaitDiagnosis(self.context, objects, now).run()

    async def _read_controllers(self) -> None:
        try:
            async for deployment in self._client.list(DEPLOYMENT, FLUX_NAMESPACE):
                if (status := read_controller(deployment, _CONTROLLERS)).program:
                    self.context.controllers[name_of(ref_of(deployment))] = status
        except ApiError:
            self._health.unread["the Deployments of Flux's controllers"] = None

    async def _read_served(self, lacked: MissingKind) -> None:
        with suppress(ApiError):  # the advice then covers both cases
            self.context.served[lacked] = await self._health.served_as(lacked)

    async def _follow(self, objects: list[FluxObject]) -> None:
        """What an object waits for depends on what has been read, so every round asks each object again."""
        reached = {obj.target: obj for obj in objects}
        self._asked.update(reached)
        while wanted := [item for item in self._wanted(reached.values()) if item not in self._asked]:
            self._asked.update(wanted)
            await self._read_all(wanted)
            reached |= {item: obj for item in wanted if (obj := self.context.cluster.find(item))}
        releasing = [target for target in self._releasing if target in reached]
        await asyncio.gather(*map(self._read_release, releasing[:_MOST_RELEASES]))
        self._health.unread |= {f"the workloads of {target}": None for target in releasing[_MOST_RELEASES:]}

    async def _read_release(self, release: Target) -> None:
        """Helm may not name the workloads that it waits for, but their labels lead to them."""
        workloads = await self._health.read_workloads(self._releasing[release], _applied_by(release))
        self.context.health |= workloads
        self.context.inventories[release] = tuple(workloads)

    def _wanted(self, objects: Collection[FluxObject]) -> dict[Target, None]:
        """What Flux blames comes first, since only so many workloads are read."""
        return dict.fromkeys(chain(*map(unhealthy, objects), *map(self._wanted_by, objects)))

    def _wanted_by(self, obj: FluxObject) -> Iterator[Target]:
        context, source = self.context, self.context.source_of(obj)
        yield from obj.owners
        yield from filter(None, (obj.source, obj.artifact_source, source and source.repository))
        ready = state_of(obj, context) is State.READY
        if self._met_needs or not ready:
            yield from (Target(obj.kind.name, ref) for ref in obj.dependencies)
            yield from (item.target for item in obj.requirements)
        if ready:
            return
        if obj.inputs and (summarize(obj).wait is Wait.VALUES or not any(dependency_obstacles(obj, context))):
            yield from (item.target for item in obj.inputs)
        yield from context.inventories.get(obj.target, ())

    async def _read_all(self, targets: list[Target]) -> None:
        kinds = {target: kind for target in targets if (kind := self._kind_of(target)) in _LISTED}
        for scope in (lambda _: "", namespace_of):
            counts = Counter(
                (kind, scope(item.ref))
                for item, kind in kinds.items()
                if kind and not self.snapshot.has_listed(kind, item.ref)
            )
            await asyncio.gather(
                *(self.snapshot.add_list(*key) for key, count in counts.items() if count >= _WORTH_A_LIST)
            )
        await asyncio.gather(*map(self._read, targets))

    def _kind_of(self, target: Target) -> Kind | None:
        """None also for another project's kind of the same name, such as a cloud provider's Bucket."""
        kind, api_version = KINDS_BY_NAME.get(target.kind), self._api_versions.get(target)
        return None if kind and api_version and api_version.rpartition("/")[0] != kind.group else kind

    async def _read(self, target: Target) -> None:
        kind = self._kind_of(target)
        if kind and self.snapshot.has_listed(kind, target.ref):
            return
        is_other = kind not in (*_LISTED, CONFIG_MAP, SECRET)
        try:
            async with self._slots:
                if kind is None or is_other:
                    await self._read_workload(target)
                elif raw := namespace_of(target.ref) and await self._client.get(
                    kind, target.ref, metadata_only=kind not in _LISTED
                ):
                    self.snapshot.put(kind, raw)
        except ApiError as error:
            # Another project's API may be down, and that can be the very incident.
            if error.status != 403 and not is_other:
                raise
            self.context.hidden.add(target)

    async def _read_workload(self, target: Target) -> None:
        self._workloads_left -= 1
        if self._workloads_left < 0:
            self.context.hidden.add(target)
        elif api_version := self._api_versions.get(target) or _USUAL_API_VERSIONS.get(target.kind):
            self.context.health[target] = await self._health.read(api_version, target)

    async def _list_namespace(self, namespace: str) -> None:
        await asyncio.gather(*(self.snapshot.add_list(kind, namespace) for kind in _LISTED))

    def _note(self, kind: Kind, raw: Json) -> None:
        target = Target(kind.name, ref_of(raw))
        if kind in SOURCE_KINDS:
            self.context.sources.setdefault(target, read_source(kind, raw))
        elif kind not in APPLIER_KINDS:
            self.context.configs[target] = read_config(raw)
        elif obj := self.context.cluster.find(target):
            summary = summarize(obj)
            self._lacked.update(item for item in summary.causes if isinstance(item, MissingKind))
            releasing = summary.running or obj.progress.says("Released", "False")
            if releasing and kind == HELM_RELEASE and not (obj.remote or obj.terminating):
                self._releasing[target] = text(raw, "spec", "targetNamespace") or namespace_of(obj.ref)
            if obj.progress.says("Ready", "False") or obj.progress.says("Released", "False"):
                obj.progress = with_long_messages(obj.progress, mapping(raw, "status"))
            self._api_versions |= {item.target: item.api_version for item in obj.requirements}
            self._note_checked(obj, raw)

    def _note_checked(self, obj: FluxObject, raw: Json) -> None:
        """A failure's message names what is unready. During a run, only the inventory can."""
        is_deleting = obj.terminating and not obj.remote
        if not (is_deleting or is_checking_health(obj) or unhealthy(obj)):
            return
        checked = checked_objects(raw)
        self._api_versions |= checked
        if is_deleting or summarize(obj).running:
            listed = checked if is_deleting or obj.waits or obj.steps else obj.health_checks
            self.context.inventories[obj.target] = tuple(
                item for item in listed if item.kind not in READY_AT_ONCE
            )


def _applied_by(owner: Target) -> str:
    """A label selector."""
    prefix, parts = (
        OWNER_LABELS[owner.kind],
        {"namespace": namespace_of(owner.ref), "name": name_of(owner.ref)},
    )
    # No label can hold a longer name.
    return ",".join(
        f"{prefix}/{key}" + f"={value[:63].rstrip('-.')}" * bool(value) for key, value in parts.items()
    )
