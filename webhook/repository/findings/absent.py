"""Whether a dependency that no file defines may exist all the same."""

import re
from functools import cached_property

from webhook.kinds import kind_of
from webhook.kinds.flux import dependencies_of
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.findings import Finding
from webhook.model.kinds import Kind
from webhook.model.kube.raw import labels_of, name_of, namespace_of, text
from webhook.model.objects import Target, owner_of
from webhook.repository.contents import Cluster, Unchecked
from webhook.repository.discovery.listing import list_files
from webhook.repository.render.checkout import Checkouts
from webhook.repository.render.variables import may_become
from webhook.repository.yaml.places import SourceFile
from webhook.rules.graph.missing_dependency import MISSING_DEPENDENCY
from webhook.rules.graph.wrong_kind import WRONG_KIND
from webhook.rules.near_names import names_near

ABOUT_ABSENCE = frozenset({MISSING_DEPENDENCY.name, WRONG_KIND.name})
"""The rules that miss an object. At admission that may be applied next, but `check` sees every file."""

_ONLY_VARIABLES = re.compile(r"\$\{.*\}")
_WRITTEN_NAME = re.compile(
    r"""metadata\b.{0,2000}?\bname["']?:\s*(?:&\S+\s+)?["']?([\w.${}-]*\w)""", re.DOTALL
)


class Absence:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._unnamed = [key for key, item in cluster.manifests.items() if "${" in key[1] and not item.final]
        self._near: dict[tuple[Kind, str], list[str]] = {}

    def excuse(self, finding: Finding) -> str | None:
        """Why a missing-dependency or wrong-kind finding is no error, if there is a reason."""
        cluster, (dependent, dependency) = self._cluster, finding.path[:2]
        kind = finding.dependency_kind or finding.kind
        is_rendered = cluster.whole or cluster.root is not None
        unnamed = [
            name_of(ref) for other, ref in self._unnamed if other == kind and may_become(ref, dependency)
        ]
        near = [other for other in self._near_names(kind, dependency) if other != dependent]
        # In a part of a cluster, the same name in another namespace says nothing.
        beside = any(namespace_of(other) == namespace_of(dependency) for other in near)
        is_typo = bool(near) if is_rendered else cluster.from_folder and beside
        if unnamed and not (is_typo and all(map(_ONLY_VARIABLES.fullmatch, unnamed))):
            return "It may be one whose name has an unresolved variable."
        if not is_typo and self.may_be_hidden(kind, dependency, Target(finding.kind.name, dependent)):
            return "It may be in a part that is unchecked."
        if not is_rendered:
            return (
                "It may be outside these files." if finding.rule != WRONG_KIND.name and not is_typo else None
            )
        if not cluster.whole and (file := self._defined_elsewhere(kind, name_of(dependency))):
            return f"It may be the one in {file.name}, which this folder does not apply."
        return None

    def may_be_unnamed(self, kind: Kind, ref: str) -> bool:
        return any(other == kind and may_become(written, ref) for other, written in self._unnamed)

    def may_be_hidden(self, kind: Kind, ref: str, needed_by: Target) -> bool:
        """Whether a failed or unchecked part could bring the object, in time for the one that needs it."""
        if any(fault.hides for fault in self._cluster.faults) and self._may_be_unread(kind, name_of(ref)):
            return True
        parts = [part for part in self._cluster.gaps if _could_hold(part, kind, ref)]
        return not all(self._waits_for(part.applier, needed_by) for part in parts)

    def _near_names(self, kind: Kind, ref: str) -> list[str]:
        """The near names that are rendered beside it, and the very name in a namespace that it leaves out."""
        if (kind, ref) not in self._near:
            namespace, name, names_in = namespace_of(ref), name_of(ref), self._names.get(kind, {})
            near = [f"{namespace}/{other}" for other in names_near(name, names_in.get(namespace, ()))]
            aimed = (part for part in self._cluster.gaps if part.namespace or part.refs)
            if not any(_could_hold(part, kind, ref) for part in aimed):
                near += [f"{other}/{name}" for other, names in names_in.items() if name in names]
            self._near[kind, ref] = near
        return self._near[kind, ref]

    def _waits_for(self, applier: str, needed_by: Target) -> bool:
        """A Kustomization that runs only after another cannot bring what that one needs first."""
        pending, seen = [applier] if needed_by.kind == KUSTOMIZATION.name else [], set()
        while pending:
            if (ref := pending.pop()) == needed_by.ref:
                return True
            if ref not in seen and (manifest := self._cluster.manifests.get((KUSTOMIZATION, ref))):
                seen.add(ref)
                pending += dependencies_of(KUSTOMIZATION, manifest.object)
                pending.append(owner_of(labels_of(manifest.object), KUSTOMIZATION.name) or "")
        return False

    def _may_be_unread(self, kind: Kind, name: str) -> bool:
        """Whether a file that a failure kept from being read could define the object, going by its text."""
        if self._cluster.root is None:
            return True
        files = (file for file in self._unread_files if kind.group in file.text)
        written = (other for file in files for other in _WRITTEN_NAME.findall(file.text))
        # kustomize may add a prefix or a suffix, with a dash between.
        return any("${" in other or f"-{other}-" in f"-{name}-" for other in written)

    def _defined_elsewhere(self, kind: Kind, name: str) -> SourceFile | None:
        for file in self._unused_files:
            values = (item.value for item in file.documents) if kind.group in file.text else ()
            if any(text(obj, "metadata", "name") == name and kind_of(obj) == kind for obj in values):
                return file
        return None

    @cached_property
    def _names(self) -> dict[Kind, dict[str, set[str]]]:
        names: dict[Kind, dict[str, set[str]]] = {}
        for kind, ref in self._cluster.manifests:
            names.setdefault(kind, {}).setdefault(namespace_of(ref), set()).add(name_of(ref))
        return names

    @cached_property
    def _unread_files(self) -> list[SourceFile]:
        return [*map(SourceFile, self._cluster.failed_files), *self._unused_files]

    @cached_property
    def _unused_files(self) -> list[SourceFile]:
        root = self._cluster.root
        files = list_files(root, Checkouts().untracked(root)).files if root else {}
        return [file for path, file in files.items() if path not in self._cluster.files]


def _could_hold(part: Unchecked, kind: Kind, ref: str) -> bool:
    return (
        part.hides
        and (not part.kinds or kind in part.kinds)
        and (not part.namespace or may_become(part.namespace, namespace_of(ref)))
        and (not part.refs or any(may_become(written, ref) for written in part.refs))
    )
