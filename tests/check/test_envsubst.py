"""Our substitution beside `flux envsubst`, on seeded random expressions."""

import random
import subprocess

from webhook.repository.render.variables import Variables, expand
from webhook.sandbox import tools

VALUES = {"A": "eu-west-1.prod", "B": "Mi/ßxed\\", "EMPTY": "", "N": "2"}
NAMES = [*VALUES, "UNSET"]
_OPERATORS = ":- := :? :+ = : : ^ ^^ , ,, ,^ # ## % %% / // /# /% - + . ["
_WORDS = r"e eu prod - . * *- -* ?u [a-e] [^e]* [ \/ \\ \ / / : :: 1 3 -2 40 $ $$ { x"
OPERATORS, WORDS = ["", "", *_OPERATORS.split()], [*_WORDS.split(), " "]
SEPARATOR = "\n=====\n"


def expression(pick, depth=0):
    parts = (
        expression(pick, depth + 1) if depth < 2 and pick.random() < 0.15 else pick.choice(WORDS)
        for _ in range(pick.choice([0, 0, 1, 1, 1, 2, 3, 3]))
    )
    start = pick.choice(["${"] * 12 + ["$${", "$$${", "${#", "$"])
    return (
        f"{start}{pick.choice(NAMES)}{pick.choice(OPERATORS)}{''.join(parts)}{'}' * (pick.random() < 0.97)}"
    )


def flux_envsubst(text):
    return subprocess.run(
        [tools.fetch("flux"), "envsubst"], input=text.encode(), env=VALUES, capture_output=True
    )


def sample(count):
    pick, variables = random.Random(7), Variables(VALUES, closed=True, unset_is_empty=True)
    return {text: expand(text, variables) for text in (expression(pick) for _ in range(count))}


def test_what_we_accept_comes_out_the_same():
    accepted = {text: ours.text for text, ours in sample(20_000).items() if not ours.malformed}
    theirs = flux_envsubst(SEPARATOR.join(accepted))
    assert (theirs.returncode, len(accepted) > 3000) == (0, True), theirs.stderr
    results = theirs.stdout.decode(errors="replace").removesuffix("\n").split(SEPARATOR)
    assert [item for item in zip(accepted.items(), results, strict=True) if item[0][1] != item[1]] == []


def test_what_we_refuse_flux_refuses():
    refused = [text for text, ours in sample(200).items() if ours.malformed][:40]
    assert len(refused) == 40
    assert [text for text in refused if flux_envsubst(text).returncode == 0] == []
