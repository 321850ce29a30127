"""The controllers that an object runs: a Deployment, a FluxInstance, or patches to Flux's manifests."""

import re
from collections.abc import Iterator

from webhook.model.controllers import SHARD, FluxController
from webhook.model.kube.raw import Json, dig, entries, mapping, text

INSTANCE_FIELDS = (("spec",), ("instance",), ("spec", "values", "instance"))
"""Where Flux Operator's settings stand: in a FluxInstance, or in the values of its chart."""

_PROGRAMS = ("kustomize-controller", "helm-controller", "source-controller")
IMAGE_OF_CONTROLLER = re.compile(rf"/({'|'.join(_PROGRAMS)})[:@]")
_LOCK_FLAG, _SELECTOR_FLAG = "--no-cross-namespace-refs", "--watch-label-selector"
_LOCK = re.compile(rf"^[^#\n]*{_LOCK_FLAG}(?:=(\S*))?", re.MULTILINE)
_SELECTOR = re.compile(rf"^{_SELECTOR_FLAG}[=\n](.*)", re.MULTILINE)
_ACCOUNT = re.compile(r"^[^#\n]*--default-service-account=([\w.-]*)", re.MULTILINE)


def controllers_in(obj: Json) -> Iterator[tuple[str, FluxController]]:
    """Each with the name of its Deployment."""
    if text(obj, "kind") == "Deployment":
        for container in entries(obj, "spec", "template", "spec", "containers"):
            if image := IMAGE_OF_CONTROLLER.search(text(container, "image")):
                listed = container.get("args")
                args = "\n".join(map(str, listed)) if isinstance(listed, list) else ""
                selector = ["", *_SELECTOR.findall(args)][-1]
                controller = FluxController(image[1], selector, _locks(args, False), _account(args, ""))
                yield text(obj, "metadata", "name"), controller
    for settings in (mapping(obj, *field) for field in INSTANCE_FIELDS):
        if "distribution" in settings or "sync" in settings:
            yield from _made_by_operator(settings)
    for program in _PROGRAMS:
        if _locks(args := _patches_for(program, entries(obj, "spec", "patches")), False):
            yield program, FluxController(program, locked=True, account=_account(args, ""))


def _made_by_operator(instance: Json) -> Iterator[tuple[str, FluxController]]:
    key, shards = text(instance, "sharding", "key") or SHARD, dig(instance, "sharding", "shards")
    patches = entries(instance, "kustomize", "patches")
    if not isinstance(shards, list) or any(_SELECTOR_FLAG in text(item, "patch") for item in patches):
        shards = []
    has_tenants = dig(instance, "cluster", "multitenant") is True
    account = (text(instance, "cluster", "tenantDefaultServiceAccount") or "default") if has_tenants else ""
    for program in _PROGRAMS:
        args, selector = _patches_for(program, patches), f"!{key}" if shards else ""
        yield program, FluxController(program, selector, _locks(args, has_tenants), _account(args, account))
        # Whether the lock reaches a shard depends on how a patch names its targets.
        yield from ((f"{program}-{shard}", FluxController(program, f"{key}={shard}")) for shard in shards)


def _patches_for(program: str, patches: list[Json]) -> str:
    return "\n".join(text(item, "patch") for item in patches if program in text(item, "target", "name"))


def _account(args: str, default: str) -> str:
    return str([default, *_ACCOUNT.findall(args)][-1])


def _locks(args: str, default: bool) -> bool:
    """The last mention of the flag decides."""
    values = _LOCK.findall(args)
    return values[-1].strip("\"',]}").lower() in ("", "true", "t", "1") if values else default
