"""What fluxward's own outage made fail on real Flux is set going again, with the default policy."""

import pytest

from tests.flux.site import Site
from tests.flux.test_recovery import assert_failure_recorded, stalled
from tests.support import causes, helpers
from tests.support.helm import HELM, HELM_GROUP
from tests.support.helpers import annotations, owned_by
from webhook.model.names import RESET_AT
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.flux import Flux


@pytest.fixture(scope="module")
def flux(tmp_path_factory, flux_bin):
    with Sandbox(tmp_path_factory.mktemp("outage"), balanced=False) as sandbox, Flux(sandbox) as running:
        yield running


def test_an_upgrade_and_a_commit_that_add_an_edge_while_no_replica_runs_land_once_one_is_back(flux, ns):
    site = Site(flux, ns)
    child = site.kustomization("from-chart", suspend=True, dependsOn="DEPENDENCIES")
    files = causes.chart_of("chart", child)
    files = {
        name: text.replace("DEPENDENCIES", "{{ .Values.after | toJson }}") for name, text in files.items()
    }
    site.commit(files | {"parent/child.yaml": site.kustomization("from-git", suspend=True)})
    no_wait = {"install": {"disableWait": True}, "upgrade": {"disableWait": True}}
    release = site.apply(site.release("umbrella", values={"after": []}, **no_wait))
    parent = site.apply(site.kustomization("parent"))
    site.reaches(release, "InstallSucceeded")
    site.reaches(parent, "ReconciliationSucceeded")
    # An outage lets the writes of a release pass until it is listed as one that survives a refusal.
    by_helm = site.kustomization("probe", "probe", labels=owned_by(f"{ns}/umbrella", HELM_GROUP))
    helm = helpers.flux(site.api, HELM)
    site.until(lambda: '"graph.' in helm.apply(by_helm, dry_run=True, manager=HELM).message)

    flux.sandbox.replicas[0].process.end()
    site.apply(site.release("umbrella", values={"after": [{"name": "from-git"}]}, **no_wait))
    site.commit({"parent/child.yaml": site.kustomization("from-git", "parent", suspend=True)})
    assert_failure_recorded("release-own-outage", stalled(site, release))
    assert_failure_recorded("kustomization-own-outage", site.reaches(parent, "ReconciliationFailed"))

    flux.sandbox.start_replica()
    site.reaches(release, "UpgradeSucceeded")
    site.reaches(parent, "ReconciliationSucceeded")
    assert site.live(child)["spec"]["dependsOn"] == [{"name": "from-git"}]
    assert [(site.wakeup(obj).reason, site.wakeup(obj).streak) for obj in (release, parent)] == [
        ("outage", 1)
    ] * 2
    assert annotations(site.live(release))[RESET_AT] == str(site.wakeup(release))
    assert flux.sandbox.metric("fluxward_internal_errors_total") == 0
