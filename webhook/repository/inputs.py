"""From the paths on the command line to clusters: files and standard input as they are, folders rendered."""

import sys
from collections.abc import Sequence
from pathlib import Path

from webhook.errors import FluxwardError
from webhook.repository.contents import Cluster, Contents, Reason, Skip, Unchecked
from webhook.repository.coverage import excluder, shortfall_of
from webhook.repository.discovery.entry_points import Discovery, EntryPoint
from webhook.repository.discovery.further_roots import further_roots
from webhook.repository.discovery.layout import FileLayout
from webhook.repository.discovery.listing import Listing, list_files, unreached_in
from webhook.repository.discovery.sources import builds_path
from webhook.repository.flux_setup import FluxSetup
from webhook.repository.render.builds import Builder
from webhook.repository.render.kustomization import is_kustomization
from webhook.repository.render.renderer import Renderer, RenderOptions
from webhook.repository.render.variables import Variables, substitute
from webhook.repository.resourcesets.children import render_loose_sets
from webhook.repository.yaml.documents import decode, read_bytes, read_stream
from webhook.repository.yaml.loose import glance, read_loose
from webhook.repository.yaml.places import STDIN, Manifest, SourceFile, shown


class NothingToCheck(FluxwardError):
    pass


def gather(paths: Sequence[str], builder: Builder, options: RenderOptions) -> Contents:
    """Each cluster that is found stands alone. All other manifests are judged together, as one change."""
    gatherer = _Gatherer(builder, options)
    for path in dict.fromkeys(paths):
        gatherer.take(path)
    return gatherer.finish()


class _Gatherer:
    def __init__(self, builder: Builder, options: RenderOptions) -> None:
        self._builder, self._options = builder, options
        self._contents = Contents()
        self._loose = Cluster("", options.namespace, flux=FluxSetup.of_version(options.flux_version))
        self._loose_paths: list[str] = []
        self._is_excluded = excluder(options.excluded)
        self._rendered: set[Manifest] = set()

    def take(self, given: str) -> None:
        path = Path(given)
        if given == "-":
            self._loose_paths.append(STDIN)
            self._read(SourceFile(None), decode(read_stream(sys.stdin.buffer, STDIN)), named=True)
        elif path.is_dir() or (path.is_file() and is_kustomization(SourceFile(path))):
            self._folder(path.resolve() if path.is_dir() else path.parent.resolve())
        else:
            content = decode(read_bytes(path))
            file = SourceFile(path.parent.resolve() / path.name)
            self._loose_paths.append(file.name)
            self._read(file, content, named=True)

    def finish(self) -> Contents:
        contents, loose = self._contents, self._loose
        render_loose_sets(loose, self._rendered)
        if loose.manifests or loose.faults or loose.gaps:
            loose.entry = " ".join(self._loose_paths)
            contents.clusters.append(loose)
        if not any(cluster.manifests or cluster.faults for cluster in contents.clusters):
            raise NothingToCheck(_nothing_found(contents))
        contents.shortfall = shortfall_of(contents, self._is_excluded)
        return contents

    def _folder(self, folder: Path) -> None:
        listing = list_files(folder, self._builder.checkouts.untracked(folder))
        layout = FileLayout(listing.files)
        discovery = Discovery(folder, layout)
        if entries := [entry for entry in discovery.clusters() if self._is_wanted(entry.folder)]:
            self._clusters(entries, listing, layout)
            return
        folders = list(filter(self._is_wanted, layout.top_overlays))
        overlays = [renderer.finish() for renderer in self._render(list(map(EntryPoint, folders)))]
        refs = [key for overlay in overlays for key in overlay.manifests]
        for at, overlay in zip(folders, overlays, strict=True):
            if at != folder and not overlay.manifests and not discovery.concerns_flux(at):
                message = "its build fails, but it holds no Flux object and none names it"
                places = (fault.place for fault in overlay.faults[:1])
                self._loose.gaps += (
                    Unchecked(Reason.NOT_BUILT, message, place, hides=False) for place in places
                )
                overlay.faults.clear()
            # Overlays that define one object twice are variants, such as staging and production.
            if overlay.root or len(refs) > len(set(refs)):
                self._contents.clusters += [overlay] if overlay.manifests or overlay.faults else []
            else:
                self._loose.absorb(overlay)
                self._rendered |= set(overlay.manifests.values())
        self._loose_paths.append(shown(folder))
        self._loose.from_folder = True
        self._loose.gaps += listing.gaps
        built = set().union(*(overlay.files for overlay in overlays))
        known = set(self._loose.manifests.values())
        for path, file in listing.files.items():
            if path not in built and not self._is_excluded(file.name):
                self._read(file, file.text, named=False)
        added = (manifest for manifest in self._loose.manifests.values() if manifest not in known)
        self._loose.unbuilt += (manifest for manifest in added if builds_path(manifest.object))

    def _is_wanted(self, path: Path) -> bool:
        return not self._is_excluded(shown(path) + "/" * path.is_dir())

    def _clusters(self, entries: list[EntryPoint], listing: Listing, layout: FileLayout) -> None:
        renderers = dict(zip(entries, self._render(entries), strict=True))
        found = {entry: renderer.cluster for entry, renderer in renderers.items()}
        # A folder that another cluster applies is a part of that one. Of two such, the first stays.
        for entry in reversed([entry for entry in entries if not entry.bootstrap]):
            own = {path for path in found[entry].files if path.is_relative_to(entry.folder)}
            if own and any(own <= cluster.files for other, cluster in found.items() if other != entry):
                del found[entry]
        excluded = {path for path, file in listing.files.items() if self._is_excluded(file.name)}
        roots = further_roots(layout, {entry.folder: cluster for entry, cluster in found.items()}, excluded)
        for entry in found:
            renderers[entry].follow(roots.get(entry.folder, []))
            self._contents.clusters.append(renderers[entry].finish())
        next(iter(found.values())).gaps += listing.gaps
        used = set[Path]().union(*(cluster.files | cluster.remote_files for cluster in found.values()))
        starts = {entry.bootstrap.applier.place() for entry in found if entry.bootstrap}
        for path, file in listing.files.items():
            if path not in used:
                reason = glance(file)
                if path.suffix != ".json":
                    self._contents.skipped[file.name] = reason
                if reason is not Skip.TEMPLATE and path not in excluded:
                    self._contents.unreached += (
                        item for item in unreached_in(file) if item.place not in starts
                    )

    def _render(self, entries: list[EntryPoint]) -> list[Renderer]:
        started = [Renderer(entry, self._builder, self._options, self._contents.skipped) for entry in entries]
        return [renderer.render() for renderer in started]

    def _read(self, file: SourceFile, content: str, *, named: bool) -> None:
        if self._options.variables:
            content = substitute(content, Variables(self._options.variables, complete=False))
        if reason := read_loose(file, content, self._loose, named=named):
            self._contents.skipped[file.name] = reason


def _nothing_found(contents: Contents) -> str:
    lines = [
        "nothing to check: found no Kustomization, HelmRelease or other object that a rule applies to"
        f" ({len(contents.skipped)} skipped). Name a cluster's folder, or pipe in rendered manifests."
    ]
    lines += [
        f"  unchecked: {item.place}: {item.message}" for cluster in contents.clusters for item in cluster.gaps
    ]
    lines += [f"  not reached: {item.place}: {item.kind} {item.ref}" for item in contents.unreached]
    return "\n".join(lines)
