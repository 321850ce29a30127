"""Reading a release record keeps only what we judge, within limits, and quotes none of it."""

import json
import tracemalloc

import pytest

from tests.support.helm import manifest, packed, record, record_of_objects
from webhook.model.kube.raw import ref_of
from webhook.rules.helm.record import MOST_BYTES, MOST_OBJECTS, UnreadableRecord, read_record
from webhook.sandbox import samples
from webhook.sandbox.samples import kustomization

OWNER = "ns/chart"


def refs(secret):
    return [ref_of(obj) for _, obj in read_record(secret).objects]


def test_only_the_objects_that_we_judge_come_out():
    objects = [
        samples.sample("v1", "Secret", "ns/a", stringData={"Kustomization": "hunter2"}),
        samples.sample("kustomize.config.k8s.io/v1beta1", "Kustomization", "ns/b"),
        kustomization("other/c"),
        samples.policy(),
    ]
    found = read_record(record_of_objects(OWNER, objects, config={"password": "hunter2"}))
    assert ([ref_of(obj) for _, obj in found.objects], found.owner) == (["other/c", "/default"], OWNER)
    assert "hunter2" not in repr(found)


def test_an_object_with_no_namespace_gets_the_releases():
    obj = kustomization("ns/a")
    del obj["metadata"]["namespace"]
    assert refs(record_of_objects(OWNER, [obj], namespace="target")) == ["target/a"]


@pytest.mark.parametrize(
    ("status", "expected"), [("pending-install", "ns/pre-install"), ("pending-upgrade", "ns/post-upgrade")]
)
def test_the_hooks_of_this_action_count(status, expected):
    hooks = [
        {"events": [event], "manifest": manifest(OWNER, [kustomization(f"ns/{event}")]).removeprefix("---\n")}
        for event in ("pre-install", "post-upgrade", "test")
    ]
    assert refs(record_of_objects(OWNER, [kustomization("ns/a")], status, hooks=hooks)) == ["ns/a", expected]


def test_a_document_of_another_kind_is_never_parsed():
    crd = "---\nkind: CustomResourceDefinition\nspec: {names: {kind: Kustomization}\n"
    assert refs(record(OWNER, {"manifest": crd + manifest(OWNER, [kustomization("ns/a")])})) == ["ns/a"]


def test_a_gzip_bomb_is_not_unpacked_past_the_limit():
    bomb = {"data": {"release": packed(b" " * (8 * MOST_BYTES))}}
    tracemalloc.start()
    try:
        with pytest.raises(UnreadableRecord, match="more than 16 MiB"):
            read_record(bomb)
        assert tracemalloc.get_traced_memory()[1] < 3 * MOST_BYTES
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("release", "reason"),
    [
        ({"config": [0] * 400_000}, "300,000 values"),
        ({"manifest": f"kind: Kustomization\na: &a [{'0,' * 1000}]\nb: [{'*a,' * 400}]"}, "too large"),
        ({"manifest": f"kind: Kustomization\na: &a {'x' * 2**20}\nb: [{'*a,' * 20}]"}, "too large"),
        ({"manifest": f"kind: Kustomization\na: {'[' * 2000}"}, "too deeply"),
        ({"manifest": "kind: Kustomization\na: *hunter2"}, "not in Helm's format"),
        ({"manifest": "kind: Kustomization\na: \ud800"}, "not in Helm's format"),
        ({"manifest": f"---\n{json.dumps(kustomization('ns/a'))}\n" * (MOST_OBJECTS + 1)}, "1,500 objects"),
    ],
    ids=["json-values", "aliased-values", "aliased-text", "nesting", "broken", "surrogate", "objects"],
)
def test_what_cannot_be_read_is_named_in_our_own_words(release, reason):
    with pytest.raises(UnreadableRecord, match=reason) as raised:
        read_record(record(OWNER, release))
    assert "hunter2" not in str(raised.value)
    assert raised.value.__cause__ is None


@pytest.mark.parametrize("data", ["", "é", "aHVudGVyMg==", packed(b"hunter2"), packed(b"{}")[:20], 7])
def test_so_is_what_is_no_record(data):
    with pytest.raises(UnreadableRecord, match="not in Helm's format"):
        read_record({"data": {"release": data}})


@pytest.mark.parametrize(
    "release", [[], None, {"manifest": 1, "hooks": [{"events": 1}]}, {"manifest": "[Kustomization]"}]
)
def test_a_record_of_another_shape_has_no_objects(release):
    assert refs(record(OWNER, release)) == []
