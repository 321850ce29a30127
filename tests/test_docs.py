"""The manual stays true to the code: its links, its examples and its lists."""

import argparse
import importlib
import re
import shlex
from pathlib import Path

import pytest
import yaml
from pydantic import BaseModel

from benchmarks.__main__ import NAMES
from tests.support.incidents import fluxward
from tests.support.recordings import replay
from webhook.cli.main import COMMANDS, build_parser
from webhook.model.stored.policy import PolicySpec
from webhook.rules.registry import all_rules
from webhook.sandbox import samples

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize(
    "page",
    [*PAGES, *(ROOT / name for name in ("CONTRIBUTING.md", "CHANGELOG.md", "benchmarks/README.md"))],
    ids=lambda page: str(page.relative_to(ROOT)),
)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_pages_that_code_and_manifests_name_exist():
    folders = ("webhook", "manifests", "certs", "charts", "benchmarks")
    files = [path for name in folders for path in (ROOT / name).rglob("*") if path.suffix in (".py", ".yaml")]
    named = {page for path in files for page in re.findall(r"docs/[\w-]+\.md", path.read_text())}
    assert named
    assert [page for page in named if not (ROOT / page).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


@each_page
def test_the_commands_that_are_shown_parse(page):
    blocks = "".join(re.findall(r"```(?:sh|console)\n(.*?)```", page.read_text(), re.DOTALL))
    parser = build_parser(COMMANDS)
    for line in re.findall(r"^ *(?:\$ |\w+=\S+ |\.venv/bin/)?fluxward ([^|>\n]*)", blocks, re.MULTILINE):
        assert parser.parse_args(shlex.split(line, comments=True)).run


def test_every_option_has_help():
    (commands,) = (
        item for item in build_parser(COMMANDS)._actions if isinstance(item, argparse._SubParsersAction)
    )
    options = [(name, item) for name, command in commands.choices.items() for item in command._actions]
    assert [(name, item.dest) for name, item in options if not item.help] == []


def without_the_clock(text):
    return re.sub(r"(for \w+, since |in \w+, at )?\d{4}-\d\d-\d\dT[\d:]+Z", "TIME", text)


@pytest.mark.parametrize(
    ("incident", "command", "pages"),
    [
        ("chart-fails", "why -n shop", ["README.md", "docs/stuck.md"]),
        ("parent-denied", "why hr/db -n shop", ["docs/stuck.md"]),
        ("rollout", "timeline -n shop", ["docs/stuck.md"]),
    ],
)
def test_the_output_that_is_shown_comes_from_a_recording(sandbox, api, incident, command, pages):
    """In a page, `...` stands for text that was left out."""
    api.apply(samples.namespace("shop")).checked()
    objects = replay(api, incident, "shop")
    try:
        _, printed = fluxward(sandbox, *command.split())
    finally:
        for obj in objects:
            api.delete(obj)
    for page in pages:
        (shown,) = re.findall(rf"\$ fluxward {command}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
        pattern = ".*".join(map(re.escape, without_the_clock(shown).split("...")))
        assert re.fullmatch(pattern, without_the_clock(printed), re.DOTALL), f"{page} lacks:\n{printed}"


def test_the_examples_are_admitted(api, policy):
    blocks = [
        block for page in PAGES for block in re.findall(r"```yaml\n(.*?) *```", page.read_text(), re.DOTALL)
    ]
    documents = [document for block in blocks for document in yaml.safe_load_all(block)]
    objects = [obj for obj in documents if isinstance(obj, dict) and "flux" in obj.get("apiVersion", "")]
    assert len(objects) > 5
    policy(windows={"out-of-hours": []})
    for obj in objects:
        api.apply(samples.namespace(obj["metadata"].get("namespace", "default"))).checked()
        assert (
            api.create(obj | {"metadata": obj["metadata"] | {"name": "example"}}, dry_run=True).message == ""
        )


def test_every_rule_has_an_entry():
    page = (ROOT / "docs/reference.md").read_text()
    assert [rule for rule in all_rules() if f"| `{rule}` |" not in page] == []


def test_every_benchmark_has_a_place_for_its_table():
    page = (ROOT / "benchmarks/README.md").read_text()
    assert sorted(re.findall(r"<!-- end of (\w+) -->", page)) == sorted(NAMES)


def test_every_policy_field_has_a_row():
    page, fields = (ROOT / "docs/reference.md").read_text(), []
    for field in PolicySpec.model_fields.values():
        inner = type(field.default).model_fields.values() if isinstance(field.default, BaseModel) else ()
        fields += [f"{field.alias}.{item.alias}" for item in inner] or [field.alias]
    assert [field for field in fields if f"| `{field}` |" not in page] == []


def test_the_python_example_prints_what_the_page_shows(capsys):
    _, section = (ROOT / "docs/reference.md").read_text().split("## Python API")
    code, shown = re.findall(r"```(?:python)?\n(.*?)```", section, re.DOTALL)
    exec(code, {})
    assert capsys.readouterr().out == shown


def test_the_offered_python_names_exist():
    rows = re.findall(
        r"^\| `(webhook[\w.]+)` \| (.*?) \|", (ROOT / "docs/reference.md").read_text(), re.MULTILINE
    )
    offered = [(module, name) for module, names in rows for name in re.findall(r"\w+", names)]
    assert len(offered) > 10
    assert [item for item in offered if item[1] not in vars(importlib.import_module(item[0]))] == []
