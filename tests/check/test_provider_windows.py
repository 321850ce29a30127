"""`check` warns of a ResourceSet with no guard, and of a window that is of no use."""

import pytest

from tests.check.files import line_at
from tests.support.windows import guard
from webhook.model.names import WINDOW_LABEL
from webhook.sandbox import samples

NIGHT = [{"cron": "0 1 * * *", "window": "3h"}]
PROVIDER = samples.provider("apps/versions", labels={WINDOW_LABEL: "night"})


def policy(cron="0 1 * * *"):
    return samples.policy(windows={"night": [{"cron": cron, "window": "3h"}]})


def reader(**spec):
    return samples.resource_set("apps/db", inputsFrom=[{"name": "versions"}], **spec)


def test_an_unguarded_set_gets_one_warning_on_the_entry_that_reads_the_provider(repo, check):
    repo({"all.yaml": [samples.provider("apps/versions", schedule=NIGHT), reader()]})
    outcome = check("all.yaml")
    assert (outcome.verdicts, outcome.status) == ([("unguarded-provider", "warning")], 0)
    assert line_at(outcome.finding) == "- name: versions"


@pytest.mark.parametrize("spec", [{}, {"dependsOn": [guard("apps/versions")]}], ids=["by us", "by hand"])
def test_a_guarded_set_is_fine(repo, check, spec):
    repo({"all.yaml": [policy(), PROVIDER, reader(**spec)]})
    assert check("all.yaml").verdicts == []


@pytest.mark.parametrize("cron", ["@every 6h", "0 0 30 2 *"])
def test_a_useless_window_is_a_warning_on_its_entry(repo, check, cron):
    repo({"all.yaml": [policy(cron)]})
    outcome = check("all.yaml")
    assert outcome.verdicts == [("invalid-schedule", "warning")]
    assert cron in line_at(outcome.finding)
