"""Whether `check` saw enough of a folder for a clean report to mean something."""

from collections.abc import Callable, Sequence

from webhook.kinds import APPLIER_KINDS
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.repository.contents import Cluster, Contents, Shortfall
from webhook.repository.yaml.places import Manifest

_EXCLUDE = "or leave them out with --exclude"


def excluder(patterns: Sequence[str]) -> Callable[[str], bool]:
    """It takes a path as reports show it. The patterns are those of a .gitignore."""
    if not patterns:
        return lambda _: False
    from pathspec import GitIgnoreSpec  # most runs have no patterns, and need not wait for this

    spec = GitIgnoreSpec.from_lines(f"/{item[2:]}" if item.startswith("./") else item for item in patterns)
    return lambda name: spec.match_file(name)


def shortfall_of(contents: Contents, is_excluded: Callable[[str], bool]) -> Shortfall | None:
    clusters, missed = contents.clusters, len(contents.unreached)
    # An object that several clusters share is written once, as an unreached one is.
    reached = {
        (kind, manifest.file.name, manifest.built_name or ref)
        for cluster in clusters
        for (kind, ref), manifest in cluster.manifests.items()
        if kind in APPLIER_KINDS
    }
    if missed and missed >= len(reached):
        return Shortfall(
            f"{missed} of {missed + len(reached)} Flux objects were not reached",
            f"Name the folders at which their clusters start, {_EXCLUDE}.",
        )
    unbuilt = (item for cluster in clusters for item in (*cluster.unbuilt, *_built_blind(cluster)))
    if not all(is_excluded(item.file.name) for item in unbuilt) and not any(map(_built_something, clusters)):
        return Shortfall(
            "no Kustomization was built",
            f"Give what they lack with --source or --set, name their files to check only those, {_EXCLUDE}.",
        )
    return None


def _built_blind(cluster: Cluster) -> list[Manifest]:
    """The Kustomizations of which every part was left out, as when they only name a remote base."""
    deliveries = cluster.deliveries.values()
    return [it.applier for it in deliveries if it.unseen and not (it.objects or it.broken or it.assumed)]


def _built_something(cluster: Cluster) -> bool:
    """More than an entry that only points elsewhere. A build that failed is an error of its own."""
    rendered = (manifest for manifest in cluster.manifests.values() if manifest.rendered)
    return (
        len(cluster.deliveries) - len(_built_blind(cluster)) > 1
        or any(manifest.kind != KUSTOMIZATION for manifest in rendered)
        or any(cluster.remote_files)
    )
