"""For the commands that read a great deal, print a report and end: the `-o` option, and rarer collection."""

import argparse
import atexit
import gc


def add_output_option(parser: argparse.ArgumentParser, default: str, *others: str) -> None:
    parser.add_argument(
        "-o",
        "--output",
        choices=(default, *others),
        default=default,
        help=f"the output format (default: {default})",
    )


# Nearly all that such a command reads stays in use until it ends, so frequent collections find nothing.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def collect_rarely() -> None:
    atexit.register(gc.freeze)  # collecting on the way out is a fair part of a short run
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
