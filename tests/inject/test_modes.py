"""`settled` and `once` are compiled into `readyExpr`, and the user's own is never touched."""

import json
import time

import pytest

from tests.support.helpers import warned
from webhook.kinds import kind_of
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.names import DEPENDENCY_MODE, INJECTED, Mode
from webhook.rules.inject.modes import READY_EXPRS
from webhook.sandbox.samples import helm_release, kustomization

OWN = "dep.metadata.labels['a/b~c']  ==  \"é\" // mine\n"


def mode(value):
    return {DEPENDENCY_MODE: value}


def expressions(reply):
    return [entry.get("readyExpr") for entry in reply.checked()["spec"]["dependsOn"]]


@pytest.mark.parametrize("make", [kustomization, helm_release])
def test_modes_for_the_object_and_for_single_edges(api, ns, make):
    obj = make(f"{ns}/a", "cache", "db", "infra/crds", annotations=mode("settled, db=strict,infra/crds=once"))
    kind = kind_of(obj)
    assert expressions(api.apply(obj)) == [
        READY_EXPRS[kind, Mode.SETTLED],
        None,
        READY_EXPRS[kind, Mode.ONCE],
    ]


def test_an_edge_that_is_not_a_dependency_gets_a_warning(api, ns):
    (warning,) = warned(
        api.apply(kustomization(f"{ns}/a", annotations=mode("db=once"))), "invalid-annotation"
    )
    assert "not in spec.dependsOn" in warning


def test_ours_follows_the_mode_and_the_users_stays_byte_for_byte(api, ns):
    obj = kustomization(f"{ns}/a", "b", {"name": "c", "readyExpr": OWN})
    api.apply(obj).checked()
    for value in ("once", "settled", "c=once", "once", "strict"):
        ours = READY_EXPRS.get((KUSTOMIZATION, value))
        assert expressions(api.patch(obj, {"metadata": {"annotations": mode(value)}})) == [ours, OWN]


def test_a_users_copy_of_our_expression_is_theirs(api, ns):
    copied = READY_EXPRS[KUSTOMIZATION, Mode.ONCE]
    obj = kustomization(f"{ns}/a", "b", {"name": "c", "readyExpr": copied}, annotations=mode("once"))
    api.apply(obj).checked()
    assert expressions(api.patch(obj, {"metadata": {"annotations": mode("strict")}})) == [None, copied]


def test_ours_is_still_known_after_the_record_is_removed(api, ns):
    obj = kustomization(f"{ns}/a", "b", annotations=mode("once"))
    api.apply(obj).checked()
    assert expressions(api.patch(obj, {"metadata": {"annotations": mode("strict") | {INJECTED: None}}})) == [
        None
    ]


def test_a_later_commit_can_remove_a_dependency(api, ns):
    api.apply(kustomization(f"{ns}/a", "b", annotations=mode("once"))).checked()
    assert "dependsOn" not in api.apply(kustomization(f"{ns}/a", annotations=mode("once"))).checked()["spec"]


@pytest.mark.parametrize("flags", [["--server-side"], []], ids=["server-side", "client-side"])
def test_applying_again_changes_nothing_and_diff_is_quiet(sandbox, api, ns, flags):
    obj = helm_release(f"{ns}/a", "b", annotations=mode("settled"), values={"big": 2**62})
    manifest = json.dumps(obj)
    sandbox.plane.kubectl("apply", *flags, "-f-", stdin=manifest)
    first = api.patch(obj, {}).checked()  # any first update stores the CRD's default status
    assert first["metadata"]["generation"] == 1
    time.sleep(1)  # managedFields have times in whole seconds
    for dry_run in ("server", "none") * 2:
        assert (
            sandbox.plane.kubectl("apply", *flags, f"--dry-run={dry_run}", "-f-", stdin=manifest).returncode
            == 0
        )
    assert api.get(obj).checked() == first
    assert sandbox.plane.kubectl("diff", *flags, "-f-", stdin=manifest).returncode == 0


def test_a_copy_of_our_expression_that_the_user_adds_later_is_theirs(api, ns):
    copied = READY_EXPRS[KUSTOMIZATION, Mode.ONCE]
    api.apply(kustomization(f"{ns}/a", "b", annotations=mode("b=once"))).checked()
    obj = kustomization(f"{ns}/a", "b", {"name": "c", "readyExpr": copied}, annotations=mode("b=once"))
    assert [expressions(api.apply(obj)) for _ in range(2)] == [[copied, copied]] * 2


def test_ours_stays_ours_when_an_edit_renames_the_dependency(api, ns):
    obj = api.apply(kustomization(f"{ns}/a", "b", annotations=mode("once"))).checked()
    api.patch(obj, [{"op": "replace", "path": "/spec/dependsOn/0/name", "value": "c"}]).checked()
    assert expressions(api.patch(obj, {"metadata": {"annotations": mode("strict")}})) == [None]
