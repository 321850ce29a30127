"""`fluxward sandbox` runs the real controllers when it is told where they are."""

import copy
import json
import os
import subprocess
import sys

import pytest

from tests.support.helpers import eventually
from webhook.errors import FluxwardError
from webhook.sandbox import samples, tools
from webhook.sandbox.flux import CONTROLLERS, VARIABLE, flux_folder
from webhook.sandbox.manifests import default_crds

NAME = "kustomizations.kustomize.toolkit.fluxcd.io"
OPERATORS = ("flux-operator", "grafana-operator")


def test_a_folder_without_the_controllers_is_refused_by_name(tmp_path, monkeypatch):
    monkeypatch.setenv(VARIABLE, str(tmp_path))
    with pytest.raises(FluxwardError, match=f"{VARIABLE} names .* no program source-controller"):
        flux_folder()


def test_the_crds_beside_the_controllers_replace_those_of_the_flux_command(tmp_path, monkeypatch):
    monkeypatch.delenv(VARIABLE, raising=False)
    built_in = {crd["spec"]["names"]["kind"]: crd for crd in default_crds()}
    newer = copy.deepcopy(built_in["Kustomization"])
    newer["spec"]["names"]["shortNames"] = ["newer"]
    (tmp_path / "crds").mkdir()
    (tmp_path / "crds/kustomizations.yaml").write_text(json.dumps(newer | {"metadata": {"name": NAME}}))
    monkeypatch.setenv(VARIABLE, str(tmp_path))
    assert default_crds() == list((built_in | {"Kustomization": newer}).values())


@pytest.mark.parametrize(
    ("present", "without", "absent"),
    [
        (CONTROLLERS[:2], OPERATORS, "helm-controller"),
        (CONTROLLERS, OPERATORS[:1], "grafana-operator"),
        (CONTROLLERS, OPERATORS, None),
    ],
)
def test_a_run_on_real_flux_fails_for_want_of_a_program(tmp_path, present, without, absent):
    for name in present:
        (tmp_path / name).touch(mode=0o700)
    flags = ["--real-flux", *(f"--without={name}" for name in without), "--collect-only", "--quiet"]
    result = subprocess.run(
        [sys.executable, "-m", "pytest", *flags, __file__],
        env=os.environ | {VARIABLE: str(tmp_path)},
        capture_output=True,
        text=True,
    )
    if absent:
        assert (result.returncode, f"no folder with {absent}." in result.stderr) == (4, True)
    else:
        assert (result.returncode, result.stdout.count("::")) == (0, 1), result.stdout


@pytest.mark.usefixtures("flux_bin")
def test_flux_reconciles_what_is_applied_to_the_sandbox(tmp_path):
    summary = tmp_path / "sandbox.json"
    with subprocess.Popen([sys.executable, "-m", "webhook", "sandbox", f"--dir={tmp_path}"]) as sandbox:
        try:
            eventually(summary.exists, 180, "the sandbox")
            kubeconfig = json.loads(summary.read_text())["kubeconfig"]
            kubectl = [
                tools.fetch("kubectl"),
                f"--kubeconfig={kubeconfig}",
                f"--cache-dir={tmp_path / 'cache'}",
            ]
            app = json.dumps(samples.kustomization("default/app"))
            subprocess.run([*kubectl, "apply", "--filename=-"], input=app, text=True, check=True)
            reason = '--for=jsonpath={.status.conditions[?(@.type=="Ready")].reason}=ArtifactFailed'
            subprocess.run([*kubectl, "wait", "kustomization/app", reason, "--timeout=90s"], check=True)
        finally:
            sandbox.terminate()
    assert sandbox.returncode == 0
