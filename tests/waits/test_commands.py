"""The commands that `why` suggests, as a shell and the flux program read them."""

import subprocess

import pytest

from webhook.kinds import SPECS
from webhook.kinds.resourceset import PROVIDER, RESOURCE_SET
from webhook.model.objects import Target
from webhook.rules.explain.commands import command, describe_command, logs_command
from webhook.sandbox import tools

ODD = "a b'; echo $(echo c) \"*"


def arguments(line):
    """What the shell passes to the program, which is not run."""
    stubs = "".join(f"{name}() {{ printf '%s\\n' \"$@\"; }}; " for name in ("kubectl", "flux"))
    return subprocess.check_output(["/bin/sh", "-c", stubs + line], text=True).splitlines()


def test_a_name_stays_one_word_of_text():
    def target(kind):
        return Target(kind, f"{ODD}/{ODD}")

    assert arguments(command("resume", target("HelmRelease"))) == ["resume", "helmrelease", ODD, "-n", ODD]
    assert arguments(logs_command(target("Pod"), "-c", ODD)) == ["logs", f"pod/{ODD}", "-n", ODD, "-c", ODD]
    described = describe_command(target("Widget"), "example.test")
    assert arguments(described) == ["describe", f"widget.example.test/{ODD}", "-n", ODD]
    for verb, kind in (("reconcile", RESOURCE_SET), ("resume", RESOURCE_SET), ("force", PROVIDER)):
        named = arguments(command(verb, target(kind.name)))[2:5]
        assert named == [f"{kind.name.lower()}/{ODD}", "-n", ODD]


@pytest.mark.slow
@pytest.mark.parametrize("verb", ["reconcile", "resume"])
def test_flux_has_the_command_for_each_kind(verb, tmp_path):
    """For a command that it lacks, it prints the help of the one above."""
    lines = [spec.command.format(verb) for spec in SPECS.values() if spec.command.startswith("flux ")]
    assert len(lines) >= 7
    for line in lines:
        words = [tools.fetch("flux"), *line.split()[1:], "--help"]
        assert f"Usage:\n  {line} [name]" in subprocess.check_output(words, text=True, env={"HOME": tmp_path})
