"""Plays the part of Flux's controllers against a real API server, by replaying what they wrote."""

import itertools

from tests.support.helpers import annotations, eventually
from tests.waits.states import ready, status_for, waiting
from webhook.model.names import REQUESTED_AT
from webhook.rules.wake.pacing import read_wakeup
from webhook.sandbox.samples import kustomization

_numbers = itertools.count()


class Stage:
    def __init__(self, api, ns):
        self.api, self.ns = api, ns

    def put(self, obj, status=None):
        self.api.apply(obj).checked()
        if status:
            self.report(obj, status)
        return obj

    def report(self, obj, status):
        self.api.patch(obj, {"status": status_for(obj, status)}, subresource="status").checked()

    def layer(self, name, *dependencies, status=None, **spec):
        return self.put(kustomization(f"{self.ns}/{name}", *dependencies, **spec), status)

    def live(self, obj):
        return self.api.get(obj).checked()

    def request(self, obj):
        return annotations(self.live(obj)).get(REQUESTED_AT, "")

    def woken(self, obj, after=None, seconds=30):
        """Wait for a wake-up other than `after`, and return it."""
        return eventually(
            lambda: (wakeup := read_wakeup(self.request(obj))) != after and wakeup, seconds, "a wake-up"
        )

    def handle(self, obj, status=None):
        """Finish the run that was asked for."""
        self.report(obj, (status_for(obj, status) or {}) | {"lastHandledReconcileAt": self.request(obj)})

    def catch_up(self):
        """Return once the waker has acted on every Kustomization written so far: it works in order."""
        name = f"marker-{next(_numbers)}"
        self.layer(f"{name}-base", status=ready(), sourceRef={"kind": "Bucket", "name": "other"})
        self.woken(self.layer(name, f"{name}-base", status=waiting()))
