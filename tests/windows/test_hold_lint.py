"""The warnings about objects that a window or a freeze can hold."""

from tests.support.holds import NIGHT
from tests.windows.plans import HOLIDAYS, child, cluster_of, spec_of
from webhook.kinds import kind_of
from webhook.model.names import WINDOW_LABEL
from webhook.rules.checks import check_cluster, check_object
from webhook.rules.policy import Policy
from webhook.sandbox.samples import helm_release, kustomization


def findings(rule, *objects, **spec):
    found = check_cluster(cluster_of(objects), Policy(spec_of(**spec)))
    return {finding.ref: finding.message for finding in found if finding.rule == rule}


def test_window_order_names_each_strict_dependent_that_can_run_while_its_dependency_is_held():
    found = findings(
        "window-order",
        kustomization("n/db", labels=NIGHT),
        kustomization("n/same-source", "db"),
        kustomization("n/same-window", "db", labels=NIGHT),
        kustomization("n/own-check", {"name": "db", "readyExpr": "true"}),
        child("inherits", "db"),
        child("other-window", "db", labels={WINDOW_LABEL: "berlin"}),
        helm_release("frozen/db"),
        helm_release("n/web", "frozen/db", labels=NIGHT),
        freezes=[HOLIDAYS | {"match": {"namespaces": ["frozen"]}}],
    )
    assert set(found) == {"n/same-source", "n/other-window", "n/web"}
    assert "after each commit it is not ready" in found["n/same-source"]
    assert 'freeze "holidays" can hold, so it can upgrade first' in found["n/web"]


def test_window_order_also_warns_the_write_that_gives_a_dependency_its_window():
    cluster, labelled = (
        cluster_of([helm_release("n/db"), helm_release("n/web", "db")]),
        helm_release("n/db", labels=NIGHT),
    )
    found = check_object(kind_of(labelled), labelled, cluster, Policy(spec_of()))
    assert [(item.ref, item.path) for item in found if item.rule == "window-order"] == [
        ("n/db", ("n/web", "n/db"))
    ]


def test_suspend_false_is_warned_of_only_where_a_hold_is_possible():
    objects = [
        kustomization("n/a", labels=NIGHT, suspend=False),
        child("b", "a", suspend=False),
        child("c", "a"),
        kustomization("n/d", suspend=False),
    ]
    assert set(findings("suspend-false", *objects)) == {"n/a", "n/b"}
