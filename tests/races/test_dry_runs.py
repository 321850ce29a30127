"""A dry run ends as the real apply will, with the real kubectl and flux, on replicas that share the work."""

import json
import os
import random
import signal
import time
import urllib.error
import urllib.request
from functools import partial

import pytest

from tests.races.faults import LEDGER, routed
from tests.support.changes import POLICY, as_person, findings, flux_diff, is_valid, seeded_change
from tests.support.helpers import assert_denied, eventually, flux, owned_by, reconcile
from webhook.cluster.batches import PAUSE
from webhook.model.names import WINDOW_LABEL
from webhook.sandbox import samples
from webhook.sandbox.samples import helm_release, kustomization

# The whole differential test is FLUXWARD_CHANGES=200 here, and 100 in tests/flux/test_whole_commits.py.
CHANGES = int(os.environ.get("FLUXWARD_CHANGES", "8"))
NIGHT = {WINDOW_LABEL: "night"}
PREVIEWS = [
    (("apply", "--dry-run=server"), ()),
    (("apply", "--dry-run=server"), ("--server-side", "--force-conflicts")),
    (("diff",), ()),
    (("diff",), ("--server-side", "--force-conflicts")),
]


@pytest.fixture
def apart(sandbox):
    """One replica takes the dry runs that add an edge, and another the rest."""
    with routed(sandbox, *sandbox.live_replicas()[:2]):
        yield


def objects(ns, graph, **spec):
    return [kustomization(f"{ns}/{name}", *below, **spec) for name, below in graph.items()]


@pytest.fixture
def kubectl(sandbox):
    def run(ns, graph, *arguments):
        listed = {"apiVersion": "v1", "kind": "List", "items": objects(ns, graph)}
        return sandbox.plane.kubectl(*as_person(ns), *arguments, "-f-", stdin=json.dumps(listed))

    return run


@pytest.fixture
def person(api):
    def sign_in(name):
        return flux(api, f"person-{name}")

    return sign_in


def without_a_pause(run):
    """On a busy machine kubectl can stall for long enough to end its batch, but not twice in one place."""
    outputs = []
    while True:
        began, result = time.monotonic(), run()
        if time.monotonic() - began < PAUSE or result.stderr in outputs:
            return result
        outputs.append(result.stderr)
        time.sleep(PAUSE)


def settle(sandbox, api, ns):
    """Wait until no replica has a reservation left, so that each has seen the writes so far."""
    api.apply(kustomization(f"{ns}/zz", "zzz")).checked()
    eventually(lambda: sandbox.metric("fluxward_ledger_entries") == 0)


def test_seeded_changes_end_the_same_in_a_dry_run_and_in_the_apply(
    sandbox, api, new_namespace, policy, apart, kubectl
):
    policy(**POLICY)
    changes = [(new_namespace(), *seeded_change(random.Random(seed))) for seed in range(CHANGES)]
    for seed, (ns, before, _) in enumerate(changes):
        assert kubectl(ns, before, "apply", *PREVIEWS[seed % 4][1]).returncode == 0
    settle(sandbox, api, "default")
    outcomes = []
    for seed, (ns, before, after) in enumerate(changes):
        preview, flags = PREVIEWS[seed % 4]
        stored = api.items(kustomization(f"{ns}/"))
        previewed = without_a_pause(partial(kubectl, ns, after, *preview, *flags))
        assert api.items(kustomization(f"{ns}/")) == stored
        applied = kubectl(ns, after, "apply", *flags)
        (warnings, denials), (warned, denied) = findings(applied.stderr), findings(previewed.stderr)
        # `kubectl diff` exits with 1 for a difference, and with more for an error.
        has_failed = previewed.returncode > (preview == ("diff",))
        assert (has_failed, warned, denied) == (applied.returncode > 0, warnings, denials), (
            seed,
            before,
            after,
        )
        outcomes.append(denials[0][1] if denials else "passed")
    print({outcome: outcomes.count(outcome) for outcome in set(outcomes)})
    assert {"cycle", "passed"} <= set(outcomes)


@pytest.mark.usefixtures("apart")
class TestKubectl:
    def test_a_new_cycle_is_denied_and_nothing_is_written(self, sandbox, api, ns, kubectl):
        settle(sandbox, api, ns)
        ledger = api.get(LEDGER).body
        result = kubectl(ns, {"a": ["b"], "b": ["a"]}, "apply", "--dry-run=server")
        assert result.returncode == 1
        assert f"{ns}/b -> {ns}/a -> {ns}/b" in result.stderr
        assert "your earlier dry runs" in result.stderr
        assert api.get(LEDGER).body == ledger

    def test_a_new_chain_with_its_dependencies_first_has_no_warning(self, ns, kubectl):
        chain = {"a": [], "b": ["a"], "c": ["b"]}
        assert kubectl(ns, chain, "apply", "--dry-run=server", "--warnings-as-errors").stderr == ""

    def test_a_reversal_passes_only_with_its_removal_first_however_soon_it_is_run_again(self, ns, kubectl):
        kubectl(ns, {"a": [], "b": ["a"], "c": []}, "apply")
        assert kubectl(ns, {"c": [], "b": [], "a": ["b"]}, "apply", "--dry-run=server").returncode == 0
        assert kubectl(ns, {"c": [], "a": ["b"], "b": []}, "apply", "--dry-run=server").returncode == 1


@pytest.mark.usefixtures("apart")
class TestABatch:
    def test_it_changes_no_verdict_on_a_real_write_or_on_anothers_dry_run(self, api, ns, person):
        ann, bob = person("ann"), person("bob")
        api.apply(kustomization(f"{ns}/x", "y")).checked()
        ann.apply(kustomization(f"{ns}/a", "b"), dry_run=True).checked()
        ann.apply(kustomization(f"{ns}/x"), dry_run=True).checked()
        assert bob.apply(kustomization(f"{ns}/b", "a"), dry_run=True).ok
        assert_denied(bob.apply(kustomization(f"{ns}/y", "x"), dry_run=True), "cycle")
        assert_denied(ann.apply(kustomization(f"{ns}/y", "x")), "cycle")
        assert ann.apply(kustomization(f"{ns}/b", "a")).ok

    def test_a_dry_run_that_kubectl_diff_will_send_again_after_a_conflict_does_not_end_it(self, api, ns):
        stale = api.apply(kustomization(f"{ns}/x")).checked()
        api.patch(stale, {"metadata": {"labels": {"new": "label"}}}).checked()
        api.apply(kustomization(f"{ns}/a", "b"), dry_run=True).checked()
        assert (
            api.apply(stale | {"metadata": stale["metadata"] | {"managedFields": None}}, dry_run=True).status
            == 409
        )
        api.apply(kustomization(f"{ns}/x"), dry_run=True).checked()
        assert_denied(api.apply(kustomization(f"{ns}/b", "a"), dry_run=True), "cycle")

    def test_a_policy_counts_for_the_rest_of_it_and_for_nobody_else(self, api, ns, person):
        ann, labelled = person("ann"), kustomization(f"{ns}/a", labels=NIGHT)
        ann.apply(samples.policy(windows={"night": []}, graph={"maxDepth": 2}), dry_run=True).checked()
        ann.apply(labelled, dry_run=True).checked()
        ann.apply(kustomization(f"{ns}/b", "a"), dry_run=True).checked()
        assert_denied(ann.apply(kustomization(f"{ns}/c", "b"), dry_run=True), "[depth]", "earlier dry runs")
        assert_denied(ann.apply(labelled), "[unknown-window]")
        assert_denied(person("bob").apply(labelled, dry_run=True), "[unknown-window]")
        time.sleep(PAUSE + 0.1)
        assert_denied(ann.apply(labelled, dry_run=True), "[unknown-window]")

    def test_it_ends_at_a_pause(self, api, ns):
        api.apply(helm_release(f"{ns}/a", "b"), dry_run=True).checked()
        time.sleep(PAUSE + 0.1)
        assert api.apply(helm_release(f"{ns}/b", "a"), dry_run=True).ok

    def test_a_warning_that_rests_on_two_new_objects_is_given(self, api, ns):
        checked = {"kind": "Kustomization", "name": "b", "namespace": ns}
        api.apply(kustomization(f"{ns}/a", healthChecks=[checked]), dry_run=True).checked()
        assert "[wait-deadlock]" in str(api.apply(kustomization(f"{ns}/b", "a"), dry_run=True).warnings)


def test_a_replica_that_hangs_costs_only_what_it_had_seen(sandbox, api, ns):
    hung, serving = sandbox.live_replicas()[:2]
    with routed(sandbox, serving, serving):
        hung.process.send_signal(signal.SIGSTOP)
        try:
            api.apply(kustomization(f"{ns}/a", "b"), dry_run=True).checked()
            assert_denied(api.apply(kustomization(f"{ns}/b", "a"), dry_run=True), "cycle")
            eventually(lambda: serving.metric("fluxward_replica_messages_total", result="lost"))
        finally:
            hung.process.send_signal(signal.SIGCONT)


@pytest.mark.parametrize("body", [b"", b'{"scope": ["admin"]}', bytes(100)])
def test_only_a_replica_may_send_a_message(sandbox, body):
    request = urllib.request.Request(
        f"http://127.0.0.1:{sandbox.live_replicas()[0].metrics_port}/replicas", body
    )
    with pytest.raises(urllib.error.HTTPError) as refusal:
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
    assert refusal.value.code == 403


@pytest.mark.parametrize(
    "after",
    [
        {"a": ["b"], "b": [], "c": ["b"]},
        {"a": [], "b": ["c"], "c": []},
        {"a": ["c"], "b": ["a"], "c": ["b"]},
        {"c": ["b"], "b": ["c"], "a": []},
        {"a": [], "b": ["a"], "c": ["b"], "m": ["n"], "n": ["m"]},
        {"a": ["m"], "b": ["a"], "c": ["b"], "m": ["n"], "n": []},
    ],
    ids=[
        "reversal",
        "other-reversal",
        "closed-by-an-unchanged-object",
        "not-in-name-order",
        "new-cycle",
        "too-deep",
    ],
)
def test_flux_diff_judges_the_graph_that_the_commit_leaves(sandbox, api, ns, policy, apart, tmp_path, after):
    policy(**POLICY)
    api.apply(kustomization(f"{ns}/parent", path="./")).checked()
    before = objects(ns, {"a": [], "b": ["a"], "c": ["b"]}, labels=owned_by(f"{ns}/parent"))
    assert reconcile(flux(api), before) is None
    settle(sandbox, api, ns)
    result = flux_diff(sandbox, f"{ns}/parent", tmp_path, objects(ns, after))
    assert result.returncode == (1 if is_valid(after) else 2), result.stderr
    assert "[cycle]" not in result.stderr or not is_valid(after)


@pytest.mark.usefixtures("apart")
class TestFluxDiffAndThePolicy:
    """`flux diff` goes in the order of the files, and Flux writes the policy first."""

    @pytest.fixture
    def denial(self, sandbox, api, ns, tmp_path):
        def run(*commit):
            time.sleep(PAUSE + 0.1)
            return findings(flux_diff(sandbox, f"{ns}/parent", tmp_path, commit).stderr)[1]

        api.apply(kustomization(f"{ns}/parent", path="./")).checked()
        return run

    def test_a_window_that_the_commit_brings_is_known(self, ns, policy, denial):
        labelled, unknown = kustomization(f"{ns}/a", labels=NIGHT), [(f"{ns}/a", "unknown-window")]
        night, day = (samples.policy(windows={name: []}) for name in ("night", "day"))
        assert (denial(night, labelled), denial(labelled)) == ([], unknown)
        policy(labels=owned_by(f"{ns}/parent"))
        assert (denial(labelled, night), denial(labelled, day)) == ([], unknown)

    def test_so_is_a_tenant_rule_that_it_lifts(self, api, ns, policy, denial):
        strict, offender = {"lint": {"no-service-account": "enforce"}}, kustomization(f"{ns}/a")
        policy(labels=owned_by(f"{ns}/parent"), **strict)
        eventually(lambda: not api.apply(offender, dry_run=True).ok)
        assert denial(offender, samples.policy(**strict)) == [(f"{ns}/a", "no-service-account")]
        assert denial(offender, samples.policy(lint={"no-service-account": "warn"})) == []
