"""The plan of `check --base` beside real Flux, alone and under the prune guard.

FLUXWARD_SEEDS names some of the seeds, with spaces between them.
"""

import os
import time
from collections import Counter

import pytest
import yaml

from tests.check import conftest as check_fixtures
from tests.support.collectors import collectors
from tests.support.helpers import eventually, set_policy
from tests.support.programs import need_operator
from tests.support.prunes import wait_for_prune_hook
from tests.support.seeded_changes import (
    RECORDING,
    ROOT,
    SEEDS,
    disagreements,
    name_in_plan,
    recorded,
    seeded_change,
)
from webhook.model.helm import record_of
from webhook.model.kube.raw import annotations_of, dig, entries, is_terminating, name_of, text
from webhook.model.names import REQUESTED_AT
from webhook.model.stored.deferred import read_deferred
from webhook.rules.prunes.context import describe_entry
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.flux import Flux, ready_condition
from webhook.sandbox.operators import FluxOperator

repo, fluxward, check = check_fixtures.repo, check_fixtures.fluxward, check_fixtures.check
commit, review = check_fixtures.commit, check_fixtures.review

CHOSEN = [int(seed) for seed in os.environ.get("FLUXWARD_SEEDS", "").split()] or SEEDS
PATIENCE, QUIET = 900, 20
APPLIERS = (samples.kustomization("/any"), samples.helm_release("/any"), samples.resource_set("/any"))
OTHERS = (
    *(samples.sample("v1", kind, "/any") for kind in ("ConfigMap", "PersistentVolumeClaim", "Namespace")),
    samples.sample("apiextensions.k8s.io/v1", "CustomResourceDefinition", "/any"),
)


@pytest.fixture(params=["stock", "moves"])
def policy(request):
    return {"prune": {"guard": "moves"}} if request.param == "moves" else None


@pytest.fixture
def flux(tmp_path, flux_bin, policy):
    need_operator(FluxOperator)
    with (
        Sandbox(tmp_path, installed=bool(policy)) as sandbox,
        collectors(sandbox),
        Flux(sandbox, ["--requeue-dependency=5s"]) as running,
        FluxOperator(sandbox),
    ):
        if policy:
            set_policy(sandbox, policy)
            wait_for_prune_hook(sandbox)
        yield running


def objects_in(api):
    objects = [obj | {"kind": like["kind"]} for like in (*APPLIERS, *OTHERS) for obj in api.items(like)]
    for crd in [obj for obj in objects if dig(obj, "spec", "names", "kind") == "Widget"]:
        widgets = api.request("GET", f"/apis/{crd['spec']['group']}/v1/widgets")
        objects += widgets.body["items"] if widgets.ok else []
    return objects


def settle(api, revisions):
    """Until each root has applied, nothing is at work or being deleted, and all has been still a while."""
    last, since = None, time.monotonic()

    def settled():
        nonlocal last, since
        time.sleep(4)
        objects = objects_in(api)
        state = {(obj["metadata"]["uid"], text(obj, "status", "lastAppliedRevision")) for obj in objects}
        applied = {
            text(obj, "status", "lastAppliedRevision") for obj in objects if obj["metadata"]["name"] == ROOT
        }
        busy = any(is_terminating(obj) or ready_condition(obj).get("status") == "Unknown" for obj in objects)
        if state != last:
            last, since = state, time.monotonic()
        return not busy and applied >= set(revisions) and time.monotonic() - since > QUIET and objects

    return eventually(settled, PATIENCE)


def deliver(flux, commits):
    """`commits` has the files before and after, by namespace."""
    revisions = []
    for ns, (old, new) in commits.items():
        revisions.append(flux.push(f"{ns}/fleet", dict.fromkeys(old) | new))
        flux.fetch(f"{ns}/fleet")
    return settle(flux.sandbox.api, revisions)


def uids(objects, ns):
    """A HelmRelease has the uid of what its release installed."""
    own = [obj for obj in objects if f"{ns}-" in name_in_plan(obj).replace("/", "-").replace(".", "-") + "-"]
    found = {name_in_plan(obj): obj["metadata"]["uid"] for obj in own if obj["metadata"]["name"] != ns}
    installed = {name: found.pop(name) for name in list(found) if name.endswith("-release")}
    for obj in own:
        if obj["kind"] == "HelmRelease":
            record = dig(
                obj,
                "status",
                "history",
            ) or [{"name": name_of(record_of(obj))}]
            found[name_in_plan(obj)] = installed.get(f"ConfigMap {ns}/{record[0]['name']}-release", "none")
    return found, set(installed.values())


def kept_for_a_broken_peer(objects, ns):
    """The guard waits for a peer that the change has broken, so these go only once that is mended."""
    owners = [obj for obj in objects if obj["kind"] == "Kustomization" and obj["metadata"]["namespace"] == ns]
    if all(ready_condition(obj).get("status") == "True" for obj in owners):
        return set()
    return {describe_entry(entry) for obj in owners for entry in read_deferred(annotations_of(obj))}


def outcome_of(before, after, ns):
    (old, _), (new, installed) = uids(before, ns), uids(after, ns)
    for name in kept_for_a_broken_peer(after, ns):
        new.pop(name, None)
    deleted = {name for name, uid in old.items() if new.get(name) != uid and uid not in installed}
    return {
        "gone": sorted(deleted - new.keys()),
        "recreated": sorted(deleted & new.keys()),
        "created": sorted(new.keys() - old.keys()),
    }


def test_flux_deletes_what_the_plan_says_and_nothing_else(flux, policy, review, tmp_path):
    api, changes = flux.sandbox.api, {seed: seeded_change(seed) for seed in CHOSEN}
    file = tmp_path / "policy.yaml"
    file.write_text(yaml.safe_dump(samples.policy(**policy or {})))
    plans = {seed: review(it.base, it.after, "--policy", file).report["plan"] for seed, it in changes.items()}
    for change in changes.values():
        # Made in advance, so that no owner has to fail until another has applied them.
        objects = [obj for obj in change.first.values() if isinstance(obj, dict)]
        objects += [obj for holder in objects for obj in entries(holder, "spec", "resources")]
        definitions = [obj for obj in objects if obj["kind"] == "CustomResourceDefinition"]
        for obj in (samples.namespace(change.namespace), *definitions):
            api.apply(obj).checked()
        if any("namespace" in edit or "retarget" in edit for edit in change.edits):
            api.apply(samples.namespace(f"{change.namespace}-data")).checked()
        api.apply(change.first[f"clusters/prod/Kustomization-{ROOT}.yaml"]).checked()
    first = deliver(flux, {change.namespace: ({}, change.first) for change in changes.values()})
    appliers = [obj for obj in first if obj["kind"] in {like["kind"] for like in APPLIERS}]
    assert [name_in_plan(obj) for obj in appliers if ready_condition(obj).get("status") != "True"] == []
    before = deliver(
        flux, {it.namespace: (it.first, it.base) for it in changes.values() if it.first != it.base}
    )
    after = deliver(flux, {change.namespace: (change.base, change.after) for change in changes.values()})

    # What was deleted after its new owner had applied it comes back at that owner's next run.
    returning = {
        changes[seed].namespace for seed in CHOSEN if any(it["action"] == "recreate" for it in plans[seed])
    }
    for _ in range(2):
        for obj in (obj for like in APPLIERS for obj in api.items(like)):
            if obj["metadata"]["namespace"] in returning:
                api.patch(obj, {"metadata": {"annotations": {REQUESTED_AT: str(time.time_ns())}}})
        after = settle(api, [])

    outcomes = {seed: outcome_of(before, after, change.namespace) for seed, change in changes.items()}
    if os.environ.get("FLUXWARD_RECORD") and not policy:
        header = "# What stock Flux did with each change in seeded_changes.py.\n"
        RECORDING.write_text(
            header + yaml.safe_dump(recorded() | outcomes, default_flow_style=None, width=110)
        )
    tally = Counter(
        (
            " may " in step["reason"],
            f"{step['kind']} {step['object']}" in outcomes[seed]["gone"] + outcomes[seed]["recreated"],
        )
        for seed in CHOSEN
        for step in plans[seed]
        if step["action"] in ("delete", "recreate")
    )
    print(f"deletions by (a race, deleted): {dict(tally)}")
    found = {seed: disagreements(plans[seed], outcomes[seed]) for seed in CHOSEN}
    assert {seed: (changes[seed].edits, problems) for seed, problems in found.items() if problems} == {}
    assert CHOSEN != SEEDS or tally[False, True] > len(SEEDS) / 2
