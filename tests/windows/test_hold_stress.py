"""What is decided at the moments when something starts, ends or is removed. In memory."""

import pytest

from tests.support.holds import NIGHT
from tests.windows.plans import (
    HOLIDAYS,
    NOON,
    OPENS,
    applying,
    child,
    context_of,
    held,
    patch_of,
    plan,
    released,
    source_at,
    states,
    stored,
)
from webhook.model.kube.duration import format_time
from webhook.model.names import HELD, REQUESTED_AT, SHUTS_AT, WINDOW_LABEL
from webhook.model.objects import Target
from webhook.model.stored.hold import BY_HAND, Allowance, Mark
from webhook.rules.holds.context import PolicyStanding
from webhook.rules.holds.fence import refuse_run
from webhook.rules.holds.plan import LONGEST_IDLE_WAIT
from webhook.rules.holds.status import hold_statuses
from webhook.sandbox.samples import helm_release, kustomization

SHUTS = OPENS + 3 * 3600
TEAMS = [HOLIDAYS | {"match": {"namespaces": ["team-*"]}}]
NEW_COMMIT = source_at("main@sha1:new")


def with_metadata(obj, **metadata):
    return obj | {"metadata": obj["metadata"] | metadata}


def marked(obj, at, window="night", uid="this"):
    return with_metadata(obj, uid="this", annotations={SHUTS_AT: Mark(at, window).encode(uid)})


def created(obj, at):
    return with_metadata(obj, creationTimestamp=format_time(at))


def refused(*objects, **arguments):
    context = context_of(*objects, **arguments)
    return [obj.ref.partition("/")[2] for obj in context.cluster.all_objects() if refuse_run(obj, context)]


def test_an_open_object_is_marked_with_its_next_closing_and_an_exempt_or_new_one_is_not():
    app, root, new = (kustomization(f"n/{name}", labels=NIGHT) for name in ("app", "root", "new"))
    objects, appliers = (stored(app), stored(root), stored(new, None)), (Target("Kustomization", "n/root"),)
    marks = {name: item.mark for name, item in plan(*objects, now=OPENS, appliers=appliers).items()}
    assert marks == {"app": Mark(SHUTS, "night"), "root": None, "new": None}
    early = [HOLIDAYS | {"from": format_time(OPENS + 60)}]
    assert plan(stored(app), now=OPENS, freezes=early)["app"].mark.time == OPENS + 60
    assert plan(held(app, allowance=Allowance(NOON + 60)))["app"].mark.time == NOON + 60
    always = {"night": [{"cron": "0 * * * *", "window": "2h"}]}
    assert plan(stored(app), windows=always)["app"].mark is None


def test_an_object_that_was_only_fenced_is_woken_at_the_opening():
    app = stored(kustomization("n/app", labels=NIGHT))
    for mark, woken in [(NOON, True), (SHUTS + 1, False)]:
        patch = patch_of(plan(marked(app, mark), now=OPENS)["app"], OPENS)
        assert (REQUESTED_AT in patch["metadata"]["annotations"], "spec" in patch) == (woken, False)


def test_the_fence_refuses_what_is_shut_whether_or_not_it_is_held_yet():
    objects = [
        stored(kustomization("n/shut", labels=NIGHT)),
        stored(kustomization("n/finishing", labels=NIGHT), "health-checking"),
        held(kustomization("n/held", labels=NIGHT)),
        stored(kustomization("n/free")),
        stored(kustomization("n/first", labels=NIGHT), "kustomization/first-health-check-failed"),
        stored(helm_release("n/remediating", labels=NIGHT), "uninstalling"),
        marked(stored(helm_release("n/uninstalled", labels=NIGHT), "uninstalled"), NOON - 60),
    ]
    assert refused(*objects) == ["shut", "finishing", "held"]
    assert refused(*objects, now=OPENS) == ["held"]


@pytest.mark.parametrize(
    ("state", "expected"),
    [("helmrelease/upgrading", "finishing"), ("uninstalling", "finishing"), ("uninstalled", "new")],
)
def test_a_release_finishes_its_remediation(state, expected):
    assert states(marked(stored(helm_release("n/web", labels=NIGHT), state), NOON)) == {"web": expected}


def test_an_upgrade_gets_its_own_timeout():
    web = stored(helm_release("n/web", labels=NIGHT, timeout="5s"), "helmrelease/upgrading")
    assert [states(web, now=NOON + after)["web"] for after in (600, 1000)] == ["finishing", "held"]


def test_a_stalled_release_is_suspended_only_once_a_change_waits():
    web = stored(helm_release("n/web", labels=NIGHT), "helmrelease/stalled")
    chart = Target("OCIRepository", "n/web")
    web["spec"] = {"chartRef": {"kind": chart.kind, "name": "web"}}

    def at(version):
        return {chart: {"status": {"artifact": {"revision": version}}}}

    same = at(web["status"]["lastAttemptedRevision"])
    assert (states(web, related=same), refused(web, related=same)) == ({"web": "stalled"}, ["web"])
    assert "spec" not in patch_of(plan(web, related=same)["web"])
    assert states(web, related=at("9.0.0")) == {"web": "held"}
    assert states(with_metadata(web, generation=2), related=same) == {"web": "held"}


def test_a_renamed_window_releases_nothing_and_holds_nothing_new():
    app = kustomization("n/app", labels=NIGHT)
    renamed = {"windows": {"late": []}}
    decisions = plan(held(app), held(child("web", "app")), now=OPENS, **renamed)
    assert {name: (item.hold.window, item.hold.until) for name, item in decisions.items()} == {
        "app": ("night", None),
        "web": ("night", None),
    }
    assert "no longer has its window" in decisions["app"].reason
    was_open = marked(stored(app), SHUTS)
    assert [states(was_open, now=now, **renamed)["app"] for now in (OPENS, SHUTS)] == ["open", "held"]
    assert states(stored(app), **renamed) == {}
    assert states(held(kustomization("n/app", labels={WINDOW_LABEL: "late"})), **renamed) == {"app": "open"}


def test_a_policy_that_is_not_known_releases_nothing_and_one_that_is_gone_releases_all():
    objects = [held(kustomization("n/app"), freeze="holidays"), marked(stored(helm_release("n/web")), NOON)]
    unknown = plan(*objects, windows={}, standing=PolicyStanding.UNKNOWN)
    assert (patch_of(unknown["app"]), unknown["web"].state) == (None, "held")
    assert set(states(*objects, windows={}, standing=PolicyStanding.ABSENT).values()) == {"open"}


def deploying(name, *ids, **spec):
    obj = stored(kustomization(f"flux-system/{name}", **spec))
    obj["status"]["inventory"]["entries"] = []
    return applying(obj, *ids)


FLEET = [
    deploying("target", "other_a__ConfigMap", targetNamespace="team-a"),
    deploying("whole", "team-a_a__ConfigMap", "team-b_b__ConfigMap", "_team-a__Namespace"),
    deploying("workload", "team-a_a_apps_Deployment", "other_b__ConfigMap"),
    deploying("tenants", "team-a_a_rbac.authorization.k8s.io_RoleBinding", "other_b_apps_Deployment"),
    deploying("remote", "team-a_a_apps_Deployment", kubeConfig={"secretRef": {"name": "spoke"}}),
    deploying("global", "_team-a__Namespace"),
    stored(
        kustomization(
            "other/heir",
            labels={
                "kustomize.toolkit.fluxcd.io/name": "workload",
                "kustomize.toolkit.fluxcd.io/namespace": "flux-system",
            },
        )
    ),
]


@pytest.mark.parametrize(
    "policy",
    [
        {"freezes": TEAMS},
        {"overrides": [{"match": {"namespaces": ["team-*"]}, "window": "night"}]},
        {
            "overrides": [
                {"match": {"namespaces": ["team-*"]}, "window": "night"},
                {"match": {"namespaces": ["flux-system"]}, "window": "any-time"},
            ]
        },
    ],
)
def test_a_namespace_that_is_shut_holds_what_deploys_there_and_windows_says_why(policy):
    statuses = {item.obj.ref: item for item in hold_statuses(context_of(*FLEET, **policy), trusted=True)}
    said = {ref.partition("/")[2]: (item.state, item.covered_because) for ref, item in statuses.items()}
    assert {name: state for name, (state, _) in said.items()} == {
        "target": "to-be-held",
        "whole": "to-be-held",
        "workload": "to-be-held",
        "tenants": "shared",
    }
    assert said["target"][1].endswith("its targetNamespace is team-a")
    assert said["workload"][1].endswith("it applies a workload in team-a")


def test_a_first_install_is_not_held_until_it_has_worked_here():
    failed = stored(kustomization("n/first", labels=NIGHT), "kustomization/first-health-check-failed")
    install = stored(helm_release("n/install", labels=NIGHT), "helmrelease/install-failed")
    restored = created(stored(helm_release("n/restored", labels=NIGHT)), NOON + 60)
    assert set(states(failed, install, restored, now=NOON + 90).values()) == {"new"}
    checked = {"manager": "helm-controller", "subresource": "status", "time": format_time(NOON + 61)}
    assert states(with_metadata(restored, managedFields=[checked]), now=NOON + 90) == {"restored": "held"}


def test_what_a_new_cluster_needs_in_order_to_come_up_opens_but_an_older_dependency_does_not():
    def cluster(born):
        return [
            created(held(kustomization("n/crds")), born),
            created(held(kustomization("n/infra", "crds"), "waiting"), born),
            created(held(kustomization("n/unrelated")), born),
            stored(kustomization("n/apps", "infra"), "kustomization/first-wait"),
        ]

    young = states(*cluster(NOON - 60), freezes=[HOLIDAYS])
    assert young == {"crds": "new", "infra": "new", "unrelated": "held", "apps": "new"}
    old = states(*cluster(NOON - 30 * 86400), freezes=[HOLIDAYS])
    assert old == young | {"crds": "held", "infra": "held"}


def test_a_dependent_waits_for_no_child_that_stock_flux_would_not_check():
    infra, apps = kustomization("n/infra", wait=True), held(kustomization("n/apps", "infra", labels=NIGHT))

    def failing(name, **labels):
        return stored(child(name, "infra", labels=labels), "unhealthy")

    suspended = stored(kustomization("n/infra", wait=True, suspend=True))
    for objects, state in [
        ([stored(infra), failing("db")], "waiting"),
        ([stored(infra), failing("former")], "open"),
        ([stored(infra), failing("db", **{"kustomize.toolkit.fluxcd.io/ssa": "IfNotPresent"})], "open"),
        ([suspended, failing("db")], "open"),
        ([held(infra, suspended_by=(BY_HAND,)), failing("db")], "open"),
    ]:
        assert states(*objects, apps, now=OPENS)["apps"] == state


def test_a_child_waits_for_an_owner_only_while_that_can_still_apply():
    parent, web = (
        released(kustomization("n/parent", "db"), "waiting"),
        held(child("web", "parent", labels=NIGHT)),
    )
    db = kustomization("n/db", "crds")
    for others, state in [
        ([stored(db, "health-checking")], "waiting"),
        ([stored(db, "kustomization/build-failed")], "open"),
        ([stored(db, "waiting"), stored(kustomization("n/crds"), "kustomization/build-failed")], "open"),
        ([stored(kustomization("n/db", suspend=True))], "open"),
        ([stored(kustomization("n/db", "parent"), "waiting")], "open"),
        ([], "open"),
    ]:
        assert states(parent, web, *others, now=NOON + 1, windows={"night": []})["web"] == state


def test_a_wait_for_an_owner_that_nothing_runs_ends_and_its_record_names_no_freeze_that_is_over():
    objects = [
        stored(kustomization("n/parent"), generation=3, observed=2),
        held(child("web", "parent"), freeze="holidays"),
    ]
    first = plan(*objects)
    later = plan(*objects, earlier=first, now=NOON + 10)
    assert (later["web"].hold.waiting, later["web"].hold.freeze) == (True, "")
    ended = plan(*objects, earlier=later, now=NOON + LONGEST_IDLE_WAIT)["web"]
    assert patch_of(ended)["spec"] == {"suspend": None}


def test_the_dependents_of_an_open_owner_do_not_overtake_its_held_childs_change():
    infra, db = stored(kustomization("n/infra", wait=True)), held(child("db", "infra", labels=NIGHT))
    apps, new = stored(kustomization("n/apps", "infra")), stored(kustomization("n/new", "infra"), None)
    same = source_at(db["status"]["lastAppliedRevision"])
    assert (states(infra, db, apps, related=same), refused(infra, db, apps, related=same)) == (
        {"db": "held"},
        ["db"],
    )

    decisions = plan(infra, db, apps, new, related=NEW_COMMIT)
    assert (decisions["apps"].hold.waiting, "new" in decisions) == (True, False)
    assert refused(infra, db, apps, new, related=NEW_COMMIT) == ["db", "apps"]
    exempt = (Target("Kustomization", "n/apps"),)
    assert "apps" not in plan(infra, db, apps, related=NEW_COMMIT, appliers=exempt)

    behind = held(kustomization("n/apps", "infra"), window="", until=None, waiting=True)
    assert states(infra, db, behind, related=NEW_COMMIT, now=OPENS) == {"db": "open", "apps": "waiting"}
    shipped = stored(child("db", "infra", labels=NIGHT), generation=3)
    assert states(infra, shipped, behind, related=NEW_COMMIT, now=OPENS)["apps"] == "open"


@pytest.mark.parametrize("optional", [False, True])
def test_a_change_to_values_alone_is_a_waiting_change(optional):
    values = Target("ConfigMap", "n/values")
    web = helm_release("n/web", valuesFrom=[{"kind": "ConfigMap", "name": "values", "optional": optional}])
    for after, field, change in [
        (1, "f:data", f"a change to {values}"),
        (1, "f:metadata", None),
        (-1, "f:data", None),
    ]:
        write = {"time": format_time(NOON - 60 + after), "fieldsV1": {field: {}}}
        context = context_of(
            held(web, reconciled=NOON - 60), related={values: {"metadata": {"managedFields": [write]}}}
        )
        assert context.waiting_change(context.cluster.all_objects()[0]) == change


def test_a_suspension_that_a_manifest_has_applied_outlasts_the_hold_without_a_record():
    applied = {
        "manager": "kustomize-controller",
        "operation": "Apply",
        "fieldsV1": {"f:spec": {"f:suspend": {}}},
    }
    web = with_metadata(held(child("web", "parent", labels=NIGHT)), managedFields=[applied])
    for spec, resumes in [({}, False), ({"ignore": [{"paths": ["/spec/suspend"]}]}, True)]:
        parent = stored(kustomization("n/parent", **spec))
        patch = plan(parent, web, now=OPENS)["web"].patch(context_of(parent, web, now=OPENS))
        assert ("spec" in patch, patch["metadata"]["annotations"][HELD]) == (resumes, None)


def test_a_freeze_does_not_turn_a_label_that_never_named_a_window_into_a_hold():
    app = kustomization("n/app", labels={WINDOW_LABEL: "typo"})
    assert plan(stored(app), freezes=[HOLIDAYS])["app"].hold.window == ""
    for obj in (held(app, window="", freeze="holidays"), marked(stored(app), NOON, window="")):
        decision = plan(obj)["app"]
        assert (decision.hold, decision.mark) == (None, None)


def test_the_records_in_a_backup_do_not_show_that_a_release_has_worked_here():
    web = helm_release("n/web", labels=NIGHT)
    for copy in (held(web), marked(stored(web), SHUTS, uid="the original")):
        assert states(created(copy, NOON + 60), now=NOON + 90) == {"web": "new"}
    for own in (held(web, since=NOON + 70), marked(stored(web), SHUTS)):
        assert states(created(own, NOON + 60), now=NOON + 90) == {"web": "held"}


@pytest.mark.parametrize(("age", "state"), [(60, None), (30 * 86400, "waiting")])
def test_what_a_new_cluster_needs_does_not_wait_behind_a_held_child(age, state):
    objects = [
        stored(kustomization("n/tenants", wait=True)),
        held(child("db", "tenants", labels=NIGHT)),
        created(stored(kustomization("n/infra", "tenants")), NOON - age),
        stored(kustomization("n/apps", "infra"), "kustomization/first-wait"),
    ]
    assert states(*objects, related=NEW_COMMIT).get("infra") == state


def test_breaking_a_cycle_of_waits_does_not_let_an_object_overtake_a_shut_one():
    objects = [
        stored(kustomization("n/tenants", wait=True)),
        held(child("db", "tenants", labels=NIGHT)),
        held(kustomization("n/a", "b", "tenants"), window="", waiting=True),
        held(child("b", "a"), window="", waiting=True),
    ]
    assert states(*objects, related=NEW_COMMIT)["a"] == "waiting"
