"""One commit adds a window to a policy in its own Kustomization, and labels an object with it."""

import pytest

from webhook.model.kube.raw import labels_of
from webhook.model.names import WINDOW_LABEL
from webhook.sandbox import samples


@pytest.mark.parametrize("case", ["exists", "is created", "depends on the root"])
def test_the_commit_lands_by_itself_when_the_policys_kustomization(site, policy, case):
    dependencies = ["root"] if case == "depends on the root" else []
    applier = {"root/policy.yaml": site.kustomization("policy", *dependencies, prune=False)}
    app = site.kustomization("app")
    site.commit(
        site.layers(["app"], 0)
        | {"root/app.yaml": app, "policy/policy.yaml": samples.policy()}
        | ({} if case == "is created" else applier)
    )
    root = site.apply(site.kustomization("root", interval="1h"))
    site.reaches(app if case == "is created" else applier["root/policy.yaml"], "ReconciliationSucceeded")
    if case == "exists":  # so that the root surely comes first
        site.api.patch(applier["root/policy.yaml"], {"spec": {"suspend": True}}).checked()

    labelled = site.kustomization("app", labels={WINDOW_LABEL: "night"})
    site.commit(
        applier | {"root/app.yaml": labelled, "policy/policy.yaml": samples.policy(windows={"night": []})}
    )
    if case == "exists":
        site.reaches(root, "ReconciliationFailed")
        site.api.patch(applier["root/policy.yaml"], {"spec": {"suspend": False}}).checked()
    site.until(lambda: WINDOW_LABEL in labels_of(site.live(app)))
    site.until(lambda: site.live(samples.policy()).get("spec") == {"windows": {"night": []}})
    site.api.delete(root).checked()
