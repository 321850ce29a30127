"""The `-o` option of the commands that print a report."""

import argparse


def add_output_option(parser: argparse.ArgumentParser, default: str, *others: str) -> None:
    parser.add_argument(
        "-o",
        "--output",
        choices=(default, *others),
        default=default,
        help=f"the output format (default: {default})",
    )
