"""`check` judges `apiVersion`, `kind` and `ready` only where Flux's CRDs have them."""

import pytest

from tests.check.files import ENTRY, cluster, hr, ks, line_at
from tests.support.typed_entries import entry, exists, flux_crds, on_hr, on_ks, widened_crds

LOOP = [ks("app", on_hr("apps/db")), hr("db", on_ks("flux-system/app"))]
ONE_EXISTS = [ks("a", exists("b")), ks("b", "a")]


@pytest.fixture(scope="module")
def widened():
    return flux_crds(widened_crds())


@pytest.fixture(params=["rendered", "loose"])
def judged(request, repo, check):
    def judged(objects, crds):
        repo(cluster(*objects) | ({f"{ENTRY}/crds.yaml": crds} if crds else {}))
        files = [f"{ENTRY}/sync.yaml", *([f"{ENTRY}/crds.yaml"] if crds else [])]
        return check(ENTRY) if request.param == "rendered" else check(*files)

    return judged


def test_a_loop_across_kinds_is_an_error_on_its_entry(judged, widened):
    outcome = judged(LOOP, widened)
    assert (outcome.status, outcome.verdicts) == (1, [("wait-deadlock", "error")])
    assert (
        "on Kustomization flux-system/app, which depends on HelmRelease apps/db" in outcome.finding["message"]
    )
    assert line_at(outcome.finding) == "- apiVersion: kustomize.toolkit.fluxcd.io/v1"


def test_valid_entries_pass(judged, widened):
    role = entry("ClusterRole", "/system:reader", apiVersion="rbac.authorization.k8s.io/v1", ready=False)
    assert judged([*ONE_EXISTS, hr("db", on_ks("flux-system/a"), role)], widened).verdicts == []


@pytest.mark.parametrize("has_crds", [False, True])
def test_todays_flux_refuses_the_fields_and_sees_the_cycle(judged, has_crds):
    outcome = judged([*ONE_EXISTS, *LOOP], flux_crds() if has_crds else [])
    assert set(outcome.verdicts) == {("invalid-file", "error"), ("cycle", "error")}
    assert ("add --cluster" in outcome.out) is not has_crds


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ({"name": "b", "ready": "false"}, "ready must be true or false"),
        ({"name": "db", "namespace": "apps", "kind": "HelmRelease"}, "apiVersion is missing"),
        ({"name": "b", "raedy": False}, "Did you mean ready?"),
        (on_hr("/db"), "names HelmRelease db with no namespace"),
    ],
)
def test_a_malformed_entry_is_an_error(judged, widened, written, words):
    outcome = judged([ks("a", written), ks("b"), hr("db")], widened)
    assert outcome.status == 1
    assert words in outcome.finding["message"]


def test_an_absent_object_of_the_other_kind_is_missing(repo, check, widened):
    objects = [ks("a", on_hr("apps/databse")), hr("database")]
    repo(cluster(*objects) | {f"{ENTRY}/crds.yaml": widened})
    outcome = check(ENTRY)
    assert outcome.verdicts == [("missing-dependency", "error")]
    assert "Did you mean apps/database?" in outcome.finding["message"]
