"""The rules and the policy, as the webhook applies them."""

import codecs
import json
import os

import pytest

from tests.check.files import ENTRY, as_yaml, cluster, config_map, hr, ks, line_at
from webhook.cli.options.policy_file import load_policy
from webhook.errors import FluxwardError
from webhook.sandbox import samples

MODE = "fluxward.io/dependency-mode"
CYCLE = [hr("a", "b"), hr("b", "a")]


def chain(length):
    return [hr(f"n{index}", *([f"n{index + 1}"] if index + 1 < length else [])) for index in range(length)]


RULES = {
    "depth": (chain(51), "error", "- name: n2"),
    "wrong-kind": ([hr("login", "prereqs"), ks("apps/prereqs")], "error", "- name: prereqs"),
    "invalid-annotation": ([hr("a", annotations={MODE: "soon"})], "error", f"{MODE}: soon"),
    "invalid-duration": ([samples.dashboard("apps/d", resyncPeriod="1d")], "error", "resyncPeriod: 1d"),
    "fast-resync": ([samples.dashboard("apps/d", resyncPeriod="30s")], "warning", "resyncPeriod: 30s"),
    "slow-retry": ([ks("a", interval="1h")], "warning", "interval: 1h"),
    "unknown-window": (
        [samples.provider("apps/p", labels={"fluxward.io/window": "x"})],
        "error",
        "fluxward.io/window: x",
    ),
    "invalid-policy": ([samples.policy(graph={"maxDepth": 0})], "error", "maxDepth: 0"),
}


@pytest.mark.parametrize(
    ("rule", "objects", "severity", "line"), [(rule, *case) for rule, case in RULES.items()], ids=RULES
)
def test_a_rule_s_finding_stands_on_the_field_that_it_is_about(repo, check, rule, objects, severity, line):
    repo({"all.yaml": objects})
    outcome = check("all.yaml")
    assert (outcome.verdicts, outcome.status) == ([(rule, severity)], int(severity == "error"))
    assert line_at(outcome.finding) == line


def test_opposite_edges_in_the_two_kinds_are_no_cycle(repo, check):
    repo({"all.yaml": [ks("apps/x", "z"), ks("apps/z"), hr("z", "x"), hr("x")]})
    assert check("all.yaml").verdicts == []


@pytest.mark.parametrize("period", [{"resyncPeriod": "0m"}, {"resyncPeriod": "0s"}, {}])
def test_a_zero_or_absent_resync_period_is_left_alone(repo, check, period):
    repo(
        {
            "all.yaml": [
                samples.dashboard("apps/d", **period),
                samples.policy(dashboards={"minResyncPeriod": "10m"}),
            ]
        }
    )
    outcome = check("all.yaml", "--show-mutations")
    assert outcome.verdicts == []
    assert "spec.resyncPeriod" not in outcome.out


@pytest.mark.parametrize("edited", ["a", "b", "c"])
def test_a_cycle_is_put_on_the_file_that_was_edited_last(repo, check, edited):
    root = repo({"a.yaml": hr("a", "b"), "b.yaml": hr("b", "c"), "c.yaml": hr("c", "a")})
    for name in {"a", "b", "c"} - {edited}:
        os.utime(root / f"{name}.yaml", (0, 0))
    finding = check(".").finding
    assert (finding["file"], finding["object"]) == (f"{edited}.yaml", f"apps/{edited}")
    assert f"dependency cycle: apps/{edited} -> " in finding["message"]


@pytest.mark.parametrize(
    ("spec", "verdicts"),
    [
        ({"graph": {"action": "warn"}}, [("cycle", "warning")]),
        ({"graph": {"action": "audit"}}, [("cycle", "note")]),
        ({"graph": {"action": False}}, []),
        ({"auditOnly": True}, [("cycle", "warning")]),
        (
            {"overrides": [{"match": {"namespaces": ["ap*"]}, "graph": {"action": "warn"}}]},
            [("cycle", "warning")],
        ),
    ],
)
def test_the_policy_s_action_is_the_severity(repo, check, spec, verdicts):
    repo({"cycle.yaml": CYCLE, "policy.yaml": samples.policy(**spec)})
    outcome = check("cycle.yaml", "--policy", "policy.yaml")
    assert (outcome.status, outcome.verdicts) == (0, verdicts)


def test_a_cycle_is_an_error_if_the_webhook_would_deny_any_of_its_objects(repo, check):
    lax = samples.policy(overrides=[{"match": {"namespaces": ["apps"]}, "graph": {"action": "warn"}}])
    repo({"all.yaml": [hr("a", "web/b"), hr("web/b", "apps/a"), lax]})
    assert check("all.yaml").verdicts == [("cycle", "error")]


def test_the_policy_can_keep_a_missing_dependency_a_warning(repo, check):
    repo(cluster(ks("a", "gone"), samples.policy(lint={"missing-dependency": "warn"})))
    assert check(ENTRY).verdicts == [("missing-dependency", "warning")]


def test_a_cluster_s_own_policy_is_in_force_for_it_alone_unless_one_is_given(repo, check):
    unnamed = samples.policy(graph={"maxDepth": 1}) | {"metadata": {"name": "draft"}}
    repo(
        cluster(*chain(3), samples.policy(graph={"maxDepth": 2}), entry="clusters/strict")
        | cluster(*chain(3), unnamed, entry="clusters/lax")
        | {"policy.yaml": samples.policy()}
    )
    finding = check(".").finding
    assert (finding["rule"], finding["cluster"]) == ("depth", "clusters/strict")
    assert check(".", "--policy", "policy.yaml").verdicts == []


def test_objects_are_judged_after_mutation(repo, check):
    repo({"all.yaml": [ks("a", interval="1h"), samples.policy(inject={"retryInterval": "1m"})]})
    assert check("all.yaml").verdicts == []


POLICY = samples.policy(graph={"maxDepth": 7})


@pytest.mark.parametrize(
    "content",
    [
        codecs.BOM_UTF8 + as_yaml(POLICY).replace("\n", "\r\n").encode(),
        as_yaml(POLICY).encode("utf-16"),
        json.dumps(POLICY, indent="\t"),
        f"---\n---\n{as_yaml([config_map('a'), POLICY])}---\n",
        [samples.policy() | {"metadata": {"name": "draft"}}, POLICY],
        {"kind": "List", "items": [POLICY]},
        "spec: {graph: {maxDepth: 7.0}}",
    ],
)
def test_a_policy_file_reads_the_same_however_it_was_saved(repo, content):
    assert load_policy(repo({"policy": content}) / "policy").graph.max_depth == 7


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "policy: it holds no FluxwardPolicy"),
        (config_map("a"), "policy: it holds no FluxwardPolicy"),
        ([POLICY, POLICY], "policy: it holds several policies"),
        ("spec:\n  graph: a: b\n", "policy:2: not valid YAML"),
        (samples.policy(grpah={}), "policy: spec.grpah: unknown field"),
    ],
)
def test_a_policy_file_that_cannot_be_used_says_why(repo, content, words):
    with pytest.raises(FluxwardError, match=words):
        load_policy(repo({"policy": content}) / "policy")


def test_an_entry_that_closes_several_cycles_is_one_error(repo, check):
    repo(
        {"all.yaml": [hr("base", "top"), hr("left", "base"), hr("right", "base"), hr("top", "left", "right")]}
    )
    assert line_at(check("all.yaml").finding) == "- name: top"


@pytest.mark.parametrize(("version", "supported"), [("2.6", False), ("2.7", True)])
def test_a_relaxed_mode_needs_a_flux_that_has_ready_expr(repo, check, version, supported):
    repo({"all.yaml": [hr("a", "b", annotations={MODE: "settled"}), hr("b")]})
    outcome = check("all.yaml", "--show-mutations", "--flux-version", version)
    assert outcome.verdicts == ([] if supported else [("ready-expr-unsupported", "warning")])
    assert ("readyExpr" in str([item["changes"] for item in outcome.report["mutations"]])) == supported
