"""The rules about providers and the ResourceSets that read them, in memory."""

import pytest

from tests.support.recordings import recorded, recording
from tests.support.windows import guard
from webhook.kinds import kind_of
from webhook.kinds.resourceset import PROVIDER, RESOURCE_SET, read_resource_set
from webhook.model.findings import WARNING_LIMIT
from webhook.model.kube.raw import annotations_of, ref_of
from webhook.model.kube.selectors import selects
from webhook.model.names import FORCE_AT, REQUESTED_AT, WINDOW_LABEL
from webhook.rules.checks import check_object
from webhook.rules.graph.index import index_of
from webhook.rules.inject.mutation import mutate
from webhook.rules.inject.uninject import next_step
from webhook.rules.policy import Policy, parse_policy
from webhook.sandbox.samples import provider, resource_set

NIGHT = [{"cron": "0 1 * * *", "timeZone": "UTC", "window": "3h"}]
POLICY = Policy(parse_policy({"spec": {"windows": {"night": NIGHT}}}))
WINDOWED = provider("apps/versions", labels={WINDOW_LABEL: "night", "team": "db"})
BY_NAME = [{"name": "versions"}]
GUARD = guard("apps/versions")


def written(obj, old=None):
    return mutate(PROVIDER, obj, old, POLICY).object


def in_state(obj, state, **metadata):
    metadata = obj["metadata"] | {"generation": recording(f"provider/{state}")["generation"]} | metadata
    return obj | {"metadata": metadata, "status": recorded(f"provider/{state}")}


def found(rule, obj, *others, policy=POLICY, **where):
    cluster = index_of(read_resource_set(other) for other in others if kind_of(other) != PROVIDER)
    cluster.providers.update((ref_of(other), other) for other in others if kind_of(other) == PROVIDER)
    return [item for item in check_object(kind_of(obj), obj, cluster, policy, **where) if item.rule == rule]


def held(**metadata):
    exported = in_state(written(WINDOWED), "exported", **metadata)
    return written(exported, exported)


def test_a_stuck_provider_loses_our_schedule_until_it_has_exported():
    stuck = in_state(held(), "never-exported")
    repaired = written(stuck, stuck)
    assert "schedule" not in repaired["spec"]
    exported = in_state(repaired, "exported", generation=2)
    again = written(exported, exported)
    assert again["spec"]["schedule"] == NIGHT
    assert annotations_of(again)[FORCE_AT] != annotations_of(stuck)[FORCE_AT]
    assert written(again, again) is again


def test_a_restored_copy_gets_a_request_that_the_original_never_had():
    assert annotations_of(held(uid="1"))[FORCE_AT] != annotations_of(held(uid="2"))[FORCE_AT]


def test_a_request_that_the_user_makes_in_the_same_write_is_kept():
    old = in_state(written(WINDOWED), "exported")
    asking = in_state(old, "exported", annotations=annotations_of(old) | {REQUESTED_AT: "mine"})
    marks = annotations_of(written(asking, old))
    assert marks[REQUESTED_AT] == marks[FORCE_AT] == "mine"


def test_uninstalling_takes_the_forced_request_back():
    removed = next_step(PROVIDER, held()).patch["metadata"]["annotations"]
    assert removed == dict.fromkeys(annotations_of(held()))


@pytest.mark.parametrize(
    ("spec", "warned"),
    [
        ({"inputsFrom": BY_NAME}, True),
        ({"inputsFrom": [{"selector": {"matchLabels": {"team": "db"}}}]}, True),
        ({"inputsFrom": [{"selector": {"matchLabels": {"team": "web"}}}]}, False),
        ({"inputsFrom": [{"name": "other"}]}, False),
        ({"inputsFrom": BY_NAME, "dependsOn": [GUARD]}, False),
        ({"inputsFrom": BY_NAME, "dependsOn": [GUARD | {"readyExpr": "has(status.exportedInputs)"}]}, False),
        ({"inputsFrom": BY_NAME, "dependsOn": [GUARD | {"ready": False}]}, True),
        ({"inputsFrom": BY_NAME, "dependsOn": [GUARD | {"readyExpr": ""}]}, True),
        ({"inputsFrom": BY_NAME, "dependsOn": [GUARD | {"name": "other"}]}, True),
        ({"inputsFrom": [7, {"selector": []}], "dependsOn": "x"}, False),
    ],
    ids=str,
)
def test_which_sets_are_unguarded_while_the_policy_has_no_window(spec, warned):
    reader = resource_set("apps/database", **spec)
    for obj, other in ((reader, WINDOWED), (WINDOWED, reader)):
        findings = found("unguarded-provider", obj, other, policy=Policy())
        assert len(findings) == warned
        assert all(finding.advisory and len(finding.message) <= WARNING_LIMIT for finding in findings)


@pytest.mark.parametrize(
    ("spec", "warned"),
    [
        ({"inputsFrom": BY_NAME}, False),
        ({"inputsFrom": [{"selector": {"matchLabels": {"team": "db"}}}]}, True),
        ({"inputsFrom": BY_NAME, "dependsOn": [GUARD | {"readyExpr": "true"}]}, True),
    ],
    ids=str,
)
def test_with_a_window_only_a_set_that_gets_no_guard_is_warned(spec, warned):
    reader = resource_set("apps/database", **spec)
    for obj in (reader, mutate(RESOURCE_SET, reader, None, POLICY).object):
        assert len(found("unguarded-provider", obj, WINDOWED)) == warned
        assert len(found("unguarded-provider", WINDOWED, obj)) == warned


@pytest.mark.parametrize("spec", [{"dependsOn": "x"}, {"dependsOn": [7, None]}, {"inputsFrom": [7]}], ids=str)
def test_a_malformed_set_keeps_what_it_has_for_the_api_server_to_reject(spec):
    reader = resource_set("apps/database", **{"inputsFrom": BY_NAME, **spec})
    mutated = mutate(RESOURCE_SET, reader, None, POLICY).object["spec"]
    assert all(mutated[key][: len(value)] == value for key, value in spec.items())


def test_a_provider_with_no_window_or_in_another_namespace_is_no_concern():
    reader = resource_set("apps/database", inputsFrom=[{"selector": {}}])
    assert not found("unguarded-provider", reader, provider("apps/versions"))
    assert not found("unguarded-provider", reader, provider("web/versions", schedule=NIGHT))
    assert found("unguarded-provider", reader, provider("apps/versions", schedule=NIGHT))


def test_a_set_with_a_workload_is_warned_of_a_provider_that_is_yet_to_come():
    reader = resource_set("apps/database", inputsFrom=BY_NAME)
    applied = reader | {"status": {"inventory": {"entries": [{"id": "apps_db__ConfigMap", "v": "v1"}]}}}
    assert not found("unguarded-provider", reader, policy=Policy())
    assert found("unguarded-provider", applied, policy=Policy())
    assert not found("unguarded-provider", applied, provider("apps/versions"), policy=Policy())


@pytest.mark.parametrize(
    ("state", "words"),
    [("edited-outside-its-window", "waits until the window opens"), ("never-exported", "exported nothing")],
)
def test_only_the_audit_reports_a_provider_that_has_not_run(state, words):
    obj = in_state(provider("apps/versions", schedule=NIGHT), state)
    (finding,) = found("provider-not-run", obj, now=0)
    assert words in finding.problem
    assert not found("provider-not-run", obj)
    assert not found("provider-not-run", in_state(obj, state, annotations={FORCE_AT: "coming"}), now=0)


def test_a_provider_that_ran_at_its_generation_is_not_reported():
    obj = in_state(provider("apps/versions", schedule=NIGHT), "edited-outside-its-window")
    obj["metadata"]["generation"] = obj["status"]["conditions"][0]["observedGeneration"]
    assert not found("provider-not-run", obj, now=0)


@pytest.mark.parametrize(
    ("operator", "selected"),
    [("In", "a"), ("NotIn", "b-"), ("Exists", "ab"), ("DoesNotExist", "-"), ("Other", "")],
)
def test_a_selectors_expressions(operator, selected):
    selector = {"matchExpressions": [{"key": "k", "operator": operator, "values": ["a"]}]}
    labels = {"a": {"k": "a"}, "b": {"k": "b"}, "-": {}}
    assert "".join(name for name in labels if selects(selector, labels[name])) == selected
