"""Which of a cluster's sources are this repository, and where the repository's root is."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from webhook.kinds import KINDS_BY_NAME, kind_of, rendering_of, spec_of
from webhook.kinds.sources import ARTIFACT_GENERATOR, EXTERNAL_ARTIFACT, SOURCE_GROUP
from webhook.model.findings import quote
from webhook.model.kube.raw import Json, dig, entries, mapping, namespace_of, ref_of, text
from webhook.model.objects import Target
from webhook.repository.contents import Fault, FileRule
from webhook.repository.render.artifacts import artifacts_of, assemble, copied_from
from webhook.repository.render.checkout import Checkouts, Fetch, Tree, confined, git_root
from webhook.repository.yaml.places import Manifest

BOOTSTRAP = "flux-system/flux-system"
"""The source and the Kustomization that `flux bootstrap` and Flux Operator create."""
_USUAL_BRANCHES = ("main", "master")

_VARIABLE_PART = re.compile(r"(^|/)[^/]*[${*?\[].*")
_REMOTE_URL = re.compile(r"^\s*url\s*=\s*(\S+)", re.MULTILINE)
_URL_PARTS = re.compile(r"(?:\w+://)?(?:[^/@]*@)?([^/:]+)(?::\d+(?=/))?[:/]+(.*?)(?:\.git)?/*")


def builds_path(obj: Json) -> bool:
    kind = kind_of(obj)
    return kind is not None and spec_of(kind).rendering.builds_path


def source_of(kustomization: Json) -> Target:
    return _target(mapping(kustomization, "spec", "sourceRef"), kustomization)


def paths_named(obj: Json) -> Iterator[tuple[Target, str]]:
    """The folders that an object reads from a source, up to any variable or wildcard. Never the root."""
    found: list[tuple[Target | None, str]] = []
    if builds_path(obj):
        found = [(source_of(obj), confined(text(obj, "spec", "path")))]
    elif _is_generator(obj):
        aliases = _aliases(obj)
        copies = (
            copy for artifact in entries(obj, "spec", "artifacts") for copy in entries(artifact, "copy")
        )
        found = [(aliases.get(alias), pattern) for alias, pattern in map(copied_from, copies)]
    for source, path in found:
        if source and not _is_generated(source) and (fixed := _VARIABLE_PART.sub("", path)) not in ("", "."):
            yield source, fixed


def find_root(start: Path, paths: Iterable[str]) -> Path | None:
    """The folder, from `start` upwards, from which most of the paths resolve.

    Between equals, Git's root wins, then the nearest folder above `start`, then `start` itself.
    """
    top, wanted = git_root(start), set(paths)
    above = [folder for folder in start.parents if (folder.is_relative_to(top) if top else folder.name)]
    best, most = None, 0
    for folder in (*filter(None, [top]), *above, start):
        if (count := sum(_exists(folder, path) for path in wanted)) > most:
            best, most = folder, count
        if most == len(wanted):
            break
    return best


def own_sources(entry: Path, objects: list[Json]) -> set[Target]:
    """The sources that stand for this repository, judging by the objects in a cluster's entry folder."""
    named = [item for obj in objects for item in paths_named(obj)]
    used = {source_of(obj) for obj in objects if builds_path(obj)}
    sources = used | {source for source, _ in named}
    if own := {source for source in sources if _is_bootstrap(source)}:
        return own
    # Another repository's paths can resolve here by chance. Its address tells, if the checkout has one.
    remotes = remotes_of(git_root(entry) or entry)
    addresses = {
        Target(text(obj, "kind"), ref_of(obj)): _address(text(obj, "spec", "url"))
        for obj in objects
        if rendering_of(text(obj, "kind")).is_git
    }
    foreign = {source for source, address in addresses.items() if remotes and address not in remotes}
    if own := {source for source, path in named if "/" in path and entry.as_posix().endswith(f"/{path}")}:
        # A private twin of the repository has the same folders, and usually a longer name.
        return {min(own, key=lambda source: (source in foreign, len(source.ref), source))}
    resolving = Counter(
        source for source, path in named if source not in foreign and find_root(entry, [path])
    )
    return {source for source, _ in resolving.most_common(1)}


class Sources:
    def __init__(
        self,
        root: Path | None,
        own: set[Target],
        given: Mapping[Target, Path],
        checkouts: Checkouts | None = None,
    ) -> None:
        """`given` holds the checkouts that the user named."""
        self._root, self._own, self._given = root, own, given
        self._checkouts = checkouts or Checkouts()
        self.asked: set[Target] = set()
        """Every source whose files something needed."""
        self._specs: dict[Target, Json] = {}
        self._remotes = remotes_of(root) if root else set()
        self._git: dict[Target, Json] = {}
        self._artifacts: dict[Target, tuple[Json, dict[str, Target]]] = {}
        self._trees: dict[Target, Tree] = {}
        self._generators: dict[str, Json] = {}
        """Those whose artifacts are not known yet."""

    def learn(self, obj: Json) -> None:
        if text(obj, "apiVersion").startswith(f"{SOURCE_GROUP}/"):
            source = Target(text(obj, "kind"), ref_of(obj))
            if self._specs.get(source) != mapping(obj, "spec"):
                self._specs[source] = mapping(obj, "spec")
                self._trees.pop(source, None)
        if rendering_of(text(obj, "kind")).is_git:
            self._git[Target(text(obj, "kind"), ref_of(obj))] = mapping(obj, "spec")
        elif _is_generator(obj):
            self._generators[ref_of(obj)] = obj

    def tree(self, source: Target) -> Tree | None:
        """None for another source, and for one that nothing rendered so far has defined."""
        self.asked.add(source)
        if source not in self._trees and (tree := self._open(source)):
            self._trees[source] = tree
        return self._trees.get(source)

    def url_of(self, source: Target) -> str:
        return text(self._specs.get(source), "url")

    def includes_others(self, source: Target) -> bool:
        """Whether the source has files of other repositories mixed in, so that ours may seem to lack some."""
        spec = self._git.get(source, {})
        return bool(spec.get("include") or spec.get("recurseSubmodules"))

    def faults(self, manifests: Iterable[Manifest]) -> Iterator[Fault]:
        """source-controller makes no artifact at all if a folder of a sparse checkout does not exist."""
        for manifest in manifests:
            source = Target(manifest.kind.name, manifest.ref)
            root = self._root_of(source) if source in self._git else None
            for index, path in enumerate(_sparse_paths(self._git.get(source)) if root else ()):
                if root and "${" not in path and not _exists(root, confined(path)):
                    message = (
                        f"{source}: the folder {quote(path)} does not exist. Correct spec.sparseCheckout."
                    )
                    place = manifest.place("spec", "sparseCheckout", index)
                    yield Fault(FileRule.BUILD_FAILED, message, place, source.ref, hides=False)

    def _root_of(self, source: Target) -> Path | None:
        return self._given.get(source) or (self._root if self._is_own(source) else None)

    def _open(self, source: Target) -> Tree | None:
        if _is_generated(source) and source not in self._given:
            self._list_artifacts()
            if source in self._artifacts:
                artifact, aliases = self._artifacts[source]
                return assemble(artifact, self._trees_of(aliases))
        root, spec, rendering = self._root_of(source), self._specs.get(source), rendering_of(source.kind)
        if root is None or source.kind not in KINDS_BY_NAME or rendering.is_chart_index:
            return None
        sparse = _sparse_paths(spec)
        is_known = not any("${" in path for path in sparse)
        fetch = Fetch(True, sparse if is_known else (), rendering.omits_links)
        return self._checkouts.open(root, text(spec, "ignore"), fetch)

    def _list_artifacts(self) -> None:
        """A `pathPattern` has to wait until its source is known."""
        for ref, generator in list(self._generators.items()):
            aliases = _aliases(generator)
            trees = self._trees_of(aliases) if dig(generator, "spec", "pathPattern") else {}
            for artifact in artifacts_of(generator, trees):
                name = f"{namespace_of(ref)}/{text(artifact, 'name')}"
                self._artifacts[Target(EXTERNAL_ARTIFACT.name, name)] = artifact, aliases
                self._generators.pop(ref, None)

    def _trees_of(self, aliases: dict[str, Target]) -> dict[str, Tree | None]:
        return {alias: self.tree(held) for alias, held in aliases.items() if not _is_generated(held)}

    def _is_own(self, source: Target) -> bool:
        """The same address counts only at the same branch: another revision has other files."""
        if source in self._own or _is_bootstrap(source):
            return True
        spec = self._git.get(source)
        if spec is None:
            return False
        known = [self._git[own] for own in self._own if own in self._git]
        if _address(text(spec, "url")) not in self._remotes | {_address(text(own, "url")) for own in known}:
            return False
        if known:
            return any(_revision(own) == _revision(spec) for own in known)
        return set(_revision(spec)) <= {*_USUAL_BRANCHES, branch_of(self._root) if self._root else ""}


def _is_generator(obj: Json) -> bool:
    return text(obj, "kind") == ARTIFACT_GENERATOR.name


def _is_generated(source: Target) -> bool:
    return rendering_of(source.kind).is_generated


def _is_bootstrap(source: Target) -> bool:
    return source.ref == BOOTSTRAP and not _is_generated(source)


def _sparse_paths(spec: Json | None) -> tuple[str, ...]:
    listed = dig(spec, "sparseCheckout")
    return tuple(str(path).removeprefix("./") for path in listed) if isinstance(listed, list) else ()


def _exists(folder: Path, path: str) -> bool:
    return os.path.exists(f"{folder}/{path}")  # noqa: PTH110 - quicker, and a name that is too long is no error


def _target(reference: Json, holder: Json) -> Target:
    namespace = text(reference, "namespace") or text(holder, "metadata", "namespace")
    return Target(text(reference, "kind"), f"{namespace}/{text(reference, 'name')}")


def _aliases(generator: Json) -> dict[str, Target]:
    return {text(item, "alias"): _target(item, generator) for item in entries(generator, "spec", "sources")}


def _revision(spec: Json) -> list[str]:
    return [str(value).removeprefix("refs/heads/") for value in mapping(spec, "ref").values()]


def _address(url: str) -> str:
    """The same for a repository's HTTPS, SSH and scp-style URLs."""
    match = _URL_PARTS.fullmatch(url)
    return f"{match[1]}/{match[2]}".lower() if match else url


def branch_of(root: Path) -> str:
    head = root / ".git" / "HEAD"
    return head.read_text(errors="replace").strip().removeprefix("ref: refs/heads/") if head.is_file() else ""


def remotes_of(root: Path) -> set[str]:
    config = root / ".git" / "config"
    content = config.read_text(errors="replace") if config.is_file() else ""
    sections = (section for section in content.split("[") if section.startswith("remote"))
    return {_address(url) for section in sections for url in _REMOTE_URL.findall(section)}
