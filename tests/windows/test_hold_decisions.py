"""What the leader decides, from objects in memory and an injected clock. Statuses are Flux's own."""

import pytest

from tests.support.helpers import owned_by
from tests.support.holds import NIGHT
from tests.support.typed_entries import on_hr
from tests.windows.plans import (
    HOLIDAYS,
    NOON,
    OPENS,
    SOURCE,
    WINDOWS,
    at,
    child,
    cluster_of,
    held,
    night_in,
    patch_of,
    plan,
    released,
    source_at,
    spec_of,
    states,
    stored,
)
from tests.windows.simulation import ARMED
from webhook.model.names import ALLOWED, HELD, WINDOW_LABEL
from webhook.model.objects import Target
from webhook.model.stored.hold import BY_HAND, Allowance
from webhook.model.stored.policy import PolicyError
from webhook.rules.graph.index import index_of
from webhook.rules.holds.context import Coverage, HoldContext
from webhook.rules.holds.plan import LONGEST_ORDERING
from webhook.rules.holds.restrictions import next_boundary
from webhook.sandbox.samples import helm_release, kustomization


@pytest.mark.parametrize("make", [kustomization, helm_release])
def test_one_manifest_ships_at_night_in_tokyo_at_night_in_berlin_and_at_once_in_staging(make):
    app = stored(make("n/app", labels=NIGHT))
    clusters = {"tokyo": night_in("Asia/Tokyo"), "berlin": night_in("Europe/Berlin"), "staging": []}

    def held_in(moment):
        return [
            name
            for name, window in clusters.items()
            if states(app, now=at(moment), windows={"night": window}).get("app") == "held"
        ]

    assert held_in("2026-03-02T12:00Z") == ["tokyo", "berlin"]
    assert held_in("2026-03-03T01:00+09:00") == ["berlin"]
    assert held_in("2026-03-03T01:00+01:00") == ["tokyo"]


def test_the_patches_hold_release_and_then_change_nothing():
    app = kustomization("n/app", labels=NIGHT)
    record = '{"window":"night","since":"2026-03-02T03:00:00Z","until":"2026-03-02T16:00:00Z","generation":2}'
    assert patch_of(plan(stored(app))["app"]) == {
        "metadata": {"resourceVersion": "7", "annotations": {HELD: record}},
        "spec": {"suspend": True},
    }
    assert patch_of(plan(held(app), now=OPENS - 1)["app"]) is None
    assert patch_of(plan(held(app), now=OPENS)["app"])["spec"] == {"suspend": None}
    assert "spec" not in patch_of(plan(held(app, suspended_by=(BY_HAND,)), now=OPENS)["app"])


def test_an_override_wins_over_the_label_and_the_label_over_the_owner():
    objects = [
        stored(kustomization("n/root", labels=owned_by("n/root") | NIGHT)),
        stored(child("middle", "root")),
        stored(child("leaf", "middle", make=helm_release)),
        stored(child("own", "root", labels={WINDOW_LABEL: "berlin"})),
        stored(child("free", "root", labels={WINDOW_LABEL: "any-time", "tier": "db"})),
        stored(child("x", "y")),
        stored(child("y", "x")),
    ]

    def windows(*overrides):
        return {name: item.hold.window for name, item in plan(*objects, overrides=overrides).items()}

    inherited = {"root": "night", "middle": "night", "leaf": "night", "own": "berlin"}
    by_label = {"match": {"labels": {"tier": "db"}}, "window": "berlin"}
    assert windows() == inherited
    assert (
        windows(by_label)
        == windows({"window": "any-time"}, by_label) | inherited
        == inherited | {"free": "berlin"}
    )
    assert set(windows({"match": {"namespaces": ["n"]}, "window": "night"}, by_label).values()) == {"night"}


def test_a_freeze_holds_by_date_and_the_hold_ends_at_the_first_opening_after_it():
    objects = [
        stored(kustomization("n/app", labels=NIGHT)),
        stored(helm_release("n/web")),
        stored(helm_release("other/db")),
    ]
    freezes = [HOLIDAYS | {"match": {"namespaces": ["n*"]}}]
    holds = {name: item.hold for name, item in plan(*objects, now=OPENS, freezes=freezes).items()}
    assert {name: (hold.freeze, hold.until) for name, hold in holds.items()} == {
        "app": ("holidays", at("2026-03-05T01:00+09:00")),
        "web": ("holidays", at("2026-03-05T00:00+09:00")),
    }
    for moment, state in [
        ("02-28T23:59:59", "open"),
        ("03-01T00:00", "held"),
        ("03-04T23:59:59", "held"),
        ("03-05T00:00", None),
    ]:
        assert states(objects[1], now=at(f"2026-{moment}+09:00"), freezes=freezes).get("web") == state


def test_the_next_boundary_is_the_nearest_opening_or_closing():
    policy = spec_of(
        freezes=[HOLIDAYS | {"from": "2026-03-03T02:00:00+09:00"}], windows={"night": WINDOWS["night"]}
    )
    assert [next_boundary(policy, now) - OPENS for now in (NOON, OPENS, OPENS + 3600)] == [0, 3600, 3 * 3600]


@pytest.mark.parametrize(
    ("spec", "said"),
    [
        ({"freezes": [HOLIDAYS | {"timeZone": None}]}, 'spec.freezes[0]: from "2026-03-01" has no offset'),
        ({"freezes": [HOLIDAYS | {"until": "2026-03-01"}]}, "until must be later than from"),
        (
            {"freezes": [HOLIDAYS | {"until": "2026-02-30"}]},
            'spec.freezes[0].until: "2026-02-30" is not a date',
        ),
        ({"freezes": [HOLIDAYS | {"timeZone": "Europe/Berln"}]}, "unknown time zone"),
        ({"freezes": [HOLIDAYS, HOLIDAYS]}, "spec.freezes[1].name: an earlier freeze"),
        ({"overrides": [{"window": "nihgt"}]}, 'spec.overrides[0].window: there is no window "nihgt"'),
    ],
)
def test_a_bad_freeze_or_imposed_window_is_refused_by_name(spec, said):
    with pytest.raises(PolicyError) as error:
        spec_of(**spec)
    assert said in str(error.value)


def test_what_has_installed_nothing_is_not_held_and_a_restored_hold_is_repaired():
    decisions = plan(
        stored(kustomization("n/new", labels=NIGHT), None), held(helm_release("n/copy", labels=NIGHT), None)
    )
    assert (decisions["new"].state, patch_of(decisions["new"])) == ("new", None)
    assert patch_of(decisions["copy"])["spec"] == {"suspend": None}


@pytest.mark.parametrize(("timeout", "grace"), [("2m", 390), ("24h", 3 * 86400 + 30)])
def test_a_run_may_finish_for_as_long_as_its_own_timeout_allows(timeout, grace):
    running = stored(kustomization("n/app", labels=NIGHT, timeout=timeout), "health-checking")
    freezes = [HOLIDAYS | {"until": "2026-04-01"}]
    for elapsed, state in [(0, "finishing"), (grace - 1, "finishing"), (grace, "held")]:
        assert states(running, now=NOON + elapsed, freezes=freezes) == {"app": state}
    assert states(stored(kustomization("n/app", labels=NIGHT), "waiting")) == {"app": "held"}


def test_an_owner_is_released_first_and_its_child_once_it_has_applied():
    parent = kustomization("n/parent", "db", labels=NIGHT)
    web, db = held(child("web", "parent", make=helm_release)), stored(kustomization("n/db"))
    assert states(held(parent), web, db, now=OPENS) == {"parent": "open", "web": "waiting"}
    for owner, state in [
        (stored(parent, generation=3, observed=2), "waiting"),
        (released(parent, "waiting"), "waiting"),
        (released(parent, "health-checking"), "open"),
        (stored(parent, generation=3), "open"),
        (held(parent, suspended_by=(BY_HAND,)), "open"),
    ]:
        assert states(owner, web, db, now=OPENS)["web"] == state


def test_a_dependency_is_released_before_its_dependent():
    db, app = kustomization("n/db", labels=NIGHT), held(kustomization("n/app", "db", labels=NIGHT))
    assert states(held(db), app, now=OPENS) == {"db": "open", "app": "waiting"}
    assert states(stored(db, generation=3, observed=2), app, now=OPENS)["app"] == "open"


@pytest.mark.parametrize(
    "checks", [{"wait": True}, {"healthChecks": [{"kind": "HelmRelease", "name": "db", "namespace": "n"}]}]
)
def test_a_dependent_waits_for_the_children_that_its_dependency_health_checks(checks):
    infra, db = kustomization("n/infra", labels=NIGHT, **checks), child("db", "infra", make=helm_release)
    apps = held(kustomization("n/apps", "infra", labels=NIGHT))
    passed, failed = (stored(infra, state, generation=3) for state in ("ready", "unhealthy"))
    for dependency, its_child, state in [
        (passed, held(db), "waiting"),
        (failed, held(db), "waiting"),
        (passed, stored(db, generation=3, observed=2), "waiting"),
        (failed, stored(db, generation=3, observed=2), "open"),
        (passed, stored(db, generation=3), "open"),
        (passed, held(db, suspended_by=(BY_HAND,)), "open"),
        (stored(kustomization("n/infra", labels=NIGHT), generation=3), held(db), "open"),
    ]:
        assert states(dependency, its_child, apps, now=OPENS)["apps"] == state


@pytest.mark.parametrize(("ready", "state"), [(True, "waiting"), (False, "open")])
def test_a_dependency_of_another_kind_goes_first_unless_it_need_only_exist(ready, state):
    app = held(kustomization("n/app", on_hr("n/db", ready=ready), labels=NIGHT))
    assert states(held(helm_release("n/db", labels=NIGHT)), app, now=OPENS) == {"db": "open", "app": state}


def test_a_grandchild_goes_first_too_unless_it_depends_on_the_dependent():
    above = [
        stored(kustomization("n/infra", labels=NIGHT, wait=True), generation=3),
        stored(child("middle", "infra", wait=True), generation=3),
        held(kustomization("n/apps", "infra", labels=NIGHT)),
    ]
    assert states(*above, held(child("leaf", "middle")), now=OPENS)["apps"] == "waiting"
    assert states(*above, held(child("leaf", "middle", "apps")), now=OPENS)["apps"] == "open"


def test_allow_alone_opens_a_child_whose_owner_cannot_apply():
    parent = stored(kustomization("n/parent"), generation=3, observed=2)
    web = child("web", "parent", labels=NIGHT)
    for alone, state in [(False, "waiting"), (True, "allowed")]:
        assert states(parent, held(web, allowance=Allowance(NOON + 60, alone=alone)))["web"] == state


def test_a_run_that_has_just_ended_leaves_no_spec_change_waiting():
    app = kustomization("n/app", labels=NIGHT)
    assert plan(released(app, "ready"))["app"].hold.generation == 4
    assert plan(stored(app, generation=3, observed=2))["app"].hold.generation == 3


def test_an_owner_that_stays_shut_holds_its_child_back_only_while_a_change_waits_for_it():
    parent = held(kustomization("n/parent", labels={WINDOW_LABEL: "berlin"}))
    web, applied = child("web", "parent", labels=NIGHT), parent["status"]["lastAppliedRevision"]
    assert states(parent, held(web), now=OPENS, related=source_at(applied))["web"] == "open"
    for alone, state in [(False, "waiting"), (True, "allowed")]:
        allowed = held(web, allowance=Allowance(NOON + 60, alone=alone))
        assert states(parent, allowed, related=source_at("main@sha1:new"))["web"] == state


def test_an_owner_that_depends_on_its_own_child_does_not_hold_it_for_ever():
    parent, app = kustomization("n/parent", "app", labels=NIGHT), child("app", "parent")
    assert states(held(parent), held(app), now=OPENS) == {"parent": "waiting", "app": "open"}
    assert states(released(parent, "waiting"), held(app), now=OPENS)["app"] == "open"


def test_an_allowance_ends_by_itself_and_one_that_is_too_long_is_dropped():
    app = kustomization("n/app", labels=NIGHT)
    assert states(held(app, allowance=Allowance(NOON + 1))) == {"app": "allowed"}
    for until in (NOON, NOON + 40 * 86400):
        assert patch_of(plan(held(app, allowance=Allowance(until)))["app"])["metadata"]["annotations"] == {
            ALLOWED: None
        }


def test_audit_only_releases_a_child_even_if_its_owner_never_applies():
    objects = [
        stored(kustomization("n/parent", labels=NIGHT), generation=3, observed=2),
        held(child("web", "parent")),
    ]
    first = plan(*objects, auditOnly=True)
    assert patch_of(first["web"]) is None
    assert patch_of(plan(*objects, auditOnly=True, earlier=first, now=NOON + LONGEST_ORDERING)["web"])[
        "spec"
    ] == {"suspend": None}


def test_what_the_policy_needs_in_order_to_be_applied_is_never_held():
    variables = {"substituteFrom": [{"kind": "ConfigMap", "name": "settings"}]}
    objects = [
        stored(kustomization("n/root", labels=owned_by("n/root"), wait=True)),
        stored(child("policy", "root", "infra", postBuild=variables, wait=True)),
        stored(child("infra", "root", "base", wait=True), "unhealthy"),
        stored(child("base", "root", wait=True)),
        stored(child("only-labelled", "base"), "waiting"),
        stored(child("healthy", "infra")),
        stored(child("stuck", "infra"), "waiting"),
        stored(child("checked-by-policy", "policy"), "waiting"),
        *(stored(child(name, "root")) for name in ("sources", "settings", "apps")),
        stored(child("fluxward", "root", make=helm_release)),
    ]
    related = {
        SOURCE: {"metadata": {"labels": owned_by("n/sources")}},
        Target("ConfigMap", "n/settings"): {"metadata": {"labels": owned_by("n/settings")}},
    }
    coverage = Coverage(ARMED.hooks, (Target("HelmRelease", "n/fluxward"),))
    found = states(
        *objects,
        freezes=[HOLIDAYS],
        appliers=(Target("Kustomization", "n/policy"),),
        related=related,
        coverage=coverage,
    )
    assert [name for name, state in found.items() if state != "exempt"] == [
        "only-labelled",
        "healthy",
        "checked-by-policy",
        "apps",
    ]


@pytest.mark.parametrize(
    ("selectors", "state"),
    [
        (
            {
                "namespaceSelector": {
                    "matchExpressions": [
                        {"key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": ["n"]}
                    ]
                }
            },
            "unprotected",
        ),
        (
            {"namespaceSelector": {"matchExpressions": [{"key": "team", "operator": "DoesNotExist"}]}},
            "unprotected",
        ),
        (
            {
                "namespaceSelector": {
                    "matchExpressions": [{"key": "other", "operator": "NotIn", "values": ["a"]}]
                }
            },
            "held",
        ),
        ({"namespaceSelector": {"matchLabels": {"team": "a"}}}, "held"),
        ({"objectSelector": {"matchLabels": {"team": "a"}}}, "unprotected"),
    ],
)
def test_nothing_is_held_where_a_hook_skips_it(selectors, state):
    coverage = Coverage([ARMED.hooks[0], ARMED.hooks[1] | selectors], namespace_labels={"n": {"team": "a"}})
    assert states(held(kustomization("n/app", labels=NIGHT)), coverage=coverage) == {"app": state}


def test_without_the_hooks_no_hold_begins_and_those_that_there_are_stay():
    objects = [stored(kustomization("n/a", labels=NIGHT)), held(kustomization("n/b", labels=NIGHT))]
    assert states(*objects, coverage=Coverage(ARMED.hooks[:1])) == {"a": "unprotected", "b": "held"}


@pytest.mark.parametrize(
    ("revision", "attempted", "waiting"),
    [
        ("1.1.0", "1.0.0", True),
        ("1.0.0", "1.0.0", False),
        (f"1.0.0@sha256:{'ab' * 32}", f"1.0.0+{'ab' * 6}", False),
        (f"1.0.0@sha256:{'cd' * 32}", f"1.0.0+{'ab' * 6}", True),
    ],
)
def test_a_new_chart_counts_as_a_waiting_change(revision, attempted, waiting):
    raw = held(helm_release("n/web"))
    raw["status"]["history"][0]["chartVersion"] = attempted
    raw["status"]["lastAttemptedRevision"] = revision  # as after an upgrade that the fence refused
    [obj] = cluster_of([raw]).all_objects()
    context = HoldContext(index_of(), spec_of(), NOON, ARMED)
    assert (context.waiting_change(obj), context.unread) == (None, {obj.source})
    context.related[obj.source] = {"status": {"artifact": {"revision": revision}}}
    assert context.waiting_change(obj) == (f"revision {revision}" if waiting else "")
