"""Who may yet adopt what a Kustomization prunes: those of its peers that have not applied the change.

A peer reads the same source, or is applied by one that does.
"""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.names import PRUNE_HOOK, Mode
from webhook.model.objects import FluxObject, Target
from webhook.model.stored.deferred import Deferral
from webhook.model.stored.hold import hold_of, mark_of, read_allowance
from webhook.rules.holds.context import has_new_spec
from webhook.rules.holds.exemptions import has_worked
from webhook.rules.holds.plan import can_hold
from webhook.rules.holds.restrictions import closure_at, restrictions_of
from webhook.rules.prunes.context import FirstFailure, PruneContext, entry_of, is_user_suspended
from webhook.rules.waits.summary import DEPENDENCY_NOT_READY, current, is_failing, summarize
from webhook.rules.waits.waiting import edge_modes, is_behind, passes

HEALTH_CHECKS = "Running health checks for revision "
PRUNE_FAILED = "PruneFailed"
APPLIED_AND_PRUNED = ("ReconciliationSucceeded", "HealthCheckFailed", "HealthCheckCanceled")
# After any other failure, `lastAttemptedRevision` may still be that of an earlier run.
_NAME_THEIR_REVISION = (*APPLIED_AND_PRUNED, PRUNE_FAILED, "BuildFailed", "ReconciliationFailed")
# Before Flux 2.7 nothing tells when the owner last ran. What is younger than this then counts as new.
_WITHOUT_HISTORY = 3600


class Delay(IntEnum):
    """What keeps a peer, or one of its dependencies, from applying. The greatest counts."""

    NONE = 0
    SHUT = 1
    """Its window is shut, but it is not held yet, and may be exempt."""
    HELD = 2
    STUCK = 3
    """It was suspended or failing before the change, and still is."""


class PendingPeer(NamedTuple):
    obj: FluxObject
    delay: Delay


def applied_revision(obj: FluxObject) -> str:
    """The revision at which it has applied its present spec, healthy or not."""
    status, ready, phase = obj.progress, current(obj, "Ready"), current(obj, "Reconciling")
    if hold_of(obj):
        return "" if has_new_spec(obj) else status.applied
    # After a success it is `applied` that counts, which Flux stores with the inventory, after the conditions.
    if ready and ready.status == "False" and ready.reason in (*APPLIED_AND_PRUNED, PRUNE_FAILED):
        return status.attempted
    if phase and phase.message.startswith(HEALTH_CHECKS):
        return status.attempted
    return status.applied if status.observed_generation == obj.generation else ""


def has_applied_since(obj: FluxObject, deferral: Deferral) -> bool:
    """A run that began after the one that pruned had that revision or a later one."""
    status, ready, hold = obj.progress, obj.progress.condition("Ready"), hold_of(obj)
    if hold and has_new_spec(obj):
        return False
    ended = ready.since if ready and ready.reason in APPLIED_AND_PRUNED else status.last_success
    began = ended - status.last_run_seconds if ended and status.last_run_seconds is not None else 0
    return began > deferral.since + 1 or applied_revision(obj) == deferral.revision != ""


def pending_peers(context: PruneContext, owner: FluxObject, excused: tuple[str, ...]) -> list[PendingPeer]:
    """Those that are worth waiting for. Among them are HelmReleases that have yet to try their install."""
    key = ("peers", owner.ref, excused)
    if key not in context.memo:
        behind = [obj for obj in _family(context, owner) if _is_behind(context, obj, owner)]
        behind += [owner] if owner.target not in context.leaving and _lacks_a_child(context, owner) else []
        delays = _delays(context, _with_dependencies(context, behind), owner, frozenset(excused))
        peers = (PendingPeer(obj, delays[entry_of(obj)]) for obj in behind)
        context.memo[key] = [
            peer for peer in peers if peer.delay is not Delay.STUCK or summarize(peer.obj).running
        ]
    found: list[PendingPeer] = context.memo[key]
    return found


def note_failure(failing: dict[str, FirstFailure], obj: FluxObject, now: float) -> None:
    """Keeps `PruneContext.failing`. `now` is zero for an object that is seen for the first time."""
    ready = obj.progress.condition("Ready")
    if ready is None or ready.status == "True":
        failing.pop(obj.ref, None)
    elif obj.ref not in failing and is_failing(obj) and ready.reason != PRUNE_FAILED:
        revision = obj.progress.attempted if ready.reason in _NAME_THEIR_REVISION else ""
        failing[obj.ref] = FirstFailure(now, revision)


def note_outage(unjudged: set[str], obj: FluxObject) -> None:
    """Keeps `PruneContext.unjudged`, since the next run begins by overwriting the failure."""
    ready = obj.progress.condition("Ready")
    if ready is None or obj.suspended:
        unjudged.discard(obj.ref)
    elif ready.status != "Unknown":
        is_outage = ready.reason == PRUNE_FAILED and f'calling webhook "{PRUNE_HOOK}"' in ready.message
        (unjudged.add if is_outage else unjudged.discard)(obj.ref)


def excusable(context: PruneContext, owner: FluxObject) -> tuple[str, ...]:
    """Call it in the run that prunes, while the owner's status still tells of its run before the change."""
    if (key := ("excusable", owner.ref)) not in context.memo:
        related = _with_dependencies(context, _family(context, owner))
        context.memo[key] = tuple(
            sorted(entry_of(obj) for obj in related if _was_in_trouble(context, obj, owner))
        )
    excused: tuple[str, ...] = context.memo[key]
    return excused


def _was_in_trouble(context: PruneContext, obj: FluxObject, owner: FluxObject) -> bool:
    """In doubt it was not, and is waited for."""
    status, first = owner.progress, context.failing.get(obj.ref) if obj.kind == KUSTOMIZATION else None
    if first and first.revision and first.revision == status.applied != status.attempted:
        return True
    ended = status.last_success or context.now - _WITHOUT_HISTORY
    began = ended - (status.last_run_seconds or 0) - 1
    if (obj.created or 0) >= began:
        return is_user_suspended(obj) and bool(status.applied) and obj.progress.applied == status.applied
    if is_user_suspended(obj):
        return True
    if obj.kind == HELM_RELEASE:
        return _is_behind(context, obj, owner)
    if not (first or is_failing(obj) or any(ref not in context.kustomizations for ref in obj.dependencies)):
        return False
    kept_up = bool(obj.progress.applied) and obj.progress.applied == status.applied
    failed_lately = first and first.time > (ended + context.now) / 2
    return not (kept_up or failed_lately)


def _family(context: PruneContext, owner: FluxObject) -> list[FluxObject]:
    found = {obj.target: obj for obj in context.kustomizations.values() if obj.source == owner.source}
    for obj in (parents := list(found.values())):  # the list grows meanwhile
        for child in context.cluster.children(obj.target):
            if child.target not in found and child.kind in context.cluster:
                found[child.target] = child
                parents.append(child)
    return [obj for target, obj in found.items() if target != owner.target and target not in context.leaving]


def _is_behind(context: PruneContext, obj: FluxObject, owner: FluxObject) -> bool:
    if obj.kind == HELM_RELEASE:
        return not (obj.progress.release_digest or obj.progress.installed or summarize(obj).failed)
    revision = "" if _lacks_a_child(context, obj) else applied_revision(obj)
    return not revision or (obj.source == owner.source and revision not in _revisions(context, owner))


def _lacks_a_child(context: PruneContext, obj: FluxObject) -> bool:
    """After a revert, one of its children may be back in Git, and yet be gone, going or suspended by us."""
    is_running = obj.progress.says("Ready", "Unknown")
    for target in map(Target._make, obj.footprint.children):
        child, prune = context.cluster.find(target), context.flux_prunes.get(target)
        is_missing = child is None or (child.terminating and prune is not None)
        if prune and prune.owner is obj:
            is_missing = prune.may_be_back or (is_missing and not is_running)  # it may just have deleted it
        if is_missing:
            return True
    return False


def _revisions(context: PruneContext, owner: FluxObject) -> tuple[str, str]:
    """The owner's, and the source's latest."""
    attempted = owner.progress.attempted
    return attempted, (context.revisions.get(owner.source) if owner.source else "") or attempted


def _with_dependencies(context: PruneContext, objects: Iterable[FluxObject]) -> list[FluxObject]:
    found = {obj.target: obj for obj in objects}
    for obj in (listed := list(found.values())):  # the list grows meanwhile
        for other in filter(None, map(context.cluster[obj.kind].objects.get, obj.dependencies)):
            if other.target not in found:
                found[other.target] = other
                listed.append(other)
    return listed


def _delays(
    context: PruneContext, related: list[FluxObject], owner: FluxObject, excused: frozenset[str]
) -> dict[str, Delay]:
    revision, may_hold = _revisions(context, owner)[1], can_hold(context.policy.spec, context.now)
    delays: dict[str, Delay] = {}
    blocks: dict[str, list[FluxObject]] = {}
    for obj in related:
        own = _hold_on(context, obj, may_hold=may_hold)
        is_stuck = entry_of(obj) in excused and _is_stuck(context, obj, owner)
        delays[entry_of(obj)] = Delay.STUCK if is_stuck else own
        for other in _obstacles(context, obj, revision if obj.source == owner.source else ""):
            blocks.setdefault(entry_of(other), []).append(obj)
    for entry in (delayed := [entry for entry, delay in delays.items() if delay]):  # this one too
        for obj in blocks.get(entry, ()):
            if delays[entry_of(obj)] < delays[entry]:
                delays[entry_of(obj)] = delays[entry]
                delayed.append(entry_of(obj))
    return delays


def _obstacles(context: PruneContext, obj: FluxObject, revision: str) -> Iterator[FluxObject]:
    for ref, mode in edge_modes(obj).items():
        other = context.cluster[obj.kind].objects.get(ref)
        if (
            other
            and mode
            and (not passes(mode, other) or (mode is Mode.STRICT and is_behind(other, obj, revision)))
        ):
            yield other


def _is_stuck(context: PruneContext, obj: FluxObject, owner: FluxObject) -> bool:
    """It still gets one try at the change, which may be what mends it."""
    if is_user_suspended(obj) or obj.kind != KUSTOMIZATION:
        return True
    if any(ref not in context.kustomizations for ref in obj.dependencies):
        return True
    ready = obj.progress.condition("Ready")
    has_tried = obj.source != owner.source or obj.progress.attempted in _revisions(context, owner)
    tells = ready and ready.reason in (*_NAME_THEIR_REVISION, DEPENDENCY_NOT_READY) and not hold_of(obj)
    return (is_failing(obj) or obj.ref in context.failing) and (has_tried or not tells)


def _hold_on(context: PruneContext, obj: FluxObject, *, may_hold: bool) -> Delay:
    now, policy = context.now, context.policy.spec
    hold, mark, allowance = hold_of(obj), mark_of(obj), read_allowance(obj.annotations)
    if hold and hold.pruned:
        return Delay.NONE
    if (allowance and now < allowance.until) or context.is_handing_back:
        return Delay.SHUT if hold else Delay.NONE
    if hold:
        lasts = hold.waiting or ((hold.window or hold.freeze) and (hold.until is None or now < hold.until))
        return Delay.HELD if lasts else Delay.SHUT
    if mark and mark.time <= now:
        return Delay.HELD
    if not (may_hold and has_worked(obj)):
        return Delay.NONE
    restrictions = restrictions_of(obj, context.cluster, policy, now)
    if restrictions not in context.memo:
        context.memo[restrictions] = closure_at(restrictions, policy, now)
    return Delay.SHUT if context.memo[restrictions] else Delay.NONE
