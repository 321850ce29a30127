"""The rendered differences of a step, without Secrets' data, Helm values or dashboards."""

import base64
import difflib
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import yaml

from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.model.kinds import SECRET
from webhook.model.kube.raw import Json, entries, mapping, name_of, text
from webhook.repository.contents import Cluster
from webhook.repository.plan.content import whole_object
from webhook.repository.plan.state import Placed
from webhook.repository.plan.steps import CommitPlan, PlanAction, PlanStep
from webhook.repository.render.kustomization import without_credentials
from webhook.repository.render.variables import may_become

HIDDEN, HIDDEN_CHANGED = "(hidden)", "(hidden, changed)"

# Wherever they stand. What a patch, a template or a variable does is shown on the objects that it reaches.
_HIDDEN_FIELDS = {
    *("stringData", "encryptedData", "binaryData", "secureJsonData", "sops"),
    *("values", "valuesContent", "valuesInline", "valuesObject", "helmValues"),
    *("patch", "patchesStrategicMerge", "patchesJson6902", "substitute", "literals"),
    *("resourcesTemplate", "defaultValues", "json", "gzipJson", "jsonnet", "jsonnetLib", "panels"),
    "kubectl.kubernetes.io/last-applied-configuration",
}
_HIDDEN_IN = {
    "ResourceSet": {"resources", "inputs"},
    "GrafanaManifest": {"template"},
    "HelmChart": {"set"},
    "Application": {"parameters"},
    "Release": {"set"},
}
# A value that is misspelt or badly indented lands in a field that these kinds do not have.
_SHOWN_OF_SECRET = "apiVersion kind metadata type immutable"
_SHOWN_OF_RELEASE = """chart chartRef interval kubeConfig suspend releaseName targetNamespace storageNamespace
    dependsOn timeout maxHistory serviceAccountName persistentClient driftDetection install upgrade test
    rollback uninstall valuesFrom commonMetadata postRenderers postRenderStrategy waitStrategy
    healthCheckExprs"""
_SHOWN_BY_KEY = ("data", "stringData", "encryptedData", "binaryData", "substitute")
_SHOWN_OF_DASHBOARD = {
    "instanceSelector",
    "folder",
    "folderRef",
    "resyncPeriod",
    "uid",
    "url",
    "configMapRef",
}
# Text that is itself JSON or YAML can hold any of those.
_DOCUMENT = re.compile(
    r"""^\s*[{\[]\s*[{\["']|^\s*\{\s*[\w./-]+:|^[ \t-]*["']?[\w./-]+["']?:(?:\s|$)""", re.MULTILINE
)
_DOCUMENT_NAME = re.compile(r"values|dashboard|\.(?:ya?ml|json|jsonnet|libsonnet)$", re.IGNORECASE)
_NAME_HASH = re.compile(r"-[a-z0-9]{10}$")
_KEY = re.compile(r"[\w.-]+")
_DEEPEST = 40
_SHORTEST_SOUGHT = 6
_Dumper = yaml.CSafeDumper if yaml.__with_libyaml__ else yaml.SafeDumper

_Path = tuple[str | int, ...]


class Differ:
    def __init__(self, clusters: Iterable[Cluster], given: Iterable[str]) -> None:
        """`clusters` are those of both sides. `given` has the values of `--set`, which may be secret."""
        self._inputs: set[str] = set()
        """The ConfigMaps that feed Helm values, variables or dashboards."""
        self._given = set(filter(None, given))
        secrets = set(self._given)
        for cluster in clusters:
            rendered = (item for delivery in cluster.deliveries.values() for item in delivery.objects)
            for manifest in (*rendered, *cluster.manifests.values()):
                self._inputs.update(_NAME_HASH.sub("", name) for name in _inputs_of(manifest.object))
                secrets.update(_values_of(manifest.object) if manifest.kind == SECRET else ())
        self._unnamed_inputs = [name for name in self._inputs if "${" in name]
        self._whole = secrets - {""}
        self._secrets: dict[str, list[str]] = {}
        """By their first letters."""
        for secret in secrets:
            if len(secret) >= _SHORTEST_SOUGHT:
                self._secrets.setdefault(secret[:_SHORTEST_SOUGHT], []).append(secret)

    def add_to(self, plan: CommitPlan) -> None:
        for steps in (plan.steps, plan.later):
            steps[:] = [step._replace(diff=self._lines(step)) for step in steps]

    def _lines(self, step: PlanStep) -> tuple[str, ...]:
        """A unified diff with no header. An object that takes a deleted one's place has its own step."""
        if step.action is PlanAction.ORPHAN:
            return ()
        hidden: dict[_Path, Any] = {}
        old = self._yaml(step.old, hidden, None)
        new = self._yaml(None if step.action is PlanAction.DELETE else step.new, {}, hidden if old else None)
        return tuple(difflib.unified_diff(old, new, lineterm=""))[2:]

    def _yaml(
        self, item: Placed | None, hidden: dict[_Path, Any], earlier: dict[_Path, Any] | None
    ) -> list[str]:
        if item is None:
            return []

        def hide(value: Any, path: _Path) -> str:
            hidden[path] = value
            return HIDDEN if earlier is None or earlier.get(path, value) == value else HIDDEN_CHANGED

        def shown(value: Any, path: _Path, kind: str, name: str) -> Any:
            if len(path) > _DEEPEST or self._is_hidden(value, path, kind, name):
                if isinstance(value, dict) and path[-1] in _SHOWN_BY_KEY and _has_plain_keys(value):
                    return {key: hide(held, (*path, key)) for key, held in value.items()}
                return hide(value, path)
            if isinstance(value, dict):
                if not path or "apiVersion" in value or "metadata" in value:
                    kind, name = text(value, "kind") or kind, text(value, "metadata", "name") or name
                return {key: shown(held, (*path, key), kind, name) for key, held in value.items()}
            if isinstance(value, list):
                return [shown(held, (*path, index), kind, name) for index, held in enumerate(value)]
            if path[0] in ("apiVersion", "kind") or path in (("metadata", "name"), ("metadata", "namespace")):
                return value
            if value in self._whole or self._holds_secret(str(value)):
                return hide(value, path)
            return without_credentials(value) if isinstance(value, str) else value

        safe = shown(whole_object(item), (), "", "")
        return yaml.dump(safe, Dumper=_Dumper, allow_unicode=True, width=10**6).splitlines()

    def _holds_secret(self, value: str) -> bool:
        return value in self._given or any(
            value.startswith(secret, start)
            for start in range(len(value) - _SHORTEST_SOUGHT + 1)
            for secret in self._secrets.get(value[start : start + _SHORTEST_SOUGHT], ())
        )

    def _is_input(self, name: str) -> bool:
        return any(
            known in self._inputs or any(may_become(written, known) for written in self._unnamed_inputs)
            for known in (name, _NAME_HASH.sub("", name))
        )

    def _is_hidden(self, value: Any, path: _Path, kind: str, name: str) -> bool:
        field, above = path[-1] if path else "", path[-2] if len(path) > 1 else ""
        if field == "values" and "matchExpressions" in path[-3:-2]:
            return False
        if field in _HIDDEN_FIELDS or field in _HIDDEN_IN.get(kind, ()):
            return True
        if (above, field) == ("helm", "parameters"):  # Argo CD's way to set values
            return True
        if kind == SECRET.name and len(path) == 1:
            return field not in _SHOWN_OF_SECRET.split()
        if kind == HELM_RELEASE.name and path[:-1] in ((), ("spec",)) and path:
            return field not in (
                _SHOWN_OF_RELEASE.split() if above else ("apiVersion", "kind", "metadata", "spec")
            )
        if field == "data" and isinstance(value, dict):
            return kind != "ConfigMap" or self._is_input(name) or bool(_DOCUMENT_NAME.search(name))
        if above == "spec" and ("Dashboard" in kind or "Panel" in kind):
            return field not in _SHOWN_OF_DASHBOARD
        if above == "data" and _DOCUMENT_NAME.search(str(field)):
            return True
        is_prose = field == "description" and kind == "CustomResourceDefinition"
        return isinstance(value, str) and not is_prose and bool(_DOCUMENT.search(value))


def _has_plain_keys(data: Json) -> bool:
    """A missing space, or a value of several lines in an env file, turns a part of the value into a key."""
    return all(_KEY.fullmatch(key) and value not in ("", None) for key, value in data.items())


def _inputs_of(obj: Json) -> Iterator[str]:
    spec = mapping(obj, "spec")
    references = (
        *entries(spec, "valuesFrom"),
        *entries(spec, "postBuild", "substituteFrom"),
        spec.get("configMapRef"),
    )
    yield from filter(None, (text(item, "name") for item in references))
    if original := text(obj, "metadata", "annotations", "fluxcd.controlplane.io/copyFrom"):
        yield name_of(original)


def _values_of(secret: Json) -> Iterator[str]:
    """kustomize can copy a Secret's values into any other object."""
    yield from (str(value).strip() for value in mapping(secret, "stringData").values())
    for value in map(str, mapping(secret, "data").values()):
        yield value
        with suppress(ValueError):
            yield base64.b64decode(value).decode().strip()
