"""Printing lines, in colour on a terminal. A pipe gets the same text, and does not wait for rich to load."""

import json
import os
import sys
from collections.abc import Iterable

from webhook.errors import FluxwardError
from webhook.model.findings import printable

Line = list[tuple[str, str]]
"""Pieces of text, each with a rich style."""


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def print_text(lines: Iterable[str]) -> None:
    """In UTF-8 whatever the locale. A reader that stops early, as `head` does, is no error."""
    try:
        sys.stdout.buffer.writelines(f"{line}\n".encode() for line in lines)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def print_json(data: object) -> None:
    print_text([json.dumps(data, indent=2)])


def print_lines(lines: Iterable[Line]) -> None:
    if not sys.stdout.isatty():
        print_text("".join(printable(text) for text, _ in line) for line in lines)
        return
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True)
    for line in lines:
        console.print(Text.assemble(*((printable(text), style) for text, style in line)))


def agrees(question: str, subject_and_fix: str) -> bool:
    try:
        answer = input(f"{question} Go on? [y/N] ")
    except (EOFError, OSError, RuntimeError):  # the last two: stdin is closed
        print()
        raise FluxwardError(f"there is nobody to ask about {subject_and_fix}.") from None
    return answer.strip().lower() in ("y", "yes")
