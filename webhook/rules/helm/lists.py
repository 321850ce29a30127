"""Which releases each Helm hook is called for. CEL cannot read a release record, so it is given their names.

A record holds its release's secrets, so a release is listed only if there is a reason.
"""

import json
import re
from collections.abc import Iterable

from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.model import names
from webhook.model.kube.raw import labels_of, namespace_of
from webhook.model.objects import OWNER_LABELS, owner_of
from webhook.rules.graph.index import ClusterIndex
from webhook.rules.helm.upgrade import HELM_MANAGER
from webhook.rules.policy import Policy

# A CEL expression may have 100,000 characters. This is about 1,500 names of the usual length.
MOST_LETTERS = 60_000

_POSSIBLE_NAME = re.compile(r"[-a-z0-9]{1,63}/[-.a-z0-9]{1,253}")
_RECORD = (
    "has(object.metadata.labels) && 'name' in object.metadata.labels"
    " && request.namespace + '/' + object.metadata.labels['name'] in {}"
)
_OWNER = [f"'{OWNER_LABELS[HELM_RELEASE.name]}/{part}'" for part in ("namespace", "name")]
_WRITE = (
    f"has(request.options.fieldManager) && request.options.fieldManager == '{HELM_MANAGER}'"
    " && request.userInfo.username.startsWith('system:serviceaccount:') && has(object.metadata.labels)"
    f" && {_OWNER[0]} in object.metadata.labels && {_OWNER[1]} in object.metadata.labels"
    f" && object.metadata.labels[{_OWNER[0]}] + '/' + object.metadata.labels[{_OWNER[1]}] in {{}}"
)


def release_conditions(cluster: ClusterIndex, policy: Policy) -> dict[str, str]:
    """A match condition for each hook that depends on a list, by the hook's name. Empty if its list is."""
    owners, guarded, listed, fragile = _owners(cluster), [], [], []
    for ref, obj in sorted(cluster[HELM_RELEASE].objects.items()):
        if obj.release is None or policy.spec.audit_only:
            continue
        record, owns, uninstalls = obj.release.record or ref, ref in owners, obj.may_be_uninstalled
        if uninstalls:
            fragile.append((not owns, ref))
        # The hook that fails closed is called only for upgrades.
        may_refuse = obj.progress.installed and not obj.progress.refusal_uninstalls
        if owns and obj.release.failed_upgrade_uninstalls and may_refuse:
            guarded.append(record)
        action = policy.settings(namespace_of(ref), obj.labels).graph.helm_upgrades
        if owns or uninstalls or action is names.Action.ENFORCE:
            listed.append((not owns, not uninstalls, record))
    closed = _fitting(guarded)
    others = _fitting(record for *_, record in sorted(listed) if record not in closed)
    writes = _matching(_WRITE, _fitting(ref for _, ref in sorted(fragile)))
    return {
        names.RELEASE_HOOK: _matching(_RECORD, others),
        names.RELEASE_GUARD_HOOK: _matching(_RECORD, closed),
        names.HELM_GRAPH_HOOK: writes,
        names.HELM_WINDOW_HOOK: writes,
        names.GRAPH_HOOK: writes and f"!({writes})",
        names.WINDOW_HOOK: writes and f"!({writes})",
    }


def _owners(cluster: ClusterIndex) -> set[str | None]:
    """The releases that have an object whose write a hook that fails closed can refuse."""
    kind = HELM_RELEASE.name
    return {
        *(owner.ref for index in cluster.values() for owner in index.owned if owner.kind == kind),
        *(obj.owner(kind) for obj in cluster.resource_sets.values()),
        *(owner_of(labels_of(raw), kind) for raw in cluster.providers.values()),
    }


def _fitting(listed: Iterable[str]) -> set[str]:
    """The first names that fit. `releaseName` can be any text, but Helm installs no such release."""
    kept, letters = set(), 0
    for name in dict.fromkeys(filter(_POSSIBLE_NAME.fullmatch, listed)):
        letters += len(name) + len('"", ')
        if letters > MOST_LETTERS:
            break
        kept.add(name)
    return kept


def _matching(expression: str, listed: set[str]) -> str:
    return expression.format(json.dumps(sorted(listed))) if listed else ""
