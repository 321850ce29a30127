"""What there is to uninstall: our own objects, in any variant, and our fields on other objects."""

import asyncio
from collections.abc import Iterable
from typing import NamedTuple

from webhook.cluster.client import ApiError, Client
from webhook.cluster.lease import LEASE_NAME
from webhook.cluster.ledger.store import LEDGER_NAME
from webhook.cluster.native_policies import NATIVE_KINDS
from webhook.errors import FluxwardError
from webhook.kinds import APPLIER_KINDS, SPECS, read_applier
from webhook.model import kinds
from webhook.model.kinds import Kind
from webhook.model.kube.raw import (
    Json,
    dig,
    entries,
    labels_of,
    name_of,
    namespace_of,
    ref_of,
    text,
)
from webhook.model.names import NAMESPACE
from webhook.model.objects import owner_of
from webhook.rules.inject.uninject import UninjectStep, next_step
from webhook.rules.status.native import POLICY_NAMES

_NAME = "fluxward"
_RBAC = "rbac.authorization.k8s.io"


def _kind(group: str, name: str) -> Kind:
    return Kind(group, name, f"{name.lower()}s".replace("policys", "policies"))


_BINDING = _kind(_RBAC, "ClusterRoleBinding")
# `{}` stands for our namespace. Without its bindings, a replica that is still draining can write nothing. The
# cluster's goes first, as a leader whose switched-off hooks are deleted could begin to hold again. The hooks
# go before the Deployment, or one that fails closed would be left with no server.
_RUNNING = (
    (_BINDING, "/fluxward"),
    (kinds.VALIDATING_HOOKS, "/fluxward"),
    (kinds.MUTATING_HOOKS, "/fluxward"),
    *((kind, f"/{name}") for kind in NATIVE_KINDS for name in POLICY_NAMES),
    (kinds.DEPLOYMENT, "{}/fluxward"),
    (_kind(_RBAC, "RoleBinding"), "{}/fluxward"),
)
_MADE_BY_REPLICAS = (
    (kinds.SECRET, "{}/fluxward-tls"),
    (kinds.CONFIG_MAP, "{}/" + LEDGER_NAME),
    (kinds.LEASE, "{}/" + LEASE_NAME),
)
# Helm leaves these behind if the chart's Job fails.
_UNINSTALL_JOB = (
    (_kind("batch", "Job"), "{}/fluxward-uninstall"),
    (_kind("networking.k8s.io", "NetworkPolicy"), "{}/fluxward-uninstall"),
    *((_kind(_RBAC, kind), "/fluxward-uninstall") for kind in ("ClusterRoleBinding", "ClusterRole")),
    *((_kind(_RBAC, kind), "{}/fluxward-uninstall") for kind in ("RoleBinding", "Role")),
    (_kind("", "ServiceAccount"), "{}/fluxward-uninstall"),
)
_REST = (
    *_UNINSTALL_JOB,
    (kinds.SERVICE, "{}/fluxward"),
    (_kind("policy", "PodDisruptionBudget"), "{}/fluxward"),
    (_kind("networking.k8s.io", "NetworkPolicy"), "{}/fluxward"),
    (_kind("flowcontrol.apiserver.k8s.io", "FlowSchema"), "/fluxward"),
    (_kind("monitoring.coreos.com", "PodMonitor"), "{}/fluxward"),
    (_kind("monitoring.coreos.com", "PrometheusRule"), "{}/fluxward"),
    (kinds.CONFIG_MAP, "{}/fluxward-dashboard"),
    (_kind("cert-manager.io", "Certificate"), "{}/fluxward"),
    (_kind("cert-manager.io", "Issuer"), "{}/fluxward"),
    *_MADE_BY_REPLICAS,
    (_kind(_RBAC, "Role"), "{}/fluxward"),
    (_kind(_RBAC, "ClusterRole"), "/fluxward"),
    (_kind("", "ServiceAccount"), "{}/fluxward"),
)
# Ours where cert-manager made it from our Certificate, which labels it. Otherwise it is the user's.
_MOUNTED_SECRET = "{}/fluxward-serving-cert"
# What Kubernetes itself puts in a namespace, by resource or by resource and name.
_MADE_BY_KUBERNETES = ("events", "endpoints", "serviceaccounts/default", "configmaps/kube-root-ca.crt")


class Part(NamedTuple):
    kind: Kind
    ref: str
    obj: Json

    def __str__(self) -> str:
        return f"{self.kind} {self.ref.removeprefix('/')}"


class Owner(NamedTuple):
    """The Flux object that applies a part."""

    kind: Kind
    ref: str
    suspended: bool


class Installation:
    def __init__(self, client: Client, namespace: str) -> None:
        self._client, self._namespace = client, namespace

    async def running(self) -> list[Part]:
        """The parts that make fluxward act, in the order in which to delete them."""
        parts = await self._find(*_RUNNING)
        for subject in (
            item for part in parts if part.kind == _BINDING for item in entries(part.obj, "subjects")
        ):
            if subject.get("name") == _NAME and (home := subject.get("namespace")) != self._namespace:
                raise FluxwardError(f"fluxward runs in the namespace {home}. Add --namespace {home}.")
        return parts

    def before_helm(self) -> list[Part]:
        """What the chart's Job deletes, in order. It may not read them, so some may not exist."""
        return [Part(kind, ref.format(self._namespace), {}) for kind, ref in (*_RUNNING, *_MADE_BY_REPLICAS)]

    async def rest(self) -> list[Part]:
        mounted = [
            part for part in await self._find((kinds.SECRET, _MOUNTED_SECRET)) if _is_labelled(part.obj)
        ]
        policies = [Part(kinds.POLICY, ref_of(obj), obj) async for obj in self._client.list(kinds.POLICY)]
        crd = await self._find((kinds.CRD, f"/{kinds.POLICY.crd_name}"))
        return [*await self._find(*_REST), *mounted, *policies, *crd]

    async def namespace(self, parts: list[Part]) -> tuple[Part | None, str]:
        """Our namespace, and why it must stay if it must. Deleting it deletes all that it holds."""
        found = await self._find((kinds.NAMESPACE_KIND, "/{}"))
        if not found or dig(found[0].obj, "metadata", "deletionTimestamp"):
            return None, ""
        part = found[0]
        if not _is_labelled(part.obj):
            return part, "our manifests did not make it"
        if (owner := await self.owner(part)) and not owner.suspended:
            return part, f"{owner.kind} {owner.ref} applies it"
        try:
            other = await self._other_occupant({f"{item.kind.plural}/{name_of(item.ref)}" for item in parts})
        except ApiError as error:
            return part, f"what else it holds is unknown: {error}"
        return part, other and f"it also holds {other}"

    async def owner(self, part: Part) -> Owner | None:
        for kind in APPLIER_KINDS:
            ref = owner_of(labels_of(part.obj), kind.name)
            if ref and (owner := await self._client.get(kind, ref)) and _lists(owner, part):
                return Owner(kind, ref, read_applier(kind, owner).suspended)
        return None

    async def delete(self, parts: list[Part]) -> None:
        for part in parts:
            try:
                await self._client.delete(part.kind, part.ref)
            except ApiError as error:
                if error.status != 404:
                    raise FluxwardError(
                        f"cannot delete {part}: {error}. Put that right, and run this again."
                    ) from None

    async def _find(self, *wanted: tuple[Kind, str]) -> list[Part]:
        parts = []
        for kind, pattern in wanted:
            ref = pattern.format(self._namespace)
            if obj := await self._client.get(kind, ref, metadata_only=kind != _BINDING):
                parts.append(Part(kind, ref, obj))
        return parts

    async def _other_occupant(self, ours: set[str]) -> str:
        for version in await self._client.preferred_versions():
            for resource in await self._client.resources(version):
                plural = resource["name"]
                if (
                    not resource["namespaced"]
                    or plural in _MADE_BY_KUBERNETES
                    or not {"list", "delete"} <= {*resource["verbs"]}
                ):
                    continue
                kind = Kind(version.rpartition("/")[0], resource["kind"], plural)
                async for page in self._client.pages(kind, self._namespace, metadata_only=True):
                    for obj in entries(page, "items"):
                        name = f"{plural}/{text(obj, 'metadata', 'name')}"
                        if name not in (*ours, *_MADE_BY_KUBERNETES) and not dig(
                            obj, "metadata", "ownerReferences"
                        ):
                            return f"{kind} {name_of(name)}"
        return ""


def namespace_of_install(configurations: Iterable[Json]) -> str:
    """Where the Service of the stored hooks is."""
    hooks = (hook for configuration in configurations for hook in entries(configuration, "webhooks"))
    return next(
        filter(None, (text(hook, "clientConfig", "service", "namespace") for hook in hooks)), NAMESPACE
    )


def _is_labelled(obj: Json) -> bool:
    return labels_of(obj).get("app.kubernetes.io/name") == _NAME


def _lists(owner: Json, part: Part) -> bool:
    """Flux's labels stay on an object that left Git and was not pruned. The inventory tells them apart."""
    if dig(owner, "status", "inventory") is None:
        return True
    key = "_".join([namespace_of(part.ref), name_of(part.ref), part.kind.group, part.kind.name])
    return any(entry.get("id") == key for entry in entries(owner, "status", "inventory", "entries"))


_MARKED_KINDS = tuple(kind for kind, spec in SPECS.items() if spec.injections or spec.woken)
_AT_ONCE = 8
# Two patches do it. The rest allow for conflicts, and for an API server that has not yet dropped our hook.
_MOST_PATCHES = 20


class Marked(NamedTuple):
    kind: Kind
    ref: str
    step: UninjectStep


class Cleanup:
    """Finds the objects that still carry something of ours, and patches it off."""

    def __init__(self, client: Client, *, keep_windows: bool) -> None:
        self._client, self._keep_windows = client, keep_windows
        self._turns = asyncio.Semaphore(_AT_ONCE)

    async def find(self) -> list[Marked]:
        return [
            Marked(kind, ref_of(obj), step)
            for kind in _MARKED_KINDS
            async for obj in self._client.list(kind)
            if (step := next_step(kind, obj, keep_windows=self._keep_windows))
        ]

    async def run(self) -> None:
        """Clean until a new list shows nothing. One object that cannot be written does not stop the rest."""
        failures: list[str] = []
        for _ in range(3):
            if not (marked := await self.find()):
                return
            outcomes = await asyncio.gather(*(self._clean(item.kind, item.ref) for item in marked))
            if failures := [outcome for outcome in outcomes if outcome]:
                break
        raise FluxwardError(
            "the server and the hooks are gone, but some objects still have our fields:\n  "
            + "\n  ".join(failures or ["something keeps putting them back"])
            + "\nPut that right, and run this again."
        )

    async def _clean(self, kind: Kind, ref: str) -> str:
        """Why it could not be cleaned, or an empty string."""
        async with self._turns:
            obj = None
            for attempt in range(_MOST_PATCHES):
                try:
                    obj = obj or await self._client.get(kind, ref)
                    if not (step := obj and next_step(kind, obj, keep_windows=self._keep_windows)):
                        return ""
                    await asyncio.sleep(0.2 if attempt > 2 else 0)
                    obj = await self._client.patch(kind, ref, step.patch)
                except ApiError as error:
                    if error.status not in (404, 409):
                        return f"{kind} {ref}: {error}"
                    obj = None
        return f"{kind} {ref}: it keeps changing"
