"""Git repositories served over HTTP on loopback, for source-controller to clone."""

import gzip
import re
import shutil
import subprocess
import threading
from collections.abc import Mapping
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import yaml

from webhook.errors import FluxwardError
from webhook.model.kube.raw import Json
from webhook.sandbox.processes import LOOPBACK

BRANCH = "main"

Files = Mapping[str, str | Json | list[Json] | None]
"""Path to content: text, an object, a list of objects, or None to delete the file."""

_ROUTE = re.compile(r"/([a-z0-9][a-z0-9._-]*)/(info/refs\?service=)?git-upload-pack")
_IDENTITY = ("-c", "user.name=fluxward sandbox", "-c", "user.email=sandbox@fluxward.invalid")


class GitServer:
    """Read-only over HTTP. Commits are made through `commit`."""

    def __init__(self, root: Path) -> None:
        root.mkdir()
        self._root = root
        self.hidden: set[str] = set()
        """The repositories for which it answers 404."""
        self._server = ThreadingHTTPServer((LOOPBACK, 0), partial(_UploadPack, root, self.hidden))
        threading.Thread(target=self._server.serve_forever, args=(0.1,), daemon=True).start()

    def url(self, name: str) -> str:
        return f"http://{LOOPBACK}:{self._server.server_port}/{name}"

    def commit(self, name: str, files: Files) -> str:
        """Commit the changes, making the repository if need be. Returns the revision as Flux writes it."""
        folder = self._root / name
        if not folder.exists():
            folder.mkdir()
            _git(folder, "init", f"--initial-branch={BRANCH}")
        for path, content in files.items():
            file = folder / path
            file.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                file.unlink()
            elif isinstance(content, str):
                file.write_text(content)
            else:
                file.write_text(yaml.safe_dump_all(content if isinstance(content, list) else [content]))
        _git(folder, "add", "--all")
        _git(folder, *_IDENTITY, "commit", "--allow-empty", "--message=Change")
        return f"{BRANCH}@sha1:{_git(folder, 'rev-parse', 'HEAD').decode().strip()}"

    def close(self) -> None:
        self._server.shutdown()
        self._server.server_close()


class _UploadPack(BaseHTTPRequestHandler):
    """The two requests of a clone in Git's smart HTTP protocol."""

    def __init__(self, root: Path, hidden: set[str], *connection: Any) -> None:
        self._root, self._hidden = root, hidden
        super().__init__(*connection)

    def do_GET(self) -> None:
        self._answer("advertisement", b"001e# service=git-upload-pack\n0000", b"", "--advertise-refs")

    def do_POST(self) -> None:
        wanted = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        zipped = self.headers.get("Content-Encoding") == "gzip"
        self._answer("result", b"", gzip.decompress(wanted) if zipped else wanted)

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _answer(self, kind: str, preamble: bytes, wanted: bytes, *flags: str) -> None:
        route = _ROUTE.fullmatch(self.path)
        if not route or route[1] in self._hidden or not (self._root / route[1]).is_dir():
            self.send_error(404)
            return
        body = preamble + _git(
            self._root / route[1], "upload-pack", "--stateless-rpc", *flags, ".", stdin=wanted
        )
        self.send_response(200)
        self.send_header("Content-Type", f"application/x-git-upload-pack-{kind}")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def _git(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    """Run git with nothing of the user's own configuration, such as hooks or signing."""
    program = shutil.which("git")
    if not program:
        raise FluxwardError("running Flux in the sandbox needs git. Install it, or unset FLUXWARD_FLUX_BIN.")
    environment = {"GIT_CONFIG_NOSYSTEM": "1", "HOME": str(folder.parent), "PATH": str(Path(program).parent)}
    result = subprocess.run(
        [program, *arguments], cwd=folder, input=stdin, capture_output=True, env=environment, check=False
    )
    if result.returncode:
        raise FluxwardError(f"git failed in {folder}: {result.stderr.decode(errors='replace').strip()}")
    return result.stdout
