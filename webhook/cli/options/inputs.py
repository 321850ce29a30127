"""What `check` and `graph` share: the options that say what to read, and reading it with a progress bar."""

import argparse
import re
import shutil
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from webhook.cli.options.cluster import add_kube_options
from webhook.errors import FluxwardError
from webhook.model.findings import shorten
from webhook.model.kube.yamltext import OverLimit
from webhook.model.objects import Target
from webhook.repository.contents import Contents
from webhook.repository.coverage import excluder
from webhook.repository.flux_setup import Version
from webhook.repository.inputs import NothingToCheck, gather
from webhook.repository.render.builds import Builder
from webhook.repository.render.renderer import RenderOptions
from webhook.repository.review import Revision
from webhook.rules.lint.missing_source import near_source

SHOW_AFTER_SECONDS = 2.0
_REDRAW_SECONDS = 0.2


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    """Gives a function that takes the builds done and begun. The total grows as builds yield more."""
    counts, finished = [0, 0], threading.Event()

    def update(done: int, total: int) -> None:
        counts[:] = done, total

    def draw() -> None:
        if finished.wait(SHOW_AFTER_SECONDS):
            return
        from rich.console import Console  # a quick run need not wait for this
        from rich.progress import BarColumn, MofNCompleteColumn, Progress

        columns = ("{task.description}", BarColumn(), MofNCompleteColumn())
        with Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as progress:
            task = progress.add_task("Rendering")
            while not finished.wait(_REDRAW_SECONDS):
                progress.update(task, completed=counts[0], total=counts[1] or None, refresh=True)

    drawer = threading.Thread(target=draw, daemon=True)
    if sys.stderr.isatty():
        drawer.start()
    try:
        yield update
    finally:
        finished.set()
        if drawer.is_alive():
            drawer.join()


_VARIABLE = re.compile(r"([A-Za-z_][A-Za-z0-9_]*)=(.*)", re.DOTALL)
_VERSION = re.compile(r"v?(2)\.([0-9]{1,3})(?:\.\w+)?")
_SOURCE = re.compile(r"(GitRepository|OCIRepository|Bucket|ExternalArtifact)/([^/=]+/[^/=]+)=(.+)")


def add_input_options(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help=f"a repository, a cluster's folder, a file, or - for standard input (default: {default})",
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        type=_variable,
        metavar="NAME=VALUE",
        help="set a postBuild variable that the files do not define; may be repeated",
    )
    parser.add_argument(
        "--source",
        action="append",
        default=[],
        type=_source,
        metavar="KIND/NAMESPACE/NAME=DIR",
        help="read another source from this checkout, and follow its Kustomizations; may be repeated",
    )
    parser.add_argument(
        "--exclude",
        action="append",
        default=[],
        type=_pattern,
        metavar="PATTERN",
        help="leave out what matches, as in .gitignore, unless a cluster applies it; may be repeated",
    )
    parser.add_argument(
        "--flux-version",
        type=_flux_version,
        metavar="VERSION",
        help="the version of Flux, such as 2.8 (default: the one that the files pin, else the current one)",
    )
    parser.add_argument(
        "-n",
        "--namespace",
        default="default",
        help="the namespace of objects in the files that name none (default: default)",
    )
    parser.add_argument(
        "--cluster", action="store_true", help="combine the files with the objects in the live cluster"
    )
    add_kube_options(parser)


def wants_cluster(args: argparse.Namespace) -> bool:
    return bool(args.cluster or args.kubeconfig or args.context)


def read_paths(args: argparse.Namespace) -> Contents:
    with open_builder() as builder:
        return read_files(args, builder)


@contextmanager
def open_builder() -> Iterator[Builder]:
    with progress_bar() as on_progress, Builder(find_kustomize, on_progress) as builder:
        try:
            yield builder
        except OSError as error:  # a name that is too long, a folder that we may not enter, a full disk
            raise FluxwardError(f"{shorten(str(error.filename), 200)}: {error.strerror}") from None


def read_files(args: argparse.Namespace, builder: Builder) -> Contents:
    contents = gather(args.paths or ["."], builder, _render_options(args))
    read = {source for cluster in contents.clusters for source in cluster.sources_read}
    for source, _ in args.source:
        if source not in read:
            near = near_source(source, read)
            fix = f"Did you mean {near.kind}/{near.ref}?" if near else "Correct it, or leave it out."
            raise FluxwardError(
                f"--source {source.kind}/{source.ref}: no Kustomization reads that source. {fix}"
            )
    if wants_cluster(args) and len(contents.clusters) > 1:
        entries = ", ".join(cluster.entry for cluster in contents.clusters)
        raise FluxwardError(f"--cluster takes the files of one cluster, and these are several: {entries}")
    return contents


def read_base(args: argparse.Namespace, builder: Builder, revision: Revision) -> Contents:
    """The same paths at another revision. What was not there then counts as empty."""
    options = _render_options(args)
    checkouts = {source: revision.locate(folder) for source, folder in options.checkouts.items()}
    paths = [revision.locate(Path(path)) for path in args.paths or ["."]]
    options = replace(options, checkouts={source: at for source, at in checkouts.items() if at.is_dir()})
    try:
        return gather([str(path) for path in paths if path.exists()], builder, options)
    except (NothingToCheck, OverLimit):  # the change may be the one that mends it
        return Contents()


def _render_options(args: argparse.Namespace) -> RenderOptions:
    return RenderOptions(dict(args.set), dict(args.source), args.namespace, args.flux_version, args.exclude)


def find_kustomize() -> list[str]:
    """kustomize itself, or the one built into kubectl. Nothing is downloaded."""
    if kustomize := shutil.which("kustomize"):
        return [kustomize, "build"]
    from webhook.sandbox import tools  # it loads asyncio, which a check of files has no use for

    if kubectl := shutil.which("kubectl") or tools.find("kubectl"):
        return [str(kubectl), "kustomize"]
    raise FluxwardError(
        "rendering a folder needs kustomize or kubectl, and neither is on PATH. "
        "Install one, or name files to read them as they are."
    )


def _flux_version(value: str) -> Version:
    if not (match := _VERSION.fullmatch(value)):
        raise argparse.ArgumentTypeError("use a version of Flux, such as 2.8")
    return int(match[1]), int(match[2])


def _pattern(value: str) -> str:
    try:
        excluder([value])
    except ValueError:
        raise argparse.ArgumentTypeError("use a pattern as in .gitignore, such as archive/") from None
    return value


def _variable(value: str) -> tuple[str, str]:
    if not (match := _VARIABLE.fullmatch(value)):
        raise argparse.ArgumentTypeError("use NAME=VALUE, with a name of letters, digits and _")
    return match[1], match[2].replace("\n", "")


def _source(value: str) -> tuple[Target, Path]:
    if not (match := _SOURCE.fullmatch(value)):
        raise argparse.ArgumentTypeError("use KIND/NAMESPACE/NAME=DIR, as in GitRepository/apps/shop=../shop")
    if not Path(match[3]).is_dir():
        raise argparse.ArgumentTypeError(f"{match[3]} is not a folder")
    return Target(match[1], match[2]), Path(match[3]).resolve()
