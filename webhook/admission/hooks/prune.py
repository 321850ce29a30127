"""The prune hooks: kustomize-controller's DELETE. rules/prunes/ says which of them wait.

They have rules only while the policy guards prunes, something is held, or a window is about to shut.
"""

import asyncio
import time
from dataclasses import dataclass, field
from typing import ClassVar

from cachetools import TTLCache

from webhook.admission.hook import ANY_KIND, AdmissionHook, FailurePolicy, Match, Services
from webhook.admission.write import CannotJudge, Verdict, Write
from webhook.cluster.client import ApiError
from webhook.cluster.prunes.records import RefusalNotes
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model import names
from webhook.model.findings import plain
from webhook.model.objects import OWNER_LABELS, ApiKind, FluxObject
from webhook.rules.prunes.context import record_of
from webhook.rules.prunes.deletes import (
    DeleteRequest,
    DeleteVerdict,
    bearing,
    is_pruning,
    is_worth_waiting,
    judge_delete,
    pruner_of,
    read_delete,
)
from webhook.server import metrics

# A refusal makes the owner fail for a moment. So the first one of a run waits this long for peers.
_PATIENCE = 3.0
_FRESH_FOR = 1.0
_MOST_OWNERS = 256


@dataclass
class _Sweep:
    """An owner's deletes of one kind. Flux sorts them by kind, so all that it did before has been read."""

    kind: ApiKind
    attempt: object
    read_at: float
    stored: set[object] = field(default_factory=set)
    """The `bearing` of each note that was stored before its delete was answered."""


class PruneHook(AdmissionHook):
    """Defers a prune. It sees each object that Flux deletes, Secrets too, and keeps only the name."""

    name = names.PRUNE_HOOK
    path = "/validate/prune"
    failure_policy = FailurePolicy.FAIL
    timeout = 10
    sees_secrets = True
    has_side_effects = True
    is_optional = True
    matches = (Match([ANY_KIND], ("DELETE",), scope="*"),)
    selectors: ClassVar = AdmissionHook.selectors | {
        "objectSelector": {
            "matchExpressions": [{"key": f"{OWNER_LABELS[KUSTOMIZATION.name]}/name", "operator": "Exists"}]
        }
    }
    conditions: ClassVar = {
        # A token of an account's own comes with extras, and an account that Flux impersonates has none.
        "by-kustomize-controller": """
            request.userInfo.username.endsWith('kustomize-controller')
            || request.userInfo.username.startsWith('system:serviceaccount:')
            && !request.userInfo.username.startsWith('system:serviceaccount:kube-system:')
            && !has(request.userInfo.extra)
        """,
        # helm-controller impersonates too, and a chart that adopts an object leaves the old owner's labels.
        # Helm fails an upgrade on a refused delete, so an outage could uninstall the release.
        "not-by-helm-controller": """
            request.userInfo.username.endsWith('kustomize-controller')
            || !('helm.toolkit.fluxcd.io/name' in oldObject.metadata.labels)
            || !has(oldObject.metadata.managedFields)
            || !oldObject.metadata.managedFields.exists(h, h.manager == 'helm-controller'
            && oldObject.metadata.managedFields.all(k,
            k.manager != 'kustomize-controller' || k.time <= h.time))
        """,
        "not-a-dry-run": "!request.dryRun",
        "not-forced": """
            !(has(oldObject.metadata.annotations)
            && 'kustomize.toolkit.fluxcd.io/force' in oldObject.metadata.annotations
            && oldObject.metadata.annotations['kustomize.toolkit.fluxcd.io/force'].lowerAscii() == 'enabled')
        """,
    }

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._prunes, self._notes = services.prunes, RefusalNotes(services.client)
        self._runs: TTLCache[str, _Sweep] = TTLCache(_MOST_OWNERS, 60)
        self._has_waited: TTLCache[tuple[str, str], None] = TTLCache(_MOST_OWNERS, 60)
        self._waiting = asyncio.Lock()

    def is_wanted(self) -> bool | None:
        """Before Flux 2.9 a refused prune is forgotten, so an outage of ours must refuse none."""
        suits = self.services.cache.keeps_refused_prunes == self.can_refuse_writes()
        return suits and self._prunes.is_hook_wanted()

    async def review(self, write: Write) -> Verdict:
        if write.dry_run or not self.is_enforcing(write):
            return Verdict()
        kind = ApiKind(write.request.kind.group, write.request.kind.kind)
        deletion = read_delete(kind, write.object)
        if not deletion.owner:
            return Verdict()
        try:
            async with asyncio.timeout(write.timeout):
                return await self._judge(kind, deletion, write.user)
        except (TimeoutError, ApiError):
            if not self.can_refuse_writes():
                return Verdict()
            raise CannotJudge("it could not read or record what the owner prunes") from None

    async def _judge(self, kind: ApiKind, deletion: DeleteRequest, user: str) -> Verdict:
        run = await self._caught_up(deletion.owner, kind)
        owner = pruner_of(self._prunes.recent_context(), deletion, user)
        if owner is None:
            return Verdict()
        waits, note = verdict = await self._verdict(owner, deletion)
        if note != record_of(owner).get(deletion.entry):
            self._notes.add(owner.ref, deletion.entry, note)
            # Another replica may get the owner's later deletes.
            is_news = (effect := bearing(deletion, verdict)) not in run.stored
            if note and (note.wish or note.returns or is_news or not self.can_refuse_writes()):
                await self._notes.flush(owner.ref)
                run.stored.add(effect)
        metrics.PRUNES.labels("deferred" if waits else "admitted").inc()
        if not waits:
            return Verdict()
        return Verdict(
            refusal=plain(
                f"fluxward defers this prune, which waits for {waits[0].text}. See `fluxward prunes`."
            )
        )

    async def _caught_up(self, owner: str, kind: ApiKind) -> _Sweep:
        """The owner may have made a new Kustomization a moment ago, which is to adopt this very object."""
        run = self._runs.get(owner)
        if run and run.kind == kind and time.monotonic() > run.read_at + _FRESH_FOR:
            await self._prunes.catch_up(owner)
            run.read_at = time.monotonic()
        if not (run and run.attempt and (run.kind, run.attempt) == (kind, self._attempt(owner))):
            await self._notes.flush(owner)
            await self._prunes.catch_up(owner)
            run = self._runs[owner] = _Sweep(kind, self._attempt(owner), time.monotonic())
        return run

    def _attempt(self, ref: str) -> object:
        """Each run stores a status before it deletes, and none while it does."""
        owner = self.services.cache.cluster[KUSTOMIZATION].objects.get(ref)
        return owner and is_pruning(owner) and (owner.generation, owner.progress)

    async def _verdict(self, owner: FluxObject, deletion: DeleteRequest) -> DeleteVerdict:
        verdict = judge_delete(self._prunes.recent_context(), owner, deletion)
        attempt = owner.ref, owner.progress.attempted

        def has_waited_enough() -> bool:
            nonlocal verdict
            verdict = judge_delete(context := self._prunes.recent_context(), owner, deletion)
            return not is_worth_waiting(context, owner, deletion, verdict)

        # Each wait takes one of the workers that the peers need.
        if verdict.waits and attempt not in self._has_waited and not self._waiting.locked():
            self._has_waited[attempt] = None
            async with self._waiting:
                await self.services.cache.watches[KUSTOMIZATION].changed.until(has_waited_enough, _PATIENCE)
        return verdict


class OlderFluxPruneHook(PruneHook):
    """Takes its place before Flux 2.9, and fails open."""

    name = f"older-flux.{names.PRUNE_HOOK}"
    path = "/validate/older-flux-prune"
    failure_policy = FailurePolicy.IGNORE
