"""What is read out of Flux's failure messages, and what is not."""

import pytest

from tests.waits.states import condition, stored, unready, view_of
from webhook.model.failure_messages import (
    MissingKind,
    MissingNamespace,
    MissingRight,
    OwnRefusal,
    UnansweredWebhook,
    UnhealthyObject,
    read_failure_causes,
)
from webhook.rules.waits.summary import Summary, summarize
from webhook.sandbox.samples import helm_release, kustomization

TENANT = "system:serviceaccount:shop:deployer"
NO_NAMESPACE = 'ConfigMap/web/settings not found: namespaces "web" not found'

EXPLAINED = {
    'Widget/shop/a dry-run failed: no matches for kind "Widget" in version "example.com/v1"\n': [
        MissingKind("example.com", "Widget", "v1")
    ],
    'no matches for kind "Widget" in group "example.com"': [MissingKind("example.com", "Widget")],
    NO_NAMESPACE: [MissingNamespace("web")],
    f'configmaps "a" is forbidden: User "{TENANT}" cannot patch resource "configmaps" in API group "" '
    'in the namespace "shop"': [MissingRight(TENANT, "patch", "", "configmaps", "shop", "a")],
    f'deployments.apps is forbidden: User "{TENANT}" cannot list resource "deployments" in API group "apps" '
    "at the cluster scope": [MissingRight(TENANT, "list", "apps", "deployments")],
    "health check failed after 30s: timeout waiting for: [HelmRelease/shop/db status: 'InProgress', "
    "Job/shop/seed status: 'Unknown': too many requests, please retry, Namespace/web status: 'NotFound']": [
        UnhealthyObject("HelmRelease", "shop/db", "InProgress"),
        UnhealthyObject("Job", "shop/seed", "Unknown"),
        UnhealthyObject("Namespace", "/web", "NotFound"),
    ],
    "failed early due to stalled resources: [Job/shop/a status: 'Failed', "
    "can't determine status for Job/shop/b]": [
        UnhealthyObject("Job", "shop/a", "Failed"),
        UnhealthyObject("Job", "shop/b", "Unknown"),
    ],
    'Internal error occurred: failed calling webhook "graph.fluxward.io": failed to call webhook': [
        OwnRefusal("graph.fluxward.io")
    ],
    'admission webhook "graph.fluxward.io" denied the request: Kustomization shop/a: '
    "fluxward cannot judge this write now: too many writes are in flight. Please retry.": [
        OwnRefusal("graph.fluxward.io", answered=True)
    ],
    'admission webhook "graph.fluxward.io" denied the request: Kustomization shop/a: '
    'fluxward cannot judge this write now: failed calling webhook "policy.example.com". Please retry.': [
        OwnRefusal("graph.fluxward.io", answered=True)
    ],
    'failed calling webhook "webhook.cert-manager.io": failed to call webhook': [
        UnansweredWebhook("webhook.cert-manager.io")
    ],
    'failed calling webhook "notfluxward.io": timeout': [UnansweredWebhook("notfluxward.io")],
    'conversion webhook for example.com/v2, Kind=Widget failed: Post "https://a.b.svc/": no endpoints': [
        UnansweredWebhook("Widget.example.com")
    ],
    f"{NO_NAMESPACE}\n{NO_NAMESPACE}": [MissingNamespace("web")],
}

UNEXPLAINED = [
    "",
    'ConfigMap/shop/a dry-run failed (Invalid): data: Invalid value: "a b"',
    'admission webhook "graph.fluxward.io" denied the request: Kustomization shop/a: dependency cycle',
    'admission webhook "x.example.com" denied the request: A b: fluxward cannot judge this write now',
    'namespaces "../secrets" not found',
    'namespaces "Web" not found',
    'namespaces "web\n" not found',
    f'namespaces "{"a" * 64}" not found',
    f'namespaces "a?watch=1" not found; {NO_NAMESPACE}',
    'no matches for kind "Widget" in version "example.com/../v1"',
    'no matches for kind "Wid get" in version "example.com/v1"',
    f'x "a" is forbidden: User "{TENANT}" cannot * resource "x" in API group "" at the cluster scope',
    f'x "a" is forbidden: User "{TENANT}" cannot get resource "*" in API group "" at the cluster scope',
    "timeout waiting for: [HelmRelease/shop/a/b status: 'InProgress']",
    "timeout waiting for: [Job/shop/a,b status: 'InProgress', Job/shop/c status: 'InProgress']",
    'failed calling webhook "a b": timeout',
    "conversion webhook for example.com/v2, Kind=Widget failed: spec.size cannot be converted",
]


@pytest.mark.parametrize("message", EXPLAINED)
def test_each_cause_is_read(message):
    assert list(read_failure_causes(message)) == EXPLAINED[message]


@pytest.mark.parametrize("message", UNEXPLAINED)
def test_other_failures_and_impossible_names_explain_nothing(message):
    assert read_failure_causes(message) == ()


def test_a_cause_in_the_middle_of_a_long_message_is_kept():
    """The cached message is shortened, and the causes are read before that."""
    names = [f"shop/release-{number}" for number in range(40)]
    listed = ", ".join(f"HelmRelease/{name} status: 'InProgress'" for name in names)
    status = unready("HealthCheckFailed", f"timeout waiting for: [{listed}]")
    failure = summarize(view_of(stored(kustomization("shop/app"), status))[0])
    assert [cause.ref for cause in failure.causes] == names
    assert len(failure.error.message) <= 400


def test_after_a_rollback_the_cause_is_in_released():
    status = unready(
        "RollbackSucceeded",
        "Helm rollback to previous release succeeded",
        condition("Remediated", "True", "RollbackSucceeded"),
        condition("Released", "False", "UpgradeFailed", NO_NAMESPACE),
        condition("Stalled", "True", "RetriesExceeded"),
    )
    failure = summarize(view_of(stored(helm_release("shop/app"), status))[0])
    assert (failure.causes, failure.stalled) == ((MissingNamespace("web"),), True)


def test_a_failure_of_an_earlier_spec_is_not_reported():
    obj = stored(kustomization("shop/app"), unready("ReconciliationFailed", NO_NAMESPACE), generation=2)
    assert summarize(view_of(obj)[0]) == Summary()
