"""The bounds on a batch, what it keeps, and what `spec.ignore` does to it."""

import asyncio
from types import SimpleNamespace

import pytest

from webhook.cluster.batches import MOST_CHANGES, BatchStore, Message, Scope
from webhook.kinds.flux import read_object
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.objects import Target
from webhook.model.stored.policy import PolicySpec
from webhook.rules.graph.batch import POLICY_TARGET, DryRun, judge_batch, outline_of
from webhook.rules.graph.commit_graph import commit_violation
from webhook.rules.graph.commits import Applier, Commit, note_of, read_attempt
from webhook.rules.graph.depth import depth_finding
from webhook.rules.graph.edges import Change
from webhook.rules.graph.index import index_of
from webhook.rules.graph.objections import PolicyOutlook
from webhook.rules.policy import Policy
from webhook.sandbox.samples import helm_release, kustomization, policy

DEFAULTS = Policy(PolicySpec())


def dry_run(name, *below):
    return DryRun(Target("Kustomization", f"n/{name}"), name, tuple(f"n/{other}" for other in below))


@pytest.fixture
def store():
    return BatchStore(SimpleNamespace(), None)


def test_a_writer_who_passes_the_bound_is_judged_write_by_write(store):
    scope = Scope("ann", run="1")
    for number in range(MOST_CHANGES):
        store.add(scope, dry_run(f"a{number}", "b"))
    assert len(store.open(scope).runs) == MOST_CHANGES
    for name in ("one-more", "and-another"):
        store.add(scope, dry_run(name, "b"))
        assert store.open(scope).runs == {}


def test_a_flood_of_batches_costs_only_its_sender(store):
    ann, long = Scope("ann", run="1"), [f"{'x' * 200}{number}" for number in range(400)]
    store.add(ann, dry_run("a", "b"))
    floods = [Scope(f"user-{number % 5}", str(number), run="1") for number in range(1000)]
    for scope in floods:
        store.add(scope, dry_run("a", *long))
    assert len(store.open(ann).runs) == 1
    assert 0 < sum(len(store.open(scope).runs) for scope in floods) * 80_000 < 20 * 2**20


def test_helm_values_are_neither_kept_nor_sent(store):
    sent = []

    async def send(message):
        sent.append(message)
        return []

    release = helm_release(
        "n/a", "b", values={"password": "hunter2"}, annotations={"last-applied": "hunter2"}
    )
    run = DryRun(Target("HelmRelease", "n/a"), "1", outline=outline_of(release))
    asyncio.run(
        BatchStore(SimpleNamespace(send=send, has_peers=True), None).share(
            Message(scope=Scope("ann"), run=run)
        )
    )
    assert (b"dependsOn" in sent[0], b"hunter2" in sent[0]) == (True, False)


@pytest.mark.parametrize(
    ("new", "stored", "is_denied"),
    [("config", None, False), ("z", None, True), ("a", None, True), ("config", policy(), True)],
    ids=["written-first", "never-written", "on-the-chain", "not-the-first-policy"],
)
def test_a_new_kustomization_may_bring_the_first_policy(new, stored, is_denied):
    finding, run = depth_finding(KUSTOMIZATION, "n/m", ["n/m", "n/a"], 1), dry_run(new)
    runs = {run.target: run._replace(is_new_applier=True)}
    outlook = PolicyOutlook(index_of(), Applier("flux", "Kustomization", "n/parent"), runs, DEFAULTS, stored)
    assert bool(outlook.settle(finding, Target("Kustomization", "n/m")).finding) == is_denied


def test_an_invalid_policy_that_only_drew_a_warning_leaves_the_old_one_in_force():
    runs = {POLICY_TARGET: DryRun(POLICY_TARGET, "1", policy='{"graph": {"maxDepth": 0}}')}
    outlook = PolicyOutlook(index_of(), Applier("flux", "Kustomization", "n/parent"), runs, DEFAULTS, None)
    assert outlook.policy is DEFAULTS


@pytest.mark.parametrize(
    ("paths", "target", "in_dry_run", "in_write"),
    [
        (["/spec/dependsOn"], {"kind": "Kustomization", "name": "b"}, True, True),
        (["/spec"], {"namespace": "n", "name": "b"}, True, True),
        (["/spec/dependsOn"], {"name": "^(b|c)$"}, True, True),
        (["/spec/dependsOn"], {"name": "b.*"}, False, True),
        (["/spec"], {"group": "apps"}, False, False),
        (["/spec"], {"kind": "Deployment|StatefulSet"}, False, False),
        (["/spec/dependsOn"], {"labelSelector": "team"}, False, True),
        (["/spec/dependsOn/0"], {"name": "b"}, False, True),
        (["/spec/dependsOn"], {"name": "c"}, False, False),
        (["/spec/dependsOn"], {"kind": "HelmRelease"}, False, False),
        (["/spec/suspend"], {}, False, False),
    ],
)
def test_a_reversal_is_denied_if_the_owner_may_ignore_its_removal(paths, target, in_dry_run, in_write):
    raw = kustomization("n/parent", ignore=[{"paths": paths, "target": target}])
    stored = {"a": kustomization("n/a"), "b": kustomization("n/b", "a")}
    cluster = index_of(read_object(KUSTOMIZATION, obj) for obj in stored.values())
    runs = {run.target: run for run in (dry_run("a", "b"), dry_run("b"))}
    owner = read_object(KUSTOMIZATION, raw)
    forecast = judge_batch(
        cluster[KUSTOMIZATION], KUSTOMIZATION, runs, owner, DEFAULTS, planned={}, may_change=bool
    )
    assert bool(forecast.finding) == in_dry_run

    closing, removal = (
        Change.between(KUSTOMIZATION, "n/a", (), ("n/b",)),
        Change.between(KUSTOMIZATION, "n/b", ("n/a",), ()),
    )
    commit = Commit({"n/b": note_of(removal, stored["b"])}, frozenset(), exact=False, will_be_denied=False)
    applier, settings = Applier("flux", "Kustomization", "n/parent"), DEFAULTS.settings("n", {})
    assert (
        bool(commit_violation(cluster, closing, commit, applier, DEFAULTS, settings, read_attempt(raw)))
        == in_write
    )
