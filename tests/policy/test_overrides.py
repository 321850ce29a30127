"""Which settings an object gets."""

import pytest

from webhook.model.names import Action, Mode
from webhook.model.stored.policy import PolicyError
from webhook.rules.policy import Policy, parse_policy

LOOSE = {
    "graph": {"action": "off", "maxDepth": 99, "helmUpgrades": "off"},
    "inject": {"allowedModes": ["once"]},
    "dashboards": {"minResyncPeriod": "1s"},
    "lint": {"slow-retry": "off", "fast-resync": "off"},
}
STRICT = {
    "graph": {"maxDepth": 5, "helmUpgrades": "enforce"},
    "inject": {"allowedModes": []},
    "dashboards": {"minResyncPeriod": "5m"},
    "lint": {"slow-retry": "enforce"},
}


def settings(spec, namespace="team-a", **labels):
    return Policy(parse_policy({"spec": spec})).settings(namespace, labels)


def test_a_later_override_wins_and_leaves_the_rest():
    spec = {
        "inject": {"requeueAfter": "9s"},
        "overrides": [
            {"match": {"namespaces": ["team-*"]}, "inject": {"dependencyMode": "once"}},
            {
                "match": {"namespaces": ["team-*"], "labels": {"tier": "app"}},
                "inject": {"dependencyMode": "settled"},
            },
        ],
    }
    chosen = [settings(spec, tier="app"), settings(spec, tier="db"), settings(spec, "infra", tier="app")]
    assert [item.inject.dependency_mode for item in chosen] == ["settled", "once", "strict"]
    assert {item.inject.requeue_after for item in chosen} == {"9s"}


@pytest.mark.parametrize("match", [{}, {"namespaces": ["team-a"]}])
def test_a_label_cannot_loosen_what_is_enforced(match):
    got = settings(STRICT | {"overrides": [LOOSE | {"match": match | {"labels": {"a": "b"}}}]}, a="b")
    assert {got.actions["cycle"], got.actions["slow-retry"], got.graph.helm_upgrades} == {Action.ENFORCE}
    assert (got.graph.max_depth, got.allowed_modes, got.dashboards.min_resync_period) == (
        5,
        {Mode.STRICT},
        "5m",
    )
    assert got.actions["fast-resync"] is Action.OFF


def test_a_namespace_can_loosen_and_a_label_can_tighten():
    spec = STRICT | {"overrides": [LOOSE | {"match": {"namespaces": ["team-a"]}}]}
    assert (settings(spec).actions["cycle"], settings(spec).graph.max_depth) == (Action.OFF, 99)
    spec["overrides"].append({"match": {"labels": {"a": "b"}}, "lint": {"cycle": "enforce"}})
    assert settings(spec, a="b").actions["cycle"] is Action.ENFORCE


def test_audit_only_neither_enforces_nor_mutates():
    got = settings(STRICT | {"auditOnly": True})
    assert Action.ENFORCE not in got.actions.values()
    assert not (
        got.inject.enabled or got.status.enabled or got.wake.enabled or got.dashboards.min_resync_period
    )


def test_an_empty_section_is_unset():
    assert settings({"graph": None, "dashboards": {"minResyncPeriod": None}}) == settings({})


@pytest.mark.parametrize(
    ("spec", "problem"),
    [
        ({"graph": {"maxdepth": 3}}, "spec.graph.maxdepth: unknown field"),
        ({"graph": {"maxDepth": 0}}, "spec.graph.maxDepth: .* 1"),
        ({"graph": {"action": "deny"}}, "spec.graph.action: .*'enforce', 'warn', 'audit' or 'off'"),
        ({"inject": {"retryInterval": "90us"}}, "spec.inject.retryInterval"),
        ({"windows": {"out of hours": []}}, "spec.windows.out of hours: .*label"),
    ],
)
def test_a_bad_field_is_named(spec, problem):
    with pytest.raises(PolicyError, match=problem):
        settings(spec)
