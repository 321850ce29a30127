"""`flux migrate` and `flux suspend` send a held object the same write. Both are the real command here."""

import subprocess

import pytest

from tests.support import helpers
from tests.support.helpers import eventually, set_policy
from tests.support.holds import NIGHT, OPEN, install, is_suspended, no_leader, shut, wait_held, wait_released
from tests.windows.plans import NOON, cluster_of, held, stored
from webhook.model.stored.hold import BY_HAND
from webhook.rules.holds.migration import IdleWrite, idle_writes, migrations_by
from webhook.sandbox import samples, tools
from webhook.sandbox.api import MERGE
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.flux import SOURCE_API


@pytest.fixture(scope="module")
def sandbox(tmp_path_factory):
    with Sandbox(tmp_path_factory.mktemp("migration"), replica_count=2) as running:
        yield running
        assert running.metric("fluxward_internal_errors_total") == 0, f"see the logs in {running.state}"


@pytest.fixture
def fleet(sandbox, api, ns):
    """Three held objects, their source, and one that is open."""
    set_policy(sandbox, {"windows": {"night": shut()}})
    source = samples.sample(
        SOURCE_API,
        "GitRepository",
        f"{ns}/fleet",
        spec={"interval": "1h", "url": "https://example.com/fleet"},
    )
    api.apply(source).checked()
    install(api, samples.kustomization(f"{ns}/open"))
    objects = [samples.kustomization(f"{ns}/{name}", labels=NIGHT) for name in ("a", "b")]
    objects.append(samples.helm_release(f"{ns}/web", labels=NIGHT))
    wait_held(api, *(install(api, obj) for obj in objects))

    def calls():
        return sandbox.metric("fluxward_review_duration_seconds_count", hook="migration")

    before, flux_client = calls(), helpers.flux(api, "another-user")
    eventually(lambda: flux_client.patch(source, {}, manager="").ok and calls() > before)
    yield objects
    for obj in (*objects, source):
        api.patch(obj, {"metadata": {"finalizers": None}})
        api.delete(obj)


def flux(sandbox, ns, *arguments):
    command = [
        tools.fetch("flux"),
        f"--kubeconfig={sandbox.plane.kubeconfig}",
        f"--namespace={ns}",
        *arguments,
    ]
    subprocess.run(command, env={"HOME": str(sandbox.state)}, check=True, capture_output=True)


def suspended_after_the_opening(sandbox, objects):
    set_policy(sandbox, {"windows": {"night": OPEN}})
    wait_released(sandbox.api, *objects)
    return [obj["metadata"]["name"] for obj in objects if is_suspended(sandbox.api, obj)]


def test_a_migration_leaves_nothing_suspended_even_if_it_is_run_twice(sandbox, ns, fleet):
    flux(sandbox, ns, "migrate")
    flux(sandbox, ns, "migrate")
    assert suspended_after_the_opening(sandbox, fleet) == []


def test_suspensions_just_before_and_after_a_migration_stay(sandbox, ns, fleet):
    flux(sandbox, ns, "suspend", "kustomization", "a")
    flux(sandbox, ns, "migrate")
    flux(sandbox, ns, "suspend", "helmrelease", "web")
    assert suspended_after_the_opening(sandbox, fleet) == ["a", "web"]


def test_a_new_leader_finishes_taking_a_migration_back(sandbox, api, ns, fleet):
    with no_leader(sandbox):
        for obj in fleet:
            api.patch(obj, {}, manager="").checked()
        path = "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/fluxward"
        patch = {"metadata": {"annotations": IdleWrite.verdict("admin", 1).encode()}}
        api.request("PATCH", path, patch, MERGE).checked()
    assert suspended_after_the_opening(sandbox, fleet) == []
    eventually(lambda: not idle_writes([api.request("GET", path).body]))


WRITTEN = {"suspended_by": (BY_HAND,), "written_by": "ann", "empty_writes": 1}


WHOLE = ["GitRepository n/fleet", "Kustomization n/one", "Kustomization n/two"]


@pytest.mark.parametrize(
    ("written", "second", "migrations"),
    [
        (WHOLE, WRITTEN, 1),
        (["CustomResourceDefinition /kustomizations", *WHOLE[1:]], WRITTEN, 1),
        (WHOLE, {"since": NOON + 61}, 1),
        (WHOLE, {}, 0),
        (WHOLE[:2], WRITTEN, 0),
        (WHOLE[1:], WRITTEN, 0),
        ([], WRITTEN, 0),
    ],
)
def test_only_writes_to_a_source_to_the_open_objects_and_to_every_held_one_are_a_migration(
    written, second, migrations
):
    """`flux suspend --all` writes to every held object, and `flux resume` to an open one."""
    objects = [held(samples.kustomization("n/a"), **WRITTEN), held(samples.kustomization("n/b"), **second)]
    objects += [stored(samples.kustomization(f"n/{name}")) for name in ("one", "two", "three")]
    notes = [IdleWrite.of(item, "ann", *item.split()) for item in written]
    notes += [
        IdleWrite.latest("ann", "n/last"),
        *(IdleWrite.of(item, "bob", *item.split()) for item in WHOLE),
    ]
    assert migrations_by("ann", notes, NOON + 60, cluster_of(objects)) == migrations
