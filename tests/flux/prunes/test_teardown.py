"""What has left Git goes in reverse order."""

import threading

import pytest

from tests.flux.prunes.tree import Tree, config, until_gone
from tests.support.prunes import uid
from tests.support.refactorings import claim
from webhook.sandbox import samples

RBAC = "rbac.authorization.k8s.io"


@pytest.fixture
def operator(site):
    """A kind with a finalizer, which is removed late, and only while the operator's ConfigMap exists."""
    group, stop = f"{site.ns}.example.com", threading.Event()
    version = {
        "name": "v1",
        "served": True,
        "storage": True,
        "schema": {"openAPIV3Schema": {"type": "object"}},
    }
    spec = {
        "group": group,
        "scope": "Namespaced",
        "names": {"kind": "Widget", "plural": "widgets"},
        "versions": [version],
    }
    site.flux.sandbox.add_crds(
        [
            samples.sample(
                "apiextensions.k8s.io/v1", "CustomResourceDefinition", f"/widgets.{group}", spec=spec
            )
        ]
    )
    widget = samples.sample(f"{group}/v1", "Widget", f"{site.ns}/widget")
    widget["metadata"]["finalizers"] = [f"{group}/cleanup"]

    def finalize():
        while not stop.wait(0.2):
            is_due = "deletionTimestamp" in site.live(widget).get("metadata", {}) and not stop.wait(2)
            if is_due and uid(site.api, config(site, "operator-release")):
                site.api.patch(widget, {"metadata": {"finalizers": None}})

    thread = threading.Thread(target=finalize)
    thread.start()
    yield widget
    stop.set()
    thread.join()


@pytest.mark.parametrize("layout", ["one owner", "owners that stay", "owners that go"])
def test_custom_resources_go_before_their_operator(site, guard, operator, layout):
    guard("moves")
    release, owners = (
        site.release("operator"),
        [site.kustomization("z-infra"), site.kustomization("apps", "z-infra")],
    )
    folders = {"root": owners, "z-infra": [release], "apps": [operator]}
    tree = Tree(site, **{"root": [release, operator]} if layout == "one owner" else folders)
    site.reaches(release, "InstallSucceeded")
    tree.commit(**{"z-infra": [], "apps": []} if layout == "owners that stay" else {"root": []})
    until_gone(site, operator, release, config(site, "operator-release"))
    tree.until_quiet()


def test_a_tenants_rights_go_last(site, guard):
    guard("moves")
    account, data = samples.sample("v1", "ServiceAccount", f"{site.ns}/tenant"), claim(f"{site.ns}/data")
    binding = samples.sample(
        f"{RBAC}/v1",
        "RoleBinding",
        f"{site.ns}/tenant:admin",
        roleRef={"apiGroup": RBAC, "kind": "ClusterRole", "name": "cluster-admin"},
        subjects=[{"kind": "ServiceAccount", "name": "tenant", "namespace": site.ns}],
    )
    team, release = (
        site.kustomization("team", serviceAccountName="tenant"),
        site.release("db", serviceAccountName="tenant"),
    )
    tree = Tree(site, root=[account, binding, team], team=[data, release])
    site.reaches(release, "InstallSucceeded")
    tree.commit(root=[], team=None)
    until_gone(site, account, binding, team, release, data, config(site, "db-release"))
    tree.until_quiet()


@pytest.mark.parametrize("is_guarded", [False, True])
def test_an_account_that_is_pruned_first_orphans_a_tenant_unless_it_is_guarded(site, guard, is_guarded):
    """The plan of `check --base` says the same."""
    if is_guarded:
        guard("moves")
    account, data = samples.sample("v1", "ServiceAccount", f"{site.ns}/tenant"), config(site, "data")
    binding = samples.sample(
        f"{RBAC}/v1",
        "RoleBinding",
        f"{site.ns}/tenant",
        roleRef={"apiGroup": RBAC, "kind": "ClusterRole", "name": "cluster-admin"},
        subjects=[{"kind": "ServiceAccount", "name": "tenant"}],
    )
    team = site.kustomization("team", serviceAccountName="tenant")
    root = [binding, site.kustomization("a"), site.kustomization("b", "a")]
    tree = Tree(site, root=root, a=[account], b=[team], team=[data])
    tree.commit(a=[], b=[])
    until_gone(site, account, team)
    assert site.api.get(data).ok != is_guarded
