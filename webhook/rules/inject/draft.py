"""An object being mutated, with the record that tells our values in it from the user's."""

from typing import Any

from webhook.model import names
from webhook.model.kube.jsontext import parse_json_object
from webhook.model.kube.raw import Json, annotations_of, dig, entries, mapping, text
from webhook.model.stored.injected import InjectedRecord

# The API server rejects an object whose annotations, keys and values together, are larger.
_ANNOTATIONS_LIMIT = 256 * 1024
_LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
# The API server credits `before-first-apply` with whatever it finds unowned, our values included.
_NOT_USERS = (names.FIELD_MANAGER, "before-first-apply")


def _is_users(entry: Json) -> bool:
    """Whether a managedFields entry stands for values that someone chose.

    A writer that brings our record along with our values has only copied them. A restore does that, and so
    does Helm's drift correction, which writes back what our hook gave its dry run. What a server-side apply
    declares is the user's in any case.
    """
    has_record = dig(entry, "fieldsV1", "f:metadata", "f:annotations", f"f:{names.INJECTED}") is not None
    copied = has_record and entry.get("operation") == "Update"
    return not copied and entry.get("manager") not in _NOT_USERS


class Draft:
    """Rules edit `annotations`, the top level of `spec`, and `record`. The request's object never changes."""

    def __init__(self, obj: Json) -> None:
        self.original = obj
        self.annotations = dict(annotations_of(obj))
        self.spec = dict(mapping(obj, "spec"))
        self.arrived = InjectedRecord.of(self.annotations)
        self.record = self.arrived.copy()

    def user_owns(self, *path: str, value: object = None) -> bool:
        """Whether the request shows that the user wrote this field, and if `value` is given, that value."""
        fields = [f"f:{step}" for step in path]
        for entry in entries(self.original, "metadata", "managedFields"):
            if dig(entry, "fieldsV1", *fields) is not None and _is_users(entry):
                return True
        # Client-side apply takes no ownership of a value that was already there, but it keeps the file.
        applied = text(self.annotations, _LAST_APPLIED)
        in_file = dig(parse_json_object(applied), *path) if f'"{path[-1]}"' in applied else None
        return in_file is not None and value in (None, in_file)

    def default_annotation(self, name: str, value: str | None) -> None:
        """Set an annotation, or with None take ours out, unless the user has set it."""
        self._default(self.annotations, ("metadata", "annotations", name), value)

    def default_field(self, name: str, value: str | None) -> None:
        self._default(self.spec, ("spec", name), value)

    def remember(self, key: str, value: Any) -> None:
        """Set the record by a stored key, or with an empty value take the key out."""
        self.record.set(key, value)
        if not value:
            self.record.unknown.pop(key, None)

    def _default(self, holder: Json, path: tuple[str, ...], value: str | None) -> None:
        name = path[-1]
        key = name.rpartition("/")[2]
        current = holder.get(name)
        is_recorded = current == (self.arrived.get(key) or None)
        if current is not None and (not is_recorded or self.user_owns(*path, value=current)):
            value = None
        elif value is not None:
            holder[name] = value
        elif current is not None:
            del holder[name]
        self.remember(key, value)

    def finish(self) -> Json:
        """The mutated object, which shares all that is unchanged. It is the original if nothing changed."""
        obj = self.original
        if self.record != self.arrived:
            self.annotations.pop(names.INJECTED, None)
            if encoded := self.record.encode():
                self.annotations[names.INJECTED] = encoded
        # Values are compared by identity first, so large Helm values cost nothing here.
        same_annotations, same_spec = (
            self.annotations == annotations_of(obj),
            self.spec == mapping(obj, "spec"),
        )
        if (same_annotations and same_spec) or not self._stays_valid():
            return obj
        mutated = dict(obj)
        if not same_annotations:
            mutated["metadata"] = obj["metadata"] | {"annotations": self.annotations}
        if not same_spec:
            mutated["spec"] = self.spec
        return mutated

    def _stays_valid(self) -> bool:
        obj = self.original
        if not isinstance(obj.get("metadata"), dict) or not isinstance(obj.get("spec"), dict):
            return False
        if not isinstance(obj["metadata"].get("annotations"), dict | None):
            return False
        size = sum(len(f"{key}{value}".encode(errors="replace")) for key, value in self.annotations.items())
        return size <= _ANNOTATIONS_LIMIT
