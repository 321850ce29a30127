"""A provider gets its window only after its first export.

Outside its window a new provider is Ready with no inputs, and its ResourceSet then prunes the workload.
Forcing the first run does not help: Flux Operator uses the request up when it adds its finalizer.
"""

from webhook.model import names
from webhook.model.digests import digest
from webhook.model.kube.raw import Json, annotations_of, integer, text
from webhook.model.stored.injected import InjectedRecord
from webhook.rules.inject.draft import Draft

FIRST_EXPORT = "fluxward-first-export"
"""Each reconcile request that fluxward puts on a provider starts with this."""


def has_exported(provider: Json | None) -> bool:
    """`status.exportedInputs` would not do, as it is absent when a provider rightly has no inputs."""
    return bool(text(provider, "status", "lastExportedRevision"))


def awaits_export(provider: Json) -> bool:
    """Whether fluxward is keeping its schedule back."""
    return InjectedRecord.of(annotations_of(provider)).awaits_export


def force_one_run(draft: Draft, old: Json) -> None:
    """The schedule raises the generation, and a `ready: true` dependent waits for a run at that generation.

    Flux Operator forces a run when both annotations have one value that it has not handled yet.
    """
    requested = text(draft.annotations, names.REQUESTED_AT)
    if not requested or requested == text(annotations_of(old), names.REQUESTED_AT):
        # With the uid, as a restored copy has already handled the request that the original got.
        unique = digest([text(old, "metadata", "uid"), integer(old, "metadata", "generation")])
        requested = f"{FIRST_EXPORT}-{unique}"
    draft.annotations[names.REQUESTED_AT] = draft.annotations[names.FORCE_AT] = requested
    draft.record.force_at = requested
