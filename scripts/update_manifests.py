"""Writes the parts of the manifests and the chart that repeat the code. Run it with `make manifests`."""

import re
from pathlib import Path

from scripts.policy_crd import crd_yaml
from scripts.webhooks import fail_open_yaml, webhooks_yaml
from webhook.kinds import RESYNCING_KINDS

ROOT = Path(__file__).resolve().parents[1]
# A chart can read only its own folder, so it has copies of the files that it shares with the manifests.
CHART_COPIES = ROOT / "charts/fluxward/files"

_RESYNCING_LIST = re.compile(
    r"(?P<head>resources: # generated: the resyncing kinds\n)"
    r"(?:(?P<item> +- )\w+(?P<subresource>/status|)\n)+"
)


def wanted_files() -> dict[Path, str]:
    """Each file that has a generated part, with the text that it should have."""
    files = {
        path: _RESYNCING_LIST.sub(_resyncing_list, path.read_text())
        for path in sorted((ROOT / "manifests").rglob("*.yaml"))
    }
    files[ROOT / "manifests/base/crd.yaml"] = crd_yaml()
    files[ROOT / "manifests/base/webhooks.yaml"] = webhooks_yaml()
    files[ROOT / "manifests/components/fail-open/kustomization.yaml"] = fail_open_yaml()
    for copy in sorted(path for path in CHART_COPIES.rglob("*") if path.is_file()):
        original = ROOT / copy.relative_to(CHART_COPIES)
        files[copy] = files.get(original) or original.read_text()
    return files


def _resyncing_list(old: re.Match[str]) -> str:
    plurals = sorted(kind.plural for kind in RESYNCING_KINDS)
    return old["head"] + "".join(f"{old['item']}{plural}{old['subresource']}\n" for plural in plurals)


if __name__ == "__main__":
    for file, content in wanted_files().items():
        file.write_text(content)
