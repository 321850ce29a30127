"""`fluxward.io/ignore`, and the warning for an annotation or label of ours that has no effect."""

import pytest

from tests.support.helpers import assert_denied, warned
from webhook.kinds import kind_of
from webhook.model.names import DEPENDENCY_MODE, IGNORE, WINDOW_LABEL
from webhook.rules.checks import check_object
from webhook.rules.graph.index import index_of
from webhook.rules.policy import Policy
from webhook.sandbox.samples import dashboard, helm_release, kustomization


def said(obj):
    found = check_object(kind_of(obj), obj, index_of(), Policy())
    return [finding.detail for finding in found if finding.rule == "unknown-annotation"]


@pytest.mark.parametrize(
    ("make", "marks", "words"),
    [
        (
            kustomization,
            {"annotations": {"fluxward.io/dependancy-mode": "once"}},
            f"Did you mean {DEPENDENCY_MODE}?",
        ),
        (
            helm_release,
            {"annotations": {"fluxwrad.io/dependency-mode": "once"}},
            f"Did you mean {DEPENDENCY_MODE}?",
        ),
        (kustomization, {"annotations": {"fluxward.com/ignore": "slow-retry"}}, f"Did you mean {IGNORE}?"),
        (kustomization, {"annotations": {"fluxward.io/something-else": "x"}}, "Remove it."),
        (kustomization, {"labels": {"fluxward.io/widnow": "night"}}, f"Did you mean {WINDOW_LABEL}?"),
        (kustomization, {"annotations": {WINDOW_LABEL: "night"}}, "Move it to metadata.labels."),
        (helm_release, {"labels": {DEPENDENCY_MODE: "once"}}, "Move it to metadata.annotations."),
        (dashboard, {"annotations": {DEPENDENCY_MODE: "once"}}, "has no effect on a GrafanaDashboard"),
        (kustomization, {"annotations": {IGNORE: "cycle, slow-rety"}}, "Did you mean slow-retry?"),
    ],
)
def test_a_mark_with_no_effect_is_explained(make, marks, words):
    [detail] = said(make("n/a", **marks))
    assert words in detail


def test_our_own_marks_and_other_peoples_pass():
    annotations = {
        DEPENDENCY_MODE: "once",
        IGNORE: "slow-retry",
        "fluxcd.io/automated": "true",
        "fluxward": "x",
    }
    assert said(kustomization("n/a", annotations=annotations, labels={WINDOW_LABEL: "night"})) == []


def test_ignore_silences_the_warnings_that_it_names_and_no_denial(api, ns, policy):
    def apply(*dependencies):
        marks = {IGNORE: "slow-retry, cycle"}
        return api.apply(
            kustomization(f"{ns}/a", *dependencies, interval="1h", annotations=marks), dry_run=True
        )

    assert (warned(apply("absent"), "slow-retry"), len(warned(apply("absent"), "missing-dependency"))) == (
        [],
        1,
    )
    assert_denied(apply("a"), "[cycle]")
    policy(lint={"slow-retry": "enforce"})
    assert_denied(apply(), "[slow-retry]")
    policy(auditOnly=True)
    assert warned(apply("a"), "cycle")
