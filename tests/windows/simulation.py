"""One held object in memory, among everybody who writes to it: Git, a user, Flux and the leader.

The hold hook, the guard and the state machine are the real ones. Field ownership is modelled for
`spec.suspend` alone. The `wants_*` attributes say what the people meant, whatever our record says.
"""

import asyncio
import copy

import jsonpatch

from tests.support.direct import review
from tests.support.holds import NIGHT, status_of
from webhook.admission.hooks.hold import HoldHook
from webhook.admission.hooks.hold_guard import HoldGuardHook
from webhook.admission.write import CannotJudge, Write
from webhook.kinds.flux import read_object
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model import names
from webhook.model.kube.duration import format_time
from webhook.model.kube.raw import annotations_of, dig
from webhook.model.kube.review import AdmissionReview
from webhook.model.names import Action
from webhook.model.stored.hold import Allowance, stored_hold
from webhook.rules.graph.index import index_of
from webhook.rules.holds.context import Coverage, HoldContext
from webhook.rules.holds.deletion import FLUX_FINALIZER, would_orphan
from webhook.rules.holds.migration import without_migrations
from webhook.rules.holds.patch import RECORDS
from webhook.rules.holds.plan import plan_holds
from webhook.rules.holds.writes import keep_hold
from webhook.rules.policy import Policy, parse_policy
from webhook.rules.prunes.context import PruneContext
from webhook.rules.prunes.steps import next_step
from webhook.sandbox import samples

HOUR, DAY = 3600, 86400
MIDNIGHT = 1_772_409_600  # 2 March 2026
PARENT, FLUX = "kustomize-controller", "gotk-kustomize-controller"
ARMED = Coverage.of(
    [
        {
            "webhooks": [
                {"name": name, "rules": [{}], "clientConfig": {"caBundle": "x"}}
                for name in (names.HOLD_HOOK, names.HOLD_GUARD_HOOK, names.FENCE_HOOK)
            ]
        }
    ]
)
_FROZEN = (MIDNIGHT + 2 * DAY, MIDNIGHT + 4 * DAY)
_SPEC = {
    "windows": {"night": [{"cron": "0 1 * * *", "window": "8h"}]},
    "freezes": [{"name": "holidays", "from": "2026-03-04", "until": "2026-03-06", "timeZone": "UTC"}],
}
_POLICIES = {flag: Policy(parse_policy({"spec": _SPEC | {"auditOnly": flag}})) for flag in (False, True)}
_STATUSES = {}


class Simulation:
    def __init__(self, loop: asyncio.AbstractEventLoop):
        self._loop, self._version, self._decisions = loop, 0, {}
        self.now, self.up, self.audit_only = MIDNIGHT + 2 * HOUR, True, False
        self.stored, self.git, self.backup, self._cached = None, None, None, None
        self.installed = self.running = self.orphaned = self.was_suspended_while_deleted = False
        self.wants_by_hand = self.wants_from_git = False
        self.allowed_until = 0
        self.parent_reconciles()

    @property
    def suspended(self):
        return dig(self.stored, "spec", "suspend") is True

    @property
    def terminating(self):
        return bool(dig(self.stored, "metadata", "deletionTimestamp"))

    @property
    def shut(self):
        in_window = HOUR <= self.now % DAY < 9 * HOUR
        closed = not in_window or _FROZEN[0] <= self.now < _FROZEN[1]
        return closed and self.now >= self.allowed_until and not self.audit_only

    def parent_reconciles(self):
        """A dry run, and a real apply only if that shows drift."""
        if self.terminating:
            return
        new = copy.deepcopy(self.stored) or samples.kustomization("n/app", labels=NIGHT)
        owners = _owners(new)
        if self.git is None:
            if owners == {PARENT}:
                new["spec"].pop("suspend", None)
            owners -= {PARENT}
        else:
            owners = owners | {PARENT} if new["spec"].get("suspend") == self.git else {PARENT}
            new["spec"]["suspend"] = self.git
        _set_owners(new, owners)
        if (admitted := self._admit(new, PARENT)) is None:
            return
        if self.up or not stored_hold(self.stored or {}) or self.git:
            self.wants_from_git = self.git is True
        if self.stored is None or (admitted["spec"], annotations_of(admitted)) != (
            self.stored["spec"],
            annotations_of(self.stored),
        ):
            self._store(admitted)

    def flux_suspend(self):
        self.wants_by_hand |= self._patch({"spec": {"suspend": True}}, "")

    def suspensions_are_confirmed(self):
        if (hold := stored_hold(self.stored)) and hold.written_by:
            marks = {names.HELD: without_migrations(hold, 0).encode()}
            self._store(_merge(self.stored, {"metadata": {"annotations": marks}}))

    def flux_resume(self):
        if self.suspended and self._patch({"spec": {"suspend": None}}, ""):
            self.wants_by_hand = self.wants_from_git = False

    def edit_annotation(self, name, value):
        self._patch({"metadata": {"annotations": {name: value}}}, "kubectl-annotate")

    def allow(self):
        until = self.now + 2 * HOUR
        marks = {names.ALLOWED: Allowance(until, "incident").encode()}
        self._patch({"metadata": {"annotations": marks}}, names.FIELD_MANAGER, trusted=True)
        self.allowed_until = until

    def delete(self):
        if FLUX_FINALIZER in self.stored["metadata"].get("finalizers", []):
            self._store(self.stored | {"metadata": self.stored["metadata"] | {"deletionTimestamp": "now"}})

    def restore(self):
        new = copy.deepcopy(self.backup)
        new["metadata"] = {
            key: new["metadata"][key]
            for key in ("name", "namespace", "labels", "annotations")
            if key in new["metadata"]
        }
        new.pop("status", None)
        if admitted := self._admit(new, "velero"):
            self._store(admitted)

    def flux_finalizes(self, *, stale=False):
        """With `stale`, Flux's cache still has the deleted object as Flux last read it."""
        seen = self._cached = (stale and self._cached) or self.stored
        self.installed &= dig(seen, "spec", "suspend") is True
        self._patch({"metadata": {"finalizers": None}}, FLUX)
        if self.stored["metadata"].get("finalizers"):
            echo = {"lastHandledReconcileAt": annotations_of(seen).get(names.REQUESTED_AT)}
            self._store(_merge(self.stored, {"status": echo}))
            return
        self.orphaned, self.installed, self.running = self.installed, False, False
        self.stored, self._cached, self.allowed_until = None, None, 0

    def flux_reconciles(self, outcome):
        """`outcome` is how a run leaves it: `ready`, `waiting`, or still `health-checking`."""
        if self.terminating:
            self.flux_finalizes()
            return
        self._patch({"metadata": {"finalizers": [FLUX_FINALIZER]}}, FLUX)
        if not self.suspended or self.running:
            self.installed, self.running = True, outcome == "health-checking"
            status = _STATUSES.get(outcome) or _STATUSES.setdefault(outcome, status_of(self.stored, outcome))
            conditions = [
                item | {"lastTransitionTime": format_time(self.now)} for item in status["conditions"]
            ]
            self._store(self.stored | {"status": status | {"conditions": conditions}})

    def leader_plans(self):
        """Returns the write, which may be sent later, when its precondition no longer holds."""
        cluster = index_of([read_object(KUSTOMIZATION, self.stored)])
        context = HoldContext(cluster, _POLICIES[self.audit_only].spec, self.now, ARMED)
        self._decisions = plan_holds(context, self._decisions)
        if self.audit_only:
            self.allowed_until = 0
        if step := next_step(
            PruneContext(cluster, _POLICIES[self.audit_only], self.now), *cluster.all_objects()
        ):
            return step.patch
        return next((decision.patch(context) for decision in self._decisions.values()), None)

    def leader_writes(self, patch):
        if (
            patch
            and self.stored
            and patch["metadata"]["resourceVersion"] == self.stored["metadata"]["resourceVersion"]
        ):
            self._store(self._merged(patch, names.FIELD_MANAGER))

    def leader_changes(self):
        self._decisions = {}

    def _patch(self, patch, manager, *, trusted=False):
        admitted = self._admit(self._merged(patch, manager or "flux"), manager, trusted=trusted)
        return admitted is not None and self._store(admitted)

    def _merged(self, patch, manager):
        new = _merge(self.stored, patch)
        if dig(new, "spec", "suspend") != dig(self.stored, "spec", "suspend"):
            _set_owners(new, {manager} if "suspend" in new["spec"] else set())
        return new

    def _admit(self, new, manager, *, trusted=False):
        """The object as it would be stored, or None if the write is refused."""
        if self.up:
            new = jsonpatch.apply_patch(new, self._review(HoldHook(None), new, manager).patch or [])
        elif not trusted and stored_hold(new) and self._suspension_is_unrecorded(new, manager):
            return None
        if trusted or not self._guard_matches(new, manager):
            return new
        try:
            rulings = self._review(HoldGuardHook(None), new, manager).rulings if self.up else None
        except CannotJudge as error:
            raise AssertionError("the guard refused what the hold hook made") from error
        return None if rulings is None or any(item.action is Action.ENFORCE for item in rulings) else new

    def _suspension_is_unrecorded(self, new, manager):
        """Stands for the match conditions of the suspension hook, which fails closed."""
        kept = stored_hold(keep_hold(KUSTOMIZATION, new, self.stored, manager, "user").object)
        hold = stored_hold(new)
        return kept and (not set(kept.suspended_by) <= set(hold.suspended_by))

    def _guard_matches(self, new, manager):
        old = self.stored or {}
        changed = {name for name in RECORDS if annotations_of(new).get(name) != annotations_of(old).get(name)}
        lifts = stored_hold(old) and (names.HELD in changed or dig(new, "spec", "suspend") is not True)
        forges = names.ALLOWED in changed or (old and names.SHUTS_AT in changed)
        return forges or lifts or would_orphan(new, old, manager)

    def _review(self, hook, new, manager):
        request = AdmissionReview.model_validate(
            review(new, self.stored, dryRun=False, options={"fieldManager": manager})
        ).request
        policy = _POLICIES[self.audit_only]
        write = Write(request, KUSTOMIZATION, new, self.stored, policy, policy.settings_for(new), 1)
        return self._loop.run_until_complete(hook.review(write))

    def _store(self, new):
        if new != self.stored:
            self._version += 1
            generation = dig(self.stored, "metadata", "generation") or 0
            generation += new["spec"] != dig(self.stored, "spec")
            self.stored = new | {
                "metadata": new["metadata"]
                | {"resourceVersion": str(self._version), "generation": generation}
            }
        return True


def _merge(target, patch):
    if not isinstance(patch, dict):
        return patch
    merged = copy.deepcopy(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        merged[key] = _merge(merged.get(key), value)
    return {key: value for key, value in merged.items() if value not in (None, {}) or key.startswith("f:")}


def _owners(obj):
    fields = obj["metadata"].get("managedFields", [])
    return {entry["manager"] for entry in fields if "f:suspend" in entry["fieldsV1"].get("f:spec", {})}


def _set_owners(obj, owners):
    obj["metadata"]["managedFields"] = [
        {
            "manager": manager,
            "operation": "Apply" if manager == PARENT else "Update",
            "fieldsV1": {"f:spec": {"f:path": {}} | ({"f:suspend": {}} if manager in owners else {})},
        }
        for manager in sorted(owners | {PARENT})
    ]
