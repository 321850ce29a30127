"""The annotation `fluxward.io/injected`, which tells the values that fluxward set from the user's.

It holds a JSON object. Keys are only ever added to the format, and a release carries along those that it
does not know. Anyone can edit an annotation, so a value of the wrong type reads as absent.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from webhook.model import names
from webhook.model.kube.jsontext import parse_json_object
from webhook.model.kube.raw import Json, entries, text


class RaisedPeriod(NamedTuple):
    original: str
    """The user's value."""
    raised: str


@dataclass(slots=True)
class InjectedRecord:
    """To add a key, add a field here and a line to `_KEYS`. An empty field is not stored."""

    dependency_mode: str = ""
    """This and the next three are the value that we set."""
    requeue_after: str = ""
    status_heartbeat: str = ""
    retry_interval: str = ""
    ready_exprs: tuple[str, ...] = ()
    """Digests of the expressions that we put in `spec.dependsOn`."""
    own_ready_exprs: tuple[str, ...] = ()
    """Dependencies whose expression is the user's, although it equals one of ours."""
    resync_period: RaisedPeriod | None = None
    schedule: str = ""
    """The digest of the `spec.schedule` that we set."""
    blank_schedule: bool = False
    """That schedule took the place of one with only blank crons."""
    awaits_export: bool = False
    """We keep the provider's schedule back until it has exported its inputs once."""
    force_at: str = ""
    """The value that we gave `reconcile.fluxcd.io/forceAt`."""
    owners: tuple[Json, ...] = ()
    """The field managers to which `fluxward uninstall` has yet to give a field back."""
    unknown: Json = field(default_factory=dict)

    @classmethod
    def of(cls, annotations: Json) -> Self:
        record = cls()
        for key, value in parse_json_object(text(annotations, names.INJECTED)).items():
            record.set(key, value)
        return record

    def get(self, key: str) -> Any:
        """The value under a stored key."""
        return getattr(self, _KEYS[key][0]) if key in _KEYS else self.unknown.get(key)

    def set(self, key: str, value: Any) -> None:
        """Take a value as it is stored. None empties a known key."""
        if key in _KEYS:
            name, read = _KEYS[key]
            setattr(self, name, read(value))
        else:
            self.unknown[key] = value

    def copy(self) -> Self:
        return replace(self, unknown=dict(self.unknown))

    def as_json(self) -> Json:
        known = {key: _stored(value) for key, (name, _) in _KEYS.items() if (value := getattr(self, name))}
        return self.unknown | known

    def encode(self) -> str:
        """The annotation's value, which is empty if there is nothing to record."""
        stored = self.as_json()
        return json.dumps(stored, sort_keys=True, separators=(",", ":")) if stored else ""


def _strings(value: Any) -> tuple[str, ...]:
    return tuple(item for item in value if isinstance(item, str)) if isinstance(value, list) else ()


def _raised_period(value: Any) -> RaisedPeriod | None:
    period = RaisedPeriod(text(value, "from"), text(value, "to"))
    return period if all(period) else None


def _stored(value: Any) -> Any:
    if isinstance(value, RaisedPeriod):
        return {"from": value.original, "to": value.raised}
    return list(value) if isinstance(value, tuple) else value


# Each stored key, with its field and the reader of its value.
_KEYS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "dependency-mode": ("dependency_mode", text),
    "requeue-after": ("requeue_after", text),
    "status-heartbeat": ("status_heartbeat", text),
    "retryInterval": ("retry_interval", text),
    "readyExpr": ("ready_exprs", _strings),
    "ownReadyExpr": ("own_ready_exprs", _strings),
    "resyncPeriod": ("resync_period", _raised_period),
    "schedule": ("schedule", text),
    "blankSchedule": ("blank_schedule", lambda value: value is True),
    "awaitsExport": ("awaits_export", lambda value: value is True),
    "forceAt": ("force_at", text),
    "owners": ("owners", lambda value: tuple(entries(value))),
}
