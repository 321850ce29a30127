"""What source-controller leaves out of an artifact."""

import os
import re
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from webhook.repository.yaml.documents import decode, read_bytes

IGNORE_FILE = ".sourceignore"

_ALWAYS = {".git", ".gitignore", ".gitmodules", ".gitattributes"}
# These go only from a source that has no rule of its own, in any folder.
_MEDIA = (".jpg", ".jpeg", ".gif", ".png", ".wmv", ".flv", ".tar.gz", ".zip")
_TOOLING = {
    ".github",
    ".circleci",
    ".travis.yml",
    ".gitlab-ci.yml",
    "appveyor.yml",
    ".drone.yml",
    "cloudbuild.yaml",
    "codeship-services.yml",
    "codeship-steps.yml",
    ".goreleaser.yml",
    ".sops.yaml",
    ".flux.yaml",
}
_BY_DEFAULT = (
    "Flux leaves such files out of a source that has no ignore rules. Add a .sourceignore with any rule"
)


class _IgnoreRule(NamedTuple):
    prefix: str
    """The folder that it holds for, with a trailing slash. Empty for the root."""
    pattern: re.Pattern[str]
    excludes: bool
    origin: str


class IgnoreRules:
    def __init__(self, root: Path, in_spec: str, is_fetched: Callable[[str], bool], *, exact: bool) -> None:
        """`exact` says that `root` is the source's own root, and not just some folder above the files."""
        self._root, self._is_fetched, self._exact = root, is_fetched, exact
        self._in_spec = _read_rules("", in_spec, "the source's spec.ignore")
        self._in_files: dict[str, list[_IgnoreRule]] = {}

    def omission(self, path: str, *, is_folder: bool = False) -> str:
        """Why the path is left out, or nothing. The last rule for it, or for a folder above it, decides."""
        steps = path.split("/")
        rules = self._rules_for(path.rpartition("/")[0]) + self._in_spec
        for rule in reversed(rules):
            rest = path.removeprefix(rule.prefix) + ("/" if is_folder else "")
            ends = [slash.end() for slash in re.finditer("/", rest)]
            if any(rule.pattern.search(rest[:end]) for end in (*ends, len(rest))):
                return (
                    f"{rule.origin} leaves it out of the artifact. Change that rule" if rule.excludes else ""
                )
        if not _ALWAYS.isdisjoint(steps):
            return "Flux leaves Git's own files out of a source. Rename it"
        is_listed = not _TOOLING.isdisjoint(steps) or (self._exact and path.endswith(_MEDIA))
        return _BY_DEFAULT if is_listed and not rules and not self._has_rules_elsewhere else ""

    def _rules_for(self, folder: str) -> list[_IgnoreRule]:
        if folder not in self._in_files:
            rules = self._rules_for(folder.rpartition("/")[0]) if folder else []
            prefix = f"{folder}/" if folder else ""
            name = f"{prefix}{IGNORE_FILE}"
            if (self._root / name).is_file() and self._is_fetched(name):
                rules = rules + _read_rules(prefix, decode(read_bytes(self._root / name)), name)
            self._in_files[folder] = rules
        return self._in_files[folder]

    @cached_property
    def _has_rules_elsewhere(self) -> bool:
        for folder, below, files in os.walk(self._root) if self._exact else ():
            below[:] = [name for name in below if name != ".git"]
            if IGNORE_FILE in files and self._rules_for("/".join(Path(folder).relative_to(self._root).parts)):
                return True
        return False


def _read_rules(prefix: str, text: str, origin: str) -> list[_IgnoreRule]:
    rules = []
    for line in text.splitlines():
        from pathspec import lookup_pattern  # most repositories have no rules, and need not wait for this

        try:
            pattern = lookup_pattern("gitignore")(line)
        except ValueError:
            continue  # Git passes over a malformed pattern too
        if pattern.include is not None and (regex := getattr(pattern, "regex", None)):
            rules.append(_IgnoreRule(prefix, regex, pattern.include, origin))
    return rules
