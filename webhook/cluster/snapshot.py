"""Reading a cluster once, with the user's own rights, into the index that a replica's cache also fills."""

import asyncio
from collections.abc import Callable, Collection, Iterable

from webhook.cluster.client import ApiError, Client
from webhook.kinds import FLUX_KINDS
from webhook.model.kinds import POLICY, Kind
from webhook.model.kube.raw import Json, namespace_of, ref_of
from webhook.model.names import POLICY_NAME
from webhook.model.objects import Target
from webhook.rules.graph.index import INDEXED_KINDS, index_of
from webhook.rules.policy import PolicyInForce, policy_in_force

ALL_KINDS = (*INDEXED_KINDS, POLICY)

OnObject = Callable[[Kind, Json], None]


class Snapshot:
    """What has been read, and what was forbidden. The empty namespace stands for all of them."""

    def __init__(self, client: Client, on_object: OnObject | None = None) -> None:
        """`on_object` is given each object once the index has it, for the fields that the index drops."""
        self.cluster = index_of()
        self.stored_policy: Json | None = None
        self.narrowed: dict[Kind, str] = {}
        """The kinds that could be listed in one namespace only."""
        self.refused: dict[Kind, ApiError] = {}
        """The kinds that could not be read at all."""
        self._client, self._on_object = client, on_object
        self._lists: dict[tuple[Kind, str], ApiError | None] = {}

    @property
    def policy(self) -> PolicyInForce:
        return policy_in_force(self.stored_policy)

    def unseen(self, kinds: Iterable[Kind] = INDEXED_KINDS) -> list[str]:
        """What could not be read, in words."""
        return [
            f"{kind}s" if kind in self.refused else f"{kind}s outside {self.narrowed[kind]}"
            for kind in kinds
            if kind in self.refused or kind in self.narrowed
        ]

    def has_listed(self, kind: Kind, ref: str) -> bool:
        """Whether a list has shown if there is such an object."""
        scopes = ((kind, ""), (kind, namespace_of(ref)))
        return any(scope in self._lists and self._lists[scope] is None for scope in scopes)

    def put(self, kind: Kind, raw: Json) -> None:
        """The first copy of an object stays, since a newer one might wait for something that was not read."""
        if self.cluster.find(Target(kind.name, ref_of(raw))):
            return
        if kind in INDEXED_KINDS:
            self.cluster.put(kind, raw)
        if self._on_object:
            self._on_object(kind, raw)

    async def add_list(self, kind: Kind, namespace: str) -> ApiError | None:
        """Returns the refusal, if it is forbidden. No list is asked for twice."""
        if self.has_listed(kind, f"{namespace}/") or (kind, namespace) in self._lists:
            return self._lists.get((kind, namespace))
        try:
            async for raw in self._client.list(kind, namespace):
                self.put(kind, raw)
        except ApiError as error:
            self._lists[kind, namespace] = _forbidden(error)
        else:
            self._lists[kind, namespace] = None
        return self._lists[kind, namespace]

    async def read(
        self, kinds: Iterable[Kind], namespace: str = "", narrow_to: str = "", required: Collection[Kind] = ()
    ) -> None:
        """See `read_snapshot`."""
        await asyncio.gather(*(self._read_kind(kind, namespace, narrow_to) for kind in kinds))
        is_shut_out = all(kind in self.refused for kind in FLUX_KINDS) and not self.cluster.refs()
        for kind in FLUX_KINDS if is_shut_out else required:
            if kind in self.refused:
                raise self.refused[kind]

    async def _read_kind(self, kind: Kind, namespace: str, narrow_to: str) -> None:
        refusal = await (self._add_policy() if kind == POLICY else self.add_list(kind, namespace))
        if refusal and narrow_to and kind != POLICY and not (refusal := await self.add_list(kind, narrow_to)):
            self.narrowed[kind] = narrow_to
        if refusal:
            self.refused[kind] = refusal

    async def _add_policy(self) -> ApiError | None:
        try:
            self.stored_policy = await self._client.get(POLICY, f"/{POLICY_NAME}")
        except ApiError as error:
            return _forbidden(error)
        return None


async def read_snapshot(
    client: Client,
    kinds: Iterable[Kind] = ALL_KINDS,
    *,
    namespace: str = "",
    narrow_to: str = "",
    required: Collection[Kind] = (),
    on_object: OnObject | None = None,
) -> Snapshot:
    """A kind that the user may not list in `namespace` is listed in `narrow_to`, if that is given.

    Raises the refusal if a `required` kind could not be read even so, or if nothing could.
    """
    snapshot = Snapshot(client, on_object)
    await snapshot.read(kinds, namespace, narrow_to, required)
    return snapshot


def _forbidden(error: ApiError) -> ApiError:
    if error.status != 403:
        raise error
    return error
