"""Running `check` and `graph` in a scratch folder."""

import io
import os
import shutil
import sys

import pytest

from tests.check.files import Outcome, git, write_files
from webhook.cli.main import main
from webhook.sandbox import tools


@pytest.fixture(scope="session")
def kubectl():
    return tools.fetch("kubectl")


@pytest.fixture
def repo(tmp_path, monkeypatch):
    """Call it with {path: content} to write files. Their folder is the working one, and no cluster is set."""
    root = tmp_path / "fleet"
    root.mkdir()
    monkeypatch.chdir(root)
    monkeypatch.setenv("PATH", str(tools.fetch("kustomize").parent), prepend=os.pathsep)
    monkeypatch.setenv("KUBECONFIG", str(tmp_path / "no-kubeconfig"))
    return lambda files: write_files(root, files)


@pytest.fixture
def fluxward(repo, capsys, monkeypatch):
    def run(*words, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        status = main([str(word) for word in words])
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def check(fluxward):
    """`fluxward check --output json`."""
    return lambda *words, **stdin: fluxward("check", *words, "--output", "json", **stdin)


@pytest.fixture
def commit(repo):
    git("init", "-q", "-b", "main")

    def run(files):
        root = repo(files)
        git("add", "-A")
        git("commit", "-qm", "Change", "--allow-empty")
        return root

    return run


@pytest.fixture
def review(repo, commit, check):
    """Call it with all the files of the base, and all those of the change, to run `check --base`."""

    def run(base, after, *words):
        for files, write in ((base, commit), (after, repo)):
            for path in repo({}).iterdir():
                if path.name != ".git":
                    shutil.rmtree(path) if path.is_dir() else path.unlink()
            write(files)
        return check("--base", "HEAD", *words)

    return run
