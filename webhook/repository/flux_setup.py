"""How a cluster's Flux is set up, as far as its files say."""

import re
from dataclasses import dataclass, field

from webhook.kinds import FLUX_KINDS, reconciler_of
from webhook.kinds.flux import supports_typed_entries
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.controllers import FluxController
from webhook.model.kinds import CRD, Kind
from webhook.model.kube.raw import text
from webhook.repository.flux_controllers import IMAGE_OF_CONTROLLER, controllers_in
from webhook.repository.yaml.documents import sound_documents, split_documents

Version = tuple[int, int]

STRICT_SINCE = (2, 9)
READY_EXPR_SINCE = (2, 7)
TYPED_ENTRIES_SINCE = (2, 10)
"""As proposed. The CRDs have the last word, where they are known."""

# Flux Operator's profiles for `cluster.size`.
_WORKERS_BY_SIZE = {"small": 5, "medium": 10, "large": 20}

# Flux 2.N ships kustomize-controller 1.N.
_IMAGE = re.compile(r"image: \S*/kustomize-controller:v([01])\.(\d{1,3})\.")
# Flux's own manifests, as an OCIRepository or as a remote base.
_RELEASE = re.compile(
    r"tag: v2\.(\d{1,3})\.\S+\n(?:.*\n){0,9}?  url: \S*/fluxcd/flux-manifests$"
    r"|fluxcd/flux2/(?:/?manifests/install\S*ref=|releases/download/)v2\.(\d{1,3})\.",
    re.MULTILINE,
)
_PATCHES_CONTROLLER = re.compile(r"^ +name: .*kustomize-controller", re.MULTILINE)
_INSTANCE = re.compile(r"""^(?:kind: ["']?FluxInstance| *instance: *$)""", re.MULTILINE)
_DISTRIBUTION = re.compile(
    r"""^( *)distribution: *\n(?:(?:\1 .*)?\n)*?\1 +version: *["']?[v=~]?(\d)\.(\d{1,3})\b""", re.MULTILINE
)
_SIZE = re.compile(r"""^ *size: *["']?(small|medium|large)\b""", re.MULTILINE)
_WORKERS = re.compile(r"^[^#\n]*--concurrent=(\d{1,5})", re.MULTILINE)
_STRICT = re.compile(r"^[^#\n]*StrictPostBuildSubstitutions=(true|false)", re.MULTILINE)
# Flux 2.8 no longer serves these.
_BETA_API = re.compile(r"apiVersion: (?:kustomize|helm|source)\.toolkit\.fluxcd\.io/v\dbeta")
_ADMISSION_POLICY = re.compile(
    r"apiVersion: (?:admissionregistration\.k8s\.io|(?:\w+\.)?kyverno\.io|mutations\.gatekeeper\.sh)/"
)
_MUTATES = re.compile(r"^kind: (?:Mutating|Assign)|^ *(?:- )?mutate:", re.MULTILINE)
# A public chart whose webhook adds variables to every Kustomization.
_VARIABLES_CHART = "kustomize-mutating-webhook"
_FLUX_CRDS = {kind.crd_name: kind for kind in FLUX_KINDS}
_NAMES_FLUX_CRD = re.compile(
    r"""name["']?: *["']?(\w+\.(\w+\.(?:toolkit|extensions)\.fluxcd\.io|fluxcd\.controlplane\.io))\b"""
)
_DEFINED_KIND = re.compile(r"""names["']?:.*?\bkind["']?: *["']?(\w+)""", re.DOTALL)
_SCHEMA = "openAPIV3Schema"
_READY_FIELD = re.compile(r"""ready(?<!\wready)["']?:""")


@dataclass
class FluxSetup:
    version: Version | None = None
    """None if no file pins one. The current release is then assumed."""
    strict_gate: bool | None = None
    concurrent: int | None = None
    """The highest `--concurrent` that is set."""
    uses_beta_api: bool = False
    injects_variables: bool = False
    """A webhook or an admission policy may add to each Kustomization's `postBuild`."""
    typed_entries: dict[Kind, bool] = field(default_factory=dict)
    """For each kind whose CRD is known: whether `dependsOn` has `apiVersion`, `kind` and `ready`."""
    crds: dict[tuple[str, str], str] = field(default_factory=dict)
    """The text of each of Flux's CRDs, by group and kind."""
    controllers: dict[str, FluxController] = field(default_factory=dict)
    """By the name of their Deployment."""
    mutates_flux_objects: bool = False
    """An admission policy may add any field to them."""
    version_given: bool = False

    def crd_of(self, kind: Kind) -> str | None:
        return self.crds.get((kind.group, kind.name))

    @property
    def strict(self) -> bool:
        """Whether an unset variable fails the build."""
        if self.strict_gate is not None:
            return self.strict_gate
        return self.version >= STRICT_SINCE if self.version else not self.uses_beta_api

    @property
    def workers(self) -> int:
        """How many Kustomizations can run at once."""
        return self.concurrent or reconciler_of(KUSTOMIZATION).workers

    @classmethod
    def of_version(cls, given: Version | None) -> "FluxSetup":
        return cls(given, version_given=given is not None)

    def at_least(self, version: Version) -> bool:
        return self.version is None or self.version >= version

    def learn(self, content: str) -> None:
        """Read one rendered object, the file that bootstraps the cluster, or a remote base's address."""
        if "fluxcd/flux" in content and (release := _RELEASE.search(content)):
            self.version = self.version or (2, int(release[1] or release[2]))
        if _BETA_API.match(content):
            self.uses_beta_api = True
        if _VARIABLES_CHART in content or (_ADMISSION_POLICY.match(content) and "postBuild" in content):
            self.injects_variables = True
        if _ADMISSION_POLICY.match(content) and "toolkit.fluxcd.io" in content and _MUTATES.search(content):
            self.mutates_flux_objects = True
        self._learn_controller(content)
        if _may_run_controllers(content):
            for item in sound_documents(content, "Flux's manifests"):
                self.controllers.update(controllers_in(item.value))
        self.learn_crds(content)

    def learn_crds(self, content: str) -> None:
        """A CRD is long, so it is parsed only if it may have the fields."""
        if _SCHEMA not in content or "fluxcd." not in content:
            return
        for part in split_documents(content) if "\n---" in content else [content]:
            names = _NAMES_FLUX_CRD.findall(part) if _SCHEMA in part else []
            if len(names) == 1 and (defined := _DEFINED_KIND.search(part)):
                self.crds[names[0][1], defined[1]] = part
            kinds = [_FLUX_CRDS[name] for name, _ in names if name in _FLUX_CRDS]
            self.typed_entries |= dict.fromkeys(kinds, False)
            for item in sound_documents(part, CRD.name) if kinds and _READY_FIELD.search(part) else ():
                obj = item.value
                if text(obj, "kind") == CRD.name and (kind := _FLUX_CRDS.get(text(obj, "metadata", "name"))):
                    self.typed_entries[kind] = supports_typed_entries(obj)

    def _learn_controller(self, content: str) -> None:
        """Read kustomize-controller's Deployment, patches to it, a FluxInstance, or its chart's values."""
        image = _IMAGE.search(content) if "/kustomize-controller:v" in content else None
        if image:
            self.version = self.version or ((2, int(image[2])) if image[1] == "1" else (0, int(image[2])))
        elif not (_is_instance(content) or ("patches:" in content and _PATCHES_CONTROLLER.search(content))):
            return
        if pinned := _DISTRIBUTION.search(content):
            self.version = self.version or (int(pinned[2]), int(pinned[3]))
        for gate in _STRICT.findall(content):
            self.strict_gate = gate == "true"
        counts = [*map(int, _WORKERS.findall(content))] or [
            _WORKERS_BY_SIZE[size] for size in _SIZE.findall(content)
        ]
        self.concurrent = max([*counts, self.concurrent or 0]) or None


def _may_run_controllers(content: str) -> bool:
    if "\nkind: Deployment\n" in content:
        return bool(IMAGE_OF_CONTROLLER.search(content))
    return _SCHEMA not in content and (_is_instance(content) or "--no-cross-namespace-refs" in content)


def _is_instance(content: str) -> bool:
    return ("distribution:" in content or "sync:" in content) and bool(_INSTANCE.search(content))
