"""Small things for real Flux to deliver. With no kubelet they are all ConfigMaps."""

from typing import Any

from webhook.model.kube.raw import Json
from webhook.sandbox import samples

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
