"""Reading objects that no schema has checked yet.

A mutating hook sees an object before the API server validates it, so any field may have any type.
These readers give an empty value for a wrong type, and leave rejecting it to the API server.
"""

from typing import Any

Json = dict[str, Any]


def dig(value: Any, *path: str) -> Any:
    for key in path:
        if not isinstance(value, dict):
            return None
        value = value.get(key)
    return value


# These two repeat dig's loop to save a call: a review makes dozens.
def mapping(value: Any, *path: str) -> Json:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def text(value: Any, *path: str) -> str:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, str) else ""


def integer(value: Any, *path: str) -> int:
    found = dig(value, *path)
    return found if isinstance(found, int) else 0


def entries(value: Any, *path: str) -> list[Json]:
    """The objects in a list."""
    found = dig(value, *path)
    return [entry for entry in found if isinstance(entry, dict)] if isinstance(found, list) else []


def labels_of(obj: Json) -> Json:
    return mapping(obj, "metadata", "labels")


def annotations_of(obj: Json) -> Json:
    return mapping(obj, "metadata", "annotations")


def ref_of(obj: Json) -> str:
    """`namespace/name`, which is how objects are named throughout."""
    return f"{text(obj, 'metadata', 'namespace')}/{text(obj, 'metadata', 'name')}"


def namespace_of(ref: str) -> str:
    return ref.partition("/")[0]


def name_of(ref: str) -> str:
    return ref.partition("/")[2]


def version_of(obj: Json) -> int:
    """The resourceVersion as a number, or 0. Within one kind, a later write has a higher one."""
    version = text(obj, "metadata", "resourceVersion")
    return int(version) if version.isascii() and version.isdigit() and len(version) < 20 else 0


def is_terminating(obj: Json) -> bool:
    return bool(dig(obj, "metadata", "deletionTimestamp"))


def condition_of(status: Json, name: str) -> Json:
    return next((item for item in entries(status, "conditions") if item.get("type") == name), {})
