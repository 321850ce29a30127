"""What is not a review gets a 4xx that says why. A bad object is left for the API server to reject."""

import json

import pytest

from tests.support.direct import Direct, review
from tests.support.helpers import annotations, assert_denied, eventually
from webhook.sandbox.api import collection_of
from webhook.sandbox.samples import dashboard, helm_release, kustomization

GOOD = review(kustomization("default/a"))
routes = pytest.mark.parametrize("path", ["/mutate", "/validate", "/mutate/status"])


@pytest.fixture
def direct(sandbox):
    return Direct(sandbox)


@routes
@pytest.mark.parametrize(
    ("body", "why"),
    [
        (b"", "not valid JSON"),
        (json.dumps(GOOD).encode()[:-9], "not valid JSON"),
        (b'{"a": "\xff"}', "not valid JSON"),
        (b"[" * 50_000, "nests more than"),
        ([], "should be a mapping"),
        (GOOD | {"apiVersion": "admission.k8s.io/v1beta1"}, "apiVersion"),
        (
            GOOD | {"request": {key: value for key, value in GOOD["request"].items() if key != "uid"}},
            "request.uid",
        ),
        (GOOD | {"request": GOOD["request"] | {"object": "secret-text"}}, "request.object"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_malformed_reviews(direct, path, body, why):
    status, answer = direct.post(path, body)
    assert status == 400
    assert why in answer
    assert "secret-text" not in answer


def test_wrong_content_type_method_and_route(direct):
    assert direct.post("/mutate", GOOD, "text/plain") == (415, "the Content-Type must be application/json\n")
    assert direct.post("/mutate", GOOD, "application/json; charset=utf-8")[0] == 200
    assert direct.post("/validate", None, method="GET")[0] == 405
    assert direct.post("/other", GOOD)[0] == 404


def test_a_review_of_32_mib_works(direct):
    body = json.dumps(review(helm_release("default/a", values={"x": "@"}))).encode()
    body = body.replace(b"@", b"x" * (32 * 2**20 - len(body) + 1))
    assert "patch" in direct.ask("/mutate", body)


@routes
def test_a_larger_review_is_refused_before_it_is_sent(direct, path):
    connection = direct.connect()
    connection.putrequest("POST", path)
    connection.putheader("Content-Type", "application/json")
    connection.putheader("Content-Length", str(32 * 2**20 + 1))
    connection.endheaders()
    response = connection.getresponse()
    assert (response.status, response.read()) == (413, b"the review is larger than the limit of 32 MiB\n")


def test_a_larger_review_with_no_length_is_refused_at_the_limit(direct):
    assert direct.post("/mutate", iter([b" " * 2**20] * 34))[0] == 413


def test_an_object_that_go_escapes_sixfold(api, ns):
    obj = dashboard(f"{ns}/d", json="<" * 240_000)
    api.request("POST", collection_of(obj), json.dumps(obj).encode()).checked()
    stored = api.patch(obj, {"metadata": {"annotations": None}}).checked()
    assert "fluxward.io/status-heartbeat" in annotations(stored)
    api.delete(obj)


def test_deeply_nested_values_are_injected_watched_and_judged(api, ns):
    obj = helm_release(f"{ns}/deep", "b", values={"x": "@"})
    body = json.dumps(obj).replace('"@"', "[" * 3000 + '"]}"' + "]" * 3000).encode()
    reply = api.request("POST", collection_of(obj), body)
    assert reply.ok
    assert "fluxward.io/dependency-mode" in str(reply.body)
    assert_denied(api.apply(helm_release(f"{ns}/b", "deep")), "entries. [cycle]")
    api.delete(obj)


@pytest.mark.parametrize(
    "spec",
    [{"dependsOn": "b"}, {"dependsOn": [7, {"name": 7}, {}]}, {"dependsOn": [{"name": "b", "readyExpr": 7}]}],
)
def test_what_the_schema_rejects_is_left_to_the_api_server(api, ns, spec):
    obj = kustomization(f"{ns}/a", annotations={"fluxward.io/dependency-mode": "once"}, **spec)
    reply = api.create(obj)
    assert reply.status == 422
    assert "spec.dependsOn" in reply.message


def test_another_projects_kind_of_the_same_name_is_left_alone(direct):
    other = kustomization("default/a", "a") | {"apiVersion": "kustomize.config.k8s.io/v1beta1"}
    for path in ("/mutate", "/validate"):
        assert direct.ask(path, review(other)) == {"uid": "1", "allowed": True}


BROKEN_RULE = """
import sys, webhook.rules.inject.mutation as rules
from webhook.cli.main import main
def fail(kind, draft, *args, **options): raise KeyError(draft.spec["values"])
rules.inject = fail
main(sys.argv[1:])
"""


def test_a_bug_in_a_mutating_rule_admits_the_write_and_is_logged_without_its_values(sandbox):
    replica = sandbox.start_replica("--shutdown-delay=0", python=["-c", BROKEN_RULE], wait=False)
    sandbox.balancer.ports.remove(replica.port)
    try:
        replica.wait_ready()
        obj = helm_release("default/a", values={"password": "hunter2"})
        assert Direct(sandbox, replica.port).ask("/mutate", review(obj)) == {"uid": "1", "allowed": True}
        assert replica.metric("fluxward_internal_errors_total", where="mutate") == 1
        eventually(lambda: "KeyError" in replica.process.log.read_text())
        assert "hunter2" not in replica.process.log.read_text()
    finally:
        replica.process.stop()
