"""A policy that injects everything, and objects of each kind that it applies to."""

from webhook.model import names
from webhook.sandbox import samples

FLUX = "kustomize-controller"
NIGHT = [{"cron": "0 1 * * *", "timeZone": "UTC", "window": "3h"}]
POLICY = {
    "inject": {"dependencyMode": "settled", "retryInterval": "1m"},
    "dashboards": {"minResyncPeriod": "5m"},
    "windows": {"night": NIGHT},
}
OWN_EXPRESSION = {"name": "cache", "readyExpr": "dep.metadata.name == 'cache'"}


def objects(ns):
    """What users wrote, and under which field manager."""
    window = {names.WINDOW_LABEL: "night"}
    return [
        (samples.kustomization(f"{ns}/shop", "db", OWN_EXPRESSION), FLUX),
        (samples.kustomization(f"{ns}/own", "db", annotations={names.DEPENDENCY_MODE: "once"}), FLUX),
        (samples.kustomization(f"{ns}/same-as-ours", retryInterval="1m"), FLUX),
        (samples.kustomization(f"{ns}/shared", "db"), FLUX),
        (samples.kustomization(f"{ns}/woken"), FLUX),
        (samples.helm_release(f"{ns}/login", "prereqs"), FLUX),
        (samples.dashboard(f"{ns}/fast", resyncPeriod="30s"), FLUX),
        (samples.dashboard(f"{ns}/slow", resyncPeriod="1h"), FLUX),
        (samples.provider(f"{ns}/windowed", labels=window), FLUX),
        (samples.provider(f"{ns}/scheduled", labels=window, schedule=NIGHT), FLUX),
    ]
