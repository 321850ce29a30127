"""The JSON patch with which a mutating hook answers."""

from typing import Any

import jsonpatch

from webhook.model.kube.raw import Json


def patch_between(before: Json, after: Json) -> list[Any] | None:
    return None if after is before else list(jsonpatch.make_patch(*_differing(before, after)).patch)


def _differing(before: Json, after: Json) -> tuple[Json, Json]:
    """Both objects without what they share. Rules copy only what they change, so that is quick."""
    old = {key: value for key, value in before.items() if after.get(key, ...) is not value}
    new = {key: value for key, value in after.items() if before.get(key, ...) is not value}
    for key in old.keys() & new.keys():
        if isinstance(old[key], dict) and isinstance(new[key], dict):
            old[key], new[key] = _differing(old[key], new[key])
    return old, new
