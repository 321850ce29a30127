"""`fluxward completion`: a script that completes commands, flags and their values in a shell."""

import argparse

import shtab

from webhook.cli.main import COMMANDS, build_parser
from webhook.cli.reports.terminal import print_text

_BY_METAVAR = {"FILE": shtab.FILE, "PATH": shtab.FILE, "DIR": shtab.DIRECTORY}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=["bash", "zsh", "fish"], help="the shell to print the script for")
    parser.epilog = (
        'Put eval "$(fluxward completion bash)" in ~/.bashrc, or the same with zsh in ~/.zshrc. '
        "In fish, use: fluxward completion fish | source"
    )


def run(args: argparse.Namespace) -> int:
    parser = build_parser(COMMANDS)
    _mark_paths(parser)
    print_text([shtab.complete(parser, args.shell)])
    return 0


def _mark_paths(parser: argparse.ArgumentParser) -> None:
    for action in parser._actions:  # argparse has no public way to list them
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                _mark_paths(command)
        elif action.metavar in _BY_METAVAR:
            action.complete = _BY_METAVAR[str(action.metavar)]  # type: ignore[attr-defined]
