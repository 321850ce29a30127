"""Helm's release record, and waiting for the leader to list a release."""

import base64
import gzip
import json

import yaml

from tests.support.helpers import eventually, owned_by
from webhook.model.kube.raw import labels_of
from webhook.model.names import RELEASE_HOOK
from webhook.sandbox import samples

HELM, HELM_GROUP = "helm-controller", "helm.toolkit.fluxcd.io"
UNINSTALLS = {"remediation": {"strategy": "uninstall", "retries": 1}}


def packed(plain):
    return base64.b64encode(base64.b64encode(gzip.compress(plain, 1, mtime=0))).decode()


def unpacked(secret):
    return json.loads(gzip.decompress(base64.b64decode(base64.b64decode(secret["data"]["release"]))))


def manifest(owner, objects):
    """With the labels that helm-controller adds."""
    labelled = (
        obj | {"metadata": obj["metadata"] | {"labels": labels_of(obj) | owned_by(owner, HELM_GROUP)}}
        for obj in objects
    )
    return yaml.safe_dump_all(labelled, explicit_start=True)


def record(owner, release, status="pending-upgrade", version=2):
    namespace, name = owner.split("/")
    return samples.sample(
        "v1",
        "Secret",
        f"{namespace}/sh.helm.release.v1.{name}.v{version}",
        labels={"owner": "helm", "name": name, "status": status, "version": str(version)},
        type="helm.sh/release.v1",
        data={"release": packed(json.dumps(release).encode())},
    )


def record_of_objects(owner, objects, status="pending-upgrade", **fields):
    release = {"namespace": owner.split("/")[0], "manifest": manifest(owner, objects), "apply_method": "ssa"}
    return record(owner, release | fields, status)


def wait_until_listed(api, owner, hook=RELEASE_HOOK):
    """Until the API server calls that hook for the release's record. The HelmRelease must exist."""
    probe = record_of_objects(
        owner, [samples.kustomization(f"{owner}-probe", f"{owner.split('/')[1]}-probe")]
    )
    probe["metadata"]["name"] += "-probe"
    eventually(
        lambda: hook in api.create(probe, dry_run=True, manager=HELM).message, what=f"{owner} to be listed"
    )
