"""What the owner's attempt changes about a commit. The tests play the appliers, with recorded statuses.

tests/flux/test_commits.py has the same cases on the real controllers, and makes the recordings.
"""

import itertools
import signal

import pytest

from tests.races.faults import routed
from tests.support import recordings
from tests.support.helpers import assert_denied, flux, owned_by, reconcile, warned
from tests.support.recordings import recorded
from tests.support.release import unpack_release
from webhook.sandbox import samples
from webhook.sandbox.samples import kustomization

KUSTOMIZE, OPERATOR = "kustomize-controller", "flux-operator"
GROUPS = {
    KUSTOMIZE: "kustomize.toolkit.fluxcd.io",
    OPERATOR: "resourceset.fluxcd.controlplane.io",
}
RUNS = itertools.count(1)
BEFORE, REVERSED = {"a": [], "b": ["a"]}, {"a": ["b"], "b": []}


class Owner:
    def __init__(self, api, ns, obj, manager=KUSTOMIZE):
        self.api, self.ns, self.manager, self.client = api, ns, manager, flux(api, manager)
        self.object = api.apply(obj).checked()
        self.labels = owned_by(f"{ns}/owner", GROUPS[manager])

    def shows(self, state, **changes):
        status = recorded(f"owners/{state}", {recordings.NAMESPACE: self.ns}) | changes
        self.api.replace(self.api.get(self.object).body | {"status": status}, subresource="status").checked()

    def runs_again(self, state):
        times = dict.fromkeys(("firstReconciled", "lastReconciled"), "2026-01-01T00:00:00Z")
        ended = {"lastReconciledDuration": f"{next(RUNS)}ms", "lastReconciledStatus": "ReconciliationFailed"}
        self.shows(state, history=[times | ended | {"digest": "sha256:0", "totalReconciliations": 1}])

    def objects(self, graph, **spec):
        return [
            kustomization(f"{self.ns}/{name}", *below, labels=self.labels, **spec)
            for name, below in graph.items()
        ]

    def dry_run(self, graph):
        for obj in self.objects(graph):
            self.client.apply(obj, dry_run=True, manager=self.manager).checked()

    def write(self, name, *below):
        return self.client.apply(*self.objects({name: below}), manager=self.manager)

    def reconcile(self, graph, *others):
        return reconcile(self.client, [*self.objects(graph), *others], self.manager)

    def lands(self, graph):
        return any(self.reconcile(graph) is None for _ in range(3))


@pytest.fixture
def parent(api, ns):
    return Owner(api, ns, kustomization(f"{ns}/owner", prune=False))


def take_denial_for_lost_notes(owner):
    """After an earlier test has ended a replica, a commit's first excuse takes a denial. This is that one."""
    assert owner.lands({"x": [], "y": ["x"]})
    assert owner.lands({"x": ["y"], "y": []})


@pytest.fixture
def no_notes_lost(parent):
    take_denial_for_lost_notes(parent)


@pytest.mark.usefixtures("no_notes_lost")
class TestACommitThatFailedForAnotherReason:
    @pytest.mark.parametrize("first", [REVERSED, {"b": []}], ids=["both-halves", "only-the-removal"])
    def test_its_dry_runs_do_not_excuse_the_next_commit(self, parent, first):
        assert parent.lands(BEFORE)
        parent.shows("applying-a-typo")
        parent.dry_run(first)
        parent.shows("applying-the-next-commit")
        assert_denied(parent.reconcile({"a": ["b"]}), "dependency cycle", "an earlier attempt")
        assert not parent.lands({"a": ["b"]})

    def test_nor_do_they_where_the_owner_shows_no_attempt(self, parent):
        assert parent.lands(BEFORE)
        parent.dry_run(REVERSED)
        assert not parent.lands({"a": ["b"]})

    def test_nor_does_one_that_a_stalled_replica_handles_during_the_next_attempt(self, sandbox, parent):
        assert parent.lands(BEFORE)
        stalled = sandbox.live_replicas()[0]
        with routed(sandbox, stalled, stalled):
            parent.shows("applying-a-typo")
            stalled.process.send_signal(signal.SIGSTOP)
            try:
                parent.dry_run({"b": []})  # the mutating hook times out, and fails open
                parent.shows("applying-the-next-commit")
            finally:
                stalled.process.send_signal(signal.SIGCONT)
            assert not parent.lands({"a": ["b"]})

    def test_the_mended_commit_lands_at_once(self, parent):
        assert parent.lands(BEFORE)
        parent.shows("applying-a-typo")
        parent.dry_run(REVERSED)
        parent.shows("applying-the-next-commit")
        assert parent.reconcile(REVERSED) is None

    def test_its_policy_does_not_excuse_an_unknown_window(self, parent, ns):
        parent.shows("applying-a-typo")
        policy = samples.policy(windows={"night": []}, labels=parent.labels)
        parent.client.apply(policy, dry_run=True, manager=KUSTOMIZE).checked()
        parent.shows("applying-the-next-commit")
        provider = samples.provider(f"{ns}/p", labels=parent.labels | {"fluxward.io/window": "night"})
        assert_denied(parent.reconcile({}, provider), "[unknown-window]")


def test_a_commit_adopts_objects_and_reverses_their_edge(api, ns, parent):
    """As on Flux's second attempt: its first has taken over kubectl's fields, and set no label yet."""
    api.apply(kustomization(f"{ns}/b", "a"), manager=KUSTOMIZE).checked()
    assert_denied(parent.reconcile({"a": ["b"]}), "dependency cycle")
    assert parent.lands(REVERSED)


def test_a_hub_that_is_no_applier_is_told_what_would_cure_the_denial(api, parent):
    assert reconcile(api, parent.objects(BEFORE)) is None
    denial = reconcile(api, parent.objects(REVERSED))
    assert_denied(denial, 'add "admin" to graph.appliers', "split it into two commits")


class TestAResourceSetWithSteps:
    @pytest.fixture
    def stepped(self, api, ns):
        steps = [{"name": "step-1"}, {"name": "step-2"}]
        owner = Owner(api, ns, samples.resource_set(f"{ns}/owner", steps=steps), OPERATOR)
        owner.shows("first-step")
        take_denial_for_lost_notes(owner)
        assert owner.lands(BEFORE)
        owner.runs_again("first-step")
        return owner

    def test_a_later_step_may_remove_the_old_edge(self, stepped):
        assert_denied(stepped.reconcile({"a": ["b"]}), "later step", "next retry")
        stepped.dry_run({"a": ["b"]})
        assert warned(stepped.write("a", "b"), "cycle")

    def test_not_if_this_step_keeps_it(self, stepped):
        assert not stepped.lands({"a": ["b"], "b": ["a"]})

    def test_the_last_step_has_none_after_it(self, stepped):
        stepped.shows("last-step")
        assert not stepped.lands({"a": ["b"]})

    def test_the_policy_can_enforce(self, stepped, policy):
        policy(graph={"helmUpgrades": "enforce"})
        assert not stepped.lands({"a": ["b"]})

    def test_a_later_step_may_create_a_dependency(self, stepped, policy):
        policy(lint={"missing-dependency": "enforce"})
        assert stepped.lands({"c": ["d"]})
        stepped.shows("last-step")
        assert not stepped.lands({"e": ["f"]})


class TestACommitThatDeletesThePolicy:
    CHAIN = (("a", ()), ("b", ("a",)), ("c", ("b",)), ("d", ("c",)))

    @staticmethod
    def begin(parent, state):
        entry = {"id": "_default_fluxward.io_FluxwardPolicy", "v": "v1alpha1"}
        parent.shows(state, inventory={"entries": [entry]})

    @pytest.fixture
    def in_git(self, sandbox, api, ns, parent, policy):
        spec = {"graph": {"maxDepth": 2}, "lint": {"slow-retry": "enforce"}, "labels": parent.labels}
        policy(**spec)
        api.apply(kustomization(f"{ns}/owner", prune=True)).checked()
        self.begin(parent, "applying-a-typo")
        return samples.policy(**spec)

    def test_it_is_judged_without_the_policy(self, parent, in_git):
        for _ in range(3):
            assert_denied(parent.reconcile(dict(self.CHAIN), in_git), "[depth]")
        self.begin(parent, "applying-the-next-commit")
        assert parent.lands(dict(self.CHAIN))

    def test_a_cycle_is_still_denied(self, parent, in_git):
        assert not parent.lands({"a": ["b"], "b": ["a"]})

    def test_an_owner_that_does_not_prune_leaves_the_policy_in_force(self, api, ns, parent, in_git):
        api.apply(kustomization(f"{ns}/owner", prune=False)).checked()
        assert not parent.lands(dict(self.CHAIN))

    def test_another_rules_denial_says_to_split_the_commit(self, parent, in_git):
        denial = reconcile(parent.client, parent.objects({"a": []}, interval="1h"))
        assert_denied(denial, "[slow-retry]", "split it into two commits and delete the policy first")


def test_commits_are_judged_beside_a_replica_of_the_last_release(sandbox, parent, tmp_path):
    """Each in turn takes the notes of the dry runs, while the other judges the writes."""
    new = sandbox.live_replicas()[0]
    old = sandbox.start_replica(env={"PYTHONPATH": str(unpack_release(tmp_path))})
    try:
        parent.shows("applying-the-next-commit")
        for number, replicas in enumerate([(old, new), (new, old)]):
            a, m, z = (f"{name}{number}" for name in "amz")
            with routed(sandbox, *replicas):
                assert parent.lands({a: [], m: [], z: [a]})
                assert not parent.lands({a: [z], m: [a], z: [m]})
                assert parent.lands({a: [z], m: [], z: []})
        assert old.metric("fluxward_decisions_total", decision="excused") > 0
        assert old.metric("fluxward_internal_errors_total") == 0
    finally:
        old.process.stop()
