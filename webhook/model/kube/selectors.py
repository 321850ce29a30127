"""Kubernetes' label selectors."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from webhook.model.kube.raw import Json, entries, mapping, text

_TERM = re.compile(r"(!?)\s*([\w./-]+)\s*(?:(!=|==?)\s*([\w.-]*)|(in|notin)\s*\(([^)]*)\))?")


@lru_cache(maxsize=256)
def parse_selector(written: str) -> Json:
    """From the form that flags take, such as `!shard,tier in (a, b)`."""
    expressions = []
    for negated, key, sign, value, word, listed in _TERM.findall(written):
        if sign or word:
            operator = "NotIn" if sign == "!=" or word == "notin" else "In"
        else:
            operator = "DoesNotExist" if negated else "Exists"
        values = [item.strip() for item in (listed or value).split(",")]
        expressions.append({"key": key, "operator": operator, "values": values})
    return {"matchExpressions": expressions}


def format_selector(selector: Json) -> str:
    """The form that a list takes."""
    forms = {"In": "{} in ({})", "NotIn": "{} notin ({})", "Exists": "{}", "DoesNotExist": "!{}"}
    terms = [f"{key}={value}" for key, value in mapping(selector, "matchLabels").items()]
    for item in entries(selector, "matchExpressions"):
        form = forms.get(text(item, "operator"), "{}")
        terms.append(form.format(text(item, "key"), ",".join(map(str, item.get("values") or ()))))
    return ",".join(terms)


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
