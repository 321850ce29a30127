"""Which of a cluster's sources are this repository, and where the repository's root is."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from webhook.kinds import kind_of
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.objects import Target
from webhook.model.raw import Json, dig, entries, mapping, namespace_of, ref_of, text
from webhook.repository.render.artifacts import assemble, copied_from
from webhook.repository.render.checkout import Checkout, Tree, confined, git_root

BOOTSTRAP = "flux-system/flux-system"
"""The source and the Kustomization that `flux bootstrap` and Flux Operator create."""
_ARTIFACT = "ExternalArtifact"

_VARIABLE_PART = re.compile(r"(^|/)[^/]*[$*?\[].*")
_REMOTE_URL = re.compile(r"^\s*url\s*=\s*(\S+)", re.MULTILINE)
_URL_PARTS = re.compile(r"(?:\w+://)?(?:[^/@]*@)?([^/:]+)(?::\d+(?=/))?[:/]+(.*?)(?:\.git)?/*")


def source_of(kustomization: Json) -> Target:
    return _target(mapping(kustomization, "spec", "sourceRef"), kustomization)


def paths_named(obj: Json) -> Iterator[tuple[Target, str]]:
    """The folders that an object reads from a source, up to any variable or wildcard. Never the root."""
    found: list[tuple[Target | None, str]] = []
    if kind_of(obj) == KUSTOMIZATION:
        found = [(source_of(obj), confined(text(obj, "spec", "path")))]
    elif text(obj, "kind") == "ArtifactGenerator":
        aliases = _aliases(obj)
        copies = (
            copy for artifact in entries(obj, "spec", "artifacts") for copy in entries(artifact, "copy")
        )
        found = [(aliases.get(alias), pattern) for alias, pattern in map(copied_from, copies)]
    for source, path in found:
        if source and source.kind != _ARTIFACT and (fixed := _VARIABLE_PART.sub("", path)) not in ("", "."):
            yield source, fixed


def find_root(start: Path, paths: Iterable[str]) -> Path | None:
    """The folder, from `start` upwards, from which most of the paths resolve.

    Between equals, Git's root wins, then the nearest folder above `start`, then `start` itself.
    """
    top, wanted = git_root(start), set(paths)
    above = [folder for folder in start.parents if (folder.is_relative_to(top) if top else folder.name)]
    candidates = [*filter(None, [top]), *above, start]
    counts = [sum(_exists(folder / path) for path in wanted) for folder in candidates]
    return candidates[counts.index(max(counts))] if max(counts) else None


def own_sources(entry: Path, objects: list[Json]) -> set[Target]:
    """The sources that stand for this repository, judging by the objects in a cluster's entry folder."""
    named = [item for obj in objects for item in paths_named(obj)]
    used = {source_of(obj) for obj in objects if kind_of(obj) == KUSTOMIZATION}
    sources = used | {source for source, _ in named}
    if own := {source for source in sources if source.ref == BOOTSTRAP and source.kind != _ARTIFACT}:
        return own
    if own := {source for source, path in named if "/" in path and entry.as_posix().endswith(f"/{path}")}:
        return own
    # Another repository's paths can resolve here by chance. Its address tells, if the checkout has one.
    remotes = _remotes(git_root(entry) or entry)
    foreign = {
        Target("GitRepository", ref_of(obj))
        for obj in objects
        if text(obj, "kind") == "GitRepository"
        and remotes
        and _address(text(obj, "spec", "url")) not in remotes
    }
    resolving = Counter(
        source for source, path in named if source not in foreign and find_root(entry, [path])
    )
    return {source for source, _ in resolving.most_common(1)}


class Sources:
    def __init__(self, root: Path | None, own: set[Target], given: Mapping[Target, Path]) -> None:
        """`given` holds the checkouts that the user named."""
        self._root, self._own, self._given = root, own, given
        self._remotes = _remotes(root) if root else set()
        self._git: dict[Target, Json] = {}
        self._artifacts: dict[Target, tuple[Json, dict[str, Target]]] = {}
        self._trees: dict[Target, Tree] = {}

    def learn(self, obj: Json) -> None:
        if text(obj, "kind") == "GitRepository":
            self._git[Target("GitRepository", ref_of(obj))] = mapping(obj, "spec")
        elif text(obj, "kind") == "ArtifactGenerator":
            for artifact in entries(obj, "spec", "artifacts"):
                ref = f"{namespace_of(ref_of(obj))}/{text(artifact, 'name')}"
                self._artifacts[Target(_ARTIFACT, ref)] = artifact, _aliases(obj)

    def tree(self, source: Target) -> Tree | None:
        """None for another source, and for one that nothing rendered so far has defined."""
        if source not in self._trees and (tree := self._open(source)):
            self._trees[source] = tree
        return self._trees.get(source)

    def includes_others(self, source: Target) -> bool:
        """Whether the source has files of other repositories mixed in, so that ours may seem to lack some."""
        spec = self._git.get(source, {})
        return bool(spec.get("include") or spec.get("recurseSubmodules"))

    def _open(self, source: Target) -> Tree | None:
        ignore = text(self._git.get(source), "ignore")
        if source in self._given:
            return Checkout(self._given[source], ignore)
        if source in self._artifacts:
            artifact, aliases = self._artifacts[source]
            trees = {alias: self.tree(held) for alias, held in aliases.items() if held.kind != _ARTIFACT}
            return assemble(artifact, trees)
        return Checkout(self._root, ignore) if self._root and self._is_own(source) else None

    def _is_own(self, source: Target) -> bool:
        """The same address counts only at the same branch: another revision has other files."""
        if source in self._own or (source.ref == BOOTSTRAP and source.kind != _ARTIFACT):
            return True
        spec = self._git.get(source)
        if spec is None:
            return False
        known = [self._git[own] for own in self._own if own in self._git]
        if _address(text(spec, "url")) not in self._remotes | {_address(text(own, "url")) for own in known}:
            return False
        if known:
            return any(_revision(own) == _revision(spec) for own in known)
        return not any(dig(spec, "ref", pin) for pin in ("tag", "semver", "commit"))


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:  # a name that is too long, or a folder that we may not enter
        return False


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


def _remotes(root: Path) -> set[str]:
    config = root / ".git" / "config"
    content = config.read_text(errors="replace") if config.is_file() else ""
    sections = (section for section in content.split("[") if section.startswith("remote"))
    return {_address(url) for section in sections for url in _REMOTE_URL.findall(section)}
