"""The shipped manifests, rendered as `kubectl apply -k` renders them."""

import json
import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from webhook.errors import FluxwardError
from webhook.model.kube.raw import Json
from webhook.sandbox import tools
from webhook.sandbox.crds import load_documents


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
