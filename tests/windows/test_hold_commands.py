"""The leader's holds and the commands `windows` and `allow`, against the API server."""

import json
from datetime import timedelta, timezone

import pytest

from tests.support.helpers import annotations, events, eventually, owned_by
from tests.support.holds import (
    NIGHT,
    OPEN,
    freeze,
    hold_on,
    install,
    play,
    shut,
    tenant,
    wait_held,
    wait_released,
)
from tests.windows.plans import HOLIDAYS, NOON, context_of, held, spec_of
from webhook.cli.main import main
from webhook.cli.reports.holds import as_text
from webhook.model.names import ALLOWED, NAMESPACE
from webhook.rules.holds.status import HoldOverview, hold_statuses
from webhook.sandbox import samples
from webhook.sandbox.flux import SOURCE_API


@pytest.fixture
def fluxward(sandbox, ns, capsys):
    def run(*arguments, status=0):
        found = main([*arguments, f"--kubeconfig={sandbox.plane.kubeconfig}", f"--namespace={ns}"])
        output = capsys.readouterr()
        assert found == status, output
        return output.err if status else output.out

    return run


def publish(api, ns, revision):
    spec = {"interval": "1h", "url": "https://example.com/fleet"}
    source = samples.sample(SOURCE_API, "GitRepository", f"{ns}/fleet", spec=spec)
    api.apply(source).checked()
    artifact = {
        "revision": revision,
        "digest": f"sha256:{'0' * 64}",
        "path": "a",
        "url": "http://a",
        "lastUpdateTime": "2026-01-01T00:00:00Z",
    }
    api.patch(source, {"status": {"artifact": artifact}}, subresource="status").checked()


def test_a_freeze_begins_and_ends_by_the_clock(sandbox, api, ns, policy):
    app = install(api, samples.helm_release(f"{ns}/app"))
    policy(freezes=[freeze(ns, 3, 3600)])
    assert wait_held(api, app).freeze == "holidays"
    eventually(lambda: sandbox.metric("fluxward_holds", state="held") == 1)
    policy(freezes=[freeze(ns, -3600, 3)])
    assert "suspend" not in wait_released(api, app)["spec"]
    assert events(api, ns) == []


def test_audit_only_releases_every_hold_and_our_own_namespace_is_never_held(sandbox, api, ns, policy):
    policy(windows={"night": shut()})
    app, skipped = (
        install(api, samples.kustomization(f"{name}/app", labels=NIGHT)) for name in (ns, NAMESPACE)
    )
    try:
        wait_held(api, app)
        eventually(lambda: sandbox.metric("fluxward_holds", state="unprotected") == 1)
        assert hold_on(api, skipped) is None
    finally:
        api.patch(skipped, {"metadata": {"finalizers": None}})
        api.delete(skipped)
    policy(windows={"night": shut()}, auditOnly=True)
    assert "suspend" not in wait_released(api, app)["spec"]


def test_a_child_is_released_once_its_owner_has_applied_and_the_wait_is_measured(
    sandbox, api, ns, policy, fluxward
):
    policy(windows={"night": shut()})
    parent = install(api, samples.kustomization(f"{ns}/parent", labels=NIGHT))
    web = install(api, samples.helm_release(f"{ns}/web", labels=owned_by(f"{ns}/parent")))
    wait_held(api, parent, web)

    policy(windows={"night": OPEN})
    wait_released(api, parent)
    eventually(lambda: sandbox.metric("fluxward_hold_delay_seconds", action="release") > 0.5)
    assert f"stays held until Kustomization {ns}/parent has gone first" in fluxward("windows")
    play(api, parent, "health-checking")
    wait_released(api, web)


def test_windows_says_what_is_held_and_whether_a_change_waits(api, ns, policy, fluxward):
    policy(windows={"night": shut("Africa/Abidjan")})
    app = install(api, samples.kustomization(f"{ns}/app", labels=NIGHT))
    api.apply(samples.kustomization(f"{ns}/new", labels=NIGHT)).checked()
    hold = wait_held(api, app)

    def listed(*flags):
        return {
            item["object"].partition("/")[2]: item
            for item in json.loads(fluxward("windows", "-ojson", *flags))["objects"]
        }

    assert (listed()["app"]["changeWaiting"], listed()["new"]["state"]) == (None, "new")
    assert "Its source is missing or could not be read" in fluxward("windows")
    publish(api, ns, api.get(app).body["status"]["lastAppliedRevision"])
    assert listed()["app"]["changeWaiting"] is False
    publish(api, ns, "main@sha1:new")
    expected = {
        "state": "held",
        "window": "night",
        "timeZone": "Africa/Abidjan",
        "change": "revision main@sha1:new",
    }
    assert expected.items() <= listed()["app"].items()
    assert listed()["app"]["until"] in hold.describe()
    assert hold.describe() in " ".join(fluxward("why", "ks/app").split())
    assert "held" in fluxward("graph", f"--focus={ns}/app")

    tenant(api, ns)
    assert listed(f"--as=tenant-{ns}")["app"]["change"] == "revision main@sha1:new"
    assert "hidden from you" in fluxward("windows", f"--as=tenant-{ns}")


def test_windows_gives_the_opening_in_the_windows_zone_and_the_readers():
    freezes = [HOLIDAYS | {"from": "2026-03-04"}]
    context = context_of(held(samples.kustomization("n/app", labels=NIGHT)))
    overview = HoldOverview(NOON, spec_of(freezes=freezes), hold_statuses(context, trusted=True), [])
    lines = list(as_text(overview, timezone(timedelta(hours=1))))
    assert "  It opens Tue 2026-03-03 01:00 Asia/Tokyo (Mon 17:00 your time, in 13h)." in lines
    assert 'Window "berlin" is shut until Tue 2026-03-03 01:00 Europe/Berlin (in 21h).' in lines
    assert any(line.startswith('Freeze "holidays" begins Wed 2026-03-04 00:00 Asia/Tokyo') for line in lines)


@pytest.mark.parametrize(
    ("hours_before", "gap"), [(0.001, "1m"), (47.75, "47h45m"), (48, "2d"), (215.25, "8d23h")]
)
def test_windows_counts_a_long_wait_in_days(hours_before, gap):
    policy = spec_of(freezes=[HOLIDAYS])
    overview = HoldOverview(policy.freezes[0].begins - hours_before * 3600, policy, [], [])
    lines = list(as_text(overview, timezone(timedelta(hours=9))))
    assert any(f"begins Sun 2026-03-01 00:00 Asia/Tokyo (in {gap}), " in line for line in lines), lines


def test_allow_opens_one_object_records_who_and_why_and_ends_by_itself(api, ns, policy, fluxward):
    policy(freezes=[freeze(ns)])
    app, other = (install(api, samples.helm_release(f"{ns}/{name}")) for name in ("app", "other"))
    wait_held(api, app, other)

    assert "as allowed by admin" in fluxward("allow", "hr/app", "--for=1h", "--reason=INC-7 hotfix")
    assert "suspend" not in wait_released(api, app)["spec"]
    [event] = eventually(lambda: events(api, ns, "Allowed"))
    assert (event["type"], event["involvedObject"]["name"]) == ("Normal", "app")
    assert event["message"].startswith("admin allowed it to ship until")
    assert event["message"].endswith("INC-7 hotfix")
    assert hold_on(api, other)

    fluxward("allow", "hr/app", "--revoke")
    wait_held(api, app)
    fluxward("allow", "hr/app", "--for=3s", "--reason=again")
    eventually(lambda: ALLOWED not in annotations(api.get(app).body) and hold_on(api, app))


def test_allow_names_the_held_owner_that_it_needs(api, ns, policy, fluxward):
    policy(windows={"night": shut()})
    publish(api, ns, "main@sha1:new")
    parent = install(api, samples.kustomization(f"{ns}/parent", labels=NIGHT))
    web = install(api, samples.helm_release(f"{ns}/web", labels=owned_by(f"{ns}/parent")))
    wait_held(api, parent, web)

    said = fluxward("allow", "helmrelease/web", "--for=1h", "--reason=hotfix")
    assert f"It also needs Kustomization {ns}/parent" in said
    assert f"fluxward allow kustomization/parent -n {ns}" in said
    eventually(lambda: events(api, ns, "Allowed"))
    assert hold_on(api, web)
    fluxward("allow", "helmrelease/web", "--for=1h", "--reason=hotfix", "--alone")
    wait_released(api, web)
    assert hold_on(api, parent)


def test_allow_names_an_owner_that_cannot_apply_and_alone_gets_past_it(api, ns, policy, fluxward):
    policy(windows={"night": shut()})
    parent = install(api, samples.kustomization(f"{ns}/parent"))
    api.patch(parent, {"spec": {"path": "next"}}).checked()
    web = install(api, samples.helm_release(f"{ns}/web", labels=NIGHT | owned_by(f"{ns}/parent")))
    wait_held(api, web)

    arguments = ("allow", "hr/web", "--for=1h", "--reason=hotfix")
    assert f"It stays held until Kustomization {ns}/parent has gone first." in fluxward(*arguments)
    assert "stays held" not in fluxward(*arguments, "--alone")
    wait_released(api, web)


def test_allow_stores_nothing_in_audit_only(api, ns, policy, fluxward):
    policy(windows={"night": shut()}, auditOnly=True)
    install(api, samples.kustomization(f"{ns}/app", labels=NIGHT))
    assert "audit-only, so nothing is held" in fluxward("allow", "ks/app", "--for=1h", "--reason=hotfix")


def test_allow_needs_the_verb_bypass_and_refuses_bad_input(api, ns, fluxward):
    api.apply(samples.kustomization(f"{ns}/app")).checked()
    tenant(api, ns)
    for arguments, said in [
        (["ks/app", "--for=1h", "--reason=x", f"--as=tenant-{ns}"], "needs the RBAC verb bypass"),
        (["ks/absent", "--for=1h", "--reason=x"], "does not exist"),
        (["ks/app", "--for=1h"], "--reason"),
        (["ks/app", "--for=0s", "--reason=x"], "--for must be from 1s to 720h"),
        (
            ["rset/app", "--for=1h", "--reason=x"],
            "is never held. Use kustomization (ks) or helmrelease (hr).",
        ),
    ]:
        assert said in fluxward("allow", *arguments, status=2)
