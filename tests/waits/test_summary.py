"""Waking and `why` read a status alike. The statuses are those that Flux wrote."""

import pytest

from tests.support.recordings import recorded, recording
from tests.waits.states import condition, stored, unready, view_of
from webhook.rules.explain.failures import failed
from webhook.rules.waits.states import State, state_of
from webhook.rules.waits.summary import summarize
from webhook.sandbox.samples import helm_release, kustomization


def replayed(name, *more):
    make, status = helm_release if "release" in name else kustomization, recorded(name)
    types = {item["type"] for item in more}
    status["conditions"] = [item for item in status["conditions"] if item["type"] not in types] + list(more)
    return view_of(stored(make("n/app"), status, generation=recording(name)["generation"]))


@pytest.mark.parametrize(
    ("name", "phase", "error", "stalled"),
    [
        ("kustomization/ready", "ready", None, False),
        ("kustomization/retrying", "running", None, False),
        ("kustomization/build-failed", "failed", "BuildFailed", False),
        ("kustomization/no-source", "wait", None, False),
        ("kustomization/waiting-after-failed-build", "wait", None, False),
        ("helmrelease/testing", "running", None, False),
        ("helmrelease/retrying", "running", "UpgradeFailed", False),
        ("helmrelease/upgrade-failed", "failed", "UpgradeFailed", False),
        ("helmrelease/rolled-back", "failed", "UpgradeFailed", True),
        ("helmrelease/tests-failed", "failed", "TestFailed", True),
        ("helmrelease/waiting-after-failure", "wait", None, False),
        ("holds/helmrelease-uninstalled", "running", "UpgradeFailed", False),
        ("failures/release-stalled-after-a-wait", "failed", "InstallFailed", True),
    ],
)
def test_a_recorded_status_is_in_one_phase(name, phase, error, stalled):
    summary = summarize(replayed(name)[0])
    assert [item for item in ("ready", "wait", "running", "failed") if getattr(summary, item)] == [phase]
    assert (summary.error and summary.error.reason, summary.stalled) == (error, stalled)


def test_a_release_that_stalled_after_a_wait_is_shown_as_failed():
    assert state_of(*replayed("failures/release-stalled-after-a-wait")) is State.FAILED


def test_a_rollback_does_not_hide_a_failed_test():
    rolled_back = [
        condition(*item, "RollbackSucceeded") for item in (("Ready", "False"), ("Remediated", "True"))
    ]
    assert failed(*replayed("helmrelease/tests-failed", *rolled_back)).reason == "TestFailed"


def test_flux_has_not_given_up_on_a_spec_that_is_newer_than_the_stall():
    """kustomize-controller clears Stalled only once it has an artifact to build."""
    status = unready("ArtifactFailed", "connection refused", condition("Stalled", "True", "AccessDenied"))
    next(item for item in status["conditions"] if item["type"] == "Ready")["observedGeneration"] = 2
    cause = failed(*view_of(stored(kustomization("n/app"), status, generation=2)))
    assert cause.retry_at
    assert "given up" not in cause.retry
