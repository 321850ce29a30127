"""Flux's own status writes: off by default, and then only the safe ones. The tests replay recordings."""

import pytest

from tests.support.direct import Direct, review
from tests.support.helpers import eventually, set_policy
from tests.support.recordings import recorded
from webhook.sandbox.samples import helm_release, kustomization
from webhook.sandbox.storm import at


def status(reconciling=None, ready=None, of="kustomization/fetching", **fields):
    written = recorded(of)
    for condition in written["conditions"]:
        condition |= {"Reconciling": reconciling, "Ready": ready}.get(condition["type"]) or {}
    return written | fields


def is_stored(api, obj, wanted, first=None):
    api.apply(obj).checked()
    before = api.patch(obj, {"status": first or status()}, subresource="status").checked()
    after = api.patch(obj, {"status": wanted}, subresource="status").checked()
    api.delete(obj)
    assert after == before or after["status"] == wanted
    return after != before


NEXT_PHASE = recorded("kustomization/building")
UPGRADING = "helmrelease/upgrading"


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

    @pytest.mark.parametrize(
        ("make", "state"), [(kustomization, "kustomization/fetching"), (helm_release, UPGRADING)]
    )
    def test_timestamps_alone_are_dropped(self, api, ns, make, state):
        later = status(ready={"lastTransitionTime": at(1)}, of=state)
        assert not is_stored(api, make(f"{ns}/a"), later, recorded(state))

    def test_the_reconciling_message_is_dropped_only_for_a_kustomization(self, api, ns):
        assert not is_stored(api, kustomization(f"{ns}/a"), NEXT_PHASE)
        testing = status({"message": "Running 'test' action"}, of=UPGRADING)
        assert is_stored(api, helm_release(f"{ns}/a"), testing, recorded(UPGRADING))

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
