"""Flux's own status writes: off by default, and then only the safe ones. The tests play the controllers."""

import pytest

from tests.support.helpers import eventually, set_policy
from webhook.sandbox.grafana import at
from webhook.sandbox.samples import helm_release, kustomization
from webhook.testing.direct import Direct, review


def status(reconciling=None, ready=None, **fields):
    base = {"lastTransitionTime": at(0), "observedGeneration": 1, "reason": "Progressing"}
    conditions = [
        base
        | {"type": "Reconciling", "status": "True", "message": "Fetching manifests"}
        | (reconciling or {}),
        base
        | {"type": "Ready", "status": "Unknown", "message": "Reconciliation in progress"}
        | (ready or {}),
    ]
    return {"observedGeneration": 1, "conditions": conditions, **fields}


def is_stored(api, obj, wanted):
    api.apply(obj).checked()
    before = api.patch(obj, {"status": status()}, subresource="status").checked()
    after = api.patch(obj, {"status": wanted}, subresource="status").checked()
    api.delete(obj)
    assert after == before or after["status"] == wanted
    return after != before


NEXT_PHASE = status({"message": "Building manifests"})
LATER = status(ready={"lastTransitionTime": at(1)})


def test_it_is_off_by_default(api, ns):
    assert is_stored(api, kustomization(f"{ns}/a"), NEXT_PHASE)


class TestWhenOn:
    @pytest.fixture(scope="class", autouse=True)
    @staticmethod
    def dropping(sandbox):
        set_policy(sandbox, {"status": {"flux": True}})
        eventually(lambda: not is_stored(sandbox.api, kustomization("default/probe"), NEXT_PHASE))
        yield
        set_policy(sandbox, None)

    @pytest.mark.parametrize("make", [kustomization, helm_release])
    def test_timestamps_alone_are_dropped(self, api, ns, make):
        assert not is_stored(api, make(f"{ns}/a"), LATER)

    def test_the_reconciling_message_is_dropped_only_for_a_kustomization(self, api, ns):
        assert not is_stored(api, kustomization(f"{ns}/a"), NEXT_PHASE)
        assert is_stored(api, helm_release(f"{ns}/a"), NEXT_PHASE)

    @pytest.mark.parametrize(
        "wanted",
        [
            status(ready={"message": "other"}),
            status(ready={"status": "True"}),
            status({"reason": "ProgressingWithRetry"}),
            status({"observedGeneration": 2}),
            status(conditions=status()["conditions"][1:]),
            NEXT_PHASE | {"observedGeneration": 2},
            NEXT_PHASE | {"lastHandledReconcileAt": "now"},
            NEXT_PHASE | {"lastAttemptedRevision": "main@sha1:2"},
            NEXT_PHASE | {"inventory": {"entries": []}},
        ],
    )
    def test_everything_else_passes_whole(self, sandbox, api, ns, wanted):
        obj = kustomization(f"{ns}/a")
        assert is_stored(api, obj, wanted)
        # The hook's matchConditions keep most of these from the rule, so ask it directly too.
        sent = review(obj | {"status": wanted}, obj | {"status": status()}, subResource="status")
        assert "patch" not in Direct(sandbox).ask("/mutate/status", sent)
