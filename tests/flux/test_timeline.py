"""`fluxward timeline` on stock Flux, beside what the test itself saw happen."""

import json
import time

from tests.flux.site import Site
from tests.support import flux_samples
from tests.support.incidents import fluxward, record_incident
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.flux import Flux, install_graph

GRAPH = {
    "crds": [],
    "operators": ["crds"],
    "databases": ["operators"],
    "shop": ["databases"],
    "blog": ["crds"],
    "docs": [],
}
RETRY = 10


def test_a_commit_is_traced_along_its_critical_path_with_no_fluxward_installed(flux, tmp_path):
    with (
        Sandbox(tmp_path, installed=False) as sandbox,
        Flux(sandbox, [f"--requeue-dependency={RETRY}s"]) as own,
    ):
        site = Site(own, "stock-flux")
        install_graph(own, site.ns, GRAPH)
        site.apply(site.kustomization("databases", "operators", wait=True))
        time.sleep(1)  # so that the next revision's second is its own
        changed = site.layers(["operators", "shop", "blog"], 1) | {
            "databases/db.yaml": site.release("postgres")
        }
        revision = site.commit(changed | flux_samples.chart())
        began = time.monotonic()
        own.wait_applied(revision, *(f"{site.ns}/{name}" for name in GRAPH))
        took = time.monotonic() - began

        timeline = json.loads(fluxward(sandbox, "timeline", "-o", "json")[1])
        record_incident(sandbox.api, "rollout", site.ns)
        path = [item["object"].partition("/")[2] for item in timeline["criticalPath"]]
        assert path == ["crds", "operators", "databases", "postgres", "shop"]
        assert (timeline["revision"], timeline["finished"]) == (revision, True)
        assert abs(timeline["seconds"] - took) < 3
        rows = {item["object"].partition("/")[2]: item for item in timeline["objects"]}
        assert [name for name in GRAPH if not rows[name]["changed"]] == ["crds", "docs"]
        assert (
            "sat idle" in timeline["savings"][0]["advice"]
            or "health checks" in timeline["savings"][0]["advice"]
        )

        for name in ("crds", "operators"):
            site.request(samples.kustomization(f"{site.ns}/{name}"))
        later = json.loads(fluxward(sandbox, "timeline", "git/fleet", "-n", site.ns, "-o", "json")[1])
        known = {item["object"].partition("/")[2]: item["known"] for item in later["objects"]}
        assert (known["crds"], known["operators"], known["shop"]) == ("nothing", "end", "all")
