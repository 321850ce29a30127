"""A move or a rename deletes nothing, and what has left Git goes in reverse order."""

import json
import threading
import time
from contextlib import contextmanager

import pytest

from tests.support import flux_samples
from tests.support.flux_version import needs_flux
from tests.support.helpers import annotations, events
from tests.support.holds import NIGHT, OPEN, freeze, shut
from tests.support.prunes import deferred, uid
from tests.support.refactorings import claim
from webhook.model.names import HELD, PRUNE, PRUNE_HOOK
from webhook.sandbox import samples
from webhook.sandbox.flux import SOURCE_API

RBAC = "rbac.authorization.k8s.io"


class Tree:
    """A root Kustomization, and folders that each hold one file."""

    def __init__(self, site, **folders):
        self.site, self.root = site, site.kustomization("root")
        revision = self.commit(**folders)
        site.apply(self.root)
        self.until_applied(revision, folders)

    def commit(self, **folders):
        files = {f"{name}/all.yaml": objects if objects != [] else "" for name, objects in folders.items()}
        return self.site.commit(files | flux_samples.chart())

    def until_applied(self, revision, names):
        self.site.flux.wait_applied(revision, *(f"{self.site.ns}/{name}" for name in names))

    def until_quiet(self):
        def is_quiet():
            objects = self.site.api.items(self.root) + self.site.api.items(self.site.release(""))
            marks = {key for obj in objects for key in annotations(obj)}
            return not marks & {HELD, "fluxward.io/deferred"} and not any(
                "deletionTimestamp" in obj["metadata"] for obj in objects
            )

        self.site.until(is_quiet)


def config(site, name, **marks):
    return samples.config_map(f"{site.ns}/{name}", **marks)


def uids(site, *objects):
    site.until(lambda: all(uid(site.api, obj) for obj in objects))
    return [uid(site.api, obj) for obj in objects]


def until_gone(site, *objects):
    site.until(lambda: all(site.api.get(obj).status == 404 for obj in objects))


def until_held(site, *objects):
    site.until(lambda: all(HELD in annotations(site.live(obj)) for obj in objects))


def waits(fluxward, site):
    listed = json.loads(fluxward("prunes", "-n", site.ns, "-o", "json"))["prunes"]
    return {item["object"].rpartition("/")[2]: [wait["reason"] for wait in item["waits"]] for item in listed}


def test_a_renamed_kustomization_keeps_its_claim_and_prunes_the_rest(site, guard):
    guard("moves")
    data, old, dropped = claim(f"{site.ns}/data"), site.kustomization("db"), config(site, "dropped")
    tree = Tree(site, root=[old], db=[data, dropped])
    before = uids(site, data)
    tree.commit(root=[site.kustomization("database", path="db")], db=[data])
    until_gone(site, old, dropped)
    tree.until_quiet()
    assert [uid(site.api, data)] == before
    tree.commit(db=[])
    until_gone(site, data)


def test_a_release_moves_to_a_kustomization_that_depends_on_its_old_owner(site, guard):
    guard("moves")
    release, workload = site.release("db"), config(site, "db-release")
    tree = Tree(
        site, root=[site.kustomization("a"), site.kustomization("b", "a", wait=True)], a=[release], b=[]
    )
    before = uids(site, release, workload)
    tree.until_applied(tree.commit(a=[], b=[release]), "ab")
    tree.until_quiet()
    assert [uid(site.api, release), uid(site.api, workload)] == before
    assert "suspend" not in site.live(release)["spec"]


def test_a_renamed_release_stays_installed_and_leaves_no_chart_behind(site, guard):
    guard("confirm")
    old, new = (site.release(name, releaseName="db") for name in ("old", "new"))
    tree = Tree(site, root=[old])
    before = uids(site, workload := config(site, "db-release"))
    site.reaches(old, "InstallSucceeded")
    tree.commit(root=[new])
    until_gone(site, old, samples.sample(SOURCE_API, "HelmChart", f"{site.ns}/{site.ns}-old"))
    assert [uid(site.api, workload)] == before


def test_an_object_that_moves_to_a_held_owner_is_kept_with_no_setting(site, guard, policy, fluxward):
    policy(windows={"night": OPEN})
    data, other, elsewhere = (
        claim(f"{site.ns}/data"),
        config(site, "other"),
        samples.config_map(f"default/{site.ns}"),
    )
    held = site.kustomization("held", labels=NIGHT)
    tree = Tree(site, root=[site.kustomization("open"), held], open=[data, elsewhere], held=[other])
    guard("none", windows={"night": shut()})
    until_held(site, held)
    before = uids(site, data)
    tree.until_applied(tree.commit(open=[], held=[other, data]), ["open"])
    until_gone(site, elsewhere)
    assert waits(fluxward, site) == {"data": ["held-peer"]}
    policy(windows={"night": OPEN})
    tree.until_quiet()
    assert [uid(site.api, data)] == before
    assert site.live(data)["metadata"]["labels"]["kustomize.toolkit.fluxcd.io/name"] == "held"


def test_a_kustomization_that_is_renamed_behind_a_held_dependency_keeps_its_workload(site, guard, policy):
    policy(windows={"night": OPEN})
    infra, old = site.kustomization("infra", labels=NIGHT), site.kustomization("old", "infra", path="app")
    tree = Tree(site, root=[infra], infra=[config(site, "infra")])
    tree.until_applied(tree.commit(root=[infra, old], app=[workload := config(site, "app")]), ["old"])
    guard("none", windows={"night": shut()})
    until_held(site, infra)
    before = uids(site, workload)
    tree.until_applied(tree.commit(root=[infra, site.kustomization("new", "infra", path="app")]), ["root"])
    until_held(site, old)
    policy(windows={"night": OPEN})
    until_gone(site, old)
    assert [uid(site.api, workload)] == before


def test_a_removal_in_a_frozen_namespace_waits_for_the_end_of_the_freeze(site, guard, policy, fluxward):
    team, shared = f"{site.ns}-team", samples.config_map(f"default/{site.ns}")
    chart = {
        "spec": {
            "chart": "chart",
            "sourceRef": {"kind": "GitRepository", "name": "fleet", "namespace": site.ns},
        }
    }
    release, namespace = flux_samples.release(f"{team}/db", chart=chart), samples.namespace(team)
    tree = Tree(site, root=[namespace, release, shared, config(site, "own")])
    site.reaches(release, "InstallSucceeded")
    guard("none", freezes=[freeze(team)])
    until_held(site, release)
    tree.until_applied(tree.commit(root=[config(site, "own")]), ["root"])
    until_gone(site, shared)
    assert {name: found[0] for name, found in waits(fluxward, site).items()} == {
        "db": "freeze",
        team: "freeze",
    }
    assert uid(site.api, samples.config_map(f"{team}/db-release"))
    policy()
    until_gone(site, namespace)
    tree.until_quiet()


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


def test_an_emptied_folder_waits_for_a_person_and_a_revert_ends_the_wait(site, guard, fluxward):
    guard("confirm")
    data, release = claim(f"{site.ns}/data"), site.release("db")
    scratch = claim(f"default/{site.ns}", annotations={PRUNE: "allow"})
    everything = [data, release, scratch, config(site, "key", annotations={PRUNE: "confirm"})]
    tree = Tree(site, root=[site.kustomization("a"), site.kustomization("b", "a")], a=everything, b=[])
    site.reaches(release, "InstallSucceeded")
    before = uids(site, data, release, config(site, "db-release"))
    tree.until_applied(tree.commit(a=[]), "ab")
    until_gone(site, scratch)
    assert {name: found[0] for name, found in waits(fluxward, site).items()} == dict.fromkeys(
        ("data", "db", "key"), "approval"
    )
    site.until(
        lambda: any(
            "prunes approve kustomization/a" in it["message"]
            for it in events(site.api, site.ns, "PruneDeferred")
        )
    )
    assert f"fluxward prunes -n {site.ns}" in fluxward("why", "-n", site.ns)
    tree.commit(a=everything)
    tree.until_quiet()
    assert uids(site, data, release, config(site, "db-release")) == before


def test_an_approval_lets_only_what_was_listed_go(site, guard, fluxward):
    guard("confirm")
    data, later, team = claim(f"{site.ns}/data"), claim(f"{site.ns}/later"), site.kustomization("team")
    kept = config(site, "kept", annotations={"kustomize.toolkit.fluxcd.io/prune": "disabled"})
    tree = Tree(site, root=[team, later], team=[data, kept])
    tree.until_applied(tree.commit(root=[later]), ["root"])
    listed = fluxward("prunes", "approve", "kustomization/root", "-n", site.ns, "--yes")
    assert f"  Kustomization {site.ns}/team\n    PersistentVolumeClaim {site.ns}/data\n  These wait" in listed
    tree.commit(root=[])
    until_gone(site, team, data)
    site.until(lambda: waits(fluxward, site) == {"later": ["approval"]})
    assert uid(site.api, later)
    site.until(
        lambda: any("admin approved" in it["message"] for it in events(site.api, site.ns, "PruneApproved"))
    )


def test_deleting_the_owner_by_hand_takes_its_deferred_objects_with_it(site, guard):
    guard("confirm")
    data, own = claim(f"{site.ns}/data"), claim(f"{site.ns}/own")
    tree = Tree(site, root=[data, own])
    tree.until_applied(tree.commit(root=[own]), ["root"])
    assert deferred(site.api, tree.root)
    site.api.delete(tree.root).checked()
    until_gone(site, tree.root, data, own)


def test_deleting_the_namespace_and_force_are_never_refused(site, guard):
    guard("confirm")
    frozen = config(site, "frozen", annotations={PRUNE: "confirm"}) | {"immutable": True}
    tree = Tree(
        site, root=[site.kustomization("forced", force=True), claim(f"{site.ns}/data")], forced=[frozen]
    )
    tree.until_applied(
        tree.commit(
            root=[site.kustomization("forced", force=True)], forced=[frozen | {"data": {"version": "2"}}]
        ),
        ["root", "forced"],
    )
    assert site.delivered("frozen") == "2"
    assert deferred(site.api, tree.root)
    site.api.delete(samples.namespace(site.ns)).checked()
    until_gone(site, samples.namespace(site.ns))


@pytest.mark.parametrize("way", ["guard off", "audit-only", "break-glass"])
def test_leaving_hands_everything_back_to_flux(site, guard, policy, fluxward, way):
    guard("confirm")
    data, team, inner = claim(f"{site.ns}/data"), site.kustomization("team"), config(site, "inner")
    tree = Tree(site, root=[data, team], team=[inner])
    tree.until_applied(tree.commit(root=[]), ["root"])
    until_held(site, team)
    try:
        if way == "break-glass":
            assert "2 deferred prunes" in fluxward("break-glass")
        else:
            policy(auditOnly=way == "audit-only")
        until_gone(site, data, team, inner)
        tree.until_quiet()
    finally:
        fluxward("break-glass", "--undo")


@pytest.fixture
def outage(site):
    """With `fails_open`, prunes pass meanwhile, as they do before Flux 2.9."""
    sandbox = site.flux.sandbox
    hooks = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/fluxward"

    def set_failure_policy(value):
        names = [hook["name"] for hook in site.api.request("GET", hooks).checked()["webhooks"]]
        patch = [
            {"op": "replace", "path": f"/webhooks/{names.index(PRUNE_HOOK)}/failurePolicy", "value": value}
        ]
        site.api.request("PATCH", hooks, patch, "application/json-patch+json").checked()

    @contextmanager
    def lasting(*, fails_open):
        set_failure_policy("Ignore" if fails_open else "Fail")
        for replica in sandbox.live_replicas():
            replica.process.stop()
        try:
            yield
        finally:
            set_failure_policy("Fail")
            for replica in [sandbox.start_replica(wait=False) for _ in range(2)]:
                replica.wait_ready()

    return lasting


@pytest.mark.parametrize("fails_open", [False, True])
@needs_flux("2.9", "an inventory that keeps what could not be pruned")
def test_held_objects_that_are_removed_and_reverted_or_renamed_in_an_outage_keep_their_workloads(
    site, guard, policy, outage, fails_open
):
    policy(windows={"night": OPEN})
    team, release = site.kustomization("team", labels=NIGHT), site.release("db", labels=NIGHT)
    old, new = (site.release(name, releaseName="web", labels=NIGHT) for name in ("old", "new"))
    tree = Tree(site, root=[team, release, old], team=[config(site, "team")])
    before = uids(
        site, *(workloads := [config(site, name) for name in ("team", "db-release", "web-release")])
    )
    guard("none", windows={"night": shut()})
    until_held(site, team, release, old)
    with outage(fails_open=fails_open):
        for objects in ([new], [team, release, new]):
            time.sleep(1)  # a status has its times in whole seconds
            tree.commit(root=objects)
            site.request(tree.root)
    policy(windows={"night": OPEN})
    until_gone(site, old)
    tree.until_quiet()
    uids(site, team, release, new)
    assert [uid(site.api, obj) for obj in workloads] == before
