"""Small objects for the demo, the tests and the benchmarks."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from webhook.kinds.grafana import DASHBOARD, DATASOURCE
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.kinds.resourceset import PROVIDER, RESOURCE_SET
from webhook.model.kinds import POLICY, Kind
from webhook.model.kube.raw import Json, name_of, namespace_of


def sample(api_version: str, kind: str, ref: str, **fields: Any) -> Json:
    """`ref` is `namespace/name`, or `/name`. `labels` and `annotations` go into the metadata."""
    metadata = {"name": name_of(ref), "namespace": namespace_of(ref)}
    metadata |= {key: fields.pop(key, None) for key in ("labels", "annotations")}
    kept = {key: value for key, value in metadata.items() if value}
    return {"apiVersion": api_version, "kind": kind, "metadata": kept, **fields}


def namespace(name: str) -> Json:
    return sample("v1", "Namespace", f"/{name}")


def kustomization(ref: str, *dependencies: str | Json, **spec: Any) -> Json:
    """A dependency is `name`, `namespace/name` or a whole entry."""
    base = {"interval": "10m", "prune": True, "sourceRef": {"kind": "GitRepository", "name": "fleet"}}
    return _custom(KUSTOMIZATION, "v1", ref, base | _depends_on(dependencies) | spec)


def helm_release(ref: str, *dependencies: str | Json, **spec: Any) -> Json:
    base = {"interval": "10m"} if "chart" in spec else {"interval": "10m", "chartRef": _CHART}
    return _custom(HELM_RELEASE, "v2", ref, base | _depends_on(dependencies) | spec)


def dashboard(ref: str, size: int = 200, *, kind: Kind = DASHBOARD, **spec: Any) -> Json:
    """`size` is about how many bytes of dashboard JSON it holds."""
    panel = {
        "type": "timeseries",
        "title": "Requests",
        "targets": [{"expr": 'rate(requests{job="api"}[5m])'}],
    }
    panels = [panel | {"id": number} for number in range(size // (len(json.dumps(panel)) + 12))]
    base = {"instanceSelector": {}, "json": json.dumps({"title": name_of(ref), "panels": panels})}
    return _custom(kind, "v1beta1", ref, base | spec)


def datasource(ref: str, **spec: Any) -> Json:
    settings = {
        "name": name_of(ref),
        "type": "prometheus",
        "access": "proxy",
        "url": "http://metrics.invalid",
    }
    return _custom(DATASOURCE, "v1beta1", ref, {"instanceSelector": {}, "datasource": settings} | spec)


def config_map(ref: str, data: Mapping[str, str] | None = None, **marks: Json) -> Json:
    return sample("v1", "ConfigMap", ref, data=dict(data or {}), **marks)


def layers(namespace: str, names: Iterable[str], version: object) -> dict[str, Json]:
    """Files for a commit that changes every layer: a folder each, with one ConfigMap in it."""
    return {
        f"{name}/config.yaml": config_map(f"{namespace}/{name}", {"version": str(version)}) for name in names
    }


def provider(ref: str, **spec: Any) -> Json:
    return _custom(PROVIDER, "v1", ref, {"type": "Static"} | spec)


def resource_set(ref: str, **spec: Any) -> Json:
    return _custom(RESOURCE_SET, "v1", ref, spec)


def policy(**spec: Any) -> Json:
    return _custom(POLICY, "v1alpha1", "/default", spec)


_CHART = {"kind": "OCIRepository", "name": "chart"}


def _custom(kind: Kind, version: str, ref: str, spec: Json) -> Json:
    marks = {key: spec.pop(key, None) for key in ("labels", "annotations")}
    return sample(f"{kind.group}/{version}", kind.name, ref, spec=spec, **marks)


def _depends_on(dependencies: Iterable[str | Json]) -> Json:
    listed = [
        item
        if isinstance(item, dict)
        else dict(zip(("name", "namespace"), item.split("/")[::-1], strict=False))
        for item in dependencies
    ]
    return {"dependsOn": listed} if listed else {}
