"""A dependency in each state, and whether `once` and `settled` let its dependent go ahead.

Each status is a recording. Some rows change one part of it, to try one clause of an expression alone.
"""

from tests.support.recordings import recorded
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.kinds.kustomization import KUSTOMIZATION


def layer(state, without=""):
    status = recorded(f"kustomization/{state}")
    status.pop(without, None)
    return {"status": status}


def release(state, spec=None, **changes):
    return {"spec": spec or {}, "status": recorded(f"helmrelease/{state}") | changes}


def waiting_with(condition, of):
    """A waiting release that also has that one condition of another state."""
    taken = [item for item in release(of)["status"]["conditions"] if item["type"] == condition]
    return release("waiting", conditions=release("waiting")["status"]["conditions"] + taken)


def after_tests(outcome, spec, version=1, **more_hooks):
    """A waiting release, so that only its history tells how its tests went."""
    (latest,) = recorded(f"helmrelease/tests-{outcome}")["history"]
    latest |= {"version": version, "testHooks": latest["testHooks"] | more_hooks}
    return release("waiting", spec, history=[latest])


def filtered(*filters):
    return {"test": {"enable": True, **({"filters": list(filters)} if filters else {})}}


TESTS = {"test": {"enable": True}}
IGNORING = {"test": {"enable": True, "ignoreFailures": True}}
NOT_ON_INSTALL = IGNORING | {"install": {"remediation": {"ignoreTestFailures": False}}}
ON_UPGRADE = TESTS | {"upgrade": {"remediation": {"ignoreTestFailures": True}}}
SUPERSEDED = recorded("helmrelease/rolled-back")["history"][1:]

# Each state, with whether it passes `once` and whether it passes `settled`.
_KUSTOMIZATIONS = {
    "first-run": (False, False),
    "first-wait": (False, False),
    "first-build-failed": (False, False),
    "first-apply-failed": (False, False),
    "first-health-check-failed": (False, False),
    "ready": (True, True),
    "building": (True, True),
    "waiting": (True, True),
    "build-failed": (True, False),
    "waiting-after-failed-build": (True, False),
    "health-check-failed": (True, False),
    "retrying": (True, False),
    "recovered": (True, True),
}
_RELEASES = {
    "first-run": (False, False),
    "first-wait": (False, False),
    "install-failed": (False, False),
    "ready": (True, True),
    "upgrading": (True, True),
    "waiting": (True, True),
    "upgrade-failed": (True, False),
    "retrying": (True, False),
    "stalled": (True, False),
    "waiting-after-failure": (True, False),
    "rolled-back": (True, False),
}
_CHANGED_RELEASES = [
    ("ready, history cleared", release("ready", history=[]), True, True),
    ("only a superseded release", release("upgrade-failed", history=SUPERSEDED), True, False),
    ("only a failed release", release("install-failed", history=SUPERSEDED[:1]), False, False),
    ("waiting, and remediated", waiting_with("Remediated", of="rolled-back"), True, False),
    ("waiting, and stalled", waiting_with("Stalled", of="stalled"), True, False),
    ("testing", release("testing", TESTS), False, False),
    ("tests-passed", release("tests-passed", TESTS), True, True),
    ("tests-failed", release("tests-failed", TESTS), False, False),
    ("waiting after tests passed", after_tests("passed", TESTS), True, True),
    ("waiting after tests failed", after_tests("failed", TESTS), False, False),
    ("tests ignored", after_tests("failed", IGNORING), True, True),
    ("tests ignored, but not on install", after_tests("failed", NOT_ON_INSTALL), False, False),
    ("tests ignored on upgrade", after_tests("failed", ON_UPGRADE, version=2), True, True),
    *(
        (f"a test never ran, with {name}", after_tests("passed", filtered(*filters), load={}), passes, passes)
        for name, filters, passes in (
            ("no filters", [], False),
            ("it excluded", [{"name": "load", "exclude": True}], True),
            ("another excluded", [{"name": "other", "exclude": True}], False),
            ("another included", [{"name": "db-test"}], True),
            ("both included", [{"name": "db-test"}, {"name": "load", "exclude": False}], False),
            ("it included and excluded", [{"name": "load"}, {"name": "load", "exclude": True}], True),
        )
    ),
]

# (kind, state, the dependency, passes `once`, passes `settled`)
TABLE = [
    *(
        (kind, state, dependency, False, False)
        for kind in (KUSTOMIZATION, HELM_RELEASE)
        for state, dependency in {"no status": {}, "none yet": {"status": {"observedGeneration": -1}}}.items()
    ),
    *((KUSTOMIZATION, state, layer(state), *passes) for state, passes in _KUSTOMIZATIONS.items()),
    (KUSTOMIZATION, "ready, on a Flux with no history", layer("ready", without="history"), True, True),
    *((HELM_RELEASE, state, release(state), *passes) for state, passes in _RELEASES.items()),
    *((HELM_RELEASE, *row) for row in _CHANGED_RELEASES),
]
