"""Writing small repositories, and reading what the commands print."""

import json
import os
import subprocess
from pathlib import Path
from typing import NamedTuple

import yaml

from webhook.sandbox import samples

OWN = {"kind": "GitRepository", "name": "flux-system", "namespace": "flux-system"}
ENTRY = "clusters/prod"


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def report(self):
        assert self.out, self.err
        return json.loads(self.out)

    @property
    def entries(self):
        return [cluster["entry"] for cluster in self.report["clusters"]]

    @property
    def verdicts(self):
        return [(finding["rule"], finding["severity"]) for finding in self.report["findings"]]

    @property
    def finding(self):
        [only] = self.report["findings"]
        return only

    @property
    def unchecked(self):
        return [gap["reason"] for gap in self.report["unchecked"]]

    def edges(self, kind="Kustomization", cluster=0):
        return [" -> ".join(edge) for edge in self.report["clusters"][cluster]["edges"][kind]]


def ks(name, *dependencies, **spec):
    """A Kustomization on this repository, in flux-system unless the name says otherwise."""
    ref = name if "/" in name else f"flux-system/{name}"
    return samples.kustomization(ref, *dependencies, **{"sourceRef": OWN, "path": "./empty"} | spec)


def hr(name, *dependencies, **spec):
    return samples.helm_release(name if "/" in name else f"apps/{name}", *dependencies, **spec)


def config_map(name, **data):
    return samples.sample("v1", "ConfigMap", f"flux-system/{name}", data=data)


def source(name, url, kind="GitRepository", **spec):
    ref = f"flux-system/{name}"
    return samples.sample("source.toolkit.fluxcd.io/v1", kind, ref, spec={"url": url, **spec})


def cluster(*objects, entry=ENTRY):
    """The files of a cluster's entry folder, and the folder that `ks` points at by default."""
    return {f"{entry}/sync.yaml": list(objects), "empty/.keep": ""}


def as_yaml(content):
    documents = content if isinstance(content, list) else [content]
    return yaml.safe_dump_all(json.loads(json.dumps(documents)), sort_keys=False)


def write_files(root, files):
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        written = content if isinstance(content, str | bytes) else as_yaml(content)
        path.write_bytes(written.encode() if isinstance(written, str) else written)
    return root


def line_at(place):
    """The text of the line that a finding names."""
    return Path(place["file"]).read_text().splitlines()[place["line"] - 1].strip()


def git(*words):
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    subprocess.run(
        ["git", *identity, *words], check=True, capture_output=True, env={"PATH": os.environ["PATH"]}
    )
