"""The `injected` record opens whatever an earlier release, a later one or a person left in it."""

import json

import pytest

from webhook.model.names import INJECTED
from webhook.model.stored.injected import InjectedRecord, RaisedPeriod

RELEASED = {
    "blankSchedule": True,
    "dependency-mode": "once",
    "forceAt": "fluxward-first-export",
    "ownReadyExpr": ["n/b"],
    "owners": [{"field": "dependsOn", "manager": "kustomize-controller", "operation": "Apply"}],
    "readyExpr": ["97f55e832d"],
    "requeue-after": "2s",
    "resyncPeriod": {"from": "30s", "to": "10m42s"},
    "retryInterval": "2m",
    "schedule": "0123456789",
    "status-heartbeat": "25m",
}


def opened(value):
    return InjectedRecord.of({INJECTED: json.dumps(value)})


def test_every_released_key_is_typed_and_is_written_back_byte_for_byte():
    record = opened(RELEASED)
    assert (record.unknown, record.resync_period) == ({}, RaisedPeriod("30s", "10m42s"))
    assert record.encode() == json.dumps(RELEASED, sort_keys=True, separators=(",", ":"))


def test_unknown_keys_are_kept_even_when_their_value_is_empty():
    later = {"a": None, "b": 0, "c": {"d": [2**70]}}
    record = opened(later | {"requeue-after": "2s"}).copy()
    record.requeue_after = ""
    assert json.loads(record.encode()) == later


@pytest.mark.parametrize("key", RELEASED)
@pytest.mark.parametrize("wrong", [None, 7, [7], [[]], {"from": 7}])
def test_a_value_of_the_wrong_type_reads_as_absent_and_spares_the_rest(key, wrong):
    expected = {name: value for name, value in RELEASED.items() if name != key}
    assert opened(RELEASED | {key: wrong}).as_json() == expected


@pytest.mark.parametrize("stored", ["", "[", "7", '["a"]', "\ud800", "[" * 20_000, None], ids=range(7))
def test_what_is_not_a_json_object_reads_as_empty(stored):
    assert InjectedRecord.of({INJECTED: stored}) == InjectedRecord()
