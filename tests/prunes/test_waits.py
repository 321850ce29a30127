"""What a prune waits for, in the simulated cluster."""

import copy

import pytest

from tests.prunes.simulation import World, id_of, play
from tests.support.refactorings import ROOT, Layer, Repository, Thing, refactoring
from webhook.model.names import DEFERRED
from webhook.model.stored.deferred import Deferral, encode_deferred, read_deferred
from webhook.model.stored.policy import PolicyError, PolicySpec
from webhook.rules.explain.causes import Category
from webhook.rules.explain.root_causes import WaitDiagnosis
from webhook.rules.policy import Policy, parse_policy
from webhook.rules.prunes.context import Prune
from webhook.rules.prunes.notices import OVERDUE_AFTER, prune_groups, prune_notices
from webhook.rules.prunes.waits import waits_of
from webhook.rules.waits.waiting import WaitContext
from webhook.sandbox import samples


def running(guard, **layers):
    things = {
        "data": Thing("PersistentVolumeClaim", "a", "data"),
        "config": Thing("ConfigMap", "a", "config"),
    }
    things |= {f"own-{name}": Thing("ConfigMap", name, f"own-{name}") for name in layers}
    repo = Repository("n", {"a": Layer(ROOT, "a"), **layers}, things)
    world = World(0, guard, crashes=False)
    world.commit(repo)
    world.apply(repo.kustomization(ROOT), {})
    world.settle()
    return world, repo


def remove(world, repo, *keys, broken=()):
    after = copy.deepcopy(repo)
    after.things, after.broken = {key: it for key, it in repo.things.items() if key not in keys}, set(broken)
    world.commit(after)
    world.settle()
    return after


def waiting(world):
    return {str(prune): group.reason for group in prune_groups(world.context()) for prune in group.prunes}


def test_a_peer_that_fails_on_the_change_is_waited_for_through_later_commits():
    world, repo = running("moves", b=Layer(ROOT, "b"))
    repo = remove(world, remove(world, repo, "data", broken="b"), broken="b")
    assert waiting(world) == {"PersistentVolumeClaim n/data": "peer"}
    remove(world, repo)
    assert waiting(world) == {} and "n_data__PersistentVolumeClaim" not in world.live


def test_a_peer_behind_one_that_was_failing_already_is_not_waited_for():
    world, repo = running("moves", b=Layer(ROOT, "b"), c=Layer(ROOT, "c", ["b"]))
    remove(world, remove(world, repo, broken="b"), "data", broken="b")
    assert "n_data__PersistentVolumeClaim" not in world.live


def test_suspending_a_peer_in_a_panic_lets_nothing_go():
    world, repo = running("moves", b=Layer(ROOT, "b"))
    remove(world, repo, "data", broken="b")
    world.patch(id_of(repo.kustomization("b")), {"spec": {"suspend": True}})
    world.settle()
    assert waiting(world) == {"PersistentVolumeClaim n/data": "peer"}


def test_held_peers_whose_windows_never_overlap_need_one_run_each():
    world, repo = running("none", b=Layer(ROOT, "b", windowed=True), c=Layer(ROOT, "c", windowed=True))
    world.set_window(shut=True)
    repo = remove(world, repo, "data")
    for name in "bc":
        assert waiting(world) == {"PersistentVolumeClaim n/data": "held-peer"}
        world.set_window(shut=False, only=name)
        world.settle()
        world.set_window(shut=True, only=name)
        remove(world, repo)
    assert "n_data__PersistentVolumeClaim" not in world.live


def test_confirm_keeps_only_what_holds_data_and_says_when_that_has_lasted_too_long():
    world, repo = running("confirm")
    remove(world, repo, "data", "config")
    assert waiting(world) == {"PersistentVolumeClaim n/data": "approval"}
    assert "n_config__ConfigMap" not in world.live
    [group] = prune_groups(world.context())
    assert group.owner.progress.says("Ready", "True")
    reasons = [
        [item.reason for item in prune_notices(group, group.since + age)] for age in (1, OVERDUE_AFTER + 1)
    ]
    assert reasons == [["PruneDeferred"], ["PruneOverdue"]]


def test_why_names_a_deferred_prune_which_blocks_nothing_and_is_a_fault_only_when_overdue():
    world, repo = running("confirm", b=Layer(ROOT, "b", ["a"]))
    remove(world, repo, "data")
    for age, is_routine in ((0, True), (OVERDUE_AFTER, False)):
        context = WaitContext(world.cluster, hidden={"GitRepository"})
        causes = WaitDiagnosis(context, world.cluster.all_objects(), world.now + age).run().causes
        [root] = [root for root in causes if root.cause.category is Category.DEFERRED]
        assert (root.cause.target.ref, root.count, root.cause.routine) == ("n/a", 0, is_routine)
        assert "PersistentVolumeClaim n/data" in root.cause.what


def test_with_no_guard_nothing_that_moves_to_a_held_owner_is_lost():
    moves = 0
    for seed in range(400):
        change = refactoring(seed)
        held = {name for name, layer in change.before.layers.items() if layer.windowed}
        if (
            len(change.changes) == 1
            and change.changes[0].startswith("move t")
            and change.changes[0].split()[-1] in held
        ):
            moves += 1
            assert play(change, World(seed, "none")) == ([], []), change
    assert moves


def test_the_stricter_of_the_owners_and_the_namespaces_guard_counts_and_no_label_loosens_it():
    overrides = [
        {"match": {"namespaces": ["bank"]}, "prune": {"guard": "confirm", "kinds": ["Secret"]}},
        {"match": {"labels": {"careless": "yes"}}, "prune": {"guard": "none", "kinds": []}},
    ]
    policy = Policy(PolicySpec.model_validate({"prune": {"guard": "moves"}, "overrides": overrides}))
    found = [
        policy.prune_settings("flux-system/apps", {"careless": "yes"}, name) for name in ("shop", "bank")
    ]
    assert [(item.guard, item.kinds) for item in found] == [("moves", ()), ("confirm", ("Secret",))]


def test_a_custom_kind_that_is_called_namespace_has_the_guard_of_the_namespace_that_it_lies_in():
    world, _ = running("none")
    prune = {"guard": "confirm", "kinds": ["servicebus.azure.com/Namespace"]}
    overrides = [{"match": {"namespaces": ["bank"]}, "prune": prune}]
    world.policy = Policy(PolicySpec.model_validate({"overrides": overrides}))
    context = world.context()
    for entry in ("bank_orders_servicebus.azure.com_Namespace", "_bank__Namespace"):
        waits = waits_of(context, Prune(context.kustomizations["n/a"], entry, Deferral("v1", world.now)))
        assert [wait.reason for wait in waits] == ["approval"], entry


def test_a_kind_without_its_name_is_refused():
    with pytest.raises(PolicyError, match=r"spec\.prune\.kinds.*postgresql.cnpg.io/Cluster"):
        parse_policy(samples.policy(prune={"kinds": ["clusters.postgresql.cnpg.io"]}))


STORED = (
    '{"groups":[{"since":"2026-12-31T13:40:18Z","revision":"main@sha1:82a3","prune":"confirm","finalizers":true,'
    '"held":true,"excused":["n_b_kustomize.toolkit.fluxcd.io_Kustomization"],"approvedBy":"admin","returns":1,'
    '"deleted":"2026-12-31T13:40:19Z","v":"v1","objects":["n_a__Secret","n_b__Secret"]}]}'
)


def test_a_stored_record_opens_whole():
    record = read_deferred({DEFERRED: STORED})
    assert all(record["n_a__Secret"]) and len(record["n_b__Secret"]) == len(Deferral._fields)
    assert encode_deferred(record) == STORED


@pytest.mark.parametrize("damaged", ["", "[", "[]", '{"groups":1}', '{"groups":[1,{"objects":"a"}]}'])
def test_a_damaged_record_is_empty(damaged):
    assert read_deferred({DEFERRED: damaged}) == {}
