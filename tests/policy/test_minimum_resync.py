"""`dashboards.minResyncPeriod` removes resyncs at their source."""

import pytest

from webhook.model.kube.duration import parse_duration
from webhook.sandbox.samples import dashboard


def period(reply):
    return reply.checked()["spec"].get("resyncPeriod")


@pytest.fixture
def minimum(policy):
    policy(dashboards={"minResyncPeriod": "10m"})


def test_short_periods_are_raised_and_spread_and_stay_put(api, ns, minimum):
    objects = [dashboard(f"{ns}/d{number}", resyncPeriod="30s") for number in range(12)]
    first = [api.apply(obj) for obj in objects]
    raised = [parse_duration(period(reply)) for reply in first]
    assert all(600 <= seconds <= 720 for seconds in raised)
    assert len(set(raised)) > 8
    assert [api.apply(obj).body for obj in objects] == [reply.body for reply in first]
    assert first[0].warnings == []


@pytest.mark.parametrize("value", ["0m", "0s", None, "10m", "1h"])
def test_zero_absent_and_long_periods_are_left_alone(api, ns, minimum, value):
    assert period(api.create(dashboard(f"{ns}/d", resyncPeriod=value))) == value


def test_a_period_that_go_refuses_is_left_for_the_api_server(api, ns, minimum):
    assert api.create(dashboard(f"{ns}/d", resyncPeriod="1d")).status == 422


def test_the_users_period_comes_back_when_the_minimum_goes(api, ns, minimum, policy):
    obj = api.apply(dashboard(f"{ns}/d", resyncPeriod="30s")).checked()
    policy()
    assert period(api.patch(obj, {"metadata": {"labels": {"a": "b"}}})) == "30s"
