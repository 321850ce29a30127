"""What a shut window or a freeze holds back, and what ships when it ends."""

import json

from tests.flux.chart_repository import chart_repository
from tests.flux.holds.steps import change, chart, family, installed, releases, settle, stays_ready
from tests.flux.test_delivery import applies
from tests.support import flux_samples
from tests.support.helpers import annotations, events
from tests.support.holds import NIGHT, OPEN, freeze, hold_on, shut, wait_held, wait_marked
from tests.support.recording import assert_recorded
from webhook.model.kube.raw import dig, entries
from webhook.model.names import ALLOWED, HELD, REQUESTED_AT, WINDOW_LABEL
from webhook.sandbox import samples
from webhook.sandbox.flux import SOURCE_API, ready_condition
from webhook.sandbox.samples import config_map

# With the value `bad` it renders, and the API server refuses it.
_BAD = "{{ if .Values.bad }}\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: Not_A_Name}\n{{ end }}\n"


def test_a_ready_object_is_held_quietly_and_ships_when_the_window_opens(site, night, audit_log, fluxward):
    values = site.apply(config_map(f"{site.ns}/values", {"values.yaml": "greeting: one"}))
    app = site.kustomization("app", labels=NIGHT)
    web = site.release("web", labels=NIGHT, valuesFrom=[{"kind": "ConfigMap", "name": "values"}])
    parent = family(site, app, web, wait=True)
    for state, obj in (("kustomization", app), ("helmrelease", web)):
        assert_recorded(f"holds/{state}-ready", site.live(obj))

    with stays_ready(site, parent, app, web):
        night(shut())
        wait_held(site.api, app, web)
        runs = len(applies(site, "parent"))
        settle(site, parent, parent)
        assert [outcome for run in applies(site, "parent")[runs:] for outcome in run.values()] == [
            "unchanged"
        ] * 4
        audit_log.assert_recorded("apply", app, "kustomize-controller", dry_run=True)
        assert fluxward("windows").count("No new revision or spec is waiting.") == 2

        site.apply(values | {"data": {"values.yaml": "greeting: two"}})
        site.commit(chart("1.1.0"))
        change(site, parent, site.kustomization("app", labels=NIGHT, interval="2h"), web)
        site.until(lambda: "revision 1.1.0" in fluxward("windows"))
        settle(site, app, web)
    assert (site.delivered("app"), site.delivered("web-release", "greeting")) == ("0", "one")
    assert "A change is waiting: a spec change and revision main@sha1:" in fluxward("windows")
    assert not [event for event in events(site.api, site.ns) if "Held" in event["reason"]]

    night(OPEN)
    site.until(lambda: (site.delivered("app"), site.delivered("web-release", "greeting")) == ("1", "two"))
    site.until(lambda: releases(site, web) == [(2, "1.1.0"), (1, "1.0.0")])


def test_a_newer_chart_in_a_range_waits_for_the_window(site, night):
    with chart_repository() as repository:
        repository.publish("1.0.0")
        source = site.apply(
            samples.sample(
                SOURCE_API,
                "HelmRepository",
                f"{site.ns}/charts",
                spec={"url": repository.url, "interval": "1h"},
            )
        )
        template = {
            "chart": "sample",
            "version": "1.x",
            "sourceRef": {"kind": "HelmRepository", "name": "charts"},
        }
        web = site.apply(site.release("web", labels=NIGHT, chart={"spec": template}))
        installed(site, web)
        night(shut())
        wait_held(site.api, web)

        repository.publish("1.1.0")
        site.request(source)
        built = samples.sample(SOURCE_API, "HelmChart", f"{site.ns}/{site.ns}-web")
        site.until(lambda: dig(site.live(built), "status", "artifact", "revision") == "1.1.0")
        settle(site, web)
        assert releases(site, web) == [(1, "1.0.0")]

        night(OPEN)
        site.until(lambda: releases(site, web)[0] == (2, "1.1.0"))


def test_git_cannot_grant_an_allowance(site, night):
    app = site.kustomization("app", labels=NIGHT)
    parent = family(site, app)
    night(shut())
    wait_held(site.api, app)
    forged = {ALLOWED: json.dumps({"until": freeze(site.ns)["until"]}), HELD: "{}"}
    change(site, parent, site.kustomization("app", labels=NIGHT, annotations=forged))
    settle(site, app)
    assert (site.delivered("app"), ALLOWED in annotations(site.live(app))) == ("0", False)
    assert hold_on(site.api, app).window == "night"


def test_a_run_that_has_begun_finishes_and_a_failed_one_is_held_and_reported(site, night):
    site.commit(site.layers(["app", "broken"], 0))
    check = {"apiVersion": "v1", "kind": "ConfigMap", "name": "slow", "namespace": site.ns}
    app, broken = (
        site.apply(site.kustomization("app", labels=NIGHT)),
        site.apply(site.kustomization("broken", labels=NIGHT)),
    )
    installed(site, app)
    installed(site, broken)
    site.apply(site.kustomization("broken", labels=NIGHT, path="absent"))
    site.reaches(broken, "ArtifactFailed")
    site.apply(site.kustomization("app", labels=NIGHT, healthChecks=[check], timeout="5m"))
    site.until(
        lambda: any(item["type"] == "Healthy" for item in entries(site.live(app), "status", "conditions"))
    )
    assert_recorded("holds/kustomization-health-checking", site.live(app))

    night(shut())
    wait_held(site.api, broken)
    [report] = site.until(lambda: events(site.api, site.ns, "HeldNotReady"))
    assert (report["involvedObject"]["name"], "ArtifactFailed" in report["message"]) == ("broken", True)
    assert hold_on(site.api, app) is None

    site.apply(config_map(f"{site.ns}/slow"))
    wait_held(site.api, app)
    assert ready_condition(site.live(app))["reason"] == "ReconciliationSucceeded"


def test_a_stalled_release_is_not_tried_again_at_an_opening_unless_a_change_waits(site, night, fluxward):
    def failures():
        lines = site.flux.processes["helm-controller"].log.read_text().splitlines()
        return sum(f'"{site.ns}"' in line and "running 'upgrade' action" in line for line in lines)

    site.commit(flux_samples.chart() | {"chart/templates/bad.yaml": _BAD})
    web = site.apply(site.release("web", labels=NIGHT))
    installed(site, web)
    site.apply(site.release("web", labels=NIGHT, values={"bad": True}))
    site.until(
        lambda: any(item["type"] == "Stalled" for item in entries(site.live(web), "status", "conditions"))
    )
    night(shut())
    wait_marked(site.api, web)
    assert "has stalled, and window" in fluxward("windows")

    before = failures()
    night(OPEN)
    site.until(lambda: annotations(site.live(web)).get(REQUESTED_AT, "").startswith("fluxward-open-"))
    site.reaches(web, "UpgradeFailed")
    assert failures() == before

    night(shut())
    wait_marked(site.api, web)
    site.apply(site.release("web", labels=NIGHT, values={"greeting": "mended"}))
    wait_held(site.api, web)
    assert site.delivered("web-release", "greeting") == "hello"
    night(OPEN)
    site.until(lambda: site.delivered("web-release", "greeting") == "mended")


def test_a_freeze_holds_a_teams_kustomization_that_lives_elsewhere(site, night, new_namespace, fluxward):
    team, other = new_namespace("team"), new_namespace()

    def commit(version):
        data = {"version": version}
        shared = [config_map(f"{name}/quota", data) for name in (team, other)]
        return site.commit({"team/all.yaml": config_map(f"{team}/app", data), "tenants/all.yaml": shared})

    commit("0")
    app, tenants = site.apply(site.kustomization("team")), site.apply(site.kustomization("tenants"))
    installed(site, app)
    installed(site, tenants)
    night(OPEN, freezes=[freeze(team)])
    wait_held(site.api, app)
    site.flux.wait_applied(commit("1"), f"{site.ns}/tenants")
    assert site.live(config_map(f"{team}/app"))["data"] == {"version": "0"}
    said = fluxward("windows")
    assert f"That is because it applies objects in {team}" in said
    assert f'{site.ns}/tenants is not held by freeze "holidays"' in said


def test_a_new_cluster_comes_up_whole_in_a_freeze_although_a_commit_lands_meanwhile(site, night):
    night(OPEN, freezes=[freeze(site.ns)])
    site.commit(site.layers(["infra", "db", "apps"], 0))
    infra = site.apply(site.kustomization("infra"))
    wait_held(site.api, infra)
    site.commit({"README.md": "unrelated"})
    objects = [site.apply(site.kustomization("apps", "db")), site.apply(site.kustomization("db", "infra"))]
    wait_held(site.api, *objects, infra)
    assert site.delivered("apps") == "0"


def test_a_policy_that_moves_in_a_freeze_releases_nothing(site, night):
    policy = samples.policy(freezes=[freeze(site.ns) | {"match": {"labels": {"tier": "app"}}}])
    site.api.delete(policy)
    site.commit(site.layers(["app", "old", "new"], 0) | {"old/policy.yaml": policy})
    old, new = site.apply(site.kustomization("old")), site.apply(site.kustomization("new"))
    installed(site, new)
    app = site.apply(site.kustomization("app", labels={"tier": "app"}))
    wait_held(site.api, app)
    generation = site.live(app)["metadata"]["generation"]

    site.api.patch(new, {"spec": {"suspend": True}}).checked()
    site.commit(site.layers(["app"], 1) | {"old/policy.yaml": None, "new/policy.yaml": policy})
    site.until(lambda: site.flux.sandbox.metric("fluxward_policy_generation") == 0)
    settle(site, old, app)
    site.api.patch(new, {"spec": {"suspend": None}}).checked()
    site.until(lambda: site.api.get(policy).ok)
    assert (site.delivered("app"), site.live(app)["metadata"]["generation"]) == ("0", generation)
    site.api.delete(new)
    site.until(lambda: not site.api.get(new).ok)


def test_one_commit_adds_a_window_and_its_use_and_a_commit_can_always_lift_a_freeze(site, fluxward):
    def commit(version, **spec):
        labelled = site.kustomization("app", labels={WINDOW_LABEL: "any-time"})
        policy = samples.policy(windows={"any-time": OPEN}, **spec)
        return site.commit(site.layers(["app", "base"], version) | {"policy/all.yaml": [policy, labelled]})

    commit(0)
    base, root = site.apply(site.kustomization("base")), site.apply(site.kustomization("policy", "base"))
    try:
        site.until(lambda: site.delivered("app") == "0")
        site.flux.wait_applied(commit(0, freezes=[freeze(site.ns)]), f"{site.ns}/policy")
        assert wait_held(site.api, site.kustomization("app")).freeze == "holidays"
        assert (hold_on(site.api, base), hold_on(site.api, root)) == (None, None)
        assert (
            f'{site.ns}/policy is not held by freeze "holidays": it applies the FluxwardPolicy.'
            in fluxward("windows")
        )
        site.until(
            lambda: (
                {event["involvedObject"]["name"] for event in events(site.api, site.ns, "NotHeld")}
                == {"base", "policy"}
            )
        )

        commit(1)
        site.until(lambda: site.delivered("app") == "1")
    finally:
        site.api.delete(root)
        site.until(lambda: not site.api.get(root).ok)
