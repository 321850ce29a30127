"""The record in the annotation `fluxward.io/deferred`: what a Kustomization would have pruned by now.

It is JSON on one line. Objects with the same facts share a group, since one commit can remove thousands.
"""

from collections.abc import Mapping
from functools import lru_cache
from types import MappingProxyType
from typing import NamedTuple

from webhook.model import names
from webhook.model.kube.duration import format_time
from webhook.model.kube.jsontext import parse_json_object
from webhook.model.kube.raw import Json, entries, integer, text
from webhook.model.stored.hold import encode_record, read_time

# An object's annotations may have 256 KiB in all.
LARGEST_RECORD = 200_000
UNSIGNED = "someone with the verb bypass"
"""In `approved_by`, until the hold hook has put the user's name there."""


class Deferral(NamedTuple):
    version: str
    """The object's API version, as the inventory has it."""
    since: float
    """When the run began that first wanted to prune it."""
    revision: str = ""
    """The owner's latest revision at which it is known to have left the build."""
    wish: str = ""
    """Its annotation `fluxward.io/prune`."""
    has_finalizers: bool = False
    """It is a custom resource that its operator must clean up."""
    held: bool = False
    """A hold is or was among the reasons, so it is guarded whatever the policy's `prune.guard` says."""
    excused: tuple[str, ...] = ()
    """The Kustomizations and HelmReleases that were suspended or failing before this change."""
    approved_by: str = ""
    returns: int = 0
    """How often it has been put back in the inventory since Flux last tried to delete it."""
    deleted: float | None = None
    """When it was deleted, if it is still here because of its finalizers."""


Record = Mapping[str, Deferral]
"""By the object's id in the inventory."""


def read_deferred(annotations: Json) -> Record:
    return _decode(text(annotations, names.DEFERRED))


def encode_deferred(record: Record) -> str | None:
    """None for an empty record, which is not stored."""
    groups: dict[Deferral, list[str]] = {}
    for entry, deferral in sorted(record.items()):
        groups.setdefault(deferral, []).append(entry)
    encoded = ",".join(
        encode_record(
            since=format_time(item.since),
            revision=item.revision,
            prune=item.wish,
            finalizers=item.has_finalizers,
            held=item.held,
            excused=item.excused,
            approvedBy=item.approved_by,
            returns=item.returns,
            deleted=item.deleted and format_time(item.deleted),
            v=item.version,
            objects=objects,
        )
        for item, objects in groups.items()
    )
    return f'{{"groups":[{encoded}]}}' if groups else None


@lru_cache(maxsize=256)
def _decode(value: str) -> Record:
    record: dict[str, Deferral] = {}
    for group in entries(parse_json_object(value), "groups"):
        deferral = Deferral(
            version=text(group, "v"),
            since=read_time(group, "since") or 0,
            revision=text(group, "revision"),
            wish=text(group, "prune"),
            has_finalizers=group.get("finalizers") is True,
            held=group.get("held") is True,
            excused=_strings(group, "excused"),
            approved_by=text(group, "approvedBy"),
            returns=integer(group, "returns"),
            deleted=read_time(group, "deleted"),
        )
        record |= dict.fromkeys(_strings(group, "objects"), deferral)
    return MappingProxyType(record)


def _strings(group: Json, key: str) -> tuple[str, ...]:
    listed = group.get(key)
    return tuple(map(str, listed)) if isinstance(listed, list) else ()
