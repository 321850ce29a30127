"""A freeze's dates, as kustomize rewrites them when they have no quotes."""

import subprocess

import pytest
import yaml

from tests.support.helpers import assert_denied, warned
from webhook.model.kube.duration import parse_time
from webhook.rules.policy import parse_stored_policy
from webhook.sandbox import samples, tools

POLICY = """\
apiVersion: fluxward.io/v1alpha1
kind: FluxwardPolicy
metadata: {{name: default}}
spec:
  freezes:
    - name: launch
      from: {}
      until: {}
      timeZone: {}
"""


def built(folder, *values):
    (folder / "policy.yaml").write_text(POLICY.format(*values))
    (folder / "kustomization.yaml").write_text("resources: [policy.yaml]\n")
    output = subprocess.check_output([tools.fetch("kubectl"), "kustomize", folder], text=True)
    return yaml.load(output, yaml.BaseLoader)


def period(policy):
    (freeze,) = parse_stored_policy(policy).spec.freezes
    return freeze.begins, freeze.ends


@pytest.mark.parametrize("quote", ["", '"'])
@pytest.mark.parametrize(("zone", "offset"), [("Asia/Seoul", "+09:00"), ("America/Lima", "-05:00")])
@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("2031-05-02", "2031-05-02T00:00:00{}"),
        ("2031-05-02 00:00:00", "2031-05-02T00:00:00{}"),
        ("2031-05-02 18:30", "2031-05-02T18:30:00{}"),
        ("2031-05-02T18:30:00", "2031-05-02T18:30:00{}"),
        ("2031-05-02T00:00:00+02:00", "2031-05-02T00:00:00+02:00"),
    ],
)
def test_a_value_means_the_same_with_or_without_quotes(tmp_path, written, meant, zone, offset, quote):
    policy = built(tmp_path, f"{quote}{written}{quote}", f"{quote}2031-05-09{quote}", zone)
    assert period(policy) == (parse_time(meant.format(offset)), parse_time(f"2031-05-09T00:00:00{offset}"))


def test_a_stored_freeze_that_is_a_period_only_in_utc_keeps_that_meaning():
    times = {"from": "2031-05-02T00:00:00Z", "until": "2031-05-02T03:00:00Z"}
    policy = samples.policy(freezes=[{"name": "launch", "timeZone": "America/Lima", **times}])
    assert period(policy) == tuple(map(parse_time, times.values()))


@pytest.mark.parametrize(("zone", "status"), [("Asia/Seoul", 1), ("UTC", 0)])
def test_check_names_the_cause_when_kustomize_may_have_changed_a_time(repo, check, zone, status):
    root = samples.kustomization("flux-system/flux-system", path="./cluster")
    root["spec"]["sourceRef"] = {"kind": "GitRepository", "name": "flux-system"}
    policy = POLICY.format("2031-05-02 18:30:00", "2031-05-09", zone)
    repo({"cluster/flux-system/gotk-sync.yaml": [root], "cluster/policy.yaml": policy})
    outcome = check()
    assert outcome.status == status
    assert (("invalid-policy", "error") in outcome.verdicts) == bool(status)


def test_a_new_time_that_may_have_been_changed_is_denied_and_a_stored_one_stays(tmp_path, api, policy):
    rewritten = built(tmp_path, "2031-05-02 18:30:00", "2031-05-09", "Asia/Seoul")
    assert_denied(api.apply(rewritten), "spec.freezes[0].from", "kustomize", '"2031-05-02T18:30"')

    policy(lint={"invalid-policy": "warn"})
    policy(**rewritten["spec"])
    assert period(api.get(rewritten).checked())[0] == parse_time("2031-05-02T18:30:00Z")
    rewritten["spec"]["freezes"][0]["until"] = "2031-05-04"
    assert warned(api.apply(rewritten), "invalid-policy")
