"""What a HelmRelease says about its release: its name, and what a failure would do to it."""

import hashlib
import re
from typing import NamedTuple

from webhook.model.digests import digest
from webhook.model.kube.raw import Json, condition_of, entries, integer, mapping, ref_of, text
from webhook.model.names import RELEASE_GUARD_HOOK, RELEASE_HOOK
from webhook.model.sharing import shared

_LONGEST_NAME, _HASH_LETTERS = 53, 12
# Only this message tells, while it lasts. helm-controller stores `lastAttemptedReleaseAction` afterwards.
_RUNNING_ACTION = re.compile(r"Running '([a-z ]+)' action")
_REFUSED_RECORD = re.compile(
    f'create: failed to create: [^"]{{0,80}} "({re.escape(RELEASE_HOOK)}|{re.escape(RELEASE_GUARD_HOOK)})"'
)
_DEFAULT_MAX_HISTORY = 5

HOOK_ANNOTATION = "helm.sh/hook"
"""Before Flux 2.8, and with `postRenderStrategy: nohooks`, a hook's object has no labels of its release."""


class Release(NamedTuple):
    """Where Helm stores a HelmRelease's records, and what helm-controller does about a failure."""

    record: str
    """`namespace/name` of the release in Helm's storage. Empty if that is the HelmRelease's own."""
    failed_install_uninstalls: bool
    failed_upgrade_uninstalls: bool
    is_replaced: bool = False
    """helm-controller has uninstalled it, or is about to, and only the next install brings it back."""


class Inventory(NamedTuple):
    """The Kustomizations and HelmReleases in the manifest of one release, each as its kind and ref."""

    release_digest: str
    children: tuple[tuple[str, str], ...]

    def key(self, ref: str) -> str:
        """`ref` is the HelmRelease's."""
        return digest([ref, self.release_digest])

    @property
    def checksum(self) -> str:
        return digest(sorted(self.children))


def read_release(obj: Json) -> Release:
    record, spec = record_of(obj), mapping(obj, "spec")
    own = "" if record == ref_of(obj) else record
    is_replaced = _was_uninstalled(obj) or _has_new_target(obj, record)
    return shared(Release(own, _uninstalls(spec, "install"), _uninstalls(spec, "upgrade"), is_replaced))


def record_of(obj: Json) -> str:
    """The release's `namespace/name` in Helm's storage, as helm-controller derives it."""
    spec, name = mapping(obj, "spec"), text(obj, "metadata", "name")
    target = text(spec, "targetNamespace")
    name = text(spec, "releaseName") or (f"{target}-{name}" if target else name)
    if len(name) > _LONGEST_NAME:
        suffix = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:_HASH_LETTERS]
        name = f"{name[: _LONGEST_NAME - _HASH_LETTERS - 1]}-{suffix}"
    return f"{text(spec, 'storageNamespace') or text(obj, 'metadata', 'namespace')}/{name}"


def latest_release(status: Json) -> Json:
    """After a refused record, the history begins for a moment with the one that Helm deleted."""
    return max(entries(status, "history"), key=lambda entry: integer(entry, "version"), default={})


def counts_our_refusal(status: Json) -> bool:
    """Whether we refused the record of the latest upgrade, and a failure stands against the release.

    If the history is full, Helm first deletes its oldest record. helm-controller takes that for the upgrade's
    own: it counts the failure, and makes the inventory from the deleted record.
    """
    message = text(condition_of(status, "Released"), "message") if status.get("upgradeFailures") else ""
    return _REFUSED_RECORD.search(message) is not None


def refusal_uninstalls(spec: Json, status: Json) -> bool:
    """If the latest release has failed, then a refusal that is counted starts its remediation at once."""
    if not _uninstalls(spec, "upgrade"):
        return False
    latest = latest_release(status)
    kept = integer(spec, "maxHistory") if "maxHistory" in spec else _DEFAULT_MAX_HISTORY
    return latest.get("status") == "failed" and 0 < kept <= integer(latest, "version")


def is_restoring(obj: Json) -> bool:
    """Whether Helm is rolling the release back, or installing it after an uninstall."""
    action = _running_action(obj)
    return action == "rollback" or (action == "install" and _was_uninstalled(obj))


def must_not_fail(obj: Json) -> bool:
    """Whether a failure of the action that is running would uninstall the release, or leave it broken."""
    action = _running_action(obj)
    if action == "test":
        action = text(obj, "status", "lastAttemptedReleaseAction")
    return is_restoring(obj) or (
        action in ("install", "upgrade") and _uninstalls(mapping(obj, "spec"), action)
    )


def _was_uninstalled(obj: Json) -> bool:
    return any(item.get("reason") == "UninstallSucceeded" for item in entries(obj, "status", "conditions"))


def _has_new_target(obj: Json, record: str) -> bool:
    """As helm-controller's `ReleaseTargetChanged`. Only a HelmRepository's chart is named in the spec."""
    spec, status = mapping(obj, "spec"), mapping(obj, "status")
    if integer(obj, "metadata", "generation") <= integer(status, "lastAttemptedGeneration"):
        return False
    latest, storage = latest_release(status), text(status, "storageNamespace")
    chart = mapping(spec, "chart", "spec")
    return bool(latest and storage) and (
        record != f"{storage}/{text(latest, 'name')}"
        or (text(spec, "targetNamespace") or text(obj, "metadata", "namespace")) != latest.get("namespace")
        or (
            text(chart, "sourceRef", "kind") == "HelmRepository"
            and text(chart, "chart").rpartition("/")[2] != latest.get("chartName")
        )
    )


def _running_action(obj: Json) -> str:
    phase = condition_of(mapping(obj, "status"), "Reconciling")
    action = _RUNNING_ACTION.match(text(phase, "message")) if phase.get("reason") == "Progressing" else None
    return action[1] if action else ""


def _uninstalls(spec: Json, action: str) -> bool:
    """An install's only remediation is to uninstall. With no retries, the default is not to remediate."""
    remediation = mapping(spec, action, "remediation")
    return (
        text(spec, action, "strategy", "name") != "RetryOnFailure"
        and (action == "install" or remediation.get("strategy") == "uninstall")
        and (integer(remediation, "retries") != 0 or remediation.get("remediateLastFailure") is True)
    )
