"""Running kustomize: several builds at once, each distinct build once, and why one failed."""

import itertools
import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple, Self

from webhook.errors import FluxwardError
from webhook.model.findings import shorten
from webhook.model.kube.raw import Json, text
from webhook.repository.contents import Fault, FileRule, Reason, Skip, Unchecked
from webhook.repository.render.checkout import Checkouts, Tree, clean
from webhook.repository.render.kustomization import FILE_NAMES
from webhook.repository.render.output import Built, read_output
from webhook.repository.render.stage import Stage
from webhook.repository.render.variables import Variables
from webhook.repository.yaml.loose import faults_if_applied, find_odd_space, skip_reason
from webhook.repository.yaml.places import Place, SourceFile

BUILD_SECONDS = 120
_MOST_WORKERS = 16
_SPEC_FIELDS = (
    "targetNamespace",
    "namePrefix",
    "nameSuffix",
    "patches",
    "patchesStrategicMerge",
    "patchesJson6902",
    "components",
    "ignoreMissingComponents",
    "images",
)
_LEFT_OUT = (Reason.REMOTE_BASE, Reason.PLUGIN, Reason.NOT_BUILT)
# Builds are short and run side by side, so each takes one core and collects little. Git may fetch nothing.
_ENVIRONMENT = {"GOGC": "400", "GOMAXPROCS": "1", "GIT_ALLOW_PROTOCOL": "none"}

# kubectl's own builds print `error: ...`, and some vendors' builds write a log record instead.
_ERROR_START = re.compile(r'^(?:Error|error|panic): |"command failed" err=(?:<|("))', re.MULTILINE)
_BASE_IN_ERROR = re.compile(r"recursed accumulation of path '([^']*)': ")
_DEFINED_TWICE = re.compile(
    r"from (?:path )?'([^']*)': may not add resource with an already registered id: ([^\s']+)"
)
# kustomize quotes whole objects, patches and values in its errors, and those can hold secrets.
_QUOTED_INPUT = re.compile(
    r" with config: `.*`"
    r"|(?<=!!str) `.*`"
    r"|(?<=literal source)s \[.*(?=, expected key=value)"
    r"|(?<=: line) \[[\d ]*\]|(?<=invalid utf8 bytes) :.*"
    r"|(?: in object | from \[|: map\[|: illegally|: node contents:|(?<=out of bounds) for value"
    r"|(?<=is not a string):|(?<=ID conflict):|(?<=even length contents):|(?<=appears to be empty);"
    r"|(?<=one of patch and path) in|(?<=at the same time)\n|(?<=cannot be found) in ).*",
    re.DOTALL,
)


@dataclass
class Build:
    output: str = ""
    files: dict[str, SourceFile] = field(default_factory=dict)
    """By their path in the source."""
    kustomizations: dict[str, SourceFile] = field(default_factory=dict)
    """By their path as it is staged."""
    resources: tuple[SourceFile, ...] = ()
    editors: tuple[SourceFile, ...] = ()
    faults: list[Fault] = field(default_factory=list)
    gaps: list[Unchecked] = field(default_factory=list)
    skipped: dict[str, Skip] = field(default_factory=dict)
    objects: list[Built] = field(default_factory=list)
    with_schema: "Callable[[], Build] | None" = None
    """Builds it again, if its patches were merged without Kubernetes' schema."""

    @cached_property
    def paths(self) -> set[Path]:
        return {file.path for file in (*self.files.values(), *self.editors) if file.path}

    def file_of(self, origin: str, kind: str, name: str) -> SourceFile | None:
        """A patch that replaces all annotations takes the origin with it, and then the name has to do."""
        if file := self.files.get(origin) or self.kustomizations.get(origin):
            return file
        names = {
            (file, written): len(written)
            for file in self.resources
            if kind in file.text
            for item in file.documents
            if text(item.value, "kind") == kind and (written := text(item.value, "metadata", "name")) in name
        }
        return max(names, key=names.__getitem__)[0] if names else None

    @property
    def complete(self) -> bool:
        """Every object is there."""
        return not self.faults and not any(item.hides for item in self.gaps)

    @property
    def intact(self) -> bool:
        """Nothing at all was left out, not even a remote patch or a generator's remote file."""
        return self.complete and not any(item.reason in _LEFT_OUT for item in self.gaps)


class Rendered(NamedTuple):
    """One object of a build, and the variables that it gets."""

    build: Build
    position: int
    variables: Variables | None

    def content(self, *, with_schema: bool) -> str:
        objects = self.build.objects
        if with_schema and self.build.with_schema:
            merged = self.build.with_schema().objects
            objects = merged if len(merged) == len(objects) else objects
        return objects[self.position].substituted(self.variables).expansion.text


class _Run(NamedTuple):
    output: str
    objects: list[Built]
    error: str


def spec_in_build(spec: Json) -> str:
    """The part of a Kustomization's spec that its build depends on."""
    return json.dumps([spec.get(name) for name in _SPEC_FIELDS])


class Builder:
    def __init__(
        self, find_kustomize: Callable[[], Sequence[str]], on_progress: Callable[[int, int], None]
    ) -> None:
        """`find_kustomize` gives the words before the folder. `on_progress` gets builds done and begun."""
        self._find_kustomize, self._on_progress = find_kustomize, on_progress
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        # One more than the cores, since a worker spends part of its time waiting for the interpreter.
        self._pool = ThreadPoolExecutor(min(cores + 1, _MOST_WORKERS))
        self._scratch = tempfile.TemporaryDirectory(prefix="fluxward-")
        self._builds: dict[object, Future[Build]] = {}
        # By what was staged, so that a Git revision's builds are run only where its files differ.
        self._runs: dict[tuple[bytes, str], _Run] = {}
        self.checkouts = Checkouts()
        self._staged, self._done = itertools.count(), set[Future[Build]]()
        self._environment = os.environ | _ENVIRONMENT

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(cancel_futures=True)
        self._scratch.cleanup()

    def submit(
        self, tree: Tree, folder: str, spec: Json, applier: SourceFile, *, sure: bool
    ) -> Future[Build]:
        """`sure` says that Flux applies the folder. If not, templates and other YAML in it are no error."""
        key = (tree.identity(folder), spec_in_build(spec), sure)
        if key not in self._builds:
            future = self._pool.submit(self._build, self._command, tree, folder, spec, applier, sure, True)
            self._builds[key] = future
            self._on_progress(len(self._done), len(self._builds))
            future.add_done_callback(self._count_done)
        return self._builds[key]

    def _count_done(self, future: Future[Build]) -> None:
        self._done.add(future)
        self._on_progress(len(self._done), len(self._builds))

    @cached_property
    def _command(self) -> list[str]:
        return [*self._find_kustomize(), "--load-restrictor=LoadRestrictionsNone"]

    def _build(
        self,
        command: list[str],
        tree: Tree,
        folder: str,
        spec: Json,
        applier: SourceFile,
        sure: bool,
        quick: bool,
    ) -> Build:
        """Where a build fails, it is tried again without the files at fault, so that the rest is checked."""
        build, unusable, error = Build(), list[str](), ""
        for lenient in (False, True):
            into = Path(self._scratch.name).resolve() / str(next(self._staged))
            stage = Stage(tree, into, applier, lenient=lenient, deferred=True)
            stage.prepare(folder, spec)
            for path in unusable:
                stage.write(path, "")
            if is_quick := quick and not lenient and stage.drop_schema(folder):
                build.output, build.objects, error = self._run_once(command, stage, into, folder, applier)
                again = partial(self._build, command, tree, folder, spec, applier, sure, False)
                build.with_schema = None if error else cache(again)
            if error or not is_quick:
                stage.restore_schema(folder)
                build.output, build.objects, error = self._run_once(command, stage, into, folder, applier)
            if not lenient:
                build.faults, build.gaps, build.files = stage.faults, stage.gaps, stage.files
                build.resources, build.skipped = tuple(stage.resources.values()), stage.skipped
                side_files = (file for path, file in stage.files.items() if path not in stage.resources)
                build.kustomizations = {
                    clean(at, FILE_NAMES[0]): file for at, file in stage.kustomizations.items()
                }
                build.editors = (*side_files, *stage.kustomizations.values())
                unusable = _set_aside(stage, build, sure) if error else []
            if not error or (build.intact and not unusable):
                break
        if error and not build.faults:
            message, place = _explain(error, stage, folder, applier)
            if build.intact:
                build.faults.append(Fault(FileRule.BUILD_FAILED, f"kustomize build failed: {message}", place))
            else:
                build.gaps.append(
                    Unchecked(Reason.NOT_BUILT, f"it needs what was left out: {message}", place)
                )
        return build

    def _run_once(
        self, command: list[str], stage: Stage, into: Path, folder: str, applier: SourceFile
    ) -> _Run:
        key = (stage.digest(), folder)
        if key not in self._runs:
            stage.save()
            output, error = self._run(command, into / folder, applier)
            shutil.rmtree(into)
            self._runs[key] = _Run(output, list(read_output(output)), error.replace(f"{into}/", ""))
        return self._runs[key]

    def _run(self, command: list[str], folder: Path, applier: SourceFile) -> tuple[str, str]:
        """The output and the error."""
        try:
            result = subprocess.run(
                [*command, str(folder)],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                env=self._environment,
                timeout=BUILD_SECONDS,
            )
        except subprocess.TimeoutExpired:
            problem = f"its build ran past the limit of {BUILD_SECONDS} s"
            raise FluxwardError(f"{applier.name}: refused: {problem}") from None
        except OSError as error:
            raise FluxwardError(f"cannot run {command[0]}: {error.strerror}") from None
        if result.returncode == 0:
            return result.stdout.decode(errors="replace"), ""
        said = result.stderr.decode(errors="replace")
        if (start := _ERROR_START.search(said)) is None or "unknown flag" in said:
            raise FluxwardError(
                f"{command[0]} ended with status {result.returncode}: {shorten(said.strip(), 300)}. "
                "It has to be kustomize 5, or a kubectl that has that built in."
            )
        return "", said[start.end() :].strip().removesuffix(start[1] or "").removesuffix("\n >")


def _set_aside(stage: Stage, build: Build, sure: bool) -> list[str]:
    """Record the resource files that kustomize cannot read, and give their paths."""
    unusable = []
    for path, file in stage.resources.items():
        if faults := faults_if_applied(file):
            unusable.append(path)
            if not sure and not stage.kustomizations and (reason := skip_reason(file)):
                build.skipped[file.name] = reason
            else:
                build.faults += faults
    return unusable


def _explain(error: str, stage: Stage, folder: str, applier: SourceFile) -> tuple[str, Place]:
    """The innermost cause in kustomize's error, and the kustomization where it arose."""
    *bases, cause = _BASE_IN_ERROR.split(error)
    if twice := _DEFINED_TWICE.search(cause):
        cause = f"{twice[1]} defines {twice[2]}, which another of its files defines too. Keep one of them."
    message = " ".join(_QUOTED_INPUT.sub("", cause).split())
    file = stage.kustomizations.get(bases[-1] if bases else folder, applier)
    if file is not applier and (odd := find_odd_space(file.text)):
        return f"{shorten(message, 400)}. The likely cause: {odd.cause}", Place(file.name, odd.line)
    return shorten(message, 400), file.place()
