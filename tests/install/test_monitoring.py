"""The alerts, under promtool, and that they, the dashboard and the docs speak of metrics that exist."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml
from prometheus_client.metrics import MetricWrapperBase

from tests.install.variants import ROOT
from tests.support.programs import program
from webhook.server import metrics

FOLDER = ROOT / "manifests/components/monitoring"
CASES = Path(__file__).with_name("alerts_test.yaml")
RULES = yaml.safe_load((FOLDER / "alerts.yaml").read_text())["spec"]
ALERTS = [rule for group in RULES["groups"] for rule in group["rules"]]
PANELS = json.loads((FOLDER / "fluxward.json").read_text())["panels"]
QUERIES = [target["expr"] for panel in PANELS for target in panel["targets"]]
FAMILIES = {
    family.name + ("_total" if family.type == "counter" else "")
    for metric in vars(metrics).values()
    if isinstance(metric, MetricWrapperBase)
    for family in metric.describe()
}


@pytest.fixture(scope="module")
def promtool():
    return program("promtool")


def run(*command):
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr


def test_each_alert_fires_on_its_fault_and_none_on_a_healthy_install(promtool, tmp_path):
    bare = [{key: value for key, value in alert.items() if key != "annotations"} for alert in ALERTS]
    (tmp_path / "rules.yaml").write_text(yaml.safe_dump({"groups": [{"name": "fluxward", "rules": bare}]}))
    run(promtool, "test", "rules", shutil.copy(CASES, tmp_path))
    cases = [
        case
        for test in yaml.safe_load(CASES.read_text())["tests"]
        for case in test.get("alert_rule_test", [])
    ]
    assert {case["alertname"] for case in cases if case["exp_alerts"]} == {alert["alert"] for alert in ALERTS}


def test_the_alerts_text_and_the_dashboards_queries_parse(promtool, tmp_path):
    queries = [
        {"record": f"query_{number}", "expr": query.replace("$__rate_interval", "5m")}
        for number, query in enumerate(QUERIES)
    ]
    groups = [*RULES["groups"], {"name": "dashboard", "rules": queries}]
    (tmp_path / "rules.yaml").write_text(yaml.safe_dump({"groups": groups}))
    run(promtool, "check", "rules", tmp_path / "rules.yaml")


def test_alerts_and_panels_use_only_metrics_that_exist():
    used = re.findall(r"fluxward_\w+", " ".join([*QUERIES, *(alert["expr"] for alert in ALERTS)]))
    assert used
    assert {re.sub("_(bucket|count)$", "", name) for name in used} <= FAMILIES


def test_the_manual_lists_every_metric_and_every_alert():
    reference, manual = ((ROOT / "docs" / page).read_text() for page in ("reference.md", "operations.md"))
    assert set(re.findall(r"^\| `(fluxward_\w+)", reference, re.MULTILINE)) == FAMILIES
    assert set(re.findall(r"^\| `(Fluxward\w+)`", manual, re.MULTILINE)) == {
        alert["alert"] for alert in ALERTS
    }
