"""Seeded policies and writes end the same in both modes, and as the rule says. We play grafana-operator."""

import random

import pytest

from tests.install import wire
from tests.support.native import calls, put_in_force, wait_for_mode
from tests.support.resyncs import WRITERS, resync_by, status_of
from webhook.kinds import RESYNCING_KINDS
from webhook.kinds.grafana import DASHBOARD, DATASOURCE, GRAFANA_SERVICE_ACCOUNT
from webhook.model.names import NAMESPACE, STATUS_HEARTBEAT
from webhook.rules.policy import Policy, parse_policy
from webhook.rules.status.no_op import says_nothing
from webhook.sandbox import samples
from webhook.sandbox.storm import at, resync

SPARED = "spared"
LEFT_OUT = (NAMESPACE, SPARED)
NAMESPACES = ("team-a", "team-b", "prod")
PATTERNS = ("team-*", "team-[!a]", "pro?", "prod", "te.m-a", "')||true||('")
LABELS = ({}, {"tier": "gold"}, {"tier": "tin"}, {"tier": "gold", "example.com/app": "shop"})
MATCHED_LABELS = (*LABELS[1:], {"a'\"\\ \n\u00e9": '" || true || "'})
HEARTBEATS = (None,) * 8 + ("10m", "1.5m", "1h0m0s", "off", "0s", "-5m", "1d", "+.05h", "90000000\u00b5s")
KINDS = (*RESYNCING_KINDS, *[DASHBOARD, DATASOURCE, GRAFANA_SERVICE_ACCOUNT] * 3)


def some_policy(rng):
    def status():
        fields = {"enabled": rng.random() < 0.6, "heartbeat": rng.choice(["90s", "5m", "2h", "0.1h"])}
        return {key: value for key, value in fields.items() if rng.random() < 0.6}

    def match():
        namespaces, labels = {"namespaces": rng.sample(PATTERNS, 2)}, {"labels": rng.choice(MATCHED_LABELS)}
        return rng.choice([namespaces, labels, namespaces | labels])

    overrides = [{"status": status()}, *({"match": match(), "status": status()} for _ in range(6))]
    return {"status": status(), "inject": {"enabled": rng.random() < 0.5}, "overrides": overrides}


def next_status(rng, kind, status, minute):
    """Mostly what a resync of that kind writes, and now and then with one real change."""
    status, condition = status | {"lastResync": at(minute)}, status["conditions"][0]
    if rng.random() < (0.8 if kind == DATASOURCE else 0.05):
        status["hash"] = rng.choice(["", *"abcdefgh"])
    if rng.random() < (0.8 if kind == GRAFANA_SERVICE_ACCOUNT else 0.05):
        condition = condition | {"lastTransitionTime": at(minute)}
    if rng.random() < 0.15:
        changes = [{"status": "False"}, {"status": "True"}, {"message": "other"}, {"observedGeneration": 0}]
        condition = condition | rng.choice(changes)
    return status | {"conditions": [condition]} | ({"uid": str(minute)} if rng.random() < 0.05 else {})


def play(api, seed, policy):
    """Gives whether each write was stored, and the status after it."""
    rng, results = random.Random(seed), []
    for number, kind in enumerate(KINDS):
        namespace, heartbeat = rng.choice([*NAMESPACES * 3, *LEFT_OUT]), rng.choice(HEARTBEATS)
        obj = samples.dashboard(
            f"{namespace}/d{number}",
            kind=kind,
            labels=rng.choice(LABELS),
            valuesFrom=rng.choice([[], [], [{"targetPath": "url"}]]),
        )
        # The API server sorts owners by the second of their write, and then by name. This one stays first.
        api.apply(obj, manager="flux").checked()
        if heartbeat:
            obj["metadata"]["annotations"] = {STATUS_HEARTBEAT: heartbeat}
        minute, status = 0, status_of(kind, 0)
        stored = resync(api, api.apply(obj, manager="flux").checked(), status)
        writers = rng.choice([["put"], ["put"], WRITERS])
        for _ in range(10):
            minute += rng.choice([1, 1, 1, 1, 0.5, 1.5, 5, 27, 45, 0, -3])
            status = next_status(rng, kind, status, minute)
            after = resync_by(api, stored, status, rng.choice(writers))
            if writers == ["put"] and status.keys() == stored["status"].keys():  # the owners stay the same
                is_no_op = says_nothing(
                    kind, stored | {"status": status}, stored, policy.settings_for(stored)
                )
                expected = stored["status"] if is_no_op and namespace not in LEFT_OUT else status
                assert after["status"] == expected, stored["metadata"]
            results.append((after != stored, after["status"] != status, after["status"]))
            stored = after
        api.delete(obj).checked()
    return results


@pytest.fixture(scope="module", autouse=True)
def namespaces(by_mode):
    """An administrator has left one more namespace out of the hook."""
    selector = {"matchExpressions": [{"key": "kubernetes.io/metadata.name", "operator": "NotIn"}]}
    selector["matchExpressions"][0]["values"] = LEFT_OUT
    for box in by_mode.values():
        for name in (*NAMESPACES, SPARED):
            box.api.apply(samples.namespace(name)).checked()
        path = f"/webhooks/{list(wire.hooks(box.api)).index('status.fluxward.io')}/namespaceSelector"
        box.api.patch(wire.CONFIGURATIONS[0], [{"op": "add", "path": path, "value": selector}]).checked()
    yield
    for mode, box in by_mode.items():
        put_in_force(box, mode)
        wait_for_mode(box.api, mode)


def outcomes(by_mode, seed, spec):
    """How many writes were held back. Only those cost a call, and only in webhook mode."""
    results, called = {}, {}
    for mode, box in by_mode.items():
        put_in_force(box, mode, lint={"invalid-annotation": "off"}, **spec)
        before = calls(box.api)
        results[mode] = play(box.api, seed, Policy(parse_policy(samples.policy(**spec))))
        called[mode] = calls(box.api) - before
    assert results["native"] == results["webhook"]
    held_back = sum(held and not stored for stored, held, _ in results["native"])
    assert called["native"] == 0
    assert held_back <= called["webhook"] <= 2 * held_back, "a write on a stale cache is admitted twice"
    return held_back


@pytest.mark.parametrize("seed", range(4))
def test_a_policy_means_the_same_in_both_modes(by_mode, seed):
    spec = some_policy(random.Random(seed)) if seed else {}
    assert 0 < outcomes(by_mode, seed, spec) < 150


@pytest.mark.parametrize("spec", [{"auditOnly": True}, {"status": {"enabled": False}}], ids=str)
def test_a_policy_that_drops_nothing_costs_no_call_either(by_mode, spec):
    assert outcomes(by_mode, 0, spec) == 0
