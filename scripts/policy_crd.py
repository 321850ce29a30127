"""The FluxwardPolicy CRD, made from the model. `make manifests` writes it to manifests/base/crd.yaml."""

import json
from typing import Any

import yaml
from pydantic import BaseModel

from webhook.model.kinds import POLICY
from webhook.model.kube.raw import Json
from webhook.model.stored.policy import FluxwardPolicy, PolicySpec
from webhook.model.stored.policy_status import PolicyStatus

_KEPT = ("type", "enum", "minimum", "maximum", "required", "x-kubernetes-preserve-unknown-fields")


def crd() -> Json:
    schema = {
        "description": FluxwardPolicy.__doc__,
        "type": "object",
        "properties": {"spec": _schema_of(PolicySpec), "status": _schema_of(PolicyStatus)},
    }
    columns = [
        {"name": "Ready", "type": "string", "jsonPath": '.status.conditions[?(@.type=="Ready")].status'},
        {"name": "Findings", "type": "integer", "jsonPath": ".status.audit.total"},
        {"name": "Age", "type": "date", "jsonPath": ".metadata.creationTimestamp"},
    ]
    version = {
        "name": "v1alpha1",
        "served": True,
        "storage": True,
        "subresources": {"status": {}},
        "additionalPrinterColumns": columns,
        "schema": {"openAPIV3Schema": schema},
    }
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{POLICY.plural}.{POLICY.group}"},
        "spec": {
            "group": POLICY.group,
            "scope": "Cluster",
            "names": {"kind": POLICY.name, "plural": POLICY.plural, "singular": POLICY.name.lower()},
            "versions": [version],
        },
    }


def crd_yaml() -> str:
    header = "# Generated from webhook/model/stored/policy.py by `make manifests`. Do not edit.\n"
    return header + yaml.safe_dump(json.loads(json.dumps(crd())), sort_keys=False, width=110)


def _schema_of(model: type[BaseModel]) -> Json:
    schema = model.model_json_schema()
    return _structural(schema, schema["$defs"])


def _structural(schema: Json, definitions: Json) -> Json:
    """Kubernetes allows no references or unions. Defaults go into the description instead of the schema:
    the API server would fill them into every override, which then would override everything.
    """
    choices = [choice for choice in schema.get("anyOf", []) if choice != {"type": "null"}]
    schema = (choices[0] if choices else {}) | schema
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]] | schema
    result: Json = {key: schema[key] for key in _KEPT if key in schema}
    default: Any = schema.get("default")
    description = " ".join(schema.get("description", "").split())
    if default not in (None, []) and not isinstance(default, dict):
        description += f" Default: {json.dumps(default)}."
    if description:
        result = {"description": description.strip()} | result
    if result.get("type") == "object":
        result["nullable"] = True  # server-side apply leaves a null where it removes a section's last field
    if "properties" in schema:
        result["properties"] = {
            key: _structural(item, definitions) for key, item in schema["properties"].items()
        }
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict):
            result[key] = _structural(schema[key], definitions)
    return result


if __name__ == "__main__":
    print(crd_yaml(), end="")
