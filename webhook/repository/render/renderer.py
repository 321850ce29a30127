"""Rendering one cluster as Flux would: its entry folder, then each Kustomization that this yields."""

from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from webhook.kinds import kind_of
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.findings import quote
from webhook.model.objects import Target
from webhook.model.raw import Json, mapping, name_of, namespace_of, ref_of, text
from webhook.repository.contents import Cluster, Fault, FileRule, Reason, Skip, Unchecked
from webhook.repository.discovery.entry_points import EntryPoint
from webhook.repository.discovery.sources import (
    BOOTSTRAP,
    Sources,
    find_root,
    own_sources,
    paths_named,
    source_of,
)
from webhook.repository.render.builds import Build, Builder
from webhook.repository.render.checkout import Checkout, clean, confined, git_root
from webhook.repository.render.generated import unchecked_generator
from webhook.repository.render.inventory import any_kind_of, applied_object
from webhook.repository.render.output import Built, SubstitutionError, read_output
from webhook.repository.render.postbuild import VariableStore
from webhook.repository.render.variables import Variables, unresolved_in
from webhook.repository.yaml.loose import has_template_name
from webhook.repository.yaml.parser import OverLimit
from webhook.repository.yaml.places import Manifest, SourceFile, shown

# With namePrefix, a Kustomization that applies itself would yield new ones without end.
MAX_LEVELS = 50
MAX_KUSTOMIZATIONS = 20_000


@dataclass(frozen=True)
class RenderOptions:
    variables: Mapping[str, str] = field(default_factory=dict)
    checkouts: Mapping[Target, Path] = field(default_factory=dict)
    namespace: str = "default"


@dataclass(eq=False)
class _Job:
    """A Kustomization whose folder is being built."""

    applier: Manifest
    folder: str
    future: Future[Build]
    level: int
    partial_source: bool = False

    @cached_property
    def objects(self) -> list[Built]:
        return list(read_output(self.future.result().output))


class Renderer:
    def __init__(
        self, entry: EntryPoint, builder: Builder, options: RenderOptions, skipped: dict[str, Skip]
    ) -> None:
        self._entry, self._builder, self._options, self._skipped = entry, builder, options, skipped
        self._cluster = Cluster(shown(entry.folder), options.namespace, whole=entry.sure)
        self._store = VariableStore(options.variables)
        self._sources = Sources(None, set(), {})
        self._seen: set[str] = set()
        self._unstarted: list[tuple[Manifest, int]] = []
        self._jobs: list[_Job] = []
        self._others: list[Manifest] = []

    def render(self) -> Cluster:
        self._begin()
        while self._step():
            pass
        for applier, _ in self._unstarted:
            self._leave_unchecked(applier)
        for manifest in (*self._cluster.manifests.values(), *self._others):
            self._cluster.gaps += unchecked_generator(manifest, self._sources)
        return self._cluster

    def _begin(self) -> None:
        """Build the entry, find the root from what it holds, and let its own Kustomization take over."""
        entry, cluster = self._entry.folder, self._cluster
        top, file = git_root(entry) or Path(entry.anchor), SourceFile(entry)
        folder = entry.relative_to(top).as_posix()
        metadata = {"namespace": namespace_of(BOOTSTRAP), "name": name_of(BOOTSTRAP)}
        future = self._builder.submit(Checkout(top), folder, {}, file, sure=self._entry.sure)
        first = _Job(Manifest(KUSTOMIZATION, {"metadata": metadata}, file), folder, future, 0)
        objects = [built.object for built in first.objects]
        own = own_sources(entry, objects)
        paths = (path for obj in objects for source, path in paths_named(obj) if source in own)
        cluster.root = find_root(entry, paths) or self._entry.root
        self._sources = Sources(cluster.root, own, self._options.checkouts)
        for built in first.objects:
            self._sources.learn(built.object)
        for built in first.objects:
            if cluster.root and kind_of(built.object) == KUSTOMIZATION:
                applier = self._manifest(first, built, built.object)
                if source_of(applier.object) in own and cluster.root / _path(applier) == entry:
                    cluster.whole = True
                    if self._start(applier, 0):
                        self._seen.add(applier.ref)
                        return
        self._finish(first, Variables(self._options.variables, complete=False))

    def _step(self) -> bool:
        """Start every build whose source is known, and finish those whose variables are. False at the end."""
        self._unstarted = [
            (applier, level) for applier, level in self._unstarted if not self._start(applier, level)
        ]
        wanted = {job: self._store.lacking(job.applier.object) for job in self._jobs}
        finished = False
        for job, lacking in wanted.items():
            if not lacking or not any(built.has_variables for built in job.objects):
                self._finish(job, self._store.variables(job.applier.object))
                finished = True
        if not finished and wanted:
            # What is lacking may be in a build that waits for it too, further down, or only in the cluster.
            names = set().union(*wanted.values())
            suppliers = [job for job in wanted if any(_target(built) in names for built in job.objects)]
            parents = [
                job for job in wanted if any(kind_of(built.object) == KUSTOMIZATION for built in job.objects)
            ]
            for job in suppliers[:1] or parents or wanted:
                for built in job.objects:
                    self._store.learn(built.object)
                self._finish(job, self._store.variables(job.applier.object))
        return bool(wanted)

    def _start(self, applier: Manifest, level: int) -> bool:
        """False if the Kustomization cannot be followed, at least for now."""
        spec, source = mapping(applier.object, "spec"), source_of(applier.object)
        if spec.get("kubeConfig") or _variables_in_spec(applier) or not (tree := self._sources.tree(source)):
            return False
        if level > MAX_LEVELS or len(self._seen) > MAX_KUSTOMIZATIONS:
            limit = f"{MAX_LEVELS} levels or {MAX_KUSTOMIZATIONS:,} Kustomizations"
            raise OverLimit(f"{applier.place()}: refused: the cluster passes the limit of {limit}")
        partial = self._sources.includes_others(source)
        if folder := tree.folder(_path(applier)):
            future = self._builder.submit(tree, folder, spec, applier.file, sure=True)
            self._jobs.append(_Job(applier, folder, future, level, partial))
        else:
            message = (
                f"Kustomization {applier.ref}: spec.path {quote(text(spec, 'path'))} is not a folder in "
                f"{source}. Correct the path, or add the folder."
            )
            self._fail(
                Fault(FileRule.BUILD_FAILED, message, applier.place("spec", "path"), applier.ref), partial
            )
        return True

    def _finish(self, job: _Job, variables: Variables | None) -> None:
        if job in self._jobs:
            self._jobs.remove(job)
        build, cluster, owner = job.future.result(), self._cluster, job.applier.ref
        cluster.gaps += build.gaps
        cluster.files |= {file.path for file in (*build.files.values(), *build.editors) if file.path}
        self._skipped |= build.skipped
        for fault in build.faults:
            self._fail(
                fault._replace(ref=owner if job.applier.object.get("spec") else ""), job.partial_source
            )
        if build.complete and (cluster.whole or job.level):
            cluster.rendered.add(owner)
        common = mapping(job.applier.object, "spec", "commonMetadata")
        labels = mapping(common, "labels") | {
            f"{KUSTOMIZATION.group}/namespace": namespace_of(owner),
            f"{KUSTOMIZATION.group}/name": name_of(owner),
        }
        for built in job.objects:
            try:
                obj = built.finish(variables, labels, mapping(common, "annotations"))
            except SubstitutionError:
                message = f"postBuild of {owner} makes this invalid YAML. Put the variables in quotes."
                place = self._manifest(job, built, built.object).place()
                self._fail(Fault(FileRule.BUILD_FAILED, message, place, owner), partial=False)
                continue
            self._take(job, built, obj)

    def _take(self, job: _Job, built: Built, obj: Json) -> None:
        self._store.learn(obj)
        self._sources.learn(obj)
        manifest = self._manifest(job, built, obj)
        owner = Target(KUSTOMIZATION.name, job.applier.ref)
        self._cluster.inventory[applied_object(owner, manifest)] = manifest
        if text(obj, "kind") == "ResourceSet":
            self._others.append(manifest)
        elif kind_of(obj):
            if not (self._cluster.whole or job.level) and has_template_name(obj):
                self._skipped[manifest.file.name] = Skip.TEMPLATE
                return
            self._cluster.add(manifest)
            if manifest.kind == KUSTOMIZATION and manifest.ref not in self._seen:
                self._seen.add(manifest.ref)
                if not self._start(manifest, job.level + 1):
                    self._unstarted.append((manifest, job.level + 1))

    def _manifest(self, job: _Job, built: Built, obj: Json) -> Manifest:
        build = job.future.result()
        kind, name = any_kind_of(obj), name_of(ref_of(built.object))
        file = build.file_of(clean(job.folder, built.origin), kind.name, name) or job.applier.file
        editors = (*build.editors, job.applier.file, *job.applier.editors)
        return Manifest(kind, obj, file, built_name=name, editors=editors)

    def _fail(self, fault: Fault, partial: bool) -> None:
        if partial and fault.rule is FileRule.BUILD_FAILED:
            message = f"its source includes other repositories: {fault.message}"
            self._cluster.gaps.append(Unchecked(Reason.OTHER_SOURCE, message, fault.place))
        else:
            self._cluster.faults.append(fault)

    def _leave_unchecked(self, applier: Manifest) -> None:
        name, source = f"Kustomization {applier.ref}", source_of(applier.object)
        if mapping(applier.object, "spec", "kubeConfig"):
            message = f"{name} applies its objects to another cluster"
            gap = Unchecked(Reason.OTHER_CLUSTER, message, applier.place("spec", "kubeConfig"), hides=False)
        elif names := _variables_in_spec(applier):
            message = f"{name} is not built: {', '.join(names)} is unresolved. Give it with --set"
            gap = Unchecked(Reason.UNRESOLVED_VARIABLE, message, applier.place("spec", "path"))
        elif self._cluster.root is None and source.ref == BOOTSTRAP:
            message = f"{name} is not built: its spec.path is not found from any folder above"
            gap = Unchecked(Reason.NOT_BUILT, message, applier.place("spec", "path"))
        else:
            message = f"{name} reads {source}, which is not this repository"
            gap = Unchecked(Reason.OTHER_SOURCE, message, applier.place("spec", "sourceRef"))
        self._cluster.gaps.append(gap)


def _path(applier: Manifest) -> str:
    return confined(text(applier.object, "spec", "path"))


def _target(built: Built) -> Target:
    return Target(text(built.object, "kind"), ref_of(built.object))


def _variables_in_spec(applier: Manifest) -> list[str]:
    components = mapping(applier.object, "spec").get("components")
    return unresolved_in(f"{_path(applier)} {source_of(applier.object)} {components}")
