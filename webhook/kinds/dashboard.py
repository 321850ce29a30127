"""Reading a GrafanaDashboard's identity, as grafana-operator works it out."""

import base64
import json
import zlib

from webhook.model.dashboards import DashboardIdentity
from webhook.model.raw import Json, entries, is_terminating, mapping, ref_of, text

# A larger dashboard is not unpacked, and its uid stays unknown.
_MOST_UNPACKED = 4 * 2**20
_GZIP = 16 + zlib.MAX_WBITS
# Grafana takes 40 characters. This only bounds what a replica keeps.
_LONGEST_UID = 256


def read_dashboard(obj: Json) -> DashboardIdentity:
    spec = mapping(obj, "spec")
    selector = mapping(spec, "instanceSelector")
    terms = {f"{key}={value}" for key, value in mapping(selector, "matchLabels").items()}
    terms |= {json.dumps(term, sort_keys=True) for term in entries(selector, "matchExpressions")}
    uid = text(spec, "uid") or _uid_in_content(spec)
    uid = "" if is_terminating(obj) or len(uid) > _LONGEST_UID else uid
    return DashboardIdentity(
        ref_of(obj), uid, frozenset(terms), spec.get("allowCrossNamespaceImport") is True
    )


def _uid_in_content(spec: Json) -> str:
    try:
        content = text(spec, "json")
        if not content and (packed := text(spec, "gzipJson")):
            content = zlib.decompressobj(_GZIP).decompress(base64.b64decode(packed), _MOST_UNPACKED).decode()
        return text(json.loads(content), "uid") if '"uid"' in content else ""
    except (ValueError, RecursionError, zlib.error):
        return ""
