"""A commit that is denied applies nothing. The tests play Flux, with a status that it really wrote.

tests/flux/test_whole_commits.py has the same cases on the real controllers.
"""

import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.races.faults import routed
from tests.races.test_owners import OPERATOR, Owner, take_denial_for_lost_notes
from tests.support.helpers import assert_denied, eventually, owned_by
from webhook.model.kube.raw import entries, ref_of
from webhook.model.names import WINDOW_LABEL
from webhook.sandbox import samples
from webhook.sandbox.samples import kustomization

CHAIN = {"a": [], "b": ["a"], "c": ["b"]}
MESSAGES = "fluxward_replica_messages_total"


class Flux(Owner):
    """Each attempt has a status of its own, and dry-runs several objects at a time."""

    state, at_once = "applying-the-next-commit", 4

    def attempt(self, graph, *others, **spec):
        """The first failure, or None. One of `others` takes the place of the graph's object of its name."""
        self.runs_again(self.state)
        objects = {
            (obj["apiVersion"].rpartition("/")[0], obj["kind"], ref_of(obj)): obj
            for obj in (*self.objects(graph, **spec), *others)
        }
        ordered = [obj for _, obj in sorted(objects.items())]
        with ThreadPoolExecutor(self.at_once) as pool:
            replies = list(pool.map(lambda obj: self._apply(obj, dry_run=True), ordered))
        return next(
            (reply for reply in itertools.chain(replies, map(self._apply, ordered)) if not reply.ok), None
        )

    def version(self, number):
        return samples.sample("v1", "ConfigMap", f"{self.ns}/version", data={"number": str(number)})

    def stored(self):
        found = self.api.items(kustomization(f"{self.ns}/"))
        graph = {
            obj["metadata"]["name"]: [e["name"] for e in entries(obj, "spec", "dependsOn")] for obj in found
        }
        return {name: below for name, below in graph.items() if name != "owner"}

    def assert_applies_nothing(self, graph, *words, others=(), **spec):
        before = self.stored()
        for _ in range(2):
            assert_denied(self.attempt(graph, self.version(2), *others, **spec), *words)
            assert (self.stored(), self.api.get(self.version(2)).status) == (before, 404)

    def _apply(self, obj, dry_run=False):
        return self.client.apply(obj, dry_run=dry_run, manager=self.manager)


@pytest.fixture(autouse=True)
def apart(sandbox):
    with routed(sandbox, *sandbox.live_replicas()[:2]):
        yield


@pytest.fixture
def parent(api, ns):
    owner = Flux(api, ns, kustomization(f"{ns}/owner", prune=False))
    take_denial_for_lost_notes(owner)
    assert owner.attempt(CHAIN) is None
    return owner


@pytest.mark.parametrize("at_once", [1, 4])
@pytest.mark.parametrize(
    ("change", "cycle"),
    [
        ({"a": ["c"]}, "acba"),
        ({"m": ["n"], "n": ["m"]}, "mnm"),
        ({"a": ["b"], "b": ["m"], "m": ["a"]}, "abma"),
    ],
    ids=["closed-by-an-unchanged-object", "between-new-objects", "beside-a-removal"],
)
def test_a_cycle_is_denied_whole_and_the_mended_commit_lands_at_once(parent, ns, change, cycle, at_once):
    parent.at_once = at_once
    parent.assert_applies_nothing(CHAIN | change, "[cycle]", *(f"{ns}/{name} -> " for name in cycle))
    assert parent.attempt({"a": ["b"], "b": [], "c": ["b"]}) is None


def test_the_dry_runs_of_the_last_reconcile_do_not_stop_a_reversal(parent):
    for graph in (CHAIN, {"a": ["b"], "b": ["c"], "c": []}, CHAIN):
        assert parent.attempt(graph) is None


def test_nor_do_those_of_a_run_that_was_cancelled_and_left_no_history(api, parent):
    status = api.get(parent.object).body["status"]
    for condition in status["conditions"]:
        condition["lastTransitionTime"] = "2030-01-01T00:00:00Z"
    parent.shows(parent.state, **status)
    parent.at_once, parent.runs_again = 1, lambda _: None
    assert parent.attempt({"a": ["b"], "b": [], "c": ["b"]}) is None


class TestAnotherOwnersObject:
    @pytest.fixture(autouse=True)
    def other(self, api, ns, parent):
        other = kustomization(f"{ns}/z", "c", labels=owned_by(f"{ns}/other"))
        parent.client.apply(other, manager=parent.manager).checked()

    def test_a_cycle_through_it_applies_nothing(self, parent):
        parent.assert_applies_nothing(CHAIN | {"a": ["z"]}, "[cycle]")

    def test_a_commit_may_take_it_over_and_drop_its_edge(self, parent):
        between = {f"m{number}": [] for number in range(12)}
        assert parent.attempt(CHAIN | between | {"a": ["z"], "z": []}) is None

    def test_also_if_flux_sends_one_dry_run_at_a_time(self, api, parent):
        container = {"name": "manager", "image": "flux", "args": ["--concurrent-ssa=1"]}
        labels, spec = {"app": "kustomize-controller"}, {"containers": [container]}
        api.apply(samples.namespace("flux-system")).checked()
        pod = api.create(samples.sample("v1", "Pod", "flux-system/flux", labels=labels, spec=spec)).checked()
        parent.at_once = 1
        try:
            assert parent.attempt(CHAIN | {"a": ["z"], "z": []}) is None
        finally:
            api.delete(pod).checked()


def test_a_reconcile_that_changes_no_edge_sends_no_message(sandbox, parent):
    before = sandbox.metric(MESSAGES)
    assert parent.attempt(CHAIN, interval="7m") is None
    assert sandbox.metric(MESSAGES) == before
    assert parent.attempt(CHAIN | {"c": ["a"]}) is None
    assert sandbox.metric(MESSAGES) > before


class TestAnObjectThatWasMadeByHand:
    @pytest.fixture(autouse=True)
    def by_hand(self, api, ns, parent):
        api.apply(kustomization(f"{ns}/z", "c"), manager="kubectl").checked()

    def test_a_cycle_through_it_applies_nothing(self, parent):
        parent.assert_applies_nothing(CHAIN | {"a": ["z"]}, "[cycle]")

    def test_a_commit_that_adopts_it_gets_past_the_dry_runs_so_that_flux_can_take_over_its_fields(
        self, parent
    ):
        assert_denied(parent.attempt(CHAIN | {"a": ["z"], "z": []}, parent.version(2)), "[cycle]")
        assert parent.api.get(parent.version(2)).ok


class TestThePolicy:
    DEEPER = CHAIN | {"d": ["c"]}

    def test_a_chain_that_is_too_deep_applies_nothing(self, parent, policy):
        policy(graph={"maxDepth": 3})
        parent.assert_applies_nothing(self.DEEPER, "[depth]")

    def test_an_object_is_judged_by_the_labels_that_the_commit_gives_it(self, parent, policy):
        policy(overrides=[{"match": {"labels": {"tier": "flat"}}, "graph": {"maxDepth": 3}}])
        plain = parent.labels
        parent.labels = plain | {"tier": "flat"}
        parent.assert_applies_nothing(self.DEEPER, "[depth]")
        assert parent.attempt(CHAIN | {"d": []}) is None
        parent.labels = plain
        assert parent.attempt(self.DEEPER) is None

    def test_nor_does_an_object_that_another_rule_denies(self, parent, policy):
        policy(lint={"slow-retry": "enforce"})
        parent.assert_applies_nothing(CHAIN, "[slow-retry]", interval="1h")

    def test_a_commit_that_brings_its_own_is_judged_by_that(self, parent, policy):
        spec = {"graph": {"maxDepth": 3}, "labels": parent.labels}
        policy(**spec)
        parent.assert_applies_nothing(self.DEEPER, "[depth]", others=[samples.policy(**spec)])
        raised = samples.policy(**spec | {"graph": {"maxDepth": 4}})
        eventually(lambda: parent.attempt(self.DEEPER, raised) is None)

    def test_a_new_policy_that_allows_it_no_more_than_the_old_applies_nothing(self, parent, policy):
        spec = {"graph": {"maxDepth": 3}, "lint": {"slow-retry": "enforce"}, "labels": parent.labels}
        policy(**spec)
        edited = [samples.policy(**spec, wake={"resetStalled": True})]
        parent.assert_applies_nothing(self.DEEPER, "[depth]", others=edited)
        parent.assert_applies_nothing(CHAIN, "[slow-retry]", others=edited, interval="1h")
        assert parent.attempt({"a": ["b"], "b": [], "c": ["b"]}, samples.policy(**spec)) is None


class TestAnUnknownWindow:
    def labelled(self, parent, make=kustomization, name="b"):
        return make(f"{parent.ns}/{name}", labels=parent.labels | {WINDOW_LABEL: "night"})

    def assert_lands(self, parent, graph, *others):
        """After an earlier test has ended a replica, the real write's first excuse takes a denial."""
        first = parent.attempt(graph, parent.version(2), *others)
        assert parent.api.get(parent.version(2)).ok, first
        assert first is None or parent.attempt(graph, *others) is None

    @pytest.mark.parametrize("make", [kustomization, samples.provider])
    def test_applies_nothing(self, parent, make):
        parent.assert_applies_nothing(CHAIN, "[unknown-window]", others=[self.labelled(parent, make)])
        assert parent.attempt({"a": ["b"], "b": [], "c": ["b"]}) is None

    def test_unless_the_commit_brings_it(self, parent, policy):
        policy(labels=parent.labels)
        provider = self.labelled(parent, samples.provider)
        night = samples.policy(labels=parent.labels, windows={"night": []})
        self.assert_lands(parent, CHAIN, provider, night)

    def test_or_a_kustomization_that_may(self, parent):
        between = {f"m{number}": [] for number in range(12)}
        assert parent.attempt(CHAIN | between) is None
        self.assert_lands(parent, CHAIN | between | {"z": []}, self.labelled(parent))


class TestAnEnforcedRuleAboutOtherObjects:
    @pytest.fixture(autouse=True)
    def strict(self, policy):
        policy(lint={"missing-dependency": "enforce", "wait-deadlock": "enforce"})

    def test_a_missing_dependency_applies_nothing_and_one_that_comes_later_passes(self, parent):
        parent.assert_applies_nothing(CHAIN | {"a": ["z"]}, "[missing-dependency]")
        assert parent.attempt(CHAIN | {"a": ["z"], "z": []}) is None

    def test_a_new_kustomization_that_may_apply_the_dependency_is_written(self, parent):
        assert_denied(parent.attempt(CHAIN | {"infra": [], "z": ["db"]}), "[missing-dependency]")
        assert "infra" in parent.stored()

    def checking(self, parent, name, other):
        checks = [{"kind": "Kustomization", "namespace": parent.ns, "name": other}]
        return kustomization(f"{parent.ns}/{name}", labels=parent.labels, healthChecks=checks)

    def test_a_deadlock_applies_nothing_even_between_new_objects(self, parent):
        for graph, checker in ((CHAIN, ("a", "b")), (CHAIN | {"n": ["m"]}, ("m", "n"))):
            parent.assert_applies_nothing(graph, "[wait-deadlock]", others=[self.checking(parent, *checker)])

    def test_an_earlier_write_may_end_the_deadlock(self, parent):
        assert parent.attempt(CHAIN | {"m": ["n"], "n": []}) is None
        graph, checker = CHAIN | {"m": []}, self.checking(parent, "n", "m")
        first = parent.attempt(graph, checker, parent.version(2))
        assert parent.api.get(parent.version(2)).ok, first


def test_when_the_replicas_have_lost_the_batch_the_real_write_is_still_denied(parent):
    parent.shows("applying-the-next-commit")
    assert_denied(parent.write("a", "c"), "[cycle]")


class TestAResourceSet:
    def make(self, api, ns, *steps):
        listed = [
            {
                "name": f"step-{number}",
                "resources": [kustomization(f"{ns}/{name}", *step[name]) for name in step],
            }
            for number, step in enumerate(steps)
        ]
        owner = Flux(api, ns, samples.resource_set(f"{ns}/owner", steps=listed), OPERATOR)
        owner.state, owner.at_once = "first-step", 1
        return owner

    def test_a_step_with_a_cycle_applies_nothing(self, api, ns):
        self.make(api, ns, {}, {}).assert_applies_nothing({"a": ["b"], "b": ["a"]}, "[cycle]")

    def test_a_later_step_that_spells_out_the_old_edge_is_no_excuse(self, api, ns):
        assert self.make(api, ns, {"a": [], "b": ["a"]}, {}).attempt({"a": [], "b": ["a"]}) is None
        owner = self.make(api, ns, {"a": ["b"]}, {"b": ["a"]})
        owner.assert_applies_nothing({"a": ["b"]}, "[cycle]")
        assert not owner.lands({"a": ["b"]})

    def test_a_missing_dependency_whose_turn_has_passed_applies_nothing(self, api, ns, policy):
        policy(lint={"missing-dependency": "enforce"})
        owner = self.make(api, ns, {})
        owner.state = "last-step"
        owner.assert_applies_nothing({"b": ["a"]}, "[missing-dependency]")

    def test_so_does_an_unknown_window_if_another_owner_applies_the_policy(self, api, ns, policy):
        policy(labels=owned_by(f"{ns}/other"))
        owner = self.make(api, ns, {})
        provider = samples.provider(f"{ns}/p", labels=owner.labels | {WINDOW_LABEL: "night"})
        owner.assert_applies_nothing({}, "[unknown-window]", others=[provider])
