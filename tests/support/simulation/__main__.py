"""Runs a range of seeds, and prints their totals as JSON."""

import argparse
import json

from tests.support.simulation.scenario import run_seed, run_seeds

parser = argparse.ArgumentParser(prog="python -m tests.support.simulation", description=__doc__)
parser.add_argument("first", type=int, help="the first seed")
parser.add_argument("count", type=int, nargs="?", default=1, help="how many seeds (1, which prints a trace)")
args = parser.parse_args()
if args.count == 1:
    for line in run_seed(args.first).trace:
        print(*line)
counts, failures = run_seeds(range(args.first, args.first + args.count))
print(json.dumps({"counts": counts, "failures": failures}))
