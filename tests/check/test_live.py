"""`check --cluster` and `graph` against a real API server. The tests write the status that Flux would."""

import pytest

from tests.check.files import ENTRY, cluster, hr, ks
from tests.support.helpers import eventually
from tests.support.recordings import recorded
from tests.waits.states import fetched, repository
from webhook.sandbox import samples


@pytest.fixture
def live(sandbox, repo, monkeypatch):
    monkeypatch.setenv("KUBECONFIG", str(sandbox.plane.kubeconfig))


def owned_by(ref):
    namespace, name = ref.split("/")
    return {"kustomize.toolkit.fluxcd.io/namespace": namespace, "kustomize.toolkit.fluxcd.io/name": name}


def test_a_cycle_through_stored_and_new_objects_is_found_as_a_dry_run_finds_it(live, repo, check, api, ns):
    api.create(hr(f"{ns}/a", "b")).checked()
    new = [hr(f"{ns}/b", "c"), hr(f"{ns}/c", "a")]
    repo({"new.yaml": new})
    assert [api.create(obj, dry_run=True).ok for obj in new] == [True, False]
    assert check("new.yaml").status == 0

    outcome = check("new.yaml", "--cluster")
    assert (outcome.status, outcome.finding["rule"], outcome.finding["file"]) == (1, "cycle", "new.yaml")
    files = {step["object"]: step["file"] for step in outcome.finding["path"]}
    assert files == {f"{ns}/a": None, f"{ns}/b": "new.yaml", f"{ns}/c": "new.yaml"}
    assert api.get(new[0]).status == 404


def test_a_change_that_turns_an_edge_round_passes_although_a_dry_run_is_denied(live, repo, check, api, ns):
    api.create(hr(f"{ns}/a", "b")).checked()
    repo({"new.yaml": [hr(f"{ns}/a"), hr(f"{ns}/b", "a")]})
    eventually(lambda: api.create(hr(f"{ns}/b", "a"), dry_run=True).status == 403)
    assert check("new.yaml", "--cluster").verdicts == []


def test_a_cycle_that_is_stored_already_blocks_only_a_change_that_adds_to_it(
    live, repo, check, api, ns, policy
):
    policy(graph={"action": "warn"})
    cycle = [hr(f"{ns}/a", "b"), hr(f"{ns}/b", "a")]
    for obj in cycle:
        api.create(obj).checked()
    policy(graph={"action": "enforce"})
    repo({"member.yaml": cycle[0], "other.yaml": hr(f"{ns}/other")})
    assert check("other.yaml", "--cluster").verdicts == []
    outcome = check("member.yaml", "--cluster")
    assert (outcome.verdicts, outcome.finding["file"]) == ([("cycle", "warning")], "member.yaml")

    repo({"more.yaml": [hr(f"{ns}/a", "b", "c"), hr(f"{ns}/c", "b")]})
    assert check("more.yaml", "--cluster").verdicts == [("cycle", "error"), ("cycle", "warning")]
    for obj in cycle:
        api.delete(obj).checked()


@pytest.mark.parametrize("prune", [True, False])
def test_removing_an_object_that_a_stored_one_waits_for_is_found_if_flux_would_prune_it(
    live, repo, check, api, ns, prune
):
    api.create(hr(f"{ns}/db", labels=owned_by(f"{ns}/apps"))).checked()
    api.create(hr(f"{ns}/shop", "db")).checked()
    repo(cluster(ks(f"{ns}/apps", prune=prune)))
    found = [
        (item["rule"], item["severity"], item["object"], item["file"])
        for item in check(ENTRY, "--cluster").report["findings"]
    ]
    assert found == ([("missing-dependency", "error", f"{ns}/shop", None)] if prune else [])


def test_the_cluster_s_policy_is_in_force_and_the_mutations_are_the_webhook_s(
    live, repo, check, api, ns, policy
):
    policy(inject={"dependencyMode": "settled"}, lint={"slow-retry": "enforce"})
    obj = ks(f"{ns}/a", "b")
    repo({"a.yaml": [obj, ks(f"{ns}/b", interval="1h")]})
    outcome = check("a.yaml", "--cluster", "--show-mutations")
    assert outcome.verdicts == [("slow-retry", "error")]
    stored = api.create(obj).checked()
    theirs = {
        f'metadata.annotations["{key}"]': value for key, value in stored["metadata"]["annotations"].items()
    }
    theirs["spec.dependsOn[0].readyExpr"] = stored["spec"]["dependsOn"][0]["readyExpr"]
    assert {change["field"]: change["new"] for change in outcome.report["mutations"][0]["changes"]} == theirs


def test_the_live_graph_shows_readiness(live, fluxward, api, ns):
    states = {
        "ready": "ready",
        "failed": "first-build-failed",
        "waiting": "first-wait",
        "progressing": "first-run",
    }
    source = api.create(repository(f"{ns}/fleet")).checked()
    applied = recorded("kustomization/ready")["lastAppliedRevision"]
    api.patch(source, {"status": fetched(applied)}, subresource="status").checked()
    for name, state in states.items():
        obj = api.create(samples.kustomization(f"{ns}/{name}", *["failed"] * (name == "waiting"))).checked()
        api.patch(obj, {"status": recorded(f"kustomization/{state}")}, subresource="status").checked()
    tree, svg = (fluxward("graph", "--focus", f"{ns}/*", "-o", output).out for output in ("tree", "svg"))
    for name in states:
        assert f"{ns}/{name} [{name}]" in tree.replace(" *", "")
        assert f"{ns} ({name})" in svg


def test_a_user_who_may_not_list_gets_no_verdict(live, repo, check):
    repo({"a.yaml": hr("a")})
    outcome = check("a.yaml", "--cluster", "--as", "nobody")
    assert (outcome.status, outcome.out) == (2, "")
    assert "forbidden" in outcome.err


def test_cluster_takes_one_cluster_s_files_and_a_kubeconfig(repo, check):
    repo(cluster(ks("a"), entry="clusters/eu") | cluster(ks("a"), entry="clusters/us"))
    assert "these are several: clusters/eu, clusters/us" in check(".", "--cluster").err
    assert "cannot use the kubeconfig" in check("clusters/eu", "--cluster").err


@pytest.mark.parametrize("prune", [True, False])
def test_a_renamed_dashboard_clashes_with_its_old_self_only_if_flux_would_keep_that(
    live, repo, check, api, ns, prune
):
    old, new = (samples.dashboard(f"{ns}/{name}", json=f'{{"uid": "{ns}"}}') for name in ("old", "new"))
    old["metadata"]["labels"] = owned_by(f"{ns}/apps")
    api.create(old).checked()
    repo(cluster(ks(f"{ns}/apps", prune=prune, path="./apps")) | {"apps/new.yaml": new})
    assert check(ENTRY, "--cluster").verdicts == ([] if prune else [("duplicate-dashboard-uid", "warning")])
