"""Commits that pass through a cycle land under the real appliers, and cyclic ones leave no cycle.

tests/races/test_owners.py replays the owners' statuses that are recorded here.
"""

import base64
import json
from contextlib import closing
from pathlib import Path

import pytest

from tests.support import flux_samples
from tests.support.helm import wait_until_listed
from tests.support.helpers import events
from tests.support.recording import assert_recorded
from webhook.model.kube.raw import entries, text, version_of
from webhook.sandbox import samples
from webhook.sandbox.flux import ready_condition

BEFORE, REVERSED = {"a": [], "b": ["a"]}, {"a": ["b"], "b": []}
NO_WAIT = {"install": {"disableWait": True}, "upgrade": {"disableWait": True}}


def children(site, edges, suspend=True):
    """Unless something waits for them they are suspended, so that only their owner is at work."""
    return [site.kustomization(name, *below, suspend=suspend) for name, below in edges.items()]


def stored(site):
    return {
        obj["metadata"]["name"]: [entry["name"] for entry in entries(obj, "spec", "dependsOn")]
        for obj in site.api.items(site.kustomization(""))
        if obj["metadata"]["name"] != "parent"
    }


def lands(site, files, parent):
    """Commit, and have the parent reconcile up to three times."""
    revision = site.commit(files)
    site.apply(parent)
    for _ in range(3):
        site.until(lambda: has_tried(site.live(parent), revision))
        if text(site.live(parent), "status", "lastAppliedRevision") == revision:
            return True
        site.request(parent)
    return False


def has_tried(owner, revision):
    ended = ready_condition(owner).get("status") in ("True", "False")
    return ended and text(owner, "status", "lastAttemptedRevision") == revision


def while_running(site, since, saying, attempted=None):
    """The object as it was first stored, after `since`, with these words in its Reconciling condition."""
    with closing(site.api.watch(since, str(version_of(since)), seconds=10)) as lines:
        for line in lines:
            obj = json.loads(line)["object"]
            phases = [item for item in entries(obj, "status", "conditions") if item["type"] == "Reconciling"]
            if (
                obj["metadata"]["uid"] == since["metadata"]["uid"]
                and any(saying in phase["message"] for phase in phases)
                and attempted in (None, text(obj, "status", "lastAttemptedRevision"))
            ):
                # Whether it has had a wake-up or a retry by then depends on timing.
                obj["status"].pop("lastHandledReconcileAt", None)
                return obj
    pytest.fail(f"it never said {saying!r}")


class TestAnUmbrellaChart:
    @pytest.fixture
    def umbrella(self, site):
        chart = {"chart/Chart.yaml": flux_samples.chart()["chart/Chart.yaml"]}
        site.commit(
            chart | {"chart/templates/all.yaml": "{{ range .Values.all }}\n---\n{{ toYaml . }}{{ end }}"}
        )
        return lambda edges: site.release("umbrella", values={"all": children(site, edges)}, **NO_WAIT)

    def test_its_first_upgrade_reverses_an_edge(self, site, umbrella):
        created = site.api.apply(umbrella(BEFORE)).checked()
        site.reaches(created, "InstallSucceeded")
        wait_until_listed(site.api, f"{site.ns}/umbrella")
        site.apply(umbrella(REVERSED))
        site.until(lambda: self.has_upgraded(site, created))
        assert ready_condition(site.live(created))["reason"] == "UpgradeSucceeded"
        assert stored(site) == REVERSED
        assert_recorded("owners/first-install", while_running(site, created, "'install'"))
        upgrading = while_running(site, created, "'upgrade'")
        digests = {
            value: "digest" for key, value in upgrading["status"]["history"][0].items() if "igest" in key
        }
        assert_recorded("owners/first-upgrade", without_timing(upgrading), digests)

    def test_its_first_install_is_cyclic(self, site, umbrella):
        site.reaches(site.apply(umbrella({"a": ["b"], "b": ["a"]})), "InstallFailed", "dependency cycle")
        assert stored(site) == {}

    @staticmethod
    def has_upgraded(site, release):
        return ready_condition(site.live(release)).get("reason") in ("UpgradeSucceeded", "UpgradeFailed")


def without_timing(obj):
    """Whether the last release's condition has the new generation yet depends on timing too."""
    obj["status"]["conditions"] = [item for item in obj["status"]["conditions"] if item["type"] != "Released"]
    obj["status"].pop("lastAttemptedReleaseActionDuration", None)
    return obj


class TestAResourceSetWithSteps:
    @pytest.fixture
    def stepped(self, flux_operator, site):
        site.commit(site.layers("abc", 0))

        def make(*steps):
            listed = [
                {"name": f"step-{number}", "resources": children(site, edges, suspend=False)}
                for number, edges in enumerate(steps, 1)
            ]
            return samples.resource_set(f"{site.ns}/set", steps=listed)

        return make

    def test_an_edge_is_reversed_across_two_steps(self, site, stepped):
        created = site.api.apply(stepped({"a": []}, {"b": ["a"]})).checked()
        site.reaches(created, "ReconciliationSucceeded")
        site.apply(stepped({"a": ["b"]}, {"b": []}))
        site.until(lambda: stored(site) == REVERSED)
        site.reaches(created, "ReconciliationSucceeded")
        site.until(
            lambda: any("later step" in event["message"] for event in events(site.api, site.ns, "Cycle"))
        )
        assert_recorded("owners/first-step", while_running(site, created, "in progress"))
        assert_recorded("owners/last-step", while_running(site, created, "step 1/2"))

    @pytest.mark.parametrize(
        ("steps", "first_step"),
        [(({"a": ["b"]}, {"b": ["a"]}), ["b"]), (({"a": ["b"], "b": ["a"]}, {"c": []}), [])],
        ids=["closed-in-the-last-step", "within-one-step"],
    )
    def test_a_cycle_that_no_later_step_can_undo_is_denied(self, site, stepped, steps, first_step):
        site.reaches(site.apply(stepped({"a": [], "b": []})), "ReconciliationSucceeded")
        resource_set = site.apply(stepped(*steps))
        for _ in range(2):
            site.reaches(resource_set, "ReconciliationFailed", "dependency cycle")
            site.request(resource_set)
        assert stored(site) == {"a": first_step, "b": []}


def test_one_commit_adopts_two_objects_and_reverses_their_edge(site):
    for obj in children(site, BEFORE):
        site.api.apply(obj, manager="kubectl").checked()
    assert lands(site, {"parent/all.yaml": children(site, REVERSED)}, site.kustomization("parent"))
    assert stored(site) == REVERSED


def test_one_commit_deletes_the_policy_and_makes_a_chain_that_it_forbade(site, policy):
    parent, chain = site.kustomization("parent"), {"a": [], "b": ["a"], "c": ["b"], "d": ["c"]}
    files = {"parent/policy.yaml": samples.policy(graph={"maxDepth": 2})}
    assert lands(site, files | {"parent/all.yaml": children(site, BEFORE)}, parent)
    site.until(lambda: site.flux.sandbox.metric("fluxward_policy_generation") == 2)
    assert not lands(site, {"parent/all.yaml": children(site, chain)}, parent)
    assert lands(site, {"parent/policy.yaml": None}, parent)
    assert stored(site) == chain
    assert site.api.get(samples.policy()).status == 404


def test_the_dry_runs_of_a_commit_that_failed_do_not_excuse_the_next_one(site):
    parent = site.kustomization("parent", prune=False)
    assert lands(site, {"parent/all.yaml": children(site, BEFORE)}, parent)
    since = site.live(parent)
    # Flux's dry runs start in name order, four at a time, so a and b have had theirs when this one fails.
    between = children(site, {f"m{number}": [] for number in range(8)})
    typo = site.kustomization("z", intervall="1h")
    failed = site.commit({"parent/all.yaml": [*children(site, REVERSED), *between, typo]})
    site.reaches(parent, "ReconciliationFailed", "intervall")

    landed = lands(site, {"parent/all.yaml": children(site, {"a": ["b"]})}, parent)

    assert (landed, stored(site)) == (False, BEFORE)
    cyclic = text(site.live(parent), "status", "lastAttemptedRevision")
    for state, revision in (("applying-a-typo", failed), ("applying-the-next-commit", cyclic)):
        assert_recorded(f"owners/{state}", while_running(site, since, revision, attempted=revision))


def test_a_hub_is_told_to_join_the_appliers_and_then_lands_its_commit(site, policy):
    """The parent applies through `kubeConfig`, as a user that the default `graph.appliers` leaves out."""
    kubeconfig = site.flux.sandbox.plane.kubeconfig
    config = json.loads(kubeconfig.read_text())
    # Flux refuses a kubeconfig that names a file.
    cluster = config["clusters"][0]["cluster"]
    authority = Path(cluster.pop("certificate-authority")).read_bytes()
    cluster["certificate-authority-data"] = base64.b64encode(authority).decode()
    site.apply(samples.sample("v1", "Secret", f"{site.ns}/spoke", stringData={"value": json.dumps(config)}))
    parent = site.kustomization("parent", kubeConfig={"secretRef": {"name": "spoke"}})
    assert lands(site, {"parent/all.yaml": children(site, BEFORE)}, parent)
    assert not lands(site, {"parent/all.yaml": children(site, REVERSED)}, parent)
    site.reaches(parent, "ReconciliationFailed", 'add "admin" to graph.appliers')
    policy(graph={"appliers": ["admin"]})
    assert lands(site, {}, parent)
    assert stored(site) == REVERSED
