"""What the tests of deferred prunes share."""

import itertools
from typing import Any

from tests.support.helpers import annotations, eventually, flux, owned_by
from webhook.model.inventory import inventory_of
from webhook.model.stored.deferred import read_deferred
from webhook.sandbox import samples
from webhook.sandbox.flux import ready_condition

_PROBES = itertools.count()


def prune_reviews(sandbox):
    hooks = ("prune", "older-flux-prune")
    return sum(sandbox.metric("fluxward_review_duration_seconds_count", hook=hook) for hook in hooks)


def is_prune_hook_called(sandbox):
    probe = samples.config_map(f"default/prune-probe-{next(_PROBES)}", labels=owned_by("default/nobody"))
    sandbox.api.apply(probe).checked()
    before = prune_reviews(sandbox)
    sandbox.api.as_user("system:serviceaccount:flux-system:kustomize-controller").delete(probe)
    return prune_reviews(sandbox) > before


def wait_for_prune_hook(sandbox: Any) -> None:
    flux(sandbox.api)
    eventually(lambda: is_prune_hook_called(sandbox), 90)


def deferred(api, owner):
    return read_deferred(annotations(api.get(owner).checked()))


def uid(api, obj):
    """None if it is gone or going."""
    reply = api.get(obj)
    return (
        reply.body["metadata"]["uid"]
        if reply.ok and "deletionTimestamp" not in reply.body["metadata"]
        else None
    )


def summary(obj):
    """For a failed test to show."""
    metadata, status = obj["metadata"], obj.get("status", {})
    shown = {key: metadata.get(key) for key in ("name", "deletionTimestamp", "finalizers", "annotations")}
    shown |= {key: status.get(key) for key in ("lastHandledReconcileAt", "lastAttemptedRevision")}
    return f"{shown} {obj['spec'].get('suspend')} {ready_condition(obj)} {list(inventory_of(obj))}"
