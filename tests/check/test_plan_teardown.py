"""The plan where Flux may not finish a deletion, and where the prune guard does not wait."""

import pytest

from tests.check.files import ENTRY, cluster, config_map, hr, ks, source
from tests.check.test_plan import DELETES, LOSES, claim, fleet, guard, said, steps
from webhook.sandbox import samples

ORPHANS = ("orphans-workload", "warning")
RBAC = "rbac.authorization.k8s.io/v1"
ACCOUNT = samples.sample("v1", "ServiceAccount", "team/deployer")
ROLE = samples.sample(RBAC, "Role", "team/deploy")
BINDING = samples.sample(
    RBAC,
    "RoleBinding",
    "team/deployer",
    roleRef={"kind": "Role", "name": "deploy"},
    subjects=[{"kind": "ServiceAccount", "name": "deployer"}],
)
TENANT = ks("team/shop", path="./shop", serviceAccountName="deployer")
SHOP = {"shop/claim.yaml": claim()}
AFTER_ONE = {"second": {"dependsOn": [{"name": "one"}]}}


def fate(outcome, name="shop/orders"):
    [step] = [step for step in outcome.report["plan"] if step["object"] == name]
    return step["action"] + " perhaps" * (" may " in step["reason"])


def controller(*args):
    container = {"image": "ghcr.io/fluxcd/kustomize-controller:v1.9.4", "args": list(args)}
    spec = {"template": {"spec": {"containers": [container]}}}
    return samples.sample("apps/v1", "Deployment", "flux-system/kustomize-controller", spec=spec)


@pytest.mark.parametrize("lost", [ACCOUNT, BINDING, ROLE, samples.namespace("team"), None])
@pytest.mark.parametrize("policy", [[], [guard()]], ids=["stock", "guarded"])
def test_a_tenant_that_goes_with_its_account_or_rights_may_leave_its_objects(review, lost, policy):
    needs = [ACCOUNT, BINDING, ROLE, samples.namespace("team")]
    kept = [obj for obj in needs if obj != lost]
    outcome = review(fleet(*policy, one=[*needs, TENANT]) | SHOP, fleet(*policy, one=kept))
    is_race = bool(lost and not policy)
    assert fate(outcome) == ("delete perhaps" if is_race else "delete")
    assert (ORPHANS in outcome.verdicts, DELETES in outcome.verdicts) == (is_race, True)


@pytest.mark.parametrize(
    ("applier", "name"), [(TENANT, "shop/orders"), (hr("team/db", serviceAccountName="deployer"), "team/db")]
)
def test_an_account_that_surely_goes_first_orphans_unless_the_guard_keeps_it(review, applier, name):
    def removal(*policy):
        return review(
            fleet(*policy, one=[ACCOUNT], two=[applier], **AFTER_ONE) | SHOP, fleet(*policy, **AFTER_ONE)
        )

    outcome = removal()
    assert (fate(outcome, name), outcome.verdicts) == ("orphan", [ORPHANS])
    assert "remove ServiceAccount team/deployer in a later commit" in said(outcome)
    outcome = removal(guard())
    assert (fate(outcome, name), outcome.verdicts) == ("delete", [DELETES])


def test_the_controllers_default_account_counts(review):
    flux, tenant = controller("--default-service-account=deployer"), ks("team/shop", path="./shop")
    assert fate(review(fleet(flux, one=[ACCOUNT, tenant]) | SHOP, fleet(flux))) == "delete perhaps"
    assert fate(review(fleet(one=[ACCOUNT, tenant]) | SHOP, fleet())) == "delete"


def test_what_goes_with_its_namespace_needs_no_account(review):
    release = hr("team/db", serviceAccountName="deployer")
    tenant = [samples.namespace("team"), ACCOUNT, TENANT, release]
    outcome = review(fleet(one=tenant) | {"shop/claim.yaml": claim("team/orders")}, fleet())
    assert (fate(outcome, "team/orders"), fate(outcome, "team/db")) == ("delete", "delete")
    assert ORPHANS not in outcome.verdicts


def bootstrap(*listed):
    files = {
        "gotk-components.yaml": [samples.namespace("flux-system"), controller()],
        "gotk-sync.yaml": [source("flux-system", "https://git.invalid/a"), ks("flux-system", path=ENTRY)],
        "kustomization.yaml": {"resources": [f"gotk-{name}.yaml" for name in listed]},
    }
    return {f"{ENTRY}/flux-system/{name}": content for name, content in files.items()}


@pytest.mark.parametrize("listed", [(), ("sync",), ("components",)])
def test_nothing_is_certain_once_flux_prunes_itself(review, listed):
    files = fleet(one=[claim()])
    outcome = review(files | bootstrap("components", "sync"), files | bootstrap(*listed))
    assert {fate(outcome, name) for name in ("shop/orders", "flux-system")} == {"delete perhaps"}
    assert (outcome.status, "will be deleted" in said(outcome)) == (1, False)
    assert "deletes Flux itself" in outcome.report["plan_notes"][0]["message"]


def test_under_any_guard_a_root_that_prunes_itself_waits_for_a_person_and_then_takes_everything(review):
    files = fleet(guard(), one=[claim()])
    outcome = review(files | bootstrap("components", "sync"), files | bootstrap("components"))
    waiting = [step["object"] for step in outcome.report["plan"] if "prunes approve" in step["reason"]]
    assert (waiting, fate(outcome)) == (["flux-system/flux-system"], "delete perhaps")


TWIN = {"kind": "GitRepository", "name": "twin"}


@pytest.mark.parametrize(
    ("taker", "verdicts"),
    [
        (ks("two", path="./two", sourceRef=TWIN), [LOSES]),
        (ks("two", path="./two"), []),
        (ks("renamed", path="./one", sourceRef=TWIN), []),
    ],
    ids=["beside the old owner", "beside the pruner", "new"],
)
def test_the_guard_waits_for_the_peers_of_whichever_prunes_the_old_owner(review, taker, verdicts):
    others = [taker] if taker["metadata"]["name"] == "two" else []
    files = bootstrap("sync") | {
        f"{ENTRY}/twin.yaml": [source("twin", "https://git.invalid/a"), guard()],
        "one/all.yaml": claim(),
        "two/own.yaml": config_map("two"),
    }
    base = files | cluster(ks("one", path="./one", sourceRef=TWIN), *others)
    assert review(base, files | cluster(taker) | {"two/all.yaml": claim()}).verdicts == verdicts


def test_the_guard_does_not_reach_an_owner_that_gains_force_in_the_same_change(review):
    outcome = review(fleet(guard(), one=[claim()]), fleet(guard(), two=[claim()], first={"force": True}))
    assert outcome.verdicts == [LOSES]


def test_the_guard_does_not_wait_for_an_owner_that_was_failing_already(review):
    unset, spec = config_map("c", a="${UNSET}"), {"second": {"postBuild": {"substitute": {"A": "b"}}}}
    base = fleet(guard(), one=[claim()], two=[unset], **spec)
    outcome = review(base, fleet(guard(), two=[unset, claim()], **spec))
    assert (steps(outcome), outcome.verdicts) == (["delete PersistentVolumeClaim shop/orders"], [LOSES])


def test_a_guard_on_one_namespace_covers_a_kustomization_that_writes_there(review):
    policy = samples.policy(overrides=[{"match": {"namespaces": ["shop"]}, "prune": {"guard": "moves"}}])
    base = fleet(policy, one=[claim(), claim("other/logs")])
    outcome = review(base, base | cluster(policy, ks("first", path="./one"), ks("two", path="./two")))
    assert (fate(outcome), fate(outcome, "other/logs"), outcome.verdicts) == ("move", "move", [])
