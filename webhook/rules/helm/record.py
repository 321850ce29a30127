"""Reading Helm's release record: JSON, gzipped, and in base64 twice.

It holds the release's values and Secrets. Only the objects of the kinds that we judge leave this module,
and no error quotes any of it.
"""

import base64
import re
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from webhook.kinds import JUDGED_KINDS, kind_of
from webhook.kinds.claims import tenant_kind_of
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.model.kinds import POLICY, Kind
from webhook.model.kube.jsontext import has_more_values, parse_json
from webhook.model.kube.raw import Json, entries, labels_of, mapping, text
from webhook.model.kube.yamltext import BrokenYaml, OverLimit, parse_yaml
from webhook.model.objects import owner_of

PENDING_INSTALL, PENDING_UPGRADE = "pending-install", "pending-upgrade"

# A Secret holds 1 MiB, and a chart packs to about a tenth of its size.
MOST_BYTES = 16 * 2**20
# Of the JSON, and again of the YAML that is parsed. The worst record then takes about a second.
MOST_VALUES = 300_000
# The notes of that many still fit the ledger.
MOST_OBJECTS = 1_500

_GZIP = 16 + zlib.MAX_WBITS
_SEPARATOR = re.compile(r"^---(?=\s|$)", re.MULTILINE)


class UnreadableRecord(Exception):
    """The text says why, in our own words."""


class Record(NamedTuple):
    objects: list[tuple[Kind, Json]]
    """Those of the kinds that we judge."""
    server_side: bool = True
    """Helm will write them by server-side apply."""

    @property
    def owner(self) -> str | None:
        """helm-controller labels each object with its HelmRelease. The `helm` command does not."""
        owners = (owner_of(labels_of(obj), HELM_RELEASE.name) for _, obj in self.objects)
        return next(filter(None, owners), None)


def record_key(secret: Json) -> str:
    """The same as the `record` of its HelmRelease."""
    return f"{text(secret, 'metadata', 'namespace')}/{text(labels_of(secret), 'name')}"


def is_install(secret: Json) -> bool:
    return labels_of(secret).get("status") == PENDING_INSTALL


def read_record(secret: Json, kinds: tuple[Kind, ...] = JUDGED_KINDS) -> Record:
    """Raises UnreadableRecord."""
    names = "|".join(kind.name for kind in kinds)
    try:
        release = _unpack(text(secret, "data", "release"))
        manifests = _manifests(release, "install" if is_install(secret) else "upgrade")
        documents = (document for manifest in manifests for document in _SEPARATOR.split(manifest))
        wanted = (document for document in documents if _may_be_judged(document, names))
        parsed = parse_yaml("\n---".join(wanted), most=(MOST_VALUES, MOST_BYTES))
    except OverLimit:
        raise UnreadableRecord("its manifest is too large, or nests too deeply") from None
    except (ValueError, zlib.error, BrokenYaml):
        raise UnreadableRecord("it is not in Helm's format") from None
    named = (obj for obj in parsed if text(obj, "metadata", "name"))
    objects = [
        (kind, obj) for obj in named if (kind := kind_of(obj) or tenant_kind_of(obj)) and kind in kinds
    ]
    if len(objects) > MOST_OBJECTS:
        raise UnreadableRecord(f"it has more than {MOST_OBJECTS:,} objects to judge")
    for kind, obj in objects:
        own = text(obj, "metadata", "namespace") or text(release, "namespace")
        mapping(obj, "metadata")["namespace"] = "" if kind == POLICY else own
    return Record(objects, server_side=text(release, "apply_method") == "ssa")


def _unpack(data: str) -> Any:
    plain = zlib.decompressobj(_GZIP).decompress(base64.b64decode(base64.b64decode(data)), MOST_BYTES + 1)
    if len(plain) > MOST_BYTES or has_more_values(plain, MOST_VALUES):
        raise UnreadableRecord(f"it unpacks to more than {MOST_BYTES >> 20} MiB or {MOST_VALUES:,} values")
    return parse_json(plain)


def _manifests(release: Any, action: str) -> Iterator[str]:
    """A denial of a hook's object fails the action too."""
    yield text(release, "manifest")
    for hook in entries(release, "hooks"):
        events = hook.get("events")
        if isinstance(events, list) and (f"pre-{action}" in events or f"post-{action}" in events):
            yield "\n" + text(hook, "manifest")


def _may_be_judged(document: str, names: str) -> bool:
    """Most of a manifest is never parsed."""
    is_other = re.search(rf"^kind: (?!(?:{names})$)\w+$", document, re.MULTILINE)
    return not is_other and bool(re.search(names, document))
