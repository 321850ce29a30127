"""Whether a dependency that no file defines may exist all the same."""

from functools import cached_property

from webhook.kinds import kind_of
from webhook.model.findings import Finding
from webhook.model.kinds import Kind
from webhook.model.raw import name_of, text
from webhook.repository.contents import Cluster
from webhook.repository.discovery.listing import list_files
from webhook.repository.render.variables import may_become
from webhook.repository.yaml.places import SourceFile
from webhook.rules.graph.missing_dependency import MISSING_DEPENDENCY


class Absence:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._unnamed = [key for key in cluster.manifests if "${" in key[1]]

    def excuse(self, finding: Finding) -> str | None:
        """Why a missing-dependency or wrong-kind finding is no error, if there is a reason."""
        cluster, kind, dependency = self._cluster, finding.kind, finding.path[1]
        if self.may_be_unnamed(kind, dependency):
            return "It may be one whose name has an unresolved variable."
        if cluster.faults or any(gap.hides for gap in cluster.gaps):
            return "It may be in a part that is unchecked."
        if cluster.root is None and not cluster.whole:
            return "It may be outside these files." if finding.rule == MISSING_DEPENDENCY else None
        if not cluster.whole and (file := self._defined_elsewhere(kind, name_of(dependency))):
            return f"It may be the one in {file.name}, which this folder does not apply."
        return None

    def may_be_unnamed(self, kind: Kind, ref: str) -> bool:
        return any(other == kind and may_become(written, ref) for other, written in self._unnamed)

    def _defined_elsewhere(self, kind: Kind, name: str) -> SourceFile | None:
        for file in self._unused_files:
            values = (item.value for item in file.documents) if kind.group in file.text else ()
            if any(text(obj, "metadata", "name") == name and kind_of(obj) == kind for obj in values):
                return file
        return None

    @cached_property
    def _unused_files(self) -> list[SourceFile]:
        files = list_files(self._cluster.root).files if self._cluster.root else {}
        return [file for path, file in files.items() if path not in self._cluster.files]
