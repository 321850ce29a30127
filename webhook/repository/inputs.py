"""From the paths on the command line to clusters: files and standard input as they are, folders rendered."""

import sys
from collections.abc import Sequence
from pathlib import Path

from webhook.errors import FluxwardError
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.repository.contents import Cluster, Contents
from webhook.repository.discovery.entry_points import Discovery, EntryPoint
from webhook.repository.discovery.listing import Listing, list_files
from webhook.repository.render.builds import Builder
from webhook.repository.render.kustomization import is_kustomization
from webhook.repository.render.renderer import Renderer, RenderOptions
from webhook.repository.render.variables import Variables, substitute
from webhook.repository.yaml.documents import decode, read_bytes, read_stream
from webhook.repository.yaml.loose import glance, read_loose
from webhook.repository.yaml.places import STDIN, SourceFile, shown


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
        self._loose = Cluster("", options.namespace)
        self._loose_paths: list[str] = []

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
        if loose.manifests or loose.faults or loose.gaps:
            loose.entry = " ".join(self._loose_paths)
            contents.clusters.append(loose)
        if not any(cluster.manifests or cluster.faults for cluster in contents.clusters):
            raise FluxwardError(_nothing_found(contents))
        return contents

    def _folder(self, folder: Path) -> None:
        listing = list_files(folder)
        discovery = Discovery(folder, listing.files)
        if entries := discovery.clusters():
            self._clusters(entries, listing)
            return
        overlays = [self._render(EntryPoint(overlay)) for overlay in discovery.top_overlays()]
        refs = [key for overlay in overlays for key in overlay.manifests]
        for overlay in overlays:
            # Overlays that define one object twice are variants, such as staging and production.
            if overlay.root or len(refs) > len(set(refs)):
                self._contents.clusters += [overlay] if overlay.manifests or overlay.faults else []
            else:
                self._loose.absorb(overlay)
        self._loose_paths.append(shown(folder))
        self._loose.gaps += listing.gaps
        built = set().union(*(overlay.files for overlay in overlays))
        for path, file in listing.files.items():
            if path not in built:
                self._read(file, file.text, named=False)

    def _clusters(self, entries: list[EntryPoint], listing: Listing) -> None:
        found = {entry: self._render(entry) for entry in entries}
        # A folder that another cluster applies is a part of that one. Of two such, the first stays.
        for entry in reversed(entries):
            own = {path for path in found[entry].files if path.is_relative_to(entry.folder)}
            others = [cluster for other, cluster in found.items() if other != entry]
            is_part = own and any(own <= cluster.files for cluster in others)
            has_flux = any(entry.sure or kind == KUSTOMIZATION for kind, _ in found[entry].manifests)
            if (
                others
                and not entry.declared
                and (is_part or not (has_flux or (entry.sure and found[entry].faults)))
            ):
                del found[entry]
        self._contents.clusters += found.values()
        next(iter(found.values())).gaps += listing.gaps
        used = set().union(*(cluster.files for cluster in found.values()))
        for path, file in listing.files.items():
            if path not in used and path.suffix != ".json":
                self._contents.skipped[file.name] = glance(file)

    def _render(self, entry: EntryPoint) -> Cluster:
        return Renderer(entry, self._builder, self._options, self._contents.skipped).render()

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
        f"  unchecked: {gap.place}: {gap.message}" for cluster in contents.clusters for gap in cluster.gaps
    ]
    return "\n".join(lines)
