"""One fleet's course: bring it up, plant its faults, ask `why` once, and follow the advice."""

import json
import re
import threading
import time
from collections import defaultdict
from dataclasses import dataclass, field

from tests.flux.planted.faults import SHARD
from tests.flux.site import Site
from tests.support import advice
from tests.support.helpers import events
from tests.support.incidents import fluxward
from webhook.model.kube.duration import parse_time
from webhook.model.kube.raw import condition_of, dig, labels_of, mapping, ref_of, text
from webhook.sandbox import samples
from webhook.sandbox.flux import SOURCE_API, ready_condition

# Seconds without a change: after Flux has finished with every object, and if it never does.
_QUIET, _STUCK = 10, 70
_PATIENCE, _MOST_ROUNDS, _MINUTE = 600, 12, 62
ONE_OUTPUT = threading.Lock()


@dataclass
class Outcome:
    seed: int
    kinds: list[str]
    causes: list[dict] = field(default_factory=list)
    """The one answer that is scored."""
    named_first: bool = False
    all_clear: bool = False
    blamed_in_health: list[str] = field(default_factory=list)
    asked_in_health: int = 0
    followed: list[str] = field(default_factory=list)
    """The kinds of fault whose advice was followed."""
    commands: list[str] = field(default_factory=list)
    recovered: bool = False
    trouble: str = ""


def names(cause, fault):
    found = f"{cause['kind']} {cause['object'].rpartition('/')[2]}"
    is_blamed = cause["category"] != "running"
    return is_blamed and found in fault.causes and bool(re.search(fault.evidence, cause["message"]))


def _is_applying(obj):
    """On a busy machine a build can take minutes, and Flux has then yet to meet the fault."""
    if SHARD in labels_of(obj):
        return False  # one that left its controller's shard in a run keeps that run's conditions
    phase = condition_of(mapping(obj, "status"), "Reconciling")
    is_running = obj["kind"] == "Kustomization" and ready_condition(obj).get("status") == "Unknown"
    return is_running and not text(phase, "message").startswith("Running health")


class Statuses:
    """Flux's objects by namespace, from watches, since many fleets that poll would take all the CPU."""

    def __init__(self, api):
        self.by_namespace = defaultdict(dict)
        for like in (
            samples.kustomization("/"),
            samples.helm_release("/"),
            samples.sample(SOURCE_API, "GitRepository", "/"),
        ):
            threading.Thread(target=self._follow, args=(api.watch(like, "0", 7200),), daemon=True).start()

    def _follow(self, lines):
        for event in map(json.loads, lines):
            obj = event["object"]
            known, key = self.by_namespace[obj["metadata"]["namespace"]], obj["metadata"]["uid"]
            known[key] = obj
            if event["type"] == "DELETED":
                del known[key]


class Trial(Site):
    """It tells when Flux has settled from the objects' statuses, and never from `why`."""

    def __init__(self, flux, kubelet, statuses, plan):
        super().__init__(flux, plan.ns)
        self._statuses = statuses.by_namespace[plan.ns]
        self.kubelet, self._plan, self._files, self._revision = kubelet, plan, {}, ""
        self.outcome = Outcome(plan.seed, [fault.kind for fault in plan.faults])

    def run(self, *, follows_advice, when_asked):
        plan, outcome = self._plan, self.outcome
        try:
            self.apply(samples.namespace(self.ns))
            if plan.begins_healthy or not plan.faults:
                self._ship_in_health(plan.commit())
            if not plan.faults:
                self._ship_in_health(plan.commit() | self.layers(plan.layers, 1))
                outcome.recovered = True
                return outcome
            self._ship(plan.commit(plan.faults))
            self._settle(0)
            planted = time.monotonic()
            for fault in plan.faults:
                fault.act(self)
            self._settle(_QUIET)
            if any(fault.takes_a_minute for fault in plan.faults):
                time.sleep(max(0, planted + _MINUTE - time.monotonic()))
            status, outcome.causes = self._why()
            when_asked(self)
            outcome.all_clear = status == 0
            outcome.named_first = any(
                names(cause, item) for cause in outcome.causes[:1] for item in plan.faults
            )
            if follows_advice:
                self._follow_advice(outcome.causes)
        except Exception as error:
            outcome.trouble = f"{type(error).__name__}: {error}"
        return outcome

    def _why(self):
        with ONE_OUTPUT:
            status, out = fluxward(self.flux.sandbox, "why", "-n", self.ns, "-o", "json", "--exit-code")
        assert out, "why gave no answer"
        return status, json.loads(out)["causes"]

    def _ship(self, files):
        is_first = not self._files
        changes, self._files = dict.fromkeys(self._files) | files, files
        self._revision = self.flux.push(self.source, changes)
        self.flux.fetch(self.source)
        if is_first:
            self.apply(self._plan.root())

    def _ship_in_health(self, files):
        """`why` is asked all the while, and may only say what is under way."""
        self._ship(files)
        deadline, healthy = time.monotonic() + _PATIENCE, False
        while not healthy:
            assert time.monotonic() < deadline, "the fleet did not come up"
            time.sleep(self._plan.chance.uniform(1, 15))
            healthy, causes = self._is_healthy(), self._why()[1]
            self.outcome.asked_in_health += 1
            self.outcome.blamed_in_health += [
                item["message"] for item in causes if item["category"] != "running"
            ]
        self.outcome.blamed_in_health += [item["message"] for item in events(self.api, self.ns, "Blocked")]

    def _follow_advice(self, causes):
        """A fault that another one hides is mended once `why` names it."""
        plan, mended, sandbox = self._plan, [], self.flux.sandbox
        for _ in range(_MOST_ROUNDS):
            acting = []
            for cause in causes:
                reading, more = advice.commands_in(cause)
                self.outcome.commands += [item for item in reading if advice.shown_by(sandbox, item)]
                acting += more
                for fault in [item for item in plan.faults if item not in mended and names(cause, item)]:
                    if cause["fix"].endswith(
                        "commit nothing more."
                    ):  # it has no fix, as the next answer shows
                        time.sleep(max(0, parse_time(cause["nextRetry"]) - time.time()))
                        continue
                    assert re.search(fault.advice, cause["fix"]), f"{fault.kind}: {cause['fix']}"
                    mended.append(fault)
                    fault.repair(self)
                    self.outcome.followed.append(fault.kind)
            if (files := plan.commit(plan.faults, mended)) != self._files:
                self._ship(files)
                self._settle(0)
            for command in acting if not self._is_healthy() else ():
                advice.carry_out(sandbox, command)
                self.outcome.commands.append(command)
            if causes and all(cause["category"] == "running" for cause in causes):
                time.sleep(_QUIET)  # the advice is to wait
            self._settle(_QUIET, unless_healthy=True)
            status, causes = self._why()
            if self._is_healthy() and status == 0 and len(mended) == len(plan.faults):
                self.outcome.recovered = True
                return
        self.outcome.trouble = f"it did not recover: {causes}"

    def _objects(self):
        return list(self._statuses.values())

    def _is_healthy(self, objects=None):
        objects = objects or self._objects()
        return len(objects) > len(self._plan.layers) and all(
            ready_condition(obj).get("status") == "True"
            and self._is_finished(obj)
            and not (dig(obj, "spec", "suspend") or text(obj, "metadata", "deletionTimestamp"))
            and (
                obj["kind"] != "Kustomization" or text(obj, "status", "lastAppliedRevision") == self._revision
            )
            for obj in objects
        )

    def _is_finished(self, obj):
        ready = ready_condition(obj)
        if obj["kind"] == "GitRepository" and ready.get("status") == "True" and ref_of(obj) == self.source:
            return (
                dig(obj, "spec", "suspend") or text(obj, "status", "artifact", "revision") == self._revision
            )
        if dig(obj, "spec", "suspend") or SHARD in labels_of(obj):
            return True
        if "latest generation of object has not been reconciled" in ready.get("message", ""):
            return False  # of its HelmChart
        is_behind = (
            obj["kind"] == "Kustomization" and text(obj, "status", "lastAppliedRevision") != self._revision
        )
        is_current = ready.get("observedGeneration") == obj["metadata"]["generation"]
        return is_current and (ready["status"] == "False" or (ready["status"] == "True" and not is_behind))

    def _settle(self, quiet, *, unless_healthy=False):
        began = changed = time.monotonic()
        before = None
        while time.monotonic() < began + _PATIENCE:
            time.sleep(1)
            objects, now = self._objects(), time.monotonic()
            state = [(obj["metadata"]["generation"], ready_condition(obj).get("reason")) for obj in objects]
            if state != before or any(map(_is_applying, objects)):
                before, changed = state, now
            if now - changed >= (max(quiet, 2) if all(map(self._is_finished, objects)) else _STUCK):
                return
            if unless_healthy and self._is_healthy(objects):
                return
        raise AssertionError("Flux did not settle")
