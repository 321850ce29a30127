"""When wake-ups are sent, on a clock that the test turns."""

from itertools import pairwise

import pytest

from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.digests import digest
from webhook.rules.wake.pacing import Wakeup, due, next_wakeup, read_wakeup
from webhook.rules.wake.waking import RETRY, WakeRequest

CALL = WakeRequest(KUSTOMIZATION, "n/app", 1, "", "dependency", digest("same"))
START = 1_800_000_000.0


def pauses(calls, gap=2):
    """Send each call as early as it may go, each time through the annotation, as a new leader would."""
    times, request = [START], ""
    for call in calls:
        last = read_wakeup(request)
        at = due(call, gap, last, times[-1], times[-1])
        if at is None:
            break
        times.append(at)
        request = str(next_wakeup(call, last, at))
    return [later - earlier for earlier, later in pairwise(times)]


def changing(count, call=CALL):
    return [call._replace(evidence=digest(number)) for number in range(count)]


def test_repeats_that_do_not_help_back_off_and_then_stop():
    assert pauses([CALL] * 50) == [0, 4, 8, 16]


def test_a_guess_is_not_repeated():
    assert pauses([CALL._replace(certain=False)] * 50) == [0]


def test_changes_that_do_not_help_back_off_but_are_never_given_up_on():
    assert pauses(changing(40)) == [0, 2, 2, 4, 8, 16, *[30] * 34]


def test_retries_for_a_hidden_secret_are_gentle_and_capped():
    assert pauses([CALL._replace(reason=RETRY, grace=10)] * 40) == [10, 20, 40, 80, *[120] * 36]


@pytest.mark.parametrize("calls", [[CALL] * 9, changing(9), [CALL._replace(reason=RETRY)] * 9])
def test_no_two_wake_ups_are_closer_than_the_least_gap(calls):
    assert min(pauses(calls, gap=600)[1:]) >= 600


def test_a_new_wait_starts_afresh():
    spent = Wakeup(START, CALL.reason, CALL.evidence, 9)
    assert due(CALL, 2, spent, START, START) is None
    assert due(CALL, 2, spent._replace(streak=0), START, START) == START + 2
    assert due(CALL._replace(reason="values"), 2, spent, START, START) == START + 2


def test_a_follow_up_needs_an_earlier_wake_up_and_a_change_since():
    first, second = changing(2, CALL._replace(follow_up=True))
    assert pauses([first]) == []
    assert pauses([first._replace(follow_up=False), first]) == [0]
    assert pauses([first._replace(follow_up=False), second]) == [0, 2]


def test_a_time_far_in_the_future_holds_nothing_back():
    assert due(CALL, 2, Wakeup(START + 86_400, "values", CALL.evidence, 1), START, START) == START


@pytest.mark.parametrize(
    "value",
    ["", "1700000000", "2026-01-01T00:00:00Z", f"2026-13-01T00:00:00.000Z fluxward:values:{digest(1)}:1"],
)
def test_other_requests_are_not_taken_for_ours(value):
    assert read_wakeup(value) is None
