"""`fluxward demo`: a tour of the features, through kubectl, in a sandbox that is thrown away."""

import argparse
import tempfile
import time
from pathlib import Path

from rich.console import Console

from webhook.cli.commands.sandbox import add_program_options, prepare
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.flux import flux_folder
from webhook.sandbox.tour import Tour


def configure(parser: argparse.ArgumentParser) -> None:
    add_program_options(parser)


def run(args: argparse.Namespace) -> int:
    real_flux = flux_folder() is not None
    prepare(args)
    console, began = Console(highlight=False, markup=False, emoji=False, soft_wrap=True), time.monotonic()
    console.print("Starting etcd, kube-apiserver and fluxward on loopback...")
    with tempfile.TemporaryDirectory() as folder, Sandbox(Path(folder), balanced=False) as sandbox:
        Tour(sandbox, console).run(real_flux=real_flux)
    console.print(
        f"\nDone in {time.monotonic() - began:.0f} s. To try your own: fluxward sandbox --dir .sandbox"
    )
    return 0
