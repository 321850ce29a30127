"""Delivery windows. These replay Flux Operator's statuses, and tests/flux runs the operator itself."""

import pytest

from tests.support.helpers import annotations, assert_denied, eventually, flux, owned_by, reconcile, warned
from tests.support.recordings import recorded
from tests.support.windows import apply_and_export, guard
from webhook.model.names import FORCE_AT, REQUESTED_AT, WINDOW_LABEL
from webhook.sandbox import samples
from webhook.sandbox.samples import provider

NIGHT = [{"cron": "0 23 * * 1-5", "timeZone": "Asia/Tokyo", "window": "3h"}]
SUNDAY = [{"cron": "30 2 * * sun", "timeZone": "Europe/Berlin", "window": "2h"}]
LABEL = {WINDOW_LABEL: "night"}


def schedule(reply):
    return reply.checked()["spec"].get("schedule")


@pytest.fixture
def night(policy):
    policy(windows={"night": NIGHT, "any-time": []})


def test_a_labelled_provider_gets_the_window_and_one_forced_run_after_its_first_export(api, ns, night):
    obj = provider(f"{ns}/p", labels=LABEL)
    dry, stored = api.apply(obj, dry_run=True), api.apply(obj)
    assert schedule(dry) is schedule(stored) is None
    assert annotations(dry.body) == annotations(stored.body)
    api.patch(obj, {"status": recorded("provider/first-fetch-failed")}, subresource="status").checked()
    assert schedule(api.apply(obj)) is None

    api.patch(obj, {"status": recorded("provider/exported")}, subresource="status").checked()
    eventually(lambda: schedule(api.get(obj)) == NIGHT)
    held = api.get(obj).body
    assert annotations(held)[FORCE_AT] == annotations(held)[REQUESTED_AT]
    assert api.apply(obj).checked() == held


def test_a_provider_that_has_exported_is_not_forced_when_it_gets_a_window(api, ns, night):
    apply_and_export(api, provider(f"{ns}/p"))
    reply = api.apply(provider(f"{ns}/p", labels=LABEL))
    assert schedule(reply) == NIGHT
    assert FORCE_AT not in annotations(reply.body)


def test_an_empty_window_or_no_label_means_no_schedule(api, ns, night):
    for labels in ({WINDOW_LABEL: "any-time"}, {}):
        assert schedule(apply_and_export(api, provider(f"{ns}/p", labels=LABEL))) == NIGHT
        assert schedule(api.apply(provider(f"{ns}/p", labels=labels))) is None


def test_a_new_provider_is_denied_a_window_that_is_too_short_for_it(api, ns, night):
    slow = {"fluxcd.controlplane.io/reconcileTimeout": "2h"}
    assert_denied(api.apply(provider(f"{ns}/p", labels=LABEL, annotations=slow)), "twice this provider's")


@pytest.mark.parametrize(("cron", "words"), [("@every 6h", "always open"), ("0 0 30 2 *", "never opens")])
def test_the_policy_and_the_provider_are_both_warned_of_a_useless_window(api, ns, policy, cron, words):
    windows = {"night": [{"cron": cron, "window": "3h"}]}
    policy(windows=windows)
    for obj in (samples.policy(windows=windows), provider(f"{ns}/p", labels=LABEL)):
        (warning,) = warned(api.apply(obj), "invalid-schedule")
        assert words in warning


def test_either_of_an_unguarded_set_and_its_provider_is_warned_and_neither_is_denied(api, ns, policy):
    policy(windows={"night": NIGHT}, lint={"unguarded-provider": "enforce"})
    pair = [samples.resource_set(f"{ns}/s", inputsFrom=[{"selector": {}}]), provider(f"{ns}/p", labels=LABEL)]
    for obj in pair:
        api.apply(obj).checked()
    for obj in pair:
        (warning,) = eventually(lambda obj=obj: warned(api.apply(obj), "unguarded-provider"))
        assert "has(status.lastExportedRevision)" in warning
    guarded = samples.resource_set(f"{ns}/s", inputsFrom=[{"selector": {}}], dependsOn=[guard(f"{ns}/p")])
    assert api.apply(guarded).warnings == []


def test_an_unknown_name_is_denied_listing_the_known_ones(api, ns, night):
    reply = api.apply(provider(f"{ns}/p", labels={WINDOW_LABEL: "nihgt"}))
    assert_denied(reply, '"nihgt"', "Known windows: any-time, night")


@pytest.mark.parametrize("blank", ["", " ", None])
def test_a_blank_cron_is_removed(api, ns, night, blank):
    unset = {"cron": blank, "window": "3h"}
    assert schedule(api.create(provider(f"{ns}/a", schedule=[unset]))) is None
    assert schedule(api.create(provider(f"{ns}/b", schedule=[unset, *SUNDAY]))) == SUNDAY
    labelled = api.create(provider(f"{ns}/c", schedule=[unset], labels=LABEL)).checked()
    api.patch(labelled, {"status": recorded("provider/exported")}, subresource="status").checked()
    eventually(lambda: schedule(api.get(labelled)) == NIGHT)


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ({"cron": "0 1 * * 7", "window": "3h"}, "weekday '7'"),
        ({"cron": "@daily", "timeZone": "Europe/Berln", "window": "3h"}, "Europe/Berln"),
        ({"cron": "@daily", "window": "3m"}, "Use 4m or more"),
    ],
)
def test_a_schedule_that_would_stall_is_denied(api, ns, entry, words):
    assert_denied(api.apply(provider(f"{ns}/p", schedule=[*SUNDAY, entry])), "spec.schedule[1]", words)


def test_the_providers_own_timeout_sets_the_least_window(api, ns):
    short = {"fluxcd.controlplane.io/reconcileTimeout": "1m"}
    assert api.apply(provider(f"{ns}/p", schedule=[{"cron": "@daily", "window": "3m"}], annotations=short)).ok


def test_a_zero_window_gets_a_warning(api, ns):
    (warning,) = warned(api.apply(provider(f"{ns}/p", schedule=[{"cron": "@daily"}])), "invalid-schedule")
    assert "restricts nothing" in warning


UNSET = [{}, {"schedule": [{"cron": ""}]}, {"schedule": []}, {"schedule": None}]


def test_an_edited_window_reaches_labelled_providers_but_not_the_users_own(api, ns, night, policy):
    ours = [provider(f"{ns}/p{number}", labels=LABEL, **spec) for number, spec in enumerate(UNSET)]
    own = provider(f"{ns}/own", labels=LABEL, schedule=NIGHT)
    for obj in (*ours, own):
        assert schedule(apply_and_export(api, obj)) == NIGHT
    for edited in (SUNDAY, [], NIGHT, SUNDAY):
        policy(windows={"night": edited})
        eventually(lambda edited=edited: all((schedule(api.get(obj)) or []) == edited for obj in ours))
        assert schedule(api.get(own)) == NIGHT
    assert "fluxward" not in [
        entry["manager"] for entry in api.get(ours[0]).body["metadata"]["managedFields"]
    ]


@pytest.mark.parametrize("spec", UNSET, ids=str)
def test_a_provider_keeps_its_schedule_when_its_window_is_deleted(api, ns, night, policy, spec):
    obj = provider(f"{ns}/p", labels=LABEL, **spec)
    apply_and_export(api, obj).checked()
    policy()
    reply = api.apply(obj)
    assert schedule(reply) == NIGHT
    assert warned(reply, "unknown-window")


def test_a_window_made_too_short_for_a_provider_neither_stalls_nor_locks_it(api, ns, night, policy):
    obj = provider(f"{ns}/p", labels=LABEL, annotations={"fluxcd.controlplane.io/reconcileTimeout": "20m"})
    apply_and_export(api, obj).checked()
    policy(windows={"night": [{"cron": "@daily", "window": "30m"}]})
    reply = api.patch(obj, {"metadata": {"finalizers": ["example.com/hold"]}})
    assert schedule(reply) == NIGHT
    assert warned(reply, "invalid-schedule")


def test_a_commit_that_adds_a_window_and_its_first_use_converges(api, ns, policy):
    """The test plays kustomize-controller, which applies the provider before the policy."""
    owner = owned_by(f"{ns}/root")
    first_use = provider(f"{ns}/p", labels=LABEL | owner)
    assert_denied(reconcile(flux(api), [first_use]), "[unknown-window]")

    commit = [first_use, samples.policy(windows={"night": NIGHT}, labels=owner)]
    assert reconcile(flux(api), commit) is None
    api.patch(first_use, {"status": recorded("provider/exported")}, subresource="status").checked()
    eventually(lambda: schedule(api.get(first_use)) == NIGHT)
