"""Small things for real Flux to deliver. With no kubelet they are all ConfigMaps."""

from collections.abc import Iterable, Mapping
from graphlib import TopologicalSorter
from typing import Any

from webhook.model.kube.raw import Json
from webhook.sandbox import samples
from webhook.sandbox.flux import Flux

CHAIN: dict[str, list[str]] = {
    "bootstrap": [],
    "controllers": ["bootstrap"],
    "databases": ["controllers"],
    "post-config": ["databases"],
    "apps": ["post-config"],
}

_TEMPLATE = """\
{{- if .Values.broken }}{{ fail "the values say broken" }}{{ end }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-release
data:
  greeting: {{ .Values.greeting | default "hello" | quote }}
"""


def config_map(ref: str, data: Mapping[str, str] | None = None, **marks: Json) -> Json:
    return samples.sample("v1", "ConfigMap", ref, data=dict(data or {}), **marks)


def layers(namespace: str, names: Iterable[str], version: object) -> dict[str, Json]:
    """Files for a commit that changes every layer: a folder each, with one ConfigMap in it."""
    return {
        f"{name}/config.yaml": config_map(f"{namespace}/{name}", {"version": str(version)}) for name in names
    }


def install_graph(flux: Flux, namespace: str, graph: Mapping[str, list[str]], **spec: Any) -> None:
    """A Kustomization for each layer, all on the repository `fleet`, and all ready when this returns.

    They are made a level at a time, so that stock Flux has nothing to sleep on.
    """
    api = flux.sandbox.api
    api.apply(samples.namespace(namespace)).checked()
    revision = flux.commit(f"{namespace}/fleet", layers(namespace, graph, 0))
    order = TopologicalSorter(graph)
    order.prepare()
    while level := order.get_ready():
        for name in level:
            layer = samples.kustomization(
                f"{namespace}/{name}", *graph[name], path=name, interval="1h", **spec
            )
            api.apply(layer).checked()
        flux.wait_applied(revision, *(f"{namespace}/{name}" for name in level))
        order.done(*level)


def chart(folder: str = "chart") -> dict[str, str]:
    """A chart that makes the ConfigMap RELEASE-release, and fails if the value `broken` is set."""
    return {
        f"{folder}/Chart.yaml": "apiVersion: v2\nname: sample\nversion: 1.0.0\n",
        f"{folder}/templates/config.yaml": _TEMPLATE,
    }


def release(ref: str, *dependencies: str | Json, **spec: Any) -> Json:
    """A HelmRelease of `chart()`, from the repository `fleet` in its namespace."""
    template = {"spec": {"chart": "chart", "sourceRef": {"kind": "GitRepository", "name": "fleet"}}}
    return samples.helm_release(ref, *dependencies, **{"chart": template, "interval": "1h", **spec})
