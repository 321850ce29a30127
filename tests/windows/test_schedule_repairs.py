"""A schedule that was stored with bad entries can be repaired one entry at a time."""

from tests.support.helpers import assert_denied, warned
from webhook.sandbox.samples import provider

BAD = [
    {"cron": "0 25 * * *", "window": "1h"},
    {"cron": "0 1 * * *", "timeZone": "Europe/Berln", "window": "1h"},
]


def test_removing_the_first_of_two_bad_entries_passes_and_adding_one_does_not(api, ns, policy):
    policy(lint={"invalid-schedule": "warn"})
    api.apply(provider(f"{ns}/p", schedule=BAD)).checked()
    policy(lint={"invalid-schedule": "enforce"})
    (warning,) = warned(api.apply(provider(f"{ns}/p", schedule=BAD[1:])), "invalid-schedule")
    assert "Europe/Berln" in warning
    assert_denied(api.apply(provider(f"{ns}/p", schedule=BAD)), "spec.schedule[0]")
