"""`fluxward why` on what the real controllers wrote in tests/flux/planted, and each command that it suggests.

The pods' statuses in those recordings were played: see tests/support/node.py.
"""

import json
import re
import time

import pytest

from tests.flux.planted.faults import FINALIZER, SHARD
from tests.flux.planted.plan import RECORDED, Plan
from tests.flux.planted.trial import names
from tests.support import advice, causes, node
from tests.support.helpers import eventually
from tests.support.incidents import EXPECTED, WIDGETS, fluxward
from tests.support.recordings import replay
from tests.waits.stage import Stage
from tests.waits.states import fetched, ready, repository, unready
from webhook.cluster.client import Client
from webhook.model.names import HELD
from webhook.model.stored.hold import Hold
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox

RBAC = "rbac.authorization.k8s.io"


@pytest.fixture(scope="module")
def sandbox(tmp_path_factory):
    """It has a node, and a kustomize-controller that serves no shard."""
    with Sandbox(tmp_path_factory.mktemp("fleets"), installed=False) as own, node.serving_logs(own):
        own.add_crds([causes.widget_crd(WIDGETS)])
        stage = Stage(own.api, "flux-system")
        stage.put(samples.namespace("flux-system"))
        controller = node.controller(
            "kustomize-controller", "--concurrent=99", f"--watch-label-selector=!{SHARD}"
        )
        stage.put(controller, causes.HEALTHY["Deployment"])
        yield own


@pytest.fixture
def replayed(sandbox, monkeypatch):
    """The API server dates a creation or a deletion itself, so the clock moves on instead."""

    def store(name, ns, later=120):
        clock = time.time
        monkeypatch.setattr(time, "time", lambda: clock() + later)
        sandbox.api.apply(samples.namespace(ns)).checked()
        return replay(sandbox.api, name, ns)

    return store


def answer(sandbox, ns, *arguments):
    status, out = fluxward(sandbox, "why", *arguments, "-n", ns, "-o", "json", "--exit-code")
    return status, json.loads(out)


def shown(sandbox, cause):
    return "".join(advice.shown_by(sandbox, command) for command in advice.commands_in(cause)[0])


@pytest.mark.parametrize("seed", RECORDED, ids=lambda seed: "+".join(item.kind for item in Plan(seed).faults))
def test_a_planted_fault_is_named_first_with_its_advice(sandbox, replayed, seed):
    plan = Plan(seed)
    replayed(f"planted-{seed}", plan.ns)
    status, found = answer(sandbox, plan.ns)
    first = found["causes"][0]
    [fault] = [item for item in plan.faults if names(first, item)]
    for planted in plan.faults:
        assert all(re.search(planted.advice, item["fix"]) for item in found["causes"] if names(item, planted))
    assert all(any(names(item, planted) for planted in plan.faults) for item in found["causes"])
    assert (status, found["unchecked"]) == (1, [])
    if fault.kind in ("container-exits", "job-fails"):
        assert node.LAST_LINE in shown(sandbox, first)
        assert first["see"].endswith("--previous") == (fault.kind == "container-exits")
    elif first["see"]:
        assert shown(sandbox, first)


def test_a_revert_that_is_fetched_waits_for_the_timeout(sandbox, replayed, ns):
    replayed("revert-waits", ns)
    [cause] = answer(sandbox, ns)[1]["causes"]
    assert f"at {cause['nextRetry']} at the latest" in cause["fix"]
    assert "CancelHealthCheckOnNewRevision" in cause["fix"]
    assert "ommit a fix" not in cause["fix"]
    assert "exited with 3" in cause["message"]


def test_a_broken_root_keeps_only_its_childs_spec_from_changing(sandbox, replayed, ns):
    replayed("root-broken", ns)
    [cause] = answer(sandbox, ns)[1]["causes"]
    assert (cause["blocks"], [item["object"] for item in cause["specOnly"]]) == ([], [f"{ns}/team"])
    assert "Only its own spec cannot change." in fluxward(sandbox, "why", "ks/team", "-n", ns)[1]
    assert answer(sandbox, ns, "hr/db") == (0, {"causes": [], "unchecked": []})


@pytest.mark.parametrize(("later", "category"), [(0, "running"), (120, "deleting")])
def test_a_deleted_kustomization_waits_for_a_finalizer(sandbox, replayed, ns, later, category):
    replayed("deletion-waits", ns, later)
    [cause] = answer(sandbox, ns, "ks/app")[1]["causes"]
    assert (cause["object"], cause["category"]) == (f"{ns}/kept", category)
    assert cause["blocks"] == [{"kind": "Kustomization", "object": f"{ns}/app"}]
    assert FINALIZER in cause["message"]
    assert FINALIZER in shown(sandbox, cause)


def test_a_dependency_whose_generation_lags_is_the_cause(sandbox, replayed, ns):
    replayed("generation-lags", ns)
    [cause] = answer(sandbox, ns)[1]["causes"]
    assert (cause["object"], cause["reason"], cause["category"]) == (f"{ns}/db", "GenerationLags", "queued")
    assert cause["blocks"] == [{"kind": "HelmRelease", "object": f"{ns}/app"}]


def test_retry_on_failure_has_fluxs_own_time(sandbox, replayed, ns):
    replayed("retry-on-failure", ns)
    assert re.search("Flux retries in (39|40)m", fluxward(sandbox, "why", "hr/db", "-n", ns)[1])


def test_a_healthy_bootstrap_is_coming_up(sandbox, replayed, ns):
    replayed("bootstrap", ns, later=0)
    assert {cause["category"] for cause in answer(sandbox, ns)[1]["causes"]} == {"running"}
    assert fluxward(sandbox, "why", "-n", ns)[1].startswith(
        f"Nothing has failed in namespace {ns}, and it is"
    )


@pytest.mark.parametrize("name", ["sops-hangs", "source-fails", "workload-fails", "no-chart"])
def test_the_commands_for_other_incidents_show_their_objects(sandbox, replayed, ns, name):
    template = node.controller("kustomize-controller")["spec"]["template"]
    pod = samples.sample("v1", "Pod", "flux-system/one", spec=template["spec"], **template["metadata"])
    pod["spec"]["nodeName"] = node.NODE
    node.Kubelet(sandbox.api).start(sandbox.api.apply(pod).checked())
    replayed(name, ns)
    [cause] = answer(sandbox, ns, EXPECTED[name].asked)[1]["causes"]
    assert ("starting" if name == "sops-hangs" else cause["reason"]) in shown(sandbox, cause)


def test_the_command_for_a_hold_that_waits_shows_it(sandbox, stage):
    stage.put(repository(f"{stage.ns}/fleet"), fetched("r2"))
    stage.layer("app", status=ready(), suspend=True, annotations={HELD: Hold(waiting=True).encode()})
    [cause] = answer(sandbox, stage.ns)[1]["causes"]
    assert f"{stage.ns}/app" in shown(sandbox, cause)


@pytest.mark.parametrize(
    ("readable", "words", "unread"),
    [
        ([], "You may not list its pods, so what they say is unknown.", "the pods of Deployment"),
        (["pods", "events"], "exited with 3", "the log of Pod"),
        (["pods", "pods/log"], node.LAST_LINE, "the Events of Pod"),
    ],
)
def test_it_says_where_the_users_rights_end(sandbox, replayed, stage, ns, readable, words, unread):
    replayed("revert-waits", ns)
    groups = ["apps", "kustomize.toolkit.fluxcd.io", "source.toolkit.fluxcd.io"]
    rules = [{"apiGroups": groups, "resources": ["*"], "verbs": ["get", "list"]}]
    rules += [{"apiGroups": [""], "resources": [name], "verbs": ["get", "list"]} for name in readable]
    stage.put(samples.sample(f"{RBAC}/v1", "Role", f"{ns}/read", rules=rules))
    binding = causes.binding(ns, {"kind": "User", "name": ns})
    stage.put(binding | {"roleRef": {"apiGroup": RBAC, "kind": "Role", "name": "read"}})
    eventually(lambda: sandbox.api.as_user(ns).get(samples.kustomization(f"{ns}/web")).ok)
    found = answer(sandbox, ns, "ks/web", "--as", ns)[1]
    [cause] = found["causes"]
    assert words in cause["message"]
    assert [item for item in found["unchecked"] if item.startswith(unread)]
    assert advice.shown_by(sandbox, f"{cause['see']} --as {ns}")


def test_pods_are_read_only_for_a_cause_that_is_shown(sandbox, replayed, stage, ns, monkeypatch):
    """A Deployment that nothing checks is not ready either."""
    replayed("revert-waits", ns)
    stage.put(node.workload("Deployment", f"{ns}/unchecked", node.pod_spec()))
    stage.layer("other", status=ready())
    asked, request = [], Client.request

    async def noting(self, method, path, **options):
        asked.extend([options["query"]["labelSelector"]] if path.endswith("/pods") else [])
        return await request(self, method, path, **options)

    monkeypatch.setattr(Client, "request", noting)
    answer(sandbox, ns)
    assert asked == ["app=web"]


def test_a_name_that_only_one_object_has_needs_no_namespace(sandbox, stage, new_namespace, capsys):
    stage.layer("lonely", status=unready("BuildFailed"))
    assert fluxward(sandbox, "why", "ks/lonely")[1].startswith(f"Kustomization {stage.ns}/lonely is failed")
    assert fluxward(sandbox, "why", "ks/lonely", "-n", "default")[0] == 2
    stage.put(samples.kustomization(f"{(other := new_namespace())}/lonely"))
    assert fluxward(sandbox, "why", "ks/lonely")[0] == 2
    assert f"{other}/lonely" in capsys.readouterr().err
