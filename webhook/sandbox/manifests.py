"""What the sandbox installs: Flux's CRDs, stand-ins for other projects' kinds, and the shipped manifests."""

import json
import os
import subprocess
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import yaml

from webhook.errors import FluxwardError
from webhook.kinds import RESYNCING_KINDS
from webhook.kinds.resourceset import PROVIDER, RESOURCE_SET
from webhook.model.kinds import CRD, Kind
from webhook.model.kube.raw import Json, text
from webhook.sandbox import tools

_OPEN: Json = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
_TEXT: Json = {"type": "string"}


def load_documents(source: str | bytes) -> list[Json]:
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    return [document for document in yaml.load_all(source, loader) if isinstance(document, dict)]


def default_crds() -> list[Json]:
    """Real controllers may be newer than the flux command, so the CRDs beside them come first."""
    named = os.environ.get(tools.CONTROLLERS_VARIABLE)
    given = read_crds(Path(named) / "crds") if named and (Path(named) / "crds").is_dir() else []
    newer = {text(crd, "metadata", "name"): {"spec": crd["spec"]} for crd in given}
    flux = [
        crd | newer.get(crd["metadata"]["name"], {}) for crd in json.loads(_flux_crds(tools.fetch("flux")))
    ]
    return [*flux, *map(_grafana, RESYNCING_KINDS), _provider(), _stand_in(RESOURCE_SET, "v1", {}, {})]


@cache
def _flux_crds(flux: Path) -> str:
    """As JSON, so that each caller gets a copy of its own."""
    components = "--components=source-controller,kustomize-controller,helm-controller"
    export = subprocess.run(
        [flux, "install", "--export", components], capture_output=True, env={}, check=False
    )
    if export.returncode:
        raise FluxwardError(f"flux install --export failed: {export.stderr.decode(errors='replace')}")
    return json.dumps([item for item in load_documents(export.stdout) if item["kind"] == CRD.name])


def read_crds(folder: Path) -> list[Json]:
    found = []
    for path in sorted(path for path in folder.rglob("*") if path.suffix in (".yaml", ".yml", ".json")):
        try:
            found += [
                document for document in load_documents(path.read_bytes()) if document.get("kind") == CRD.name
            ]
        except (OSError, yaml.YAMLError) as error:
            raise FluxwardError(f"{path}: {error}") from None
    if not found:
        raise FluxwardError(
            f"{folder} holds no CustomResourceDefinition. Name a folder of YAML files that does."
        )
    return found


def _grafana(kind: Kind) -> Json:
    period = _TEXT | {"pattern": r"^([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))+$"}
    status = {"lastResync": _TEXT | {"format": "date-time"}}
    return _stand_in(kind, "v1beta1", {"resyncPeriod": period}, status)


def _provider() -> Json:
    entry = {
        "type": "object",
        "required": ["cron"],
        "properties": {
            "cron": _TEXT,
            "timeZone": _TEXT | {"default": "UTC"},
            "window": _TEXT | {"default": "0s", "pattern": r"^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$"},
        },
    }
    return _stand_in(PROVIDER, "v1", {"schedule": {"type": "array", "items": entry}}, {})


def _stand_in(kind: Kind, version: str, spec: Json, status: Json) -> Json:
    """Types the fields that fluxward touches, and takes any others."""
    fields = {"spec": _OPEN | {"properties": spec}, "status": _OPEN | {"properties": status}}
    served = {
        "name": version,
        "served": True,
        "storage": True,
        "subresources": {"status": {}},
        "schema": {"openAPIV3Schema": {"type": "object", "properties": fields}},
    }
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": CRD.name,
        "metadata": {"name": kind.crd_name},
        "spec": {
            "group": kind.group,
            "scope": "Namespaced",
            "names": {"kind": kind.name, "plural": kind.plural},
            "versions": [served],
        },
    }


def shipped_root() -> Path:
    """The folder that has `manifests/` and `certs/`: inside the wheel, or the top of a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "shipped" if (package / "shipped").is_dir() else package.parent


def render(components: Sequence[str] = ()) -> list[Json]:
    """`components` are paths such as `manifests/components/audit-only`."""
    with tempfile.TemporaryDirectory() as folder:
        base, *chosen = (
            os.path.relpath(shipped_root() / path, Path(folder).resolve())
            for path in ("manifests", *components)
        )
        Path(folder, "kustomization.yaml").write_text(json.dumps({"resources": [base], "components": chosen}))
        result = subprocess.run(
            [tools.fetch("kubectl"), "kustomize", folder],
            capture_output=True,
            env={"HOME": folder},
            check=False,
        )
    if result.returncode:
        raise FluxwardError(f"cannot render the manifests: {result.stderr.decode(errors='replace')}")
    return load_documents(result.stdout)


def readdress(objects: list[Json], url: str) -> None:
    """Point the hooks at a URL instead of the Service. Nothing else differs from a real install."""
    for obj in objects:
        for hook in obj.get("webhooks", []):
            hook["clientConfig"] = {"url": url + hook["clientConfig"]["service"]["path"]}


def serve_arguments(objects: list[Json]) -> list[str]:
    deployment = next(obj for obj in objects if obj["kind"] == "Deployment")
    return list(deployment["spec"]["template"]["spec"]["containers"][0]["args"])
