"""Without a client certificate, a review may describe a write that the API server never saw."""

import json

import pytest

from tests.install import wire
from tests.support.helpers import assert_denied, eventually
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox

LEDGER = samples.sample("v1", "ConfigMap", "fluxward-system/fluxward-ledger")


@pytest.fixture(scope="module")
def box(tmp_path_factory):
    with Sandbox(tmp_path_factory.mktemp("forged"), serve_flags=["--api-request-timeout=6s"]) as running:
        yield running


def review(box, obj, old=None):
    request = {
        "uid": "forged",
        "kind": {"group": KUSTOMIZATION.group, "version": "v1", "kind": KUSTOMIZATION.name},
        "operation": "UPDATE" if old else "CREATE",
        "object": obj,
        "oldObject": old,
    }
    body = json.dumps({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request})
    connection = wire.connect(box.replicas[0], box.api)
    connection.request("POST", "/validate", body, {"Content-Type": "application/json"})
    return json.load(connection.getresponse())["response"]


def test_reserved_edges_go_after_one_request_timeout_whatever_the_review_claimed(box):
    from_the_future = samples.kustomization("default/a")
    from_the_future["metadata"] |= {"uid": "made-up", "resourceVersion": "9" * 18}
    assert review(box, samples.kustomization("default/a", "b"), from_the_future)["allowed"]
    assert_denied(box.api.create(samples.kustomization("default/b", "a"), dry_run=True), "retry")
    for namespace, name in [
        ("", "x"),
        ("..", "x"),
        ("default", "x\ud800"),
        (".", "x"),
        ("a b\0", "x"),
        ("default", "x\0?"),
        ("default", "x" * 9000),
    ]:
        obj = samples.kustomization("default/x", "y")
        obj["metadata"] |= {"namespace": namespace, "name": name}
        review(box, obj)
    eventually(lambda: box.metric("fluxward_ledger_entries") == 0)
    box.api.create(samples.kustomization("default/b", "a")).checked()
    assert box.metric("fluxward_internal_errors_total") == 0


def test_the_ledger_is_bounded_and_a_full_one_holds_up_only_new_edges(box):
    wide = [f"{'d' * 240}-{number}" for number in range(500)]
    answers = [review(box, samples.kustomization(f"default/wide-{number}", *wide)) for number in range(7)]
    assert "too many writes are in flight" in json.dumps(answers)
    assert len(box.api.get(LEDGER).checked()["data"]["ledger.json"]) < 600 * 1024
    box.api.create(samples.kustomization("default/no-edges")).checked()
    eventually(lambda: box.metric("fluxward_ledger_entries") == 0)


def test_a_denial_is_one_json_line_that_holds_no_content(box):
    release = samples.helm_release("default/loop", "loop", values={"password": "hunter2"})
    assert_denied(box.api.create(release), "cycle")
    (line,) = [line for line in wire.log_lines(box.replicas[0]) if line.get("object") == "default/loop"]
    expected = {
        "message": "denied",
        "rule": "cycle",
        "kind": "HelmRelease",
        "user": "admin",
        "dry_run": False,
    }
    assert expected.items() <= line.items()
    assert "hunter2" not in box.replicas[0].process.log.read_text()
    assert box.metric("fluxward_decisions_total", rule="cycle", decision="denied", dry_run="false") == 1
