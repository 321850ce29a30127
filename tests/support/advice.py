"""Running the commands that `fluxward why` suggests, as its reader would."""

import re
import subprocess
import sys
from pathlib import Path

from webhook.sandbox import tools

_COMMAND = re.compile(r"(?:^|: )((?:flux |kubectl |fluxward |now=)[a-z$].*)$")


def commands_in(cause):
    """Those that only read, and those that act. `cause` is from the JSON."""
    found = [match[1] for key in ("see", "fix") if (match := _COMMAND.search(cause.get(key) or ""))]
    reading = [item for item in found if re.search(" (describe|logs|events|windows) ", item)]
    return reading, [item for item in found if item not in reading]


def run_command(sandbox, command):
    """In a shell."""
    folders = [
        *(tools.fetch(name).parent for name in ("kubectl", "flux")),
        Path(sys.executable).parent,
        "/bin",
    ]
    access = {"KUBECONFIG": str(sandbox.plane.kubeconfig), "PATH": ":".join(map(str, folders))}
    return subprocess.run(
        ["/bin/sh", "-c", command],
        capture_output=True,
        text=True,
        env={"HOME": str(sandbox.state), **access},
        timeout=180,
        check=False,
    )


def shown_by(sandbox, command):
    """What a command that reads prints. It must succeed, and print something."""
    result = run_command(sandbox, command)
    assert (result.returncode, bool(result.stdout.strip())) == (0, True), f"{command}: {result.stderr}"
    return result.stdout


def carry_out(sandbox, command):
    """flux goes on to wait until the object is ready, which something else may still prevent."""
    result = run_command(sandbox, command + " --timeout=15s" * command.startswith("flux "))
    said = result.stdout + result.stderr
    assert re.search("annotated|✔ .*resumed|allowed", said), f"{command}: {said}"
