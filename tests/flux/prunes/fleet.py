"""Seeded refactorings on real Flux, several at a time, each with a namespace and a repository of its own."""

import random
import time

from tests.support.helpers import annotations, eventually
from tests.support.holds import OPEN, shut
from tests.support.prunes import summary, uid
from tests.support.refactorings import BYSTANDER, ROOT
from webhook.errors import FluxwardError
from webhook.model.kube.raw import text
from webhook.model.names import DEFERRED, HELD, REQUESTED_AT
from webhook.sandbox import samples
from webhook.sandbox.flux import ready_condition

_PATIENCE = 400
_KINDS = ("ConfigMap", "PersistentVolumeClaim")


class Fleet:
    def __init__(self, flux, changes, set_windows=None):
        """Without `set_windows` it is stock Flux, where a suspension stands in for a hold."""
        self.flux, self.api, self.changes, self._set_windows = flux, flux.sandbox.api, changes, set_windows
        self._latest = {}

    def play(self, meanwhile=lambda: None):
        """By refactoring: what lost its uid, and what is wrong at the end."""
        self._windows(is_shut=False)
        for change in self.changes:
            self.api.apply(samples.namespace(change.before.ns)).checked()
            self._commit(change.before)
            self.api.apply(change.before.kustomization(ROOT)).checked()
        self._until(lambda change: not self._wrong(change), must=True)
        uids = {change.before.ns: self._uids(change.before) for change in self.changes}
        self._windows(is_shut=True)
        self._suspend_bystanders(suspend=True)
        for change in self.changes:
            self._commit(change.commits[0])
            if change.trouble == "reverted":
                time.sleep(random.Random(change.before.ns).uniform(0, 3))
                self._commit(change.after)
        meanwhile()
        self._until(self._has_come_to_rest)
        for change in self.changes:
            if len(change.commits) > 1 and change.trouble != "reverted":
                self._commit(change.after)
        self._windows(is_shut=False)
        meanwhile()
        self._until(
            lambda change: (
                not self._wrong(change) or (not self._set_windows and self._has_come_to_rest(change))
            )
        )
        results = {}
        for change in self.changes:
            now = self._uids(change.before)
            results[str(change)] = (
                [key for key in change.kept if now[key] != uids[change.before.ns][key]],
                self._wrong(change),
            )
            self.api.delete(samples.namespace(change.before.ns))
        return results

    def _commit(self, repo):
        before = self._latest.get(repo.ns, [None])[0]
        self._latest[repo.ns] = repo, self.flux.commit(f"{repo.ns}/fleet", repo.files(before))

    def _windows(self, *, is_shut):
        held = [change.before for change in self.changes if change.trouble == "held"]
        objects = [
            repo.kustomization(name) for repo in held for name, it in repo.layers.items() if it.windowed
        ]
        if self._set_windows:
            self._set_windows({repo.ns: shut() if is_shut else OPEN for repo in held})
            eventually(
                lambda: not is_shut or all(HELD in annotations(self.api.get(obj).body) for obj in objects),
                _PATIENCE,
            )
        else:
            for obj in objects:
                self.api.patch(obj, {"spec": {"suspend": is_shut or None}})

    def _suspend_bystanders(self, *, suspend):
        for change in (change for change in self.changes if change.trouble == "bystander-suspended"):
            self.api.patch(change.before.kustomization(BYSTANDER), {"spec": {"suspend": suspend}}).checked()

    def _until(self, condition, *, must=False):
        left = list(self.changes)

        def are_done():
            left[:] = [change for change in left if not condition(change)]
            time.sleep(2 if left else 0)
            return not left

        try:
            eventually(are_done, _PATIENCE)
        except FluxwardError:
            for change in left:
                print(change, self._wrong(change), *map(summary, self._flux_objects(change)), sep="\n")
            if must:
                raise

    def _uids(self, repo):
        return {key: uid(self.api, obj) for key, obj in repo.workloads().items()}

    def _flux_objects(self, change):
        ns = change.before.ns
        return self.api.items(samples.kustomization(f"{ns}/")) + self.api.items(
            samples.helm_release(f"{ns}/")
        )

    def _has_come_to_rest(self, change):
        """Nothing runs, and nothing has been written for some seconds."""
        objects = self._flux_objects(change)
        versions = [obj["metadata"]["resourceVersion"] for obj in objects]
        is_busy = any(
            ready_condition(obj).get("status", "Unknown") == "Unknown" or _is_requested(obj)
            for obj in objects
            if not obj["spec"].get("suspend")
        )
        seen, since = self._latest.get((change.before.ns, "rest"), (None, 0))
        if (
            is_busy
            or seen != versions
            or text(self.api.get(change.before.kustomization(ROOT)).body, "status", "lastAttemptedRevision")
            != self._latest[change.before.ns][1]
        ):
            self._latest[change.before.ns, "rest"] = versions, time.monotonic()
            return False
        return time.monotonic() > since + 10

    def _wrong(self, change):
        """How the cluster differs from the latest commit."""
        (repo, revision), objects = self._latest[change.before.ns], self._flux_objects(change)
        wrong = [
            f"{obj['metadata']['name']} is not done"
            for obj in objects
            if not _is_done(obj, revision)
            and not (
                obj["metadata"]["name"] == BYSTANDER
                and "bystander" in change.trouble
                and repo is not change.before
            )
        ]
        if wrong:
            return wrong
        objects += [
            obj | {"kind": kind}
            for kind in _KINDS
            for obj in self.api.items(samples.sample("v1", kind, f"{repo.ns}/"))
        ]
        wanted = [
            *repo.workloads().values(),
            *map(repo.manifest, repo.things),
            *map(repo.kustomization, [ROOT, *repo.layers]),
        ]
        return sorted({_name(obj) for obj in objects} ^ {_name(obj) for obj in wanted})


def _name(obj):
    return f"{obj['kind']}/{obj['metadata']['name']}"


def _is_requested(obj):
    return annotations(obj).get(REQUESTED_AT, "") != text(obj, "status", "lastHandledReconcileAt")


def _is_done(obj, revision):
    is_current = obj["kind"] != "Kustomization" or text(obj, "status", "lastAppliedRevision") == revision
    is_marked = annotations(obj).keys() & {DEFERRED, HELD} or "deletionTimestamp" in obj["metadata"]
    return is_current and ready_condition(obj).get("status") == "True" and not is_marked
