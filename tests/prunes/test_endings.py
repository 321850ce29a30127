"""Deletes by hand, reverts, overrides and shared objects, in the simulated cluster."""

import copy
from dataclasses import dataclass, field

import pytest

from tests.prunes.simulation import World, id_of
from tests.prunes.test_waits import remove, running, waiting
from tests.support.refactorings import ROOT, Layer, Repository, Thing, claim
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.inventory import inventory_of
from webhook.model.kube.duration import format_time
from webhook.model.stored.policy import PolicySpec
from webhook.rules.policy import Policy
from webhook.rules.prunes.context import record_of
from webhook.rules.prunes.steps import handover, inventory_status
from webhook.sandbox import samples

DATA = "n_data__PersistentVolumeClaim"
OVERRIDE = {"overrides": [{"match": {"namespaces": ["bank"]}, "prune": {"guard": "confirm"}}]}
IN_THE_BANK = {
    "claim": claim("bank/money"),
    "namespace": {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "bank"}},
    "policy": samples.policy(**OVERRIDE),
}


@dataclass
class Written(Repository):
    manifests: dict = field(default_factory=dict)

    def manifest(self, key):
        return self.manifests.get(key) or super().manifest(key)


def commit(world, repo, layers, **owners):
    """Each thing that is named gets that owner, and the others go."""
    after = copy.deepcopy(repo)
    after.layers, after.broken = layers, set()
    after.things = {
        key: Thing(it.kind, owners[key], it.name) for key, it in repo.things.items() if key in owners
    }
    world.commit(after)
    world.settle()
    return after


def delete_by_hand(world, obj):
    world.patch(id_of(obj), {"metadata": {"deletionTimestamp": format_time(world.now)}})
    world.settle()


def approve(world, name):
    owner = world.cluster[KUSTOMIZATION].objects[f"n/{name}"]
    world.notes += [
        (owner.ref, key, it._replace(approved_by="admin")) for key, it in record_of(owner).items()
    ]
    world.settle()


@pytest.mark.parametrize("what", IN_THE_BANK)
def test_an_override_guards_its_namespace_against_the_removal_of_kustomizations_above_it(what):
    layers = {"team": Layer(ROOT, "team"), "a": Layer("team", "a")}
    repo = Written("n", layers, {"it": Thing("", "a", "it")}, manifests={"it": IN_THE_BANK[what]})
    world, entry = World(0, crashes=False), id_of(IN_THE_BANK[what])
    world.policy = Policy(PolicySpec.model_validate(OVERRIDE))
    world.commit(repo)
    world.apply(repo.kustomization(ROOT), {})
    world.settle()
    commit(world, repo, {})
    assert entry in world.live and waiting(world) == {"Kustomization n/team": "approval"}
    approve(world, ROOT)
    assert entry not in world.live and waiting(world) == {}


def test_the_policy_is_guarded_as_strictly_as_anything_that_it_guards():
    world, repo = running("none")
    world.policy = Policy(PolicySpec.model_validate(OVERRIDE))
    repo = Written("n", repo.layers, {"it": Thing("", "a", "it")}, manifests={"it": IN_THE_BANK["policy"]})
    remove(world, remove(world, repo), "it")
    assert waiting(world) == {"FluxwardPolicy default": "approval"}


def test_a_held_child_of_a_parent_that_never_prunes_can_be_deleted_by_hand():
    world, repo = running("confirm", b=Layer(ROOT, "b", windowed=True))
    world.patch(id_of(repo.kustomization(ROOT)), {"spec": {"prune": False}})
    world.set_window(shut=True)
    commit(world, repo, {"a": repo.layers["a"]}, data="a", config="a")
    assert "n_own-b__ConfigMap" in world.live
    delete_by_hand(world, repo.kustomization("b"))
    assert world.live.keys().isdisjoint(["n_own-b__ConfigMap", id_of(repo.kustomization("b"))])


def test_a_delete_by_hand_needs_no_approval_even_if_a_prune_was_waiting_for_one():
    world, repo = running("confirm")
    commit(world, repo, {})
    assert waiting(world) == {"Kustomization n/a": "approval"}
    delete_by_hand(world, repo.kustomization("a"))
    assert list(world.live) == [id_of(repo.kustomization(ROOT))] and waiting(world) == {}


def test_reverting_a_rename_that_dropped_a_claim_ends_the_wait_and_keeps_the_claim():
    world, repo = running("confirm")
    uids = world.uids(repo.workloads())
    commit(world, repo, {"new": Layer(ROOT, "new")}, config="new")
    assert waiting(world)["PersistentVolumeClaim n/data"] == "approval"
    commit(world, repo, repo.layers, data="a", config="a")
    assert waiting(world) == {} and world.uids(repo.workloads()) == uids
    assert DATA in inventory_of(world.live[id_of(repo.kustomization("a"))])


def test_an_object_that_two_owners_list_goes_when_both_drop_it():
    world, repo = running("moves", b=Layer(ROOT, "b", ["a"]))
    repo.things["again"] = Thing("ConfigMap", "b", "config")
    remove(world, repo)
    world.queue[id_of(repo.kustomization("a"))] = None  # whoever applies last has the labels
    world.settle()
    remove(world, repo, "config", "again")
    assert "n_config__ConfigMap" not in world.live


def test_a_failing_peer_gets_its_try_although_it_must_wait_for_the_old_owner():
    world, repo = running("moves", b=Layer(ROOT, "b", ["a"]))
    uid = world.live[DATA]["metadata"]["uid"]
    for _ in range(2):
        remove(world, repo, broken="b")
    commit(world, repo, repo.layers, data="b", config="a")
    assert world.live[DATA]["metadata"]["uid"] == uid


def test_a_kustomization_that_prunes_itself_waits_for_a_person_and_then_goes():
    world, repo = running("moves")
    repo = commit(world, repo, {**repo.layers, ROOT: Layer(ROOT, ROOT)}, data="a", config="a")
    commit(world, repo, {"a": repo.layers["a"]}, data="a", config="a")
    assert waiting(world) == {"Kustomization n/root": "approval"} and DATA in world.live
    approve(world, ROOT)
    assert world.live == {}


def test_nothing_here_adopts_an_object_of_the_same_name_on_another_cluster():
    world, repo = running("moves", b=Layer(ROOT, "b"))
    world.patch(id_of(repo.kustomization("b")), {"spec": {"kubeConfig": {"secretRef": {"name": "far"}}}})
    assert handover(world.context(), world.cluster[KUSTOMIZATION].objects["n/b"], {DATA: "v1"}) == ({}, [])


def test_switching_off_the_parents_pruning_in_a_panic_approves_nothing():
    world, repo = running("confirm")
    commit(world, repo, {"new": Layer(ROOT, "new")}, config="new")
    world.patch(id_of(repo.kustomization(ROOT)), {"spec": {"prune": False}})
    world.settle()
    assert waiting(world)["PersistentVolumeClaim n/data"] == "approval"
    approve(world, "a")
    assert DATA not in world.live and waiting(world) == {}


def test_a_tenant_cannot_keep_its_rights_by_listing_them_in_an_inventory_of_its_own():
    """Flux lists an object with `ssa: Ignore`, although it needs no right to skip it."""
    world, repo = running("moves")
    rights = samples.sample("rbac.authorization.k8s.io/v1", "RoleBinding", "tenant/admin")
    repo = remove(world, Written("n", repo.layers, {"it": Thing("", "a", "it")}, manifests={"it": rights}))
    theirs = samples.kustomization("tenant/mine", suspend=True)
    world.store(theirs | {"status": inventory_status({id_of(rights): "v1"})})
    assert id_of(rights) in world.live
    remove(world, repo, "it")
    assert id_of(rights) not in world.live


def test_an_approval_revokes_a_right_that_an_older_prune_might_need():
    rights = samples.sample("rbac.authorization.k8s.io/v1", "RoleBinding", "n/admin")
    world, repo = running("confirm", b=Layer(ROOT, "b"))
    things = repo.things | {"it": Thing("", "b", "it")}
    repo = remove(world, Written("n", repo.layers, things, manifests={"it": rights}))
    commit(world, commit(world, repo, {"b": repo.layers["b"]}, it="b"), {"b": repo.layers["b"]})
    assert waiting(world)["RoleBinding n/admin"] == "order"
    approve(world, "b")
    assert id_of(rights) not in world.live and waiting(world) == {"Kustomization n/a": "approval"}


def test_a_move_to_a_held_owner_in_an_outage_is_kept_if_the_hold_ends_before_the_next_try():
    world, repo = running("none", b=Layer(ROOT, "b", ["a"], windowed=True))
    uid, world.remembers_refusals = world.live[DATA]["metadata"]["uid"], True
    world.set_window(shut=True)
    world.is_down = True
    commit(world, repo, repo.layers, data="b", config="a")
    world.set_window(shut=False)
    world.settle()
    world.is_down = False
    world.queue[id_of(repo.kustomization("a"))] = None
    world.settle()
    assert world.live[DATA]["metadata"]["uid"] == uid and waiting(world) == {}
