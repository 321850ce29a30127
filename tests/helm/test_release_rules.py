"""Which releases are listed, which a failure would uninstall, and what Helm's writes will leave."""

import asyncio
import hashlib
import json
import re
from types import SimpleNamespace

import pytest

from tests.support.helm import HELM, HELM_GROUP, UNINSTALLS
from tests.support.helpers import owned_by
from tests.support.recordings import NAMESPACE, recorded
from webhook.admission.releases import ReleaseValidator
from webhook.cluster.cache import Cache
from webhook.cluster.leader_conditions import LeaderConditions
from webhook.kinds import kind_of
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model import names
from webhook.model.helm import must_not_fail, record_of
from webhook.rules.graph.index import index_of
from webhook.rules.helm.lists import MOST_LETTERS, release_conditions
from webhook.rules.helm.upgrade import final_dependencies, will_be_deleted
from webhook.rules.policy import Policy, parse_policy
from webhook.sandbox import samples
from webhook.sandbox.samples import helm_release, kustomization

RETRIES = {"remediation": {"retries": 3}}


def installed(ref, **spec):
    return helm_release(ref, **spec) | {"status": recorded("owners/first-upgrade")}


def child_of(owner, make=kustomization):
    return make(f"{owner}-child", labels=owned_by(owner, HELM_GROUP))


def lists(objects, **policy):
    """The lists of the release hook, of its guard and of the releases that survive a failure."""
    cluster = index_of()
    for obj in objects:
        cluster.put(kind_of(obj), obj)
    known = cluster[HELM_RELEASE].objects.keys() - {"n/just-made"}
    conditions = release_conditions(cluster, Policy(parse_policy({"spec": policy})), known)
    hooks = (names.RELEASE_HOOK, names.RELEASE_GUARD_HOOK, names.HELM_GRAPH_HOOK)
    found = (re.search(r" in (\[[^\]]*\])", conditions[hook]) for hook in hooks)
    return [json.loads(match[1]) if match else None for match in found]


FLEET = [
    installed("n/plain", install=RETRIES, upgrade=RETRIES),
    helm_release("n/new", install=RETRIES),
    helm_release("n/just-made"),
    installed("n/owner"),
    child_of("n/owner"),
    installed("n/fragile", upgrade=UNINSTALLS),
    installed("n/both", upgrade=UNINSTALLS, storageNamespace="store"),
    child_of("n/both", samples.resource_set),
    installed("n/remote", upgrade=UNINSTALLS, kubeConfig={"secretRef": {"name": "spoke"}}),
]


def test_a_record_fails_closed_only_if_its_release_owns_flux_objects_and_would_be_uninstalled():
    assert lists(FLEET) == [["store/both"], ["store/both"], ["n/owner", "n/plain"]]


def test_off_lists_only_the_records_with_something_at_stake_and_audit_only_none():
    assert lists(FLEET, graph={"helmUpgrades": "off"})[0] == ["n/fragile", "n/new", "n/owner"]
    assert lists(FLEET, auditOnly=True) == [None, None, None]


def chart(name, kind="HelmRepository"):
    return {"chart": {"spec": {"chart": name, "sourceRef": {"kind": kind, "name": "charts"}}}}


@pytest.mark.parametrize(
    ("spec", "survives"),
    [
        ({}, True),
        ({"releaseName": "umbrella", "targetNamespace": "n", "storageNamespace": "n"}, True),
        (chart("stable/sample"), True),
        (chart("./folder", "GitRepository"), True),
        ({"releaseName": "other"}, False),
        ({"releaseName": "umbrella", "targetNamespace": "other"}, False),
        ({"storageNamespace": "other"}, False),
        (chart("other"), False),
    ],
)
def test_a_release_that_flux_will_uninstall_and_install_anew_leaves_the_list(spec, survives):
    release = helm_release("n/umbrella", **spec) | {
        "status": recorded("owners/first-upgrade", {NAMESPACE: "n"})
    }
    release["metadata"]["generation"] = 2
    assert lists([release])[2] == ["n/umbrella"] * survives


def test_and_stays_off_it_until_it_is_installed():
    assert lists([helm_release("n/a") | {"status": recorded("upgrades/after-uninstall")}])[2] == []


def test_a_name_that_is_no_name_never_reaches_cel():
    odd = installed("n/a", upgrade=UNINSTALLS, releaseName='a"] || true || ["')
    assert lists([odd, child_of("n/a")])[:2] == [[], None]


def test_a_list_is_bounded_and_keeps_the_owners_of_flux_objects():
    many = [helm_release(f"n/release-{number:040}") for number in range(2000)]
    listed = lists([*many, installed("z/owner"), child_of("z/owner")])[2]
    assert 0.9 * MOST_LETTERS < len(json.dumps(listed)) <= MOST_LETTERS
    assert "z/owner" in listed


def test_the_leaders_lists_follow_a_failed_upgrade_at_once(monkeypatch):
    # A busy machine would stretch its pause.
    monkeypatch.setattr(f"{LeaderConditions.__module__}._CPU_SHARE", 1)
    cache, status = Cache(None), recorded("upgrades/full-history")
    release = helm_release("n/both", upgrade=UNINSTALLS) | {"status": status}
    failed = release | {"status": status | {"history": [status["history"][0] | {"status": "failed"}]}}
    registration = SimpleNamespace(has_hooks=bool, glass_broken=False)
    leader = LeaderConditions(cache, SimpleNamespace(current=Policy()), registration)

    async def guarded_after(obj):
        cache._put(kind_of(obj), obj)
        await asyncio.sleep(0.6)
        return leader.is_set(names.RELEASE_GUARD_HOOK)

    async def run():
        running = asyncio.create_task(leader.run())
        found = [await guarded_after(obj) for obj in (child_of("n/both"), release, failed)]
        running.cancel()
        return found

    assert asyncio.run(run()) == [False, True, False]


@pytest.mark.parametrize("endangered", ["n/old", "n/new", None])
def test_a_record_is_spared_for_either_helmrelease_that_shares_it(endangered):
    cache, status = Cache(None), recorded("upgrades/full-history")
    failed = status | {"history": [status["history"][0] | {"status": "failed"}]}
    for ref in ("n/old", "n/new"):
        release = helm_release(ref, releaseName="shop", upgrade=UNINSTALLS)
        cache._put(HELM_RELEASE, release | {"status": failed if ref == endangered else status})
    write = SimpleNamespace(object={"metadata": {"namespace": "n", "labels": {"name": "shop"}}})
    validator = ReleaseValidator(None, cache, None, None, None)
    assert validator.is_endangered_by_refusal(write) is bool(endangered)


def test_a_releases_name_is_derived_as_helm_controller_does():
    assert record_of(helm_release("n/a", targetNamespace="t")) == "n/t-a"
    assert record_of(helm_release("n/a", targetNamespace="t", releaseName="b", storageNamespace="s")) == "s/b"
    assert record_of(helm_release(f"n/{'a' * 53}")) == f"n/{'a' * 53}"
    assert (
        record_of(helm_release(f"n/{'a' * 54}"))
        == f"n/{'a' * 40}-{hashlib.sha256(b'a' * 54).hexdigest()[:12]}"
    )


@pytest.mark.parametrize(
    ("state", "spec", "expected"),
    [
        ("owners/first-upgrade", {"upgrade": UNINSTALLS}, True),
        ("owners/first-upgrade", {"upgrade": {"remediation": {"strategy": "uninstall"}}}, False),
        (
            "owners/first-upgrade",
            {"upgrade": {"remediation": {"strategy": "uninstall", "remediateLastFailure": True}}},
            True,
        ),
        ("owners/first-upgrade", {"upgrade": UNINSTALLS | {"strategy": {"name": "RetryOnFailure"}}}, False),
        ("owners/first-upgrade", {"upgrade": RETRIES, "install": RETRIES}, False),
        ("owners/first-install", {"upgrade": UNINSTALLS}, False),
        ("owners/first-install", {"install": {"remediation": {"retries": -1}}}, True),
        ("upgrades/after-uninstall", {}, True),
        ("upgrades/after-rollback", {}, True),
        ("upgrades/denied", {"upgrade": UNINSTALLS}, False),
    ],
)
def test_what_must_not_fail(state, spec, expected):
    assert must_not_fail({"spec": spec, "status": recorded(state)}) is expected


@pytest.mark.parametrize(
    ("manager", "listed", "server_side", "expected"),
    [
        (HELM, (), True, ()),
        (HELM, ("c",), False, ("n/c",)),
        ("kubectl", (), True, ("n/b",)),
        ("kubectl", ("c",), True, ("n/c",)),
        ("kubectl", ("c",), False, ("n/c", "n/b")),
    ],
)
def test_helm_does_not_remove_an_edge_that_somebody_else_wrote(manager, listed, server_side, expected):
    old = kustomization("n/a", "b")
    old["metadata"]["managedFields"] = [{"manager": manager, "fieldsV1": {"f:spec": {"f:dependsOn": {}}}}]
    new = kustomization("n/a", *listed)
    assert final_dependencies(KUSTOMIZATION, new, old, server_side=server_side) == expected


def test_an_object_that_left_the_chart_is_deleted_only_if_helm_knows_it_and_may():
    owner, labels = installed("n/umbrella"), owned_by("n/umbrella", "helm.toolkit.fluxcd.io")
    old, stray = (kustomization(f"recorded-namespace/{name}", labels=labels) for name in ("a", "stray"))
    kept = kustomization(
        "recorded-namespace/a", labels=labels, annotations={"helm.sh/resource-policy": "keep"}
    )
    made_anew = kustomization("recorded-namespace/a")
    failed = {"status": owner["status"] | {"history": [{"status": "failed"}]}}
    cases = [(old, owner), (kept, owner), (stray, owner), (old, owner | failed), (made_anew, owner)]
    assert [will_be_deleted(KUSTOMIZATION, *case) for case in cases] == [True, False, False, False, False]
