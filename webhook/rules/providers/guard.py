"""The guard: a `dependsOn` entry that makes a ResourceSet wait for its provider's first export.

A new provider has no inputs, and a set with no inputs prunes all that it applied. A mutation may not look at
other objects, so every provider that a set names gets a guard, whether it has a window or not.
"""

from typing import Any

from webhook.kinds.resourceset import GUARD_EXPR, PROVIDER
from webhook.model.kube.raw import Json, entries, text
from webhook.model.objects import FluxObject
from webhook.model.stored.policy import PolicySpec
from webhook.rules.inject.draft import Draft


def wants_guards(policy: PolicySpec) -> bool:
    return bool(policy.windows) and not policy.audit_only


def set_guards(draft: Draft, *, wanted: bool) -> None:
    """Ours come last, so that the user's entries keep their places."""
    arrived = draft.spec.get("dependsOn")
    if not isinstance(arrived, list | None):
        return
    own = [entry for entry in arrived or [] if text(entry, "readyExpr") != GUARD_EXPR]
    namespace = text(draft.original, "metadata", "namespace")
    names = named_providers(draft.original) if wanted else []
    listed = own + [
        _guard(namespace, name)
        for name in names
        if not any(_has_expression_for(entry, namespace, name) for entry in own)
    ]
    if listed:
        draft.spec["dependsOn"] = listed
    elif arrived:
        del draft.spec["dependsOn"]


def named_providers(obj: Json) -> list[str]:
    return list({name: None for entry in entries(obj, "spec", "inputsFrom") if (name := text(entry, "name"))})


def missing_guards(reader: FluxObject) -> set[str]:
    """The providers for which `set_guards` would add an entry to a stored set."""
    needs = [need for need in reader.requirements if need.target.kind == PROVIDER.name]
    named = {need.target.ref for need in needs if "inputsFrom" in need.field}
    return named - {need.target.ref for need in needs if need.ready_expr}


def _guard(namespace: str, name: str) -> Json:
    return {
        "apiVersion": f"{PROVIDER.group}/v1",
        "kind": PROVIDER.name,
        "name": name,
        "namespace": namespace,
        "ready": True,
        "readyExpr": GUARD_EXPR,
    }


def _has_expression_for(entry: Any, namespace: str, name: str) -> bool:
    """The user's own wins. A plain `ready: true` is no guard: a provider that is shut and empty is Ready."""
    named = [text(entry, key) for key in ("kind", "namespace", "name")] == [PROVIDER.name, namespace, name]
    return named and entry.get("ready") is True and bool(text(entry, "readyExpr"))
