"""`fluxward sandbox` runs the real controllers when it is told where they are."""

import json
import os
import subprocess
import sys

import pytest

from tests.support.helpers import eventually
from webhook.errors import FluxwardError
from webhook.sandbox import samples, tools
from webhook.sandbox.flux import VARIABLE, flux_folder


def test_a_folder_without_the_controllers_is_refused_by_name(tmp_path, monkeypatch):
    monkeypatch.setenv(VARIABLE, str(tmp_path))
    with pytest.raises(FluxwardError, match=f"{VARIABLE} names .* no program source-controller"):
        flux_folder()


@pytest.mark.skipif(not os.environ.get(VARIABLE), reason=f"{VARIABLE} names no folder of Flux's controllers")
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
