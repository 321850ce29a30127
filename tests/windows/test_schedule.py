"""When a window is open. The clock is an argument, so nothing here waits."""

import time
from datetime import datetime

import pytest

from webhook.model.cron import load_zone, next_trigger, parse_cron
from webhook.model.stored.policy import ScheduleEntry
from webhook.rules.schedule.window import never_fires, next_opening, restricts

# The expression, its zone, a time, and the next trigger that robfig/cron 3.0.1 gives.
TRIGGERS = [
    ("0 1 * * 1-5", "Asia/Tokyo", "2026-03-06T01:00+09:00", "2026-03-09T01:00+09:00"),
    ("0 1 * * MON-fri", "Asia/Tokyo", "2026-03-06T00:59:59+09:00", "2026-03-06T01:00+09:00"),
    ("@weekly", "Europe/Berlin", "2026-03-02T12:00+01:00", "2026-03-08T00:00+01:00"),
    ("@yearly", "Asia/Kathmandu", "2026-03-02T12:00Z", "2027-01-01T00:00+05:45"),
    ("50/4 3 * * *", "UTC", "2026-03-02T03:54Z", "2026-03-02T03:58Z"),
    ("0 0 29 2 *", "UTC", "2026-03-02T00:00Z", "2028-02-29T00:00Z"),
    # The day of month and the weekday are ORed, unless one of them is a star without a step.
    ("0 0 13 * 5", "UTC", "2026-04-04T00:00Z", "2026-04-10T00:00Z"),
    ("0 0 13 * 5", "UTC", "2026-04-11T00:00Z", "2026-04-13T00:00Z"),
    ("0 0 ? * 5", "UTC", "2026-04-11T00:00Z", "2026-04-17T00:00Z"),
    ("0 0 */1 * 5", "UTC", "2026-04-11T00:00Z", "2026-04-17T00:00Z"),
    ("0 0 */2 * 5", "UTC", "2026-04-11T00:00Z", "2026-04-13T00:00Z"),
    # A skipped time does not fire on that day, and a repeated one fires twice.
    ("30 2 * * *", "Europe/Berlin", "2026-03-28T12:00+01:00", "2026-03-30T02:30+02:00"),
    ("30 2 * * *", "Europe/Berlin", "2026-10-24T12:00+02:00", "2026-10-25T02:30+02:00"),
    ("30 2 * * *", "Europe/Berlin", "2026-10-25T02:30+02:00", "2026-10-25T02:30+01:00"),
    ("30 1 * * *", "America/New_York", "2026-11-01T01:30-04:00", "2026-11-01T01:30-05:00"),
    # Santiago skips midnight, and Lord Howe moves by half an hour.
    ("0 0 * * *", "America/Santiago", "2026-09-05T12:00-04:00", "2026-09-07T00:00-03:00"),
    ("0 3 * * *", "Australia/Lord_Howe", "2026-10-03T12:00+10:30", "2026-10-05T03:00+11:00"),
]


def at(text):
    return datetime.fromisoformat(text).timestamp()


def window(*entries):
    return [ScheduleEntry(cron=cron, timeZone=zone, window=length) for cron, zone, length in entries]


@pytest.fixture(params=["UTC0", "AAA-13", "BBB8CCC"])
def host_zone(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", request.param)
        time.tzset()
        yield
    time.tzset()


def test_triggers_are_those_of_robfig_cron_whatever_the_hosts_zone(host_zone):
    for cron, zone, after, expected in TRIGGERS:
        assert next_trigger(parse_cron(cron), load_zone(zone), at(after)) == at(expected), (cron, after)


def test_the_zone_local_is_not_the_hosts(host_zone):
    now = at("2026-03-02T12:00Z")
    assert next_opening(window(("0 1 * * *", "Local", "1h")), now) == at("2026-03-03T01:00Z")


@pytest.mark.parametrize(
    ("now", "opens"),
    [
        ("2026-03-06T22:59:59+09:00", "2026-03-06T23:00+09:00"),
        ("2026-03-06T23:00+09:00", None),
        ("2026-03-07T01:59:59.900+09:00", None),
        ("2026-03-07T02:00+09:00", "2026-03-13T23:00+09:00"),
    ],
)
def test_a_window_runs_past_midnight_and_leaves_out_its_end(now, opens):
    assert next_opening(window(("0 23 * * fri", "Asia/Tokyo", "3h")), at(now)) == at(opens or now)


@pytest.mark.parametrize("end", ["2026-03-29T05:00+02:00", "2026-10-25T03:00+01:00"])
def test_a_length_is_elapsed_time_across_a_daylight_saving_change(end):
    night = window(("0 1 * * *", "Europe/Berlin", "3h"))
    assert next_opening(night, at(end) - 1) == at(end) - 1
    assert next_opening(night, at(end)) > at(end) + 12 * 3600


def test_the_earliest_entry_opens_the_window():
    entries = window(("0 0 30 2 *", "UTC", "1h"), ("0 20 * * *", "UTC", "1h"), ("0 14 * * *", "UTC", "1h"))
    assert next_opening(entries, at("2026-03-02T12:00Z")) == at("2026-03-02T14:00Z")
    assert next_opening(entries[:1], at("2026-03-02T12:00Z")) is None


@pytest.mark.parametrize(
    "entries",
    [[], [("@every 6h", "UTC", "1h")], [("0 1 * * *", "UTC", "1h"), ("0 2 * * *", "UTC", "0s")]],
)
def test_windows_that_are_always_open(entries):
    now = at("2026-03-02T12:00Z")
    assert not restricts(window(*entries))
    assert next_opening(window(*entries), now) == now


def test_expressions_that_never_fire():
    never = ["0 0 30 2 *", "0 0 31 4,6 ?", ", 0 * * *", "0 0 , * *"]
    assert [cron for cron in [*never, "0 0 29 2 *", "0 0 30 2 1", "@every 1h"] if never_fires(cron)] == never
