"""`make e2e` touches no cluster before it has a yes, and none that has fluxward."""

import io
import json
import os
import select
import socket
import subprocess

import pytest

from tests.e2e import __main__ as e2e
from tests.e2e.cluster import NAMESPACE
from tests.install.variants import ROOT
from webhook.sandbox import samples
from webhook.sandbox.processes import LOOPBACK


@pytest.fixture
def untouched(tmp_path):
    """A kubeconfig with two contexts, and their server, to which nothing may connect."""
    with socket.create_server((LOOPBACK, 0)) as listener:
        server = f"https://{LOOPBACK}:{listener.getsockname()[1]}"
        names = ("staging", "production")
        config = {
            "clusters": [{"name": name, "cluster": {"server": f"{server}/{name}"}} for name in names],
            "users": [{"name": "jane", "user": {"token": "a"}}],
            "contexts": [{"name": name, "context": {"cluster": name, "user": "jane"}} for name in names],
            "current-context": "production",
        }
        (path := tmp_path / "kubeconfig").write_text(json.dumps(config))
        yield path, server
        assert select.select([listener], [], [], 0)[0] == [], "something connected"


@pytest.fixture
def run(monkeypatch, capsys):
    def run(kubeconfig, *flags, answer=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(answer))
        code = e2e.main([f"--kubeconfig={kubeconfig}", "--image=fluxward:1", *flags])
        return code, "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize(("answer", "code"), [("n\n", 1), ("\n", 1), ("maybe\n", 1), ("", 2)])
def test_it_names_the_cluster_and_does_not_connect_without_a_yes(run, untouched, answer, code):
    kubeconfig, server = untouched
    exited, said = run(kubeconfig, answer=answer)
    assert exited == code
    assert said.startswith(f"Cluster: context production, server {server}/production\n")
    assert ("Nothing has changed." if answer else "Add YES=1") in said


def test_it_names_the_context_that_was_chosen(run, untouched):
    kubeconfig, server = untouched
    _, said = run(kubeconfig, "--context=staging", answer="n\n")
    assert said.startswith(f"Cluster: context staging, server {server}/staging\n")


@pytest.mark.parametrize(
    ("flag", "words"),
    [
        ("--kubeconfig=", "KUBECONFIG must name one file"),
        ("--image=", "IMAGE must be REPOSITORY:TAG"),
        ("--image=localhost:5000/fluxward", "IMAGE must be REPOSITORY:TAG"),
        ("--previous-image=fluxward@sha256:0", "PREVIOUS_IMAGE must be REPOSITORY:TAG"),
    ],
)
def test_a_missing_or_bad_setting_is_named(run, untouched, capsys, flag, words):
    with pytest.raises(SystemExit):
        run(untouched[0], flag, answer="n\n")
    assert words in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "variables", "agreed"),
    [(["YES=1"], {}, True), (["YES=0"], {}, False), ([], {"YES": "1"}, False)],
)
def test_only_the_command_line_of_make_can_say_yes(words, variables, agreed):
    command, environment = ["make", "--dry-run", "e2e", *words], {"PATH": os.environ["PATH"], **variables}
    result = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, check=True)
    assert "tests.e2e" in result.stdout
    assert ("--yes" in result.stdout) == agreed


@pytest.mark.parametrize(("flags", "answer"), [([], "y\n"), (["--yes"], "")])
def test_it_refuses_a_cluster_that_has_fluxward(run, sandbox, flags, answer):
    code, said = run(sandbox.plane.kubeconfig, *flags, answer=answer)
    assert code == 2
    assert "this cluster already has namespaces/fluxward-system, " in said
    assert "validatingwebhookconfigurations/fluxward" in said
    assert sandbox.api.get(samples.namespace(NAMESPACE)).status == 404
