"""Reading what a failed run lacked out of the message that Flux wrote about it.

The words are the API server's and Flux's, and anyone who can write a chart can put text of their own among
them. So a message in which any name is not a possible Kubernetes name explains nothing.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

_LABEL = re.compile(r"[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?")
_SUBDOMAIN = re.compile(r"(?=.{1,253}$)[a-z0-9]+((-+|\.)[a-z0-9]+)*")
_KIND = re.compile(r"[A-Za-z][-A-Za-z0-9]{0,62}")
_VERB = re.compile(r"[a-z]{1,32}")
# Roles, and a few other kinds, may have capitals, colons and underscores in their names.
_OBJECT_NAME = re.compile(r"[A-Za-z0-9][-A-Za-z0-9_.:]{0,252}")
_USER = re.compile(r"[-A-Za-z0-9_.:@/]{1,340}")

_OWN_HOOKS = ".fluxward.io"
CANNOT_JUDGE = "fluxward cannot judge this write now"
"""In a denial that asks for a retry. It comes back to us inside Flux's message."""
# Our reason can quote an error that the API server gave us, which says nothing about the failed object.
_OWN_REASON = re.compile(f"(?<={CANNOT_JUDGE}).*?(?:Please retry|$)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class MissingKind:
    """The cluster did not serve a kind, most often for want of its CRD."""

    group: str
    kind: str
    version: str = ""
    """Empty if any version would do."""


@dataclass(frozen=True, slots=True)
class MissingNamespace:
    name: str


@dataclass(frozen=True, slots=True)
class MissingRight:
    user: str
    verb: str
    group: str
    resource: str
    """With its subresource, if any: `deployments/scale`."""
    namespace: str = ""
    name: str = ""


@dataclass(frozen=True, slots=True)
class UnhealthyObject:
    """It failed a health check. Flux does not say which API group it is in."""

    kind: str
    ref: str
    status: str = ""
    """As Flux saw it: `InProgress`, `Failed`, `NotFound`, `Terminating` or `Unknown`."""


@dataclass(frozen=True, slots=True)
class OwnRefusal:
    """One of fluxward's hooks did not answer, or answered that it could not judge. Never a real denial."""

    webhook: str
    answered: bool = False


@dataclass(frozen=True, slots=True)
class OwnDenial:
    """One of fluxward's rules denied a write. Another policy may allow it."""

    rule: str
    ref: str
    """The object that was denied."""
    window: str = ""
    """The window that the policy lacked, if that was the reason."""


@dataclass(frozen=True, slots=True)
class UnansweredWebhook:
    """Someone else's admission or conversion webhook could not be called."""

    webhook: str
    """A conversion webhook has no name, so it goes by its kind: `Widget.example.com`."""


FailureCause = (
    MissingKind
    | MissingNamespace
    | MissingRight
    | UnhealthyObject
    | OwnRefusal
    | OwnDenial
    | UnansweredWebhook
)


class _ImpossibleNameError(Exception):
    pass


def read_failure_causes(message: str) -> tuple[FailureCause, ...]:
    """Each cause that the message names, once. Empty for a failure that we cannot explain.

    Flux stops at the first object that it cannot apply, so more causes may lie behind these.
    """
    if CANNOT_JUDGE in message:
        message = _OWN_REASON.sub("", message)
    try:
        found = [
            cause
            for phrase, pattern, read in _READERS
            if phrase in message
            for match in pattern.finditer(message)
            for cause in read(match)
        ]
    except _ImpossibleNameError:
        return ()
    return tuple(dict.fromkeys(found))


def _checked(value: str | None, pattern: re.Pattern[str], *, optional: bool = False) -> str:
    if optional and not value:
        return ""
    if value is None or not pattern.fullmatch(value):
        raise _ImpossibleNameError
    return value


def _missing_kind(match: re.Match[str]) -> list[FailureCause]:
    group, version = match["api"], ""
    if match["by"] == "version":
        group, _, version = group.rpartition("/")
        _checked(version, _LABEL)
    return [MissingKind(_checked(group, _SUBDOMAIN, optional=True), _checked(match["kind"], _KIND), version)]


def _missing_namespace(match: re.Match[str]) -> list[FailureCause]:
    return [MissingNamespace(_checked(match["name"], _LABEL))]


def _missing_right(match: re.Match[str]) -> list[FailureCause]:
    resource, _, subresource = match["resource"].partition("/")
    _checked(resource, _LABEL)
    _checked(subresource, _LABEL, optional=True)
    right = MissingRight(
        user=_checked(match["user"], _USER),
        verb=_checked(match["verb"], _VERB),
        group=_checked(match["group"], _SUBDOMAIN, optional=True),
        resource=match["resource"],
        namespace=_checked(match["namespace"], _LABEL, optional=True),
        name=_checked(match["name"], _OBJECT_NAME, optional=True),
    )
    return [right]


def _unhealthy_objects(match: re.Match[str]) -> list[FailureCause]:
    found: list[FailureCause] = []
    entries = list(_HEALTH_ENTRY.finditer(match["entries"]))
    if len(entries) < match["entries"].count(" status: '"):
        raise _ImpossibleNameError
    for entry in entries:
        kind, _, rest = (entry["object"] or entry["unread"]).partition("/")
        namespace, _, name = rest.rpartition("/")
        ref = f"{_checked(namespace, _LABEL, optional=True)}/{_checked(name, _OBJECT_NAME)}"
        found.append(UnhealthyObject(_checked(kind, _KIND), ref, entry["status"] or "Unknown"))
    return found


def _uncalled_webhook(match: re.Match[str]) -> list[FailureCause]:
    name = _checked(match["name"], _SUBDOMAIN)
    return [OwnRefusal(name) if name.endswith(_OWN_HOOKS) else UnansweredWebhook(name)]


def _uncalled_conversion(match: re.Match[str]) -> list[FailureCause]:
    return [UnansweredWebhook(f"{_checked(match['kind'], _KIND)}.{_checked(match['group'], _SUBDOMAIN)}")]


def _cannot_judge(match: re.Match[str]) -> list[FailureCause]:
    name = _checked(match["name"], _SUBDOMAIN)
    return [OwnRefusal(name, answered=True)] if name.endswith(_OWN_HOOKS) else []


def _denied(match: re.Match[str]) -> list[FailureCause]:
    if not (match["rule"] and match["name"].endswith(_OWN_HOOKS)):
        return []
    namespace, _, name = match["ref"].rpartition("/")
    ref = f"{_checked(namespace, _LABEL, optional=True)}/{_checked(name, _OBJECT_NAME)}"
    lacked = _NO_WINDOW.match(match["detail"])
    return [OwnDenial(match["rule"], ref, lacked[1] if lacked else "")]


def _quoted(name: str) -> str:
    """Bounded, so that reading a message takes time in proportion to its length."""
    return f'"(?P<{name}>[^"]{{0,400}})"'


# An entry may be followed by an error, which is free text.
_HEALTH_ENTRY = re.compile(
    r"(?:^|, )(?:(?P<object>[^,]{1,400}?) status: '(?P<status>[A-Za-z]{1,20})'"
    r"|can't determine status for (?P<unread>[^,\]]{1,400}))"
)

_NO_WINDOW = re.compile(r'label \S{1,40} this cluster has no window "([-\w.]{1,63})"')

_READERS: tuple[tuple[str, re.Pattern[str], Callable[[re.Match[str]], list[FailureCause]]], ...] = (
    (
        "no matches for kind",
        re.compile(f"no matches for kind {_quoted('kind')} in (?P<by>version|group) {_quoted('api')}"),
        _missing_kind,
    ),
    ("not found", re.compile(f"namespaces {_quoted('name')} not found"), _missing_namespace),
    (
        "is forbidden: User",
        re.compile(
            f"(?:{_quoted('name')}|[a-z0-9]) is forbidden: User {_quoted('user')} "
            f"cannot (?P<verb>\\S{{1,40}}) resource {_quoted('resource')} in API group {_quoted('group')} "
            f"(?:in the namespace {_quoted('namespace')}|at the cluster scope)"
        ),
        _missing_right,
    ),
    (
        ": [",
        re.compile(r"(?:timeout waiting for|failed early due to stalled resources): \[(?P<entries>.*)"),
        _unhealthy_objects,
    ),
    ("failed calling webhook", re.compile(f"failed calling webhook {_quoted('name')}"), _uncalled_webhook),
    (
        "conversion webhook for",
        re.compile(
            r'conversion webhook for (?P<group>\S{1,400})/\w+, Kind=(?P<kind>\S{1,400}) failed: Post "'
        ),
        _uncalled_conversion,
    ),
    (
        CANNOT_JUDGE,
        re.compile(f"admission webhook {_quoted('name')} denied the request: \\S+ \\S+: {CANNOT_JUDGE}"),
        _cannot_judge,
    ),
    (
        f'{_OWN_HOOKS}" denied',
        re.compile(
            f"admission webhook {_quoted('name')} denied the request: \\S+ (?P<ref>\\S+): (?!{CANNOT_JUDGE})"
            r"(?P<detail>.*?)(?: \[(?P<rule>[-a-z]{1,40})\]|$)",
            re.MULTILINE,
        ),
        _denied,
    ),
)
