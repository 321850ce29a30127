"""Rendering one cluster as Flux would: its entry folder, then each Kustomization and ResourceSet in it."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from pathlib import Path

from webhook.kinds import kind_of, spec_of
from webhook.model.findings import quote
from webhook.model.kube.raw import dig, mapping, name_of, ref_of, text
from webhook.model.kube.yamltext import OverLimit
from webhook.model.objects import Target
from webhook.repository.contents import Cluster, Fault, FileRule, Reason, Skip, Unchecked
from webhook.repository.discovery.entry_points import EntryPoint, assumed_kustomization
from webhook.repository.discovery.further_roots import FurtherRoot
from webhook.repository.discovery.sources import (
    BOOTSTRAP,
    Sources,
    builds_path,
    find_root,
    own_sources,
    paths_named,
    source_of,
)
from webhook.repository.flux_setup import FluxSetup, Version
from webhook.repository.render.artifacts import Artifact
from webhook.repository.render.builds import Builder
from webhook.repository.render.checkout import Tree, confined, git_root
from webhook.repository.render.collector import BuildJob, Collector, in_other_cluster
from webhook.repository.render.output import applied_object
from webhook.repository.render.postbuild import VariableStore
from webhook.repository.render.stage import absence_of
from webhook.repository.render.unrendered import chart_crds, kinds_at, unchecked_generator
from webhook.repository.render.variables import unresolved_in
from webhook.repository.resourcesets.children import ResourceSetQueue
from webhook.repository.yaml.loose import has_template_name
from webhook.repository.yaml.places import Manifest, SourceFile, shown

# With namePrefix, a Kustomization that applies itself would yield new ones without end.
MAX_LEVELS = 50
MAX_KUSTOMIZATIONS = 20_000


@dataclass(frozen=True)
class RenderOptions:
    variables: Mapping[str, str] = field(default_factory=dict)
    checkouts: Mapping[Target, Path] = field(default_factory=dict)
    namespace: str = "default"
    flux_version: Version | None = None
    excluded: Sequence[str] = ()
    injects_variables: bool = False
    root_name_taken: bool = False
    """A Kustomization that the cluster applies has the name that its root is assumed to have."""


class Renderer:
    def __init__(
        self, entry: EntryPoint, builder: Builder, options: RenderOptions, skipped: dict[str, Skip]
    ) -> None:
        """The entry's build starts at once, so that several clusters' can run side by side."""
        self._entry, self._builder, self._options, self._skipped = entry, builder, options, skipped
        self._cluster = Cluster(shown(entry.folder), options.namespace, whole=entry.sure, from_folder=True)
        self._cluster.topmost = entry.topmost
        self._cluster.flux = FluxSetup.of_version(options.flux_version)
        self._cluster.flux.injects_variables = options.injects_variables
        self._store = VariableStore(options.variables)
        self._collector = Collector(self._cluster, self._store, skipped)
        self._cluster.try_build = self._try_build
        self._sets = ResourceSetQueue(self._cluster)
        self._sources = Sources(None, set(), {})
        self._levels: dict[Target, int] = {}
        self._unstarted: list[Manifest] = []
        self._jobs: list[BuildJob] = []
        self._first = self._start_at(entry.folder, "", sure=entry.sure and not entry.mixed)
        self._root = self._first.applier

    @property
    def cluster(self) -> Cluster:
        return self._cluster

    def render(self) -> "Renderer":
        """Gives the renderer to go on with. What turns up late may hold for all that was rendered before."""
        self._begin()
        self._run()
        namesake = self._cluster.manifests.get((self._root.kind, self._root.ref))
        options = replace(
            self._options,
            injects_variables=self._cluster.flux.injects_variables,
            root_name_taken=self._options.root_name_taken or bool(namesake and not self._is_root(namesake)),
        )
        if options == self._options:
            return self
        return Renderer(self._entry, self._builder, options, self._skipped).render()

    def follow(self, roots: Sequence[FurtherRoot]) -> None:
        """Add what is applied by hand. Flux does not deliver those objects, only what they apply."""
        if not roots:
            return
        cluster, known, flux = self._cluster, set(self._cluster.files), deepcopy(self._cluster.flux)
        jobs = [self._start_at(root.path, "by hand", sure=False) for root in roots]
        for job in jobs:
            self._finish(job)
            del cluster.deliveries[job.owner]
        self._run()
        cluster.further_roots = [shown(root.path) for root in roots]
        if not all(root.sure for root in roots):
            cluster.doubtful_files, cluster.flux = set(map(shown, cluster.files - known)), flux

    def finish(self) -> Cluster:
        cluster = self._cluster
        self._sets.finish()
        cluster.unbuilt = self._unstarted
        cluster.gaps += map(self._unchecked, self._unstarted)
        for manifest in cluster.manifests.values():
            cluster.gaps += unchecked_generator(manifest, self._sources)
            cluster.chart_crds += chart_crds(manifest, self._sources)
        cluster.faults += self._sources.faults(cluster.inventory.values())
        cluster.sources_read = self._sources.asked
        return cluster

    def _run(self) -> None:
        while self._step() or self._render_sets(last=True):
            pass

    def _start_at(self, entry: Path, role: str, *, sure: bool) -> BuildJob:
        """The source's root is not known yet, so the build may read anything in the repository."""
        file = SourceFile(entry)
        tree: Tree
        if entry.is_file():
            tree, folder = Artifact({entry.name: entry}), "."
        else:
            top = git_root(entry) or Path(entry.anchor)
            top = top if self._builder.checkouts.open(top).folder(_relative(entry, top)) else entry
            tree, folder = self._builder.checkouts.open(top), _relative(entry, top)
        future = self._builder.submit(tree, folder, {}, file, sure=sure)
        return BuildJob(self._named(assumed_kustomization(file), role), folder, future, 0, assumed=True)

    def _named(self, assumed: Manifest, role: str = "") -> Manifest:
        """A Kustomization that no file holds, under a name that no real one has."""
        if not (role := role or ("bootstrap" if self._options.root_name_taken else "")):
            return assumed
        metadata = mapping(assumed.object, "metadata") | {"name": f"{name_of(assumed.ref)} ({role})"}
        return replace(assumed, object=assumed.object | {"metadata": metadata})

    def _is_root(self, applier: Manifest) -> bool:
        cluster = self._cluster
        is_local = source_of(applier.object) in cluster.own_sources and not dig(
            applier.object, "spec", "kubeConfig"
        )
        return is_local and cluster.root is not None and cluster.root / _path(applier) == self._entry.folder

    def _begin(self) -> None:
        """Find the root from what the entry holds, and let the entry's own Kustomization take over."""
        entry, cluster, first = self._entry, self._cluster, self._first
        bootstrap = entry.bootstrap
        objects = [built.object for built in first.objects]
        own = {source_of(bootstrap.applier.object)} if bootstrap else set()
        own |= own_sources(entry.folder, objects)
        paths = (path for obj in objects for source, path in paths_named(obj) if source in own)
        cluster.root = entry.root if entry.declared else find_root(entry.folder, paths) or entry.root
        cluster.own_sources = own
        self._sources = Sources(cluster.root, own, self._options.checkouts, self._builder.checkouts)
        for obj in (*(bootstrap.sources if bootstrap else ()), *objects):
            self._sources.learn(obj)
        cluster.flux.learn(bootstrap.applier.file.text if bootstrap else "")
        for built in first.objects:
            if cluster.root and builds_path(built.object):
                applier = first.manifest(built, built.object)
                if self._is_root(applier):
                    cluster.whole = True
                    if self._start(applier, 0):
                        self._levels[_target(applier)], self._root = 0, applier
                        return
        if bootstrap and self._start(root := self._named(bootstrap.applier), 0, assumed=True):
            self._root = root
        else:
            self._finish(first)

    def _step(self) -> bool:
        """Start every build whose source is known, and finish those whose variables are. False at the end."""
        self._unstarted = [
            applier for applier in self._unstarted if not self._start(applier, self._levels[_target(applier)])
        ]
        wanted = {job: self._store.lacking(job.applier.object) for job in self._jobs}
        finished = False
        for job, lacking in wanted.items():
            if not lacking or not job.has_variables:
                self._finish(job)
                finished = True
        if finished or self._render_sets(last=False):
            return True
        # What is lacking may be in a build that waits for it too, further down, or only in the cluster.
        names = set[Target]().union(*wanted.values())
        held = {job: [built.object for built in job.objects] for job in wanted}
        suppliers = [
            job for job in wanted if any(Target(text(obj, "kind"), ref_of(obj)) in names for obj in held[job])
        ]
        parents = [job for job in wanted if any(map(builds_path, held[job]))]
        for job in suppliers[:1] or parents or wanted:
            for obj in held[job]:
                self._store.learn(obj, whole=job.future.result().intact)
            self._finish(job)
        return bool(wanted)

    def _render_sets(self, *, last: bool) -> bool:
        rendered = False
        for resource_set, children in self._sets.render_ready(last=last):
            rendered, owner = True, _target(resource_set)
            for step, child in children:
                self._store.learn(child.object)
                self._take(owner, child, self._levels[owner] + 1, step)
        return rendered

    def _start(self, applier: Manifest, level: int, *, assumed: bool = False) -> bool:
        """False if the Kustomization cannot be followed, at least for now."""
        spec, source = mapping(applier.object, "spec"), source_of(applier.object)
        if not (tree := self._sources.tree(source)) or _variables_in_spec(applier):
            return False
        partial = self._sources.includes_others(source)
        if folder := tree.folder(_path(applier)):
            future = self._builder.submit(tree, folder, spec, applier.file, sure=True)
            self._jobs.append(BuildJob(applier, folder, future, level, partial, assumed))
        else:
            written = text(spec, "path")
            fix = absence_of(tree, _path(applier), written) or ". Correct the path, or add the folder"
            message = (
                f"{applier.kind} {applier.ref}: spec.path {quote(written)} is not a folder in {source}{fix}."
            )
            fault = Fault(FileRule.BUILD_FAILED, message, applier.place("spec", "path"), applier.ref)
            self._collector.fail(fault, partial=partial)
        return True

    def _try_build(self, applier: Manifest) -> set[Target] | None:
        tree, spec = self._sources.tree(source_of(applier.object)), mapping(applier.object, "spec")
        if not (tree and (folder := tree.folder(_path(applier)))):
            return None
        build = self._builder.submit(tree, folder, spec, applier.file, sure=True).result()
        return None if build.faults else {built.target for built in build.objects}

    def _finish(self, job: BuildJob) -> None:
        if job in self._jobs:
            self._jobs.remove(job)
        manifests = self._collector.collect(job)
        for manifest in manifests:
            self._store.learn(manifest.object, whole=job.future.result().intact)
            self._sources.learn(manifest.object)
        for manifest in manifests:
            if not (self._cluster.whole or job.level) and has_template_name(manifest.object):
                self._skipped[manifest.file.name] = Skip.TEMPLATE
            else:
                self._take(job.owner, manifest, job.level + 1)

    def _take(self, owner: Target, manifest: Manifest, level: int, step: int = 0) -> None:
        if kind_of(manifest.object):
            self._cluster.add(manifest)
        self._cluster.inventory[applied_object(owner, manifest, step)] = manifest
        self._sources.learn(manifest.object)
        self._sets.add(manifest)
        if not spec_of(manifest.kind).reconciler or _target(manifest) in self._levels:
            return
        self._levels[_target(manifest)] = level
        if level > MAX_LEVELS or len(self._cluster.rendered) + len(self._jobs) > MAX_KUSTOMIZATIONS:
            limit = f"{MAX_LEVELS} levels or {MAX_KUSTOMIZATIONS:,} Kustomizations"
            raise OverLimit(f"{manifest.place()}: refused: the cluster passes the limit of {limit}")
        if builds_path(manifest.object) and not self._start(manifest, level):
            self._unstarted.append(manifest)

    def _unchecked(self, applier: Manifest) -> Unchecked:
        name, source = f"{applier.kind} {applier.ref}", source_of(applier.object)
        if mapping(applier.object, "spec", "kubeConfig"):
            return in_other_cluster(applier)
        if names := _variables_in_spec(applier):
            reason, field = Reason.UNRESOLVED_VARIABLE, "path"
            message = f"{name} is not built: {', '.join(names)} is unresolved. Give it with --set"
        elif self._cluster.root is None and source.ref == BOOTSTRAP:
            reason, field = Reason.NOT_BUILT, "path"
            message = f"{name} is not built: its spec.path is not found from any folder above"
        else:
            reason, field = Reason.OTHER_SOURCE, "sourceRef"
            message = f"{name} reads {source}, which is not this repository"
        namespace = text(applier.object, "spec", "targetNamespace")
        kinds = kinds_at(f"{self._sources.url_of(source)}/{_path(applier)}")
        place = applier.place("spec", field)
        return Unchecked(reason, message, place, namespace=namespace, kinds=kinds, applier=applier.ref)


def _relative(path: Path, top: Path) -> str:
    return path.relative_to(top).as_posix()


def _path(applier: Manifest) -> str:
    return confined(text(applier.object, "spec", "path"))


def _target(manifest: Manifest) -> Target:
    return Target(manifest.kind.name, manifest.ref)


def _variables_in_spec(applier: Manifest) -> list[str]:
    """Those that something may yet fill in. Flux takes any other as it is written."""
    components = mapping(applier.object, "spec").get("components")
    return (
        [] if applier.final else unresolved_in(f"{_path(applier)} {source_of(applier.object)} {components}")
    )
