"""A dependency in each state, and whether `once` and `settled` let its dependent go ahead."""

from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.kinds.kustomization import KUSTOMIZATION


def conditions(**by_type):
    """`Ready="False/BuildFailed"` gives the condition of that type, status and reason."""
    return [
        dict(zip(("type", "status", "reason"), (name, *value.split("/")), strict=True))
        for name, value in by_type.items()
    ]


def applied(ready, *history, **others):
    runs = {"history": [{"lastReconciledStatus": outcome} for outcome in history]} if history else {}
    return {
        "status": {
            "lastAppliedRevision": "main@sha1:1",
            "conditions": conditions(Ready=ready, **others),
            **runs,
        }
    }


def released(history, spec=None, **by_type):
    snapshots = [item if isinstance(item, dict) else {"status": item} for item in history]
    return {"spec": spec or {}, "status": {"conditions": conditions(**by_type), "history": snapshots}}


def with_tests(phase, version=1):
    return {"status": "deployed", "version": version, "testHooks": {"smoke": {"phase": phase}}}


def filtered(*filters):
    return {"test": {"enable": True, **({"filters": list(filters)} if filters else {})}}


NEVER_RAN = {"status": "deployed", "version": 1, "testHooks": {"smoke": {"phase": "Succeeded"}, "load": {}}}
GOOD, RUNNING, WAITING = "ReconciliationSucceeded", "Unknown/Progressing", "False/DependencyNotReady"
TESTS = {"test": {"enable": True}}
IGNORING = {"test": {"enable": True, "ignoreFailures": True}}

# (kind, state, the dependency, passes `once`, passes `settled`)
TABLE = [
    *(
        (kind, state, dependency, False, False)
        for kind in (KUSTOMIZATION, HELM_RELEASE)
        for state, dependency in {
            "no status": {},
            "none yet": {"status": {"observedGeneration": -1}},
            "first run": {"status": {"conditions": conditions(Ready=RUNNING)}},
            "waiting for its first run": {"status": {"conditions": conditions(Ready=WAITING)}},
            "first run failed": {"status": {"conditions": conditions(Ready="False/BuildFailed")}},
        }.items()
    ),
    (KUSTOMIZATION, "ready", applied(f"True/{GOOD}", GOOD), True, True),
    (KUSTOMIZATION, "ready, with no history", applied(f"True/{GOOD}"), True, True),
    (KUSTOMIZATION, "re-running", applied(RUNNING, GOOD), True, True),
    (KUSTOMIZATION, "waiting", applied(WAITING, GOOD), True, True),
    (KUSTOMIZATION, "failed to build", applied("False/BuildFailed", GOOD), True, False),
    (
        KUSTOMIZATION,
        "waiting after a failed build",
        applied(WAITING, GOOD, Reconciling="True/ProgressingWithRetry"),
        True,
        False,
    ),
    (KUSTOMIZATION, "failed", applied("False/HealthCheckFailed", "HealthCheckFailed", GOOD), True, False),
    (KUSTOMIZATION, "retrying", applied(RUNNING, "HealthCheckFailed", GOOD), True, False),
    (KUSTOMIZATION, "rolled back", applied(f"True/{GOOD}", GOOD, "HealthCheckFailed"), True, True),
    (HELM_RELEASE, "ready", released(["deployed"], Ready="True/Ok", Released="True/Ok"), True, True),
    (HELM_RELEASE, "ready, history cleared", released([], Ready="True/Ok"), True, True),
    (HELM_RELEASE, "re-running", released(["pending-upgrade", "deployed"], Ready=RUNNING), True, True),
    (HELM_RELEASE, "waiting", released(["deployed"], Ready=WAITING), True, True),
    (HELM_RELEASE, "install failed", released(["failed"], Ready="False/X", Released="False/X"), False, False),
    (
        HELM_RELEASE,
        "failed",
        released(["failed", "superseded"], Ready="False/X", Released="False/X"),
        True,
        False,
    ),
    (
        HELM_RELEASE,
        "retrying",
        released(["failed", "deployed"], Ready=RUNNING, Released="False/X"),
        True,
        False,
    ),
    (
        HELM_RELEASE,
        "rolled back",
        released(["deployed", "failed"], Ready=WAITING, Remediated="True/X"),
        True,
        False,
    ),
    (HELM_RELEASE, "stalled", released(["deployed"], Ready=WAITING, Stalled="True/X"), True, False),
    (HELM_RELEASE, "not yet tested", released(["deployed"], TESTS, Ready=RUNNING), False, False),
    (HELM_RELEASE, "tests passed", released([with_tests("Succeeded")], TESTS, Ready=RUNNING), True, True),
    (HELM_RELEASE, "tests failed", released([with_tests("Failed")], TESTS, Ready="False/X"), False, False),
    *(
        (
            HELM_RELEASE,
            f"a test never ran, with {name}",
            released([NEVER_RAN], filtered(*filters), Ready=WAITING),
            passes,
            passes,
        )
        for name, filters, passes in (
            ("no filters", [], False),
            ("it excluded", [{"name": "load", "exclude": True}], True),
            ("another excluded", [{"name": "other", "exclude": True}], False),
            ("another included", [{"name": "smoke"}], True),
            ("both included", [{"name": "smoke"}, {"name": "load", "exclude": False}], False),
            ("it included and excluded", [{"name": "load"}, {"name": "load", "exclude": True}], True),
        )
    ),
    (HELM_RELEASE, "tests ignored", released([with_tests("Failed")], IGNORING, Ready=RUNNING), True, True),
    (
        HELM_RELEASE,
        "tests ignored, but not on install",
        released(
            [with_tests("Failed")],
            IGNORING | {"install": {"remediation": {"ignoreTestFailures": False}}},
            Ready=RUNNING,
        ),
        False,
        False,
    ),
    (
        HELM_RELEASE,
        "tests ignored on upgrade",
        released(
            [with_tests("Failed", 2)],
            TESTS | {"upgrade": {"remediation": {"ignoreTestFailures": True}}},
            Ready=RUNNING,
        ),
        True,
        True,
    ),
]
