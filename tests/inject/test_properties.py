"""Whatever arrives, a mutation does not crash, its patch gives the mutated object, and it is stable."""

import json

import jsonpatch
from hypothesis import given, settings
from hypothesis import strategies as st

from webhook.admission.patches import patch_between
from webhook.kinds import FLUX_KINDS
from webhook.kinds.grafana import DASHBOARD
from webhook.kinds.resourceset import PROVIDER
from webhook.model import names
from webhook.rules.checks import check_object
from webhook.rules.graph.index import index_of
from webhook.rules.inject.mutation import mutate
from webhook.rules.policy import Policy, parse_policy
from webhook.rules.status.no_op import held_back, says_nothing

POLICY = Policy(
    parse_policy(
        {
            "spec": {
                "inject": {"dependencyMode": "once", "retryInterval": "1m"},
                "status": {"flux": True},
                "dashboards": {"minResyncPeriod": "5m"},
                "windows": {"night": [{"cron": "@daily", "window": "1h"}], "open": []},
            }
        }
    )
)

junk = st.sampled_from([None, True, 7, 1.5, "", "a/b~c", "\ud800", [], [None], [[]], {}, {"x": {}}])


def likely(*values):
    good = st.one_of(value if isinstance(value, st.SearchStrategy) else st.just(value) for value in values)
    return st.integers(0, 5).flatmap(lambda roll: good if roll else junk)


def fields(**optional):
    return likely(st.fixed_dictionaries({}, optional=optional))


def listed(item):
    return likely(st.lists(item, max_size=3))


RECORDS = ('{"dependency-mode":"strict"}', '{"readyExpr":7,"resyncPeriod":[],"schedule":{}}', "[", "7")
annotations = fields(
    **{
        names.DEPENDENCY_MODE: likely("strict", "settled,a=strict", "nonsense"),
        names.REQUEUE_AFTER: likely("2s", "off"),
        names.STATUS_HEARTBEAT: likely("5m"),
        names.INJECTED: likely(*RECORDS),
        names.REQUESTED_AT: likely("now"),
    }
)
statuses = fields(
    lastResync=likely("2026-01-01T00:00:00Z", "2026-01-01T00:01:00Z"),
    conditions=listed(fields(type=likely("Reconciling"), message=likely("a", "b"))),
    history=listed(fields(lastReconciledDuration=likely("1s"))),
)
objects = st.fixed_dictionaries(
    {
        "metadata": fields(
            name=likely("a"),
            namespace=likely("n"),
            annotations=annotations,
            labels=fields(**{names.WINDOW_LABEL: likely("night", "open", "unknown")}),
            managedFields=listed(fields(manager=likely("kubectl"), time=likely("1", "2"), fieldsV1=junk)),
        ),
        "spec": fields(
            dependsOn=listed(fields(name=likely("a", "b"), namespace=likely("n"), readyExpr=likely("true"))),
            retryInterval=likely("1m"),
            resyncPeriod=likely("1s", "1d", "0s"),
            schedule=listed(fields(cron=likely("", "@daily"), window=likely("1h"), timeZone=likely("UTC"))),
            sourceRef=fields(kind=likely("GitRepository"), name=likely("x")),
            healthChecks=listed(fields(kind=likely("Kustomization"), name=likely("a"))),
            decryption=fields(provider=likely("sops"), secretRef=junk),
            valuesFrom=listed(fields(kind=likely("Secret"), name=likely("v"), valuesKey=junk)),
            values=junk,
        ),
    },
    optional={"status": statuses},
)
kinds = st.sampled_from([*FLUX_KINDS, DASHBOARD, PROVIDER])


@settings(max_examples=600)
@given(kinds, objects, st.none() | objects)
def test_mutation(kind, obj, old):
    obj, arrived = json.loads(json.dumps(obj)), json.loads(json.dumps(obj))
    mutated = mutate(kind, obj, old, POLICY).object
    assert obj == arrived
    assert jsonpatch.apply_patch(obj, patch_between(obj, mutated) or []) == mutated
    assert mutate(kind, mutated, old, POLICY).object == mutated
    assert all(finding.warning.isprintable() for finding in check_object(kind, mutated, index_of(), POLICY))


@settings(max_examples=300)
@given(kinds, statuses, statuses)
def test_a_held_back_status_write_becomes_the_stored_object(kind, new, stored):
    old = {"metadata": {"managedFields": [{"time": "1"}]}, "status": stored}
    obj = {"metadata": {"managedFields": [{"time": "2"}]}, "status": new}
    if says_nothing(kind, obj, old, POLICY.settings_for(obj)):
        assert jsonpatch.apply_patch(obj, patch_between(obj, held_back(obj, old))) == old
