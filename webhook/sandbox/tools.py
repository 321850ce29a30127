"""The programs that the sandbox runs: pinned builds from conda-forge, fetched once into a cache."""

import asyncio
import os
import shutil
import sys
from pathlib import Path

from webhook.errors import FluxwardError

# Program, and the conda-forge package that has it. The last three serve the tests and the benchmarks.
PACKAGES = {
    "etcd": "etcd==3.4.16",
    "kube-apiserver": "kubernetes-server==1.34.3",
    "kubectl": "kubernetes-client==1.34.3",
    "flux": "flux==2.8.8",
    "helm": "kubernetes-helm==4.2.0",
    "kustomize": "kustomize==5.8.1",
    "opa": "opa==1.17.0",
}

CONTROLLERS_VARIABLE = "FLUXWARD_FLUX_BIN"


def variable(program: str) -> str:
    """The environment variable that names a copy to use instead, such as FLUXWARD_KUBE_APISERVER."""
    return f"FLUXWARD_{program.upper().replace('-', '_')}"


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "fluxward")


def find(program: str, package: str = "") -> Path | None:
    """The copy that the user named, or the cached one. This never downloads.

    `package` asks for another version than the pinned one, such as `kubernetes-server==1.29.4`.
    """
    if not package and (named := os.environ.get(variable(program))):
        if found := shutil.which(named):
            return Path(found).absolute()
        raise FluxwardError(
            f"{variable(program)} names {named}, which is not a program. Correct or unset it."
        )
    prefix = _prefix(package or PACKAGES[program])
    return prefix / "bin" / program if (prefix / ".complete").exists() else None


def fetch(program: str, package: str = "") -> Path:
    """Like `find`, but download the program if need be."""
    if found := find(program, package):
        return found
    import fcntl  # `find` must work on Windows too

    package = package or PACKAGES[program]
    prefix = _prefix(package)
    prefix.mkdir(parents=True, exist_ok=True)
    with (prefix / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not find(program, package):
            print(f"Fetching {package} from conda-forge into {prefix}", file=sys.stderr)
            asyncio.run(_install(program, package, prefix))
            (prefix / ".complete").touch()
    return prefix / "bin" / program


def _prefix(package: str) -> Path:
    return cache_folder() / package.replace("==", "-")


async def _install(program: str, package: str, prefix: Path) -> None:
    instead = f"or name your own {program} with {variable(program)}"
    try:
        import rattler
    except ImportError:
        raise FluxwardError(f"fetching {program} needs the extra `sandbox`. Install it, {instead}.") from None
    try:
        records = await rattler.solve(
            ["conda-forge"],
            [package],
            gateway=rattler.Gateway(cache_dir=cache_folder() / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(
            records, prefix, cache_dir=cache_folder() / "packages", show_progress=sys.stderr.isatty()
        )
    except Exception as error:  # rattler's errors share no base class
        raise FluxwardError(f"cannot fetch {package}: {error}. Check the network, {instead}.") from None
