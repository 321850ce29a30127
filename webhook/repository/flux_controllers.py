"""The controllers that an object runs: a Deployment, a FluxInstance, or patches to Flux's manifests."""

import re
from collections.abc import Iterator

from webhook.model.controllers import FluxController
from webhook.model.kube.raw import Json, dig, entries, mapping, text

INSTANCE_FIELDS = (("spec",), ("instance",), ("spec", "values", "instance"))
"""Where Flux Operator's settings stand: in a FluxInstance, or in the values of its chart."""

_PROGRAMS = ("kustomize-controller", "helm-controller", "source-controller")
IMAGE_OF_CONTROLLER = re.compile(rf"/({'|'.join(_PROGRAMS)})[:@]")
_LOCK_FLAG, _SELECTOR_FLAG = "--no-cross-namespace-refs", "--watch-label-selector"
_LOCK = re.compile(rf"^[^#\n]*{_LOCK_FLAG}(?:=(\S*))?", re.MULTILINE)
_SELECTOR = re.compile(rf"^{_SELECTOR_FLAG}[=\n](.*)", re.MULTILINE)
_SHARD_KEY = "sharding.fluxcd.io/key"


def controllers_in(obj: Json) -> Iterator[tuple[str, FluxController]]:
    """Each with the name of its Deployment."""
    if text(obj, "kind") == "Deployment":
        for container in entries(obj, "spec", "template", "spec", "containers"):
            if image := IMAGE_OF_CONTROLLER.search(text(container, "image")):
                listed = container.get("args")
                args = "\n".join(map(str, listed)) if isinstance(listed, list) else ""
                selector = ["", *_SELECTOR.findall(args)][-1]
                yield text(obj, "metadata", "name"), FluxController(image[1], selector, _locks(args, False))
    for settings in (mapping(obj, *field) for field in INSTANCE_FIELDS):
        if "distribution" in settings or "sync" in settings:
            yield from _made_by_operator(settings)
    for program in _PROGRAMS:
        if _locks(_patches_for(program, entries(obj, "spec", "patches")), False):
            yield program, FluxController(program, locked=True)


def _made_by_operator(instance: Json) -> Iterator[tuple[str, FluxController]]:
    key, shards = text(instance, "sharding", "key") or _SHARD_KEY, dig(instance, "sharding", "shards")
    patches = entries(instance, "kustomize", "patches")
    if not isinstance(shards, list) or any(_SELECTOR_FLAG in text(item, "patch") for item in patches):
        shards = []
    for program in _PROGRAMS:
        locked = _locks(_patches_for(program, patches), dig(instance, "cluster", "multitenant") is True)
        yield program, FluxController(program, f"!{key}" if shards else "", locked)
        # Whether the lock reaches a shard depends on how a patch names its targets.
        yield from ((f"{program}-{shard}", FluxController(program, f"{key}={shard}")) for shard in shards)


def _patches_for(program: str, patches: list[Json]) -> str:
    return "\n".join(text(item, "patch") for item in patches if program in text(item, "target", "name"))


def _locks(args: str, default: bool) -> bool:
    """The last mention of the flag decides."""
    values = _LOCK.findall(args)
    return values[-1].strip("\"',]}").lower() in ("", "true", "t", "1") if values else default
