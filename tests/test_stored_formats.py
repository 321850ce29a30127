"""What clusters hold from a released fluxward. These texts must keep opening: add to them, never edit."""

import json

import pytest

from tests.support.holds import NIGHT
from tests.windows.plans import HOLIDAYS, patch_of, plan, stored
from webhook.kinds.flux import read_object
from webhook.kinds.grafana import DASHBOARD
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model import names
from webhook.model.digests import digest
from webhook.model.stored.hold import read_allowance, read_hold
from webhook.model.stored.ledger import LedgerState
from webhook.rules.inject.modes import MODE_OF, READY_EXPRS
from webhook.rules.inject.mutation import mutate
from webhook.rules.inject.uninject import next_step
from webhook.rules.policy import Policy
from webhook.rules.waits.waiting import edge_modes
from webhook.sandbox.samples import dashboard, helm_release, kustomization

LEDGER = """{"version":1,"floors":{"Kustomization":290},"recovering":"","replicas":["a_1"],"notes_lost":0,
"entries":{"5e":{"kind":"Kustomization","ref":"n/a","uid":"u","base":0,"added":["n/b"]}},
"asks":{"7f":{"scope":"s","answers":{"a_1":{"doomed":0,"refused":3,"whole":true,"unchanged":{"d":[4,0.5]},
"objects":{"n/a":{"uid":"u","generation":1,"names":["n/b"],"stamp":4,"age":0.25}}}}}}}"""

ONCE = "has(dep.status) && has(dep.status.lastAppliedRevision) && dep.status.lastAppliedRevision != ''"


def test_the_ledger_opens_whole_and_keeps_a_later_releases_fields():
    ledger = json.loads(LEDGER) | {"later": [1]}
    written = LedgerState.model_validate_json(json.dumps(ledger)).draft().model_dump(mode="json")
    assert {key: written[key] for key in ledger} == ledger


def test_the_record_on_a_kustomization_still_marks_our_values():
    record = '{"dependency-mode":"once","later":1,"readyExpr":["97f55e832d"],"requeue-after":"9s",'
    record += '"retryInterval":"2m"}'
    marks = {names.DEPENDENCY_MODE: "once", names.REQUEUE_AFTER: "9s", names.INJECTED: record}
    obj = kustomization("n/a", {"name": "b", "readyExpr": ONCE}, retryInterval="2m", annotations=marks)
    mutated = mutate(KUSTOMIZATION, obj, obj, Policy()).object
    assert mutated["spec"] == kustomization("n/a", "b")["spec"]
    record = json.loads(mutated["metadata"]["annotations"][names.INJECTED])
    assert record == {"dependency-mode": "strict", "later": 1, "requeue-after": "2s"}


def test_the_record_on_a_dashboard_still_gives_the_users_period_back():
    marks = {names.INJECTED: '{"resyncPeriod":{"from":"30s","to":"10m42s"}}'}
    obj = dashboard("n/d", resyncPeriod="10m42s", annotations=marks)
    assert mutate(DASHBOARD, obj, obj, Policy()).object["spec"]["resyncPeriod"] == "30s"


@pytest.mark.parametrize(("mode", "mark"), [("once", "da821bca32"), ("settled", "1525f133f8")])
def test_the_expression_that_the_release_put_on_a_helm_release_is_still_ours(mode, mark):
    [released] = [expression for _, expression in MODE_OF if digest(expression) == mark]
    marks = {names.DEPENDENCY_MODE: mode, names.INJECTED: json.dumps({"readyExpr": [mark]})}
    obj = helm_release("n/a", {"name": "b", "readyExpr": released}, annotations=marks)

    assert edge_modes(read_object(HELM_RELEASE, obj)) == {"n/b": mode}, "as the waker and `why` read it"
    assert next_step(HELM_RELEASE, obj).patch["spec"] == {"dependsOn": [{"name": "b"}]}, "`uninstall`"
    [entry] = mutate(HELM_RELEASE, obj, obj, Policy()).object["spec"]["dependsOn"]
    assert entry["readyExpr"] == READY_EXPRS[HELM_RELEASE, mode] != released


def test_the_records_of_a_hold_and_an_allowance_open_whole_and_are_not_rewritten():
    held = (
        '{"window":"night","freeze":"holidays","since":"2026-03-02T03:00:00Z","until":"2026-03-04T16:00:00Z",'
    )
    held += '"generation":2,"suspendedBy":["by-hand","kustomize-controller"]}'
    allowed = '{"until":"2026-03-02T04:00:00Z","reason":"INC-7","by":"ann","alone":true}'
    marks = {names.HELD: held, names.ALLOWED: allowed}
    assert (read_hold(marks).encode(), read_allowance(marks).encode()) == (held, allowed)

    app = stored(kustomization("n/app", labels=NIGHT, suspend=True, annotations={names.HELD: held}))
    assert patch_of(plan(app, freezes=[HOLIDAYS])["app"]) is None
