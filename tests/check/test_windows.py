"""`check` judges the label `fluxward.io/window` by the policy in the same repository."""

from tests.check.files import cluster, hr, ks
from webhook.model.names import WINDOW_LABEL
from webhook.sandbox import samples


def test_an_unknown_window_is_an_error_and_a_dependent_without_the_window_is_warned_of(repo, check):
    policy = samples.policy(windows={"night": [{"cron": "0 1 * * *", "window": "3h"}]})
    night, typo = {WINDOW_LABEL: "night"}, {WINDOW_LABEL: "nihgt"}
    releases = [hr("db", labels=night), hr("web", "db"), hr("cache", "db", labels=night)]
    repo(cluster(policy, *releases, ks("shop", labels=typo)))
    outcome = check()
    assert outcome.status == 1
    assert sorted(outcome.verdicts) == [("unknown-window", "error"), ("window-order", "warning")]
