"""What `check` and `graph` share: the options that say what to read, and reading it."""

import argparse
import re
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from webhook.cli.kube_options import add_kube_options
from webhook.errors import FluxwardError
from webhook.model.findings import shorten
from webhook.model.objects import Target
from webhook.repository.contents import Contents
from webhook.repository.inputs import gather
from webhook.repository.render.builds import Builder
from webhook.repository.render.renderer import RenderOptions

_VARIABLE = re.compile(r"([A-Za-z_][A-Za-z0-9_]*)=(.*)", re.DOTALL)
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
        help="a postBuild variable that the files do not give",
    )
    parser.add_argument(
        "--source",
        action="append",
        default=[],
        type=_source,
        metavar="KIND/NAMESPACE/NAME=DIR",
        help="a checkout of another source, so that its Kustomizations are followed",
    )
    parser.add_argument("-n", "--namespace", default="default", help="for objects that name none (default)")
    parser.add_argument("--cluster", action="store_true", help="lay the files over the live cluster's graph")
    add_kube_options(parser)


def wants_cluster(args: argparse.Namespace) -> bool:
    return bool(args.cluster or args.kubeconfig or args.context)


def read_paths(args: argparse.Namespace) -> Contents:
    options = RenderOptions(dict(args.set), dict(args.source), args.namespace)
    with _progress() as on_progress, Builder(find_kustomize, on_progress) as builder:
        try:
            contents = gather(args.paths or ["."], builder, options)
        except OSError as error:  # a name that is too long, a folder that we may not enter, a full disk
            raise FluxwardError(f"{shorten(str(error.filename), 200)}: {error.strerror}") from None
    if wants_cluster(args) and len(contents.clusters) > 1:
        entries = ", ".join(cluster.entry for cluster in contents.clusters)
        raise FluxwardError(f"--cluster takes the files of one cluster, and these are several: {entries}")
    return contents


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


@contextmanager
def _progress() -> Iterator[Callable[[int, int], None]]:
    """The total grows as builds yield more Kustomizations."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    columns = ("Rendering", BarColumn(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("", visible=False)
        yield lambda done, total: progress.update(task, completed=done, total=total, visible=True)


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
