"""Follows the worked examples of CONTRIBUTING.md in a copy of the checkout, and checks the map."""

import json
import re
import shutil
import subprocess
import sys

import pytest
import yaml

from tests.support.helpers import assert_denied, events, eventually, warned
from tests.support.release import ROOT
from tests.support.resyncs import status_of
from webhook.kinds.grafana import GRAFANA_GROUP
from webhook.model.kinds import Kind
from webhook.sandbox import manifests, samples
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.storm import resync

GUIDE = (ROOT / "CONTRIBUTING.md").read_text()


def example(heading, fence=r"(?:python\n|diff\n\+)"):
    return re.search(rf"## {heading}\n.*?```{fence}(.*?)```", GUIDE, re.DOTALL)[1]


RULE, HOOK, KIND = example("Add a rule"), example("Add a hook"), example("Add a kind")
PLAYLIST = Kind(GRAFANA_GROUP, "GrafanaPlaylist", "grafanaplaylists")


def python(copy, *arguments):
    return subprocess.run([sys.executable, *arguments], cwd=copy, capture_output=True, text=True, check=False)


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkout")
    for name in ("webhook", "scripts", "manifests", "certs", "charts"):
        shutil.copytree(ROOT / name, folder / name)
    (folder / "webhook/rules/lint/never_prunes.py").write_text(RULE)
    (folder / "webhook/admission/hooks/keep_pruning.py").write_text(HOOK)
    (folder / "webhook/controllers/reminder.py").write_text(example("Add a controller"))
    family = folder / "webhook/kinds/grafana.py"
    family.write_text(family.read_text().replace("SPECS = (\n", f"SPECS = (\n{KIND}"))
    assert python(folder, "-m", "scripts.update_manifests").stderr == ""
    return folder


def test_check_sarif_and_the_policy_know_the_new_rule(copy):
    objects = [samples.kustomization("apps/a", prune=False), samples.policy(lint={"never-prunes": "enforce"})]
    text = yaml.safe_dump_all(objects)
    (copy / "a.yaml").write_text(text)
    checked = python(copy, "-m", "webhook", "check", "a.yaml", "-o", "sarif")
    run = json.loads(checked.stdout)["runs"][0]
    (result,) = run["results"]
    line = result["locations"][0]["physicalLocation"]["region"]["startLine"]
    assert (checked.returncode, result["ruleId"], result["level"]) == (1, "never-prunes", "error")
    assert text.splitlines()[line - 1] == "  prune: false"
    assert "leaves behind" in run["tool"]["driver"]["rules"][0]["shortDescription"]["text"]


def test_a_cluster_has_the_new_rule_hook_kind_and_controller(copy, tmp_path, monkeypatch):
    monkeypatch.setattr(manifests, "shipped_root", lambda: copy)
    monkeypatch.setattr(manifests, "RESYNCING_KINDS", (PLAYLIST,))
    monkeypatch.setenv("PYTHONPATH", str(copy))
    with Sandbox(tmp_path) as box:
        assert warned(box.api.create(samples.kustomization("default/a", prune=False)), "never-prunes")
        pruning = box.api.create(samples.kustomization("default/b", prune=True)).checked()
        assert_denied(box.api.patch(pruning, {"spec": {"prune": False}}), "Pruning stays on.")
        applied = box.api.apply(samples.dashboard("default/list", kind=PLAYLIST)).checked()
        stored = resync(box.api, applied, status_of(PLAYLIST, 0))
        assert resync(box.api, stored, status_of(PLAYLIST, 1)) == stored
        box.api.create(samples.kustomization("default/paused", suspend=True)).checked()
        (event,) = eventually(lambda: events(box.api, "default", "Suspended"))
        assert event["involvedObject"]["name"] == "paused"


def test_the_new_command_reads_a_cluster(copy, sandbox, api, ns):
    command, line = example("Add a command"), example("Add a command", r"diff\n\+")
    (copy / "webhook/cli/commands/suspended.py").write_text(command)
    main = copy / "webhook/cli/main.py"
    main.write_text(main.read_text().replace("COMMANDS = {\n", f"COMMANDS = {{\n{line}"))
    for name, suspend in (("paused", True), ("running", False)):
        api.create(samples.kustomization(f"{ns}/{name}", suspend=suspend)).checked()
    listed = python(copy, "-m", "webhook", "suspended", f"--kubeconfig={sandbox.plane.kubeconfig}")
    found = [line for line in listed.stdout.splitlines() if f" {ns}/" in line]
    assert (listed.stderr, found) == ("", [f"Kustomization {ns}/paused"])


def test_each_file_and_folder_on_the_map_exists():
    named = re.findall(r"`([\w/]+(?:/|\.py|\.yaml))`", GUIDE)
    folders = [ROOT, *(path.parent for path in (ROOT / "webhook").rglob("__init__.py"))]
    missing = {name for name in named if not any((folder / name).exists() for folder in folders)}
    assert len(named) > 10
    assert missing <= set(re.findall(r"Save it as\s`(.*?)`", GUIDE))


def test_the_map_has_every_package():
    packages = [path.parent.name for path in ROOT.glob("webhook/*/__init__.py")]
    assert [name for name in packages if f"| `{name}` |" not in GUIDE] == []


def test_the_design_page_has_every_hook_and_route():
    page = (ROOT / "docs/design.md").read_text()
    configurations = yaml.safe_load_all((ROOT / "manifests/base/webhooks.yaml").read_text())
    hooks = [hook for configuration in configurations for hook in configuration["webhooks"]]
    names = [hook["name"].removesuffix(".fluxward.io") for hook in hooks]
    names += [hook["clientConfig"]["service"]["path"] for hook in hooks]
    names = [re.sub("^/validate/.+", "/validate/HOOK", name) for name in names]
    assert [name for name in names if f"`{name}`" not in page] == []
