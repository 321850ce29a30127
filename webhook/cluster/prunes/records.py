"""Changing an owner's record of deferred prunes, by compare-and-swap."""

import asyncio
import logging
import time
from collections.abc import Callable

from webhook.cluster.client import ApiError, Client
from webhook.cluster.tasks import reporting_errors
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model import names
from webhook.model.kube.raw import annotations_of, text
from webhook.model.stored.deferred import (
    LARGEST_RECORD,
    UNSIGNED,
    Deferral,
    Record,
    encode_deferred,
    read_deferred,
)
from webhook.rules.prunes.context import Prune

log = logging.getLogger(__name__)

# Flux deletes one object at a time, and a write costs as much as the whole record and inventory.
# So notes are stored when the deletes pause.
_PAUSE, _LONGEST_GATHERING = 0.1, 10.0


async def edit_record(
    client: Client, owner: str, edit: Callable[[Record], Record], manager: str = ""
) -> Record:
    """Returns what is stored."""
    while obj := await client.get(KUSTOMIZATION, owner, metadata_only=True):
        record = read_deferred(annotations_of(obj))
        if (edited := edit(record)) == record:
            return record
        annotations = {names.DEFERRED: encode_deferred(edited)}
        metadata = {"resourceVersion": text(obj, "metadata", "resourceVersion"), "annotations": annotations}
        try:
            stored = await client.patch(KUSTOMIZATION, owner, {"metadata": metadata}, manager=manager)
        except ApiError as error:
            if error.status not in (404, 409):
                raise
        else:
            return read_deferred(annotations_of(stored))
    return {}


async def approve(client: Client, prunes: list[Prune]) -> list[str]:
    """Only these, all of one owner, and only if they have waited ever since. Returns who approved each."""
    shown = {prune.entry: prune.deferral.since for prune in prunes}

    def edit(record: Record) -> Record:
        still = (item for item in record.items() if shown.get(item[0]) == item[1].since)
        return {
            **record,
            **{entry: it._replace(approved_by=it.approved_by or UNSIGNED) for entry, it in still},
        }

    stored = await edit_record(client, prunes[0].owner.ref, edit, names.FIELD_MANAGER)
    return [it.approved_by for entry, it in stored.items() if shown.get(entry) == it.since and it.approved_by]


class RefusalNotes:
    """What the hook has seen, on its way into the owners' records."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._pending: dict[str, dict[str, Deferral | None]] = {}
        self._writers: dict[str, asyncio.Task[None]] = {}
        self._turn = asyncio.Lock()

    def add(self, owner: str, entry: str, note: Deferral | None) -> None:
        """None takes the entry out."""
        self._pending.setdefault(owner, {})[entry] = note
        if owner not in self._writers:
            self._writers[owner] = asyncio.create_task(self._write_later(owner))

    async def flush(self, owner: str) -> None:
        async with self._turn:
            if notes := dict(self._pending.get(owner, {})):
                await edit_record(self._client, owner, lambda record: _with_notes(owner, record, notes))
                left = {
                    entry: note
                    for entry, note in self._pending[owner].items()
                    if (entry, note) not in notes.items()
                }
                self._pending[owner] = left

    async def _write_later(self, owner: str) -> None:
        while self._pending[owner]:
            count, deadline = 0, time.monotonic() + _LONGEST_GATHERING
            while count != len(self._pending[owner]) and time.monotonic() < deadline:
                count = len(self._pending[owner])
                await asyncio.sleep(_PAUSE)
            with reporting_errors("prunes"):
                await self.flush(owner)
                continue
            await asyncio.sleep(1)
        del self._pending[owner], self._writers[owner]


def _with_notes(owner: str, record: Record, notes: dict[str, Deferral | None]) -> Record:
    """An approval that came meanwhile stays."""
    edited = dict(record)
    for entry, note in notes.items():
        if note is None:
            edited.pop(entry, None)
        else:
            edited[entry] = note._replace(approved_by=record.get(entry, note).approved_by or note.approved_by)
    if len(encode_deferred(edited) or "") <= LARGEST_RECORD:
        return edited
    log.warning("Kustomization %s has more deferred prunes than its record can take", owner)
    return {entry: deferral for entry, deferral in edited.items() if entry in record}
