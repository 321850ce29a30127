"""The requests that Flux really sent to held objects, taken from the API server's audit log.

`tests/flux/holds/` compares them with the real programs, and records them with FLUXWARD_RECORD=1.
"""

import json
import os
import re
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

import yaml

from tests.support.flux_version import RECORDED, flux_is_before
from tests.support.helpers import flux
from tests.support.recordings import NAMESPACE
from webhook.sandbox.api import APPLY, MERGE, path_of

_FILE = Path(__file__).with_suffix(".yaml")
_HEADER = "# Sent by the real programs. See flux_writes.py.\n"
_FLUX_ACCOUNT = "system:serviceaccount:flux-system:"
_AUDIT_POLICY = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "omitStages": ["RequestReceived"],
    "rules": [
        {
            "level": "Request",
            "verbs": ["create", "update", "patch"],
            "resources": [
                {"group": "kustomize.toolkit.fluxcd.io", "resources": ["kustomizations"]},
                {"group": "helm.toolkit.fluxcd.io", "resources": ["helmreleases"]},
            ],
        }
    ],
}


class AuditLog:
    def __init__(self, folder):
        self._log, policy = folder / "audit.log", folder / "audit-policy.json"
        policy.write_text(json.dumps(_AUDIT_POLICY))
        self.flags = [f"--audit-policy-file={policy}", f"--audit-log-path={self._log}"]

    def writes(self, obj, agent):
        """What the program with that user agent sent to the object, oldest first."""
        namespace, found = obj["metadata"]["namespace"], []
        for line in self._log.read_text().split("\n")[:-1]:
            entry = json.loads(line)
            url = urlsplit(entry["requestURI"])
            if url.path == path_of(obj) and entry.get("userAgent", "").partition("/")[0] == agent:
                user = entry["user"]["username"]
                write = {
                    "verb": entry["verb"],
                    "account": user.removeprefix(_FLUX_ACCOUNT) if user.startswith(_FLUX_ACCOUNT) else None,
                    "query": {key: value for key, value in parse_qsl(url.query) if key != "timeout"},
                    "body": entry.get("requestObject"),
                }
                found.append(json.loads(re.sub(rf"\b{namespace}\b", NAMESPACE, json.dumps(write))))
        return found

    def assert_recorded(self, name, obj, agent, *, dry_run=False):
        """The program's latest write to the object, or its latest dry run, is the recording of that name."""
        sent = [write for write in self.writes(obj, agent) if ("dryRun" in write["query"]) == dry_run][-1]
        recorded = _read()
        if os.environ.get("FLUXWARD_RECORD"):
            recorded[name] = sent
            _FILE.write_text(_HEADER + yaml.safe_dump(recorded, width=110))
        assert sent == recorded[name] or flux_is_before(RECORDED)


def replay(api, name, obj, *, dry_run=None):
    """Send a recorded write to this object, from the same account. `dry_run` overrides the recording's."""
    write = json.loads(json.dumps(_read()[name]).replace(NAMESPACE, obj["metadata"]["namespace"]))
    assert write["verb"] == "patch"
    query = write["query"]
    if dry_run is not None:
        query = {key: value for key, value in query.items() if key != "dryRun"}
        query |= {"dryRun": "All"} if dry_run else {}
    client = flux(api, write["account"]) if write["account"] else api
    content_type = APPLY if "force" in query else MERGE
    return client.request("PATCH", f"{path_of(obj)}?{urlencode(query)}", write["body"], content_type)


def _read():
    return yaml.safe_load(_FILE.read_text()) if _FILE.exists() else {}
