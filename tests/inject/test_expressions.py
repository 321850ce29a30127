"""Each `readyExpr` is evaluated by the API server's own CEL engine, through a ValidatingAdmissionPolicy."""

import pytest

from tests.inject.statuses import TABLE
from tests.support.helpers import eventually
from tests.support.recordings import recorded_incident
from webhook.kinds import RESYNCING_KINDS
from webhook.rules.inject.modes import READY_EXPRS
from webhook.sandbox.samples import dashboard, sample

CARRIER = next(kind for kind in RESYNCING_KINDS if kind.name == "GrafanaFolder")
_BOUND = "[object.spec.dep].all(dep, [object.spec.dependent].all(self, "
GROUP = "admissionregistration.k8s.io/v1"


@pytest.fixture(scope="module")
def blocked_by(sandbox):
    """Gives the warnings for a dependency: one for each expression that is false or fails to evaluate."""
    rule = {
        "apiGroups": [CARRIER.group],
        "apiVersions": ["*"],
        "resources": [CARRIER.plural],
        "operations": ["*"],
    }
    checks = [
        {
            "expression": f"object.spec.of != '{kind}' || {_BOUND}{expression}))",
            "message": f"<{kind} {mode}>",
        }
        for (kind, mode), expression in READY_EXPRS.items()
    ]
    objects = [
        sample(
            GROUP,
            "ValidatingAdmissionPolicy",
            "/cel",
            spec={"matchConstraints": {"resourceRules": [rule]}, "validations": checks},
        ),
        sample(
            GROUP,
            "ValidatingAdmissionPolicyBinding",
            "/cel",
            spec={"policyName": "cel", "validationActions": ["Warn"]},
        ),
    ]

    def evaluate(dependency, kind="HelmRelease", dependent=None):
        return sandbox.api.create(
            dashboard("default/cel", kind=CARRIER, dep=dependency, of=kind, dependent=dependent or {}),
            dry_run=True,
        ).warnings

    for obj in objects:
        sandbox.api.create(obj).checked()
    eventually(lambda: evaluate({}))
    yield evaluate
    for obj in objects:
        sandbox.api.delete(obj)
    eventually(lambda: not evaluate({}))


@pytest.mark.parametrize(
    ("kind", "dependency", "once", "settled"),
    [pytest.param(kind, *row, id=f"{kind}, {state}") for kind, state, *row in TABLE],
)
def test_which_states_let_a_dependent_go(blocked_by, kind, dependency, once, settled):
    warnings = blocked_by(dependency, kind.name)
    assert all(warning.endswith(">") for warning in warnings), "an expression failed to evaluate"
    passes = [not any(f"<{kind} {mode}>" in warning for warning in warnings) for mode in ("once", "settled")]
    assert passes == [once, settled]


def test_once_keeps_passing_for_a_deployed_dependent_when_retries_fill_the_history(blocked_by):
    objects = recorded_incident("retry-on-failure", "n", 0)
    app, db = ({"status": obj["status"]} for obj in objects if obj["kind"] == "HelmRelease")
    never_installed = {"status": db["status"] | {"installFailures": 1}}
    cases = [(db, app), (db, {"status": {"observedGeneration": -1}}), (never_installed, app)]
    warnings = [blocked_by(dependency, dependent=dependent) for dependency, dependent in cases]
    assert [[warning.rpartition(" ")[2] for warning in found] for found in warnings] == [
        ["settled>"],
        *[["once>", "settled>"]] * 2,
    ]
