"""A program written against a release keeps working: every name is there, and takes the same arguments."""

import ast
import importlib
import json
import subprocess
import sys
from collections import Counter
from functools import reduce

import pytest

from tests.support import signatures
from tests.support.release import ROOT, unpack_release
from webhook.compat.table import METHODS, MODULES, NAMES
from webhook.sandbox import samples


def resolve(name):
    module, _, path = name.partition(":")
    return reduce(getattr, filter(None, path.split(".")), importlib.import_module(module))


def takes_the_same_calls(released, now):
    """New arguments must be optional, and positional ones must keep their places."""
    old, new = released.split(), now.split()
    optional = {item.strip("*?"): item.endswith("?") for item in new}
    positional = [[item.rstrip("?") for item in items if item[0] != "*"] for items in (old, new)]
    return (
        positional[1][: len(positional[0])] == positional[0]
        and all(optional.pop(item.strip("*?"), None) in (True, item.endswith("?")) for item in old)
        and all(optional.values())
    )


def broken(released):
    problems = []
    for name, before in released.items():
        try:
            now = signatures.arguments(resolve(name)) if callable(resolve(name)) else None
        except (AttributeError, ImportError) as error:
            problems.append(f"{name}: {error}")
            continue
        if before is not None and now is not None and not takes_the_same_calls(before, now):
            problems.append(f"{name}: took ({before}), and now takes ({now})")
    return problems


def test_every_name_of_the_release_in_git_history_works(tmp_path):
    command = [sys.executable, "-P", signatures.__file__]
    listed = subprocess.check_output(command, env={"PYTHONPATH": str(unpack_release(tmp_path))})
    released = json.loads(listed)
    assert "webhook.admission.gate:Gate.judge" in released
    assert broken(released) == []


def test_every_name_in_the_published_list_works(shared):
    assert broken(json.loads((shared / "released-api.json").read_text())) == []


def test_a_lost_name_or_a_changed_argument_is_noticed():
    assert len(broken({"webhook.rules.graph:Gone": None, "webhook.model.raw:ref_of": "object"})) == 2


@pytest.mark.parametrize("name", [*MODULES, *NAMES, *METHODS])
def test_each_line_of_the_table_leads_somewhere(name):
    assert resolve(name) is not None


def test_a_program_written_against_the_release_gets_the_same_answers():
    from webhook.rules.survey import survey
    from webhook.rules.world import world_of

    from webhook.model.kinds import KUSTOMIZATION
    from webhook.model.names import Action, Rule
    from webhook.model.objects import read_object
    from webhook.model.settings import Policy
    from webhook.rules.lint import lint

    objects = [
        read_object(KUSTOMIZATION, samples.kustomization("apps/a", "b", interval="1h")),
        read_object(KUSTOMIZATION, samples.kustomization("apps/b", "a")),
    ]
    world = world_of(objects)
    assert world[KUSTOMIZATION].graph.rings() == [["apps/a", "apps/b", "apps/a"]]
    cycle, slow = survey(world, Policy())
    assert cycle.rule is Rule.CYCLE is Rule("cycle")
    assert (slow.rule.value, list(lint(objects[0], world))) == ("slow-retry", [slow])
    assert Policy().settings("apps", {}).actions[Rule.CYCLE] is Action.ENFORCE
    assert Rule.DEPTH in list(Rule)


def test_no_two_classes_share_a_name():
    names = Counter(
        node.name.lstrip("_")
        for file in (ROOT / "webhook").rglob("*.py")
        for node in ast.parse(file.read_text()).body
        if isinstance(node, ast.ClassDef)
    )
    assert [name for name, count in names.items() if count > 1] == []
