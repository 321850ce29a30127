"""Delivery windows. Flux Operator does not run here: the tests check what it would read."""

import pytest

from tests.support.helpers import annotations, assert_denied, eventually, flux, owned_by, reconcile, warned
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


def test_a_labelled_provider_gets_the_clusters_window_and_a_forced_first_export(api, ns, night):
    obj = provider(f"{ns}/p", labels=LABEL)
    dry, stored = api.apply(obj, dry_run=True), api.apply(obj)
    assert schedule(dry) == schedule(stored) == NIGHT
    assert annotations(dry.body) == annotations(stored.body)
    assert annotations(stored.body)[FORCE_AT] == annotations(stored.body)[REQUESTED_AT]
    assert api.apply(obj).checked() == stored.body


def test_a_provider_that_has_exported_is_not_forced_when_it_gets_a_window(api, ns, night):
    obj = api.apply(provider(f"{ns}/p")).checked()
    api.patch(obj, {"status": {"lastExportedRevision": "sha256:1"}}, subresource="status").checked()
    reply = api.apply(provider(f"{ns}/p", labels=LABEL))
    assert schedule(reply) == NIGHT
    assert FORCE_AT not in annotations(reply.body)


def test_an_empty_window_or_no_label_means_no_schedule(api, ns, night):
    for labels in ({WINDOW_LABEL: "any-time"}, {}):
        assert schedule(api.apply(provider(f"{ns}/p", labels=LABEL))) == NIGHT
        assert schedule(api.apply(provider(f"{ns}/p", labels=labels))) is None


def test_an_unknown_name_is_denied_listing_the_known_ones(api, ns, night):
    reply = api.apply(provider(f"{ns}/p", labels={WINDOW_LABEL: "nihgt"}))
    assert_denied(reply, '"nihgt"', "Known windows: any-time, night")


@pytest.mark.parametrize("blank", ["", " ", None])
def test_a_blank_cron_is_removed(api, ns, night, blank):
    unset = {"cron": blank, "window": "3h"}
    assert schedule(api.create(provider(f"{ns}/a", schedule=[unset]))) is None
    assert schedule(api.create(provider(f"{ns}/b", schedule=[unset, *SUNDAY]))) == SUNDAY
    assert schedule(api.create(provider(f"{ns}/c", schedule=[unset], labels=LABEL))) == NIGHT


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
        assert schedule(api.apply(obj)) == NIGHT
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
    api.apply(obj).checked()
    policy()
    reply = api.apply(obj)
    assert schedule(reply) == NIGHT
    assert warned(reply, "unknown-window")


def test_a_window_made_too_short_for_a_provider_neither_stalls_nor_locks_it(api, ns, night, policy):
    obj = provider(f"{ns}/p", labels=LABEL, annotations={"fluxcd.controlplane.io/reconcileTimeout": "20m"})
    api.apply(obj).checked()
    policy(windows={"night": [{"cron": "@daily", "window": "30m"}]})
    reply = api.patch(obj, {"metadata": {"finalizers": ["example.com/hold"]}})
    assert schedule(reply) == NIGHT
    assert warned(reply, "invalid-schedule")


def test_a_commit_that_adds_a_window_and_its_first_use_converges_and_is_never_open(api, ns, policy):
    """The test plays kustomize-controller, which applies the provider before the policy."""
    owner = owned_by(f"{ns}/root")
    first_use = provider(f"{ns}/p", labels=LABEL | owner)
    assert_denied(reconcile(flux(api), [first_use]), "[unknown-window]")

    def never_open():
        assert (reply := api.get(first_use)).status == 404 or schedule(reply)

    commit = [first_use, samples.policy(windows={"night": NIGHT}, labels=owner)]
    assert reconcile(flux(api), commit, between=never_open) is None
    eventually(lambda: schedule(api.get(first_use)) == NIGHT)
