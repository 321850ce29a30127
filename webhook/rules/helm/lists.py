"""Which releases each Helm hook is called for. CEL can read neither a record nor another object's spec.

The lists stand still in an outage. So a hook that fails closed refuses a release's writes only if the release
is listed as one that survives a failure, and such a release cannot stop being one while no replica answers.
"""

import json
import re
from collections.abc import Container, Iterable

from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.model import names
from webhook.model.helm import HOOK_ANNOTATION
from webhook.model.kube.raw import labels_of, namespace_of
from webhook.model.objects import OWNER_LABELS, owner_of
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.helm.record import PENDING_UPGRADE
from webhook.rules.helm.upgrade import HELM_MANAGER
from webhook.rules.policy import Policy
from webhook.rules.tenants.limits import is_bound

# A CEL expression may have 100,000 characters. This is about 1,500 names of the usual length.
MOST_LETTERS = 60_000

_POSSIBLE_NAME = re.compile(r"[-a-z0-9]{1,63}/[-.a-z0-9]{1,253}")
_RECORD = "'name' in object.metadata.labels && request.namespace + '/' + object.metadata.labels['name'] in {}"
_UPGRADE = f"object.metadata.labels['status'] == '{PENDING_UPGRADE}'"
_OWNER = [f"'{OWNER_LABELS[HELM_RELEASE.name]}/{part}'" for part in ("namespace", "name")]
_WRITER = (
    f"has(request.options.fieldManager) && request.options.fieldManager == '{HELM_MANAGER}'"
    " && request.userInfo.username.startsWith('system:serviceaccount:')"
)
_LABELLED = " && ".join(
    ("has(object.metadata.labels)", *(f"{key} in object.metadata.labels" for key in _OWNER))
)
_IS_HOOK = f"has(object.metadata.annotations) && '{HOOK_ANNOTATION}' in object.metadata.annotations"
_RELEASE = f"object.metadata.labels[{_OWNER[0]}] + '/' + object.metadata.labels[{_OWNER[1]}]"
_UNLISTED_WRITER = f"{_WRITER} && ({_LABELLED} ? !({_RELEASE} in {{}}) : {_IS_HOOK})"
_LISTED_RELEASE = (
    "[{}].exists(listed, request.namespace + '/' + object.metadata.name in listed"
    f" && !({_UNLISTED_WRITER.format('listed')}))"
)


def release_conditions(cluster: ClusterIndex, policy: Policy, known: Container[str]) -> dict[str, str]:
    """A match condition for each hook that depends on a list, by its name. Empty if it is not wanted.

    A release that owns no Flux object is listed as surviving only if it is among the `known`.
    """
    owners, guarded, at_stake, surviving = _owners(cluster), [], [], []
    releases = cluster[HELM_RELEASE].objects
    for ref in sorted(sorted(releases), key=lambda ref: ref not in owners):
        if (obj := releases[ref]).release is None:
            continue
        record, owns = obj.release.record or ref, ref in owners
        if owns or obj.may_be_uninstalled:
            at_stake.append(record)
        if not obj.may_be_uninstalled and (owns or ref in known):
            surviving.append(ref)
        may_refuse = obj.progress.installed and not obj.progress.refusal_uninstalls
        # An outage refuses a tenant's offending write, so it must stop such an upgrade before that.
        is_refusable = owns or is_bound(policy.settings(namespace_of(ref), {}))
        if is_refusable and obj.release.failed_upgrade_uninstalls and may_refuse:
            guarded.append(record)
    closed, safe = _fitting(guarded), _fitting(surviving)
    is_guarded = _RECORD.format(json.dumps(closed))
    records = f"!({_UPGRADE} && {is_guarded})"
    if policy.spec.graph.helm_upgrades is names.Action.OFF:
        records = _RECORD.format(json.dumps(_fitting(item for item in at_stake if item not in closed)))
    writes = _UNLISTED_WRITER.format(json.dumps(safe))
    conditions = {
        names.RELEASE_HOOK: records,
        names.RELEASE_GUARD_HOOK: is_guarded if closed else "",
        names.REMEDIATION_HOOK: _LISTED_RELEASE.format(json.dumps(safe)) if safe else "",
        names.HELM_GRAPH_HOOK: writes,
        names.HELM_WINDOW_HOOK: writes,
        names.GRAPH_HOOK: f"!({writes})",
        names.WINDOW_HOOK: f"!({writes})",
        names.PROVIDER_GUARD_HOOK: f"!({writes})",
    }
    return dict.fromkeys(conditions, "") if policy.spec.audit_only else conditions


def written_by(releases: Iterable[str], most_letters: int) -> str:
    """CEL for Helm's writes on behalf of those HelmReleases. Empty if there are none."""
    listed = _fitting(releases, most_letters)
    return f"{_WRITER} && {_LABELLED} && {_RELEASE} in {json.dumps(listed)}" if listed else ""


def _owners(cluster: ClusterIndex) -> set[str | None]:
    """The releases that have an object whose write a hook that fails closed can refuse."""
    kind = HELM_RELEASE.name
    return {
        *(owner.ref for index in cluster.values() for owner in index.owned if owner.kind == kind),
        *(obj.owner(kind) for obj in cluster.resource_sets.values()),
        *(owner_of(labels_of(raw), kind) for raw in cluster.providers.values()),
    }


def _fitting(listed: Iterable[str], most_letters: int = MOST_LETTERS) -> list[str]:
    """The first names that fit. `releaseName` can be any text, but Helm installs no such release."""
    kept, letters = [], 0
    for name in dict.fromkeys(filter(_POSSIBLE_NAME.fullmatch, listed)):
        letters += len(name) + len('"", ')
        if letters > most_letters:
            break
        kept.append(name)
    return sorted(kept)
