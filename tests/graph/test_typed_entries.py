"""Entries with `apiVersion`, `kind` and `ready`, on a real API server whose CRDs were widened by hand."""

import json

import pytest

from tests.check.files import as_yaml
from tests.support.helpers import (
    PASS_PATIENCE,
    assert_denied,
    eventually,
    flux,
    owned_by,
    reconcile,
    warned,
)
from tests.support.typed_entries import entry, exists, on_hr, on_ks, widened_crds
from tests.waits.states import running, status_for, waiting
from webhook.cli.main import main
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.names import DEPENDENCY_MODE, Mode
from webhook.rules.inject.modes import READY_EXPRS
from webhook.rules.inject.uninject import next_step
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.samples import helm_release, kustomization

ELSEWHERE = "apps.example.test/v1"
ENFORCED = {"wait-deadlock": "enforce"}


@pytest.fixture(scope="module")
def sandbox(tmp_path_factory):
    with Sandbox(tmp_path_factory.mktemp("widened"), crds=widened_crds(), replica_count=2) as running:
        yield running
        assert running.metric("fluxward_internal_errors_total") == 0


@pytest.fixture
def fluxward(sandbox, monkeypatch, capsys):
    monkeypatch.setenv("KUBECONFIG", str(sandbox.plane.kubeconfig))
    return lambda *words: (main([str(word) for word in words]), *capsys.readouterr())


@pytest.fixture
def store(sandbox, api):
    """Applies objects under Flux's field manager, and waits until every replica has them."""

    def store(*objects):
        for obj in objects:
            api.apply(obj, manager="kustomize-controller").checked()
        for like in {obj["kind"]: obj for obj in objects}.values():
            count = len(api.items(samples.sample(like["apiVersion"], like["kind"], "/")))
            for replica in sandbox.live_replicas():
                eventually(
                    lambda r=replica, k=like["kind"], n=count: r.metric("fluxward_objects", kind=k) == n
                )

    return store


def test_an_entry_that_needs_only_existence_is_no_edge_until_it_waits(api, ns):
    api.apply(kustomization(f"{ns}/a", exists("b"))).checked()
    assert api.apply(kustomization(f"{ns}/b", "a")).checked()
    for waits in ("b", {"name": "b", "ready": True}, on_ks(f"{ns}/b")):
        assert_denied(api.apply(kustomization(f"{ns}/a", waits)), f"{ns}/a -> {ns}/b -> {ns}/a")


def test_it_adds_no_depth(api, ns, policy):
    policy(graph={"maxDepth": 2, "warnDepth": 2})
    api.apply(kustomization(f"{ns}/b", "a")).checked()
    api.apply(kustomization(f"{ns}/c", exists("b"))).checked()
    assert_denied(api.apply(kustomization(f"{ns}/c", "b")), "[depth]")


def test_another_projects_kind_of_the_same_name_is_another_kind(api, ns, store):
    store(helm_release(f"{ns}/a", on_hr(f"{ns}/b", apiVersion=ELSEWHERE)))
    store(kustomization(f"{ns}/k", on_hr(f"{ns}/b", apiVersion=ELSEWHERE)))
    assert not warned(api.apply(helm_release(f"{ns}/b", "a", on_ks(f"{ns}/k"))), "wait-deadlock")
    assert_denied(api.apply(helm_release(f"{ns}/a", on_hr(f"{ns}/b"))), "[cycle]")


def test_a_loop_across_kinds_is_named_on_the_write_in_the_audit_in_why_and_in_check(
    api, ns, store, fluxward, tmp_path
):
    app, db = kustomization(f"{ns}/app", on_hr(f"{ns}/db")), helm_release(f"{ns}/db", on_ks(f"{ns}/app"))
    loop = f"depends on Kustomization {ns}/app, which depends on HelmRelease {ns}/db."
    store(app)

    (tmp_path / "db.yaml").write_text(as_yaml(db))
    status, out, _ = fluxward("check", tmp_path / "db.yaml", "--cluster", "--output", "json")
    (finding,) = json.loads(out)["findings"]
    assert (status, finding["rule"]) == (1, "wait-deadlock")
    assert loop in finding["message"]

    (warning,) = warned(api.apply(db), "wait-deadlock")
    assert loop in warning

    def audited():
        return [
            item for item in api.items(samples.sample("v1", "Event", f"{ns}/")) if loop in item["message"]
        ]

    eventually(audited, PASS_PATIENCE)

    for obj in (app, db):
        api.patch(obj, {"status": status_for(obj, waiting())}, subresource="status").checked()
    assert f"This is a deadlock: HelmRelease {ns}/db {loop}" in " ".join(fluxward("why", "-n", ns)[1].split())
    assert loop in " ".join(fluxward("graph", "--waits", "-n", ns)[1].split())
    assert "only with --waits" in fluxward("graph", "-n", ns)[2]


def test_why_reads_a_dependency_of_any_kind(api, ns, fluxward):
    app = kustomization(f"{ns}/app", entry("ConfigMap", f"{ns}/settings", ready=False))
    api.apply(app).checked()
    api.patch(app, {"status": status_for(app, waiting())}, subresource="status").checked()
    assert f"ConfigMap {ns}/settings does not exist" in " ".join(fluxward("why", "-n", ns)[1].split())


def test_an_enforced_loop_is_denied_unless_one_entry_needs_only_existence(api, ns, store, policy):
    policy(lint=ENFORCED)
    store(kustomization(f"{ns}/app", on_hr(f"{ns}/db")))
    assert_denied(api.apply(helm_release(f"{ns}/db", on_ks(f"{ns}/app"))), f"HelmRelease {ns}/db. Remove")
    assert not warned(api.apply(helm_release(f"{ns}/db", on_ks(f"{ns}/app", ready=False))), "wait-deadlock")


@pytest.mark.parametrize("ready", [None, False], ids=["removed", "only exists"])
def test_a_commit_may_reverse_an_enforced_edge_but_not_close_the_loop(api, ns, store, policy, ready):
    policy(lint=ENFORCED)
    own, client = {"labels": owned_by(f"{ns}/parent")}, flux(api)
    app, db = kustomization(f"{ns}/app", on_hr(f"{ns}/db"), **own), helm_release(f"{ns}/db", **own)
    store(app, db)
    db = helm_release(f"{ns}/db", on_ks(f"{ns}/app"), **own)
    assert_denied(reconcile(client, [app, db]), "[wait-deadlock]")

    kept = [] if ready is None else [on_hr(f"{ns}/db", ready=ready)]
    assert reconcile(client, [kustomization(f"{ns}/app", *kept, **own), db]) is None


def test_a_commit_may_reverse_a_plain_edge_and_open_a_loop_across_kinds_by_that(api, ns, store, policy):
    policy(lint=ENFORCED)
    own, client = {"labels": owned_by(f"{ns}/parent")}, flux(api)
    a = kustomization(f"{ns}/a", on_hr(f"{ns}/db"), **own)
    before = [a, kustomization(f"{ns}/b", "a", **own), helm_release(f"{ns}/db", **own)]
    store(*before)
    after = [
        kustomization(f"{ns}/a", on_hr(f"{ns}/db"), "b", **own),
        kustomization(f"{ns}/b", **own),
        helm_release(f"{ns}/db", on_ks(f"{ns}/b"), **own),
    ]
    assert reconcile(client, after) is None


def test_what_an_earlier_attempt_dropped_excuses_nothing(api, ns, store, policy):
    policy(lint=ENFORCED)
    own, client, parent = {"labels": owned_by(f"{ns}/parent")}, flux(api), kustomization(f"{ns}/parent")
    app, db = kustomization(f"{ns}/app", on_hr(f"{ns}/db"), **own), helm_release(f"{ns}/db", **own)
    store(parent, app, db)

    def attempt(revision):
        status = status_for(parent, running(lastAttemptedRevision=revision))
        api.patch(parent, {"status": status}, subresource="status").checked()

    attempt("r1")
    client.apply(kustomization(f"{ns}/app", **own), dry_run=True, manager="kustomize-controller").checked()
    attempt("r2")
    db = helm_release(f"{ns}/db", on_ks(f"{ns}/app"), **own)
    assert_denied(reconcile(client, [app, db]), "[wait-deadlock]")
    attempt("r3")
    assert reconcile(client, [kustomization(f"{ns}/app", **own), db]) is None


def test_a_helm_upgrade_that_may_reverse_an_enforced_edge_is_only_warned(api, ns, store, policy):
    policy(lint=ENFORCED)
    own = {"labels": owned_by(f"{ns}/umbrella", "helm.toolkit.fluxcd.io")}
    store(kustomization(f"{ns}/app", on_hr(f"{ns}/db"), **own), helm_release(f"{ns}/db", **own))
    db = helm_release(f"{ns}/db", on_ks(f"{ns}/app"), **own)
    assert warned(flux(api, "helm-controller").apply(db, manager="helm-controller"), "wait-deadlock")


def test_a_mode_goes_only_onto_the_edges_and_leaves_an_entry_that_stops_being_one(api, ns):
    once, own = READY_EXPRS[KUSTOMIZATION, Mode.ONCE], "dep.status.phase == 'Bound'"
    others = [on_hr(f"{ns}/b"), exists("c"), on_ks(f"{ns}/d", apiVersion=ELSEWHERE, readyExpr=own)]
    obj = kustomization(f"{ns}/a", "b", "e", *others, annotations={DEPENDENCY_MODE: "once"})
    first, second, *rest = api.apply(obj).checked()["spec"]["dependsOn"]
    assert (first["readyExpr"], second["readyExpr"], rest) == (once, once, others)

    edited = [first | {"ready": False}, second | on_hr("other/e"), *rest]
    stored = api.patch(obj, {"spec": {"dependsOn": edited}}).checked()
    assert stored["spec"]["dependsOn"] == [exists("b"), on_hr("other/e"), *others]


def test_uninjection_takes_back_only_our_expression(api, ns):
    written = [{"name": "b"}, on_hr(f"{ns}/b", readyExpr="true"), exists("c") | {"readyExpr": "false"}]
    stored = api.apply(kustomization(f"{ns}/a", *written, annotations={DEPENDENCY_MODE: "once"})).checked()
    assert stored["spec"]["dependsOn"] != written
    assert next_step(KUSTOMIZATION, stored).patch["spec"]["dependsOn"] == written


def test_absent_objects_and_namespaces_are_warned_of(api, ns, store, policy):
    policy(lint={"missing-dependency": "enforce"})
    store(helm_release(f"{ns}/database"))
    reply = api.apply(kustomization(f"{ns}/a", on_hr(f"{ns}/databse"), exists("b"), on_hr(f"{ns}/database")))
    typo, absent = warned(reply, "missing-dependency")
    assert f"names HelmRelease {ns}/databse" in typo
    assert f"Did you mean {ns}/database?" in typo
    assert f"names Kustomization {ns}/b" in absent
    (warning,) = warned(api.apply(kustomization(f"{ns}/c", on_hr("/database"))), "wait-deadlock")
    assert "with no namespace" in warning
    (warning,) = warned(api.apply(kustomization(f"{ns}/d", "database")), "wrong-kind")
    assert "kind: HelmRelease" in warning


def test_only_a_write_that_adds_an_edge_reaches_the_graph_hook(sandbox, api, ns):
    def reviews(*entries):
        before = sandbox.metric("fluxward_review_duration_seconds_count", hook="validate")
        api.apply(kustomization(f"{ns}/a", *entries)).checked()
        return sandbox.metric("fluxward_review_duration_seconds_count", hook="validate") - before

    typed = [exists("b"), on_hr(f"{ns}/b"), on_ks(f"{ns}/b", apiVersion=ELSEWHERE)]
    assert [reviews(*typed[:1]), reviews(*typed), reviews(*typed, "b"), reviews(on_ks(f"{ns}/b"))] == [
        0,
        0,
        1,
        0,
    ]
