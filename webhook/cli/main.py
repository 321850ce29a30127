"""The `fluxward` command.

Each command is the module of that name in `commands/`, with `configure(parser)` and `run(args) -> int`.
Only the chosen one is imported, so `check` never loads the Kubernetes client and `serve` never loads rich.
"""

import argparse
import importlib
import sys
from collections.abc import Container, Sequence

from webhook import __version__
from webhook.errors import FluxwardError

COMMANDS = {
    "check": "run the webhook's rules on files or a repository, with no cluster",
    "graph": "draw the dependency graph of files or a cluster",
    "why": "name the root causes of what is blocked, and how to fix them",
    "timeline": "show where the time went on a source's latest revision",
    "audit": "run the webhook's rules on the objects that are already in a cluster",
    "windows": "list what windows and freezes hold, until when, and whether a change waits",
    "allow": "let one held object ship outside its window for a while",
    "prunes": "list what waits to be pruned, or approve it",
    "serve": "run the admission webhook",
    "sandbox": "run a local API server with fluxward installed",
    "demo": "show each feature through kubectl, in a sandbox",
    "doctor": "check an install from end to end, and say how to fix each fault",
    "break-glass": "switch fluxward's hooks off in an emergency, or on again",
    "completion": "print a shell completion script",
    "uninstall": "remove fluxward and everything that it injected",
}


def build_parser(wanted: Container[str]) -> argparse.ArgumentParser:
    """Only the wanted commands get their arguments."""
    parser = argparse.ArgumentParser(
        prog="fluxward", description="Makes Flux CD and grafana-operator safer, faster and quieter."
    )
    parser.add_argument("--version", action="version", version=f"fluxward {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if name in wanted:
            module = importlib.import_module(f"webhook.cli.commands.{name.replace('-', '_')}")
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    args = build_parser(words[:1]).parse_args(words)
    try:
        return int(args.run(args))
    except FluxwardError as error:
        print(f"fluxward {args.command}: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
