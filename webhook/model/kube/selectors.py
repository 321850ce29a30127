"""Kubernetes' label selectors."""

from collections.abc import Mapping
from typing import Any

from webhook.model.kube.raw import Json, entries, mapping, text


def selects(selector: Json, labels: Json) -> bool:
    """An empty selector selects everything, and one with an unknown operator nothing."""
    return has_labels(mapping(selector, "matchLabels"), labels) and all(
        _meets(expression, labels) for expression in entries(selector, "matchExpressions")
    )


def has_labels(wanted: Mapping[str, Any], labels: Mapping[str, Any]) -> bool:
    return all(labels.get(key) == value for key, value in wanted.items())


def _meets(expression: Json, labels: Json) -> bool:
    key, values = text(expression, "key"), expression.get("values")
    listed = key in labels and isinstance(values, list) and labels[key] in values
    outcomes = {"In": listed, "NotIn": not listed, "Exists": key in labels, "DoesNotExist": key not in labels}
    return outcomes.get(text(expression, "operator"), False)
