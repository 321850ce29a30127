"""duplicate-dashboard-uid at admission."""

from tests.support.helpers import eventually
from webhook.sandbox import samples


def test_a_dashboard_that_takes_a_stored_one_s_uid_is_warned_until_that_is_gone(api, ns):
    first, second = (samples.dashboard(f"{ns}/{name}", json=f'{{"uid": "{ns}"}}') for name in ("a", "b"))

    def warnings(obj):
        return " ".join(api.apply(obj, dry_run=True).warnings)

    api.apply(first).checked()
    eventually(lambda: f"is also that of {ns}/a" in warnings(second))
    assert "duplicate-dashboard-uid" not in warnings(first)
    api.delete(first).checked()
    eventually(lambda: "duplicate-dashboard-uid" not in warnings(second))
