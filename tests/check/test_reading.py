"""Files as people save them read like clean ones, and input past a limit is refused."""

import codecs
import json
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.check.files import ENTRY, as_yaml, cluster, hr, ks, line_at
from webhook.repository.yaml.documents import MAX_FILE_BYTES, Document, read_documents, sound_documents

CYCLE = [hr("a", "b"), hr("b", "a")]
CYCLE_EDGES = ["apps/a -> apps/b", "apps/b -> apps/a"]
CLEAN = as_yaml(CYCLE)
AS_LIST = {"apiVersion": "v1", "kind": "List", "items": CYCLE}
SAVED = {
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "BOM": codecs.BOM_UTF8 + CLEAN.encode(),
    "joined files, each with a BOM": "---\n".join(f"\ufeff{as_yaml(obj)}" for obj in CYCLE),
    "PowerShell": codecs.BOM_UTF16_LE + CLEAN.replace("\n", "\r\n").encode("utf-16-le"),
    "UTF-16, big-endian": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "UTF-16 with no BOM": CLEAN.encode("utf-16-le"),
    "UTF-32": CLEAN.encode("utf-32"),
    "Latin-1 comment": f"# caf\xe9\n{CLEAN}".encode("latin-1"),
    "empty documents": f"---\n# nothing\n---\n{CLEAN}---\n---\n",
    "comment after the separator": CLEAN.replace("---", "--- # next"),
    "List": as_yaml(AS_LIST),
    "JSON with tabs": json.dumps(AS_LIST, indent="\t"),
    "older API version": CLEAN.replace("/v2", "/v2beta1"),
    "bare =": CLEAN.replace("spec:\n", "spec:\n  values:\n    match: =\n"),
    "redefined anchor": CLEAN.replace("- name: ", "- name: &n ").replace("  name: a", "  name: &n a"),
}
SCALARS = """y Y n yes No ON off true tRue ~ null Null 22:00 1:2:3 1e3 1E-2 1.0 1.10 .5 5. 010 089 0o17 0x1F
    0b11 1_000 +1 -0 0.0.1 2024-01-02 2024-01-02T03:04:05Z = 1h30m 9223372036854775807 1e400
    -- 0x .e3 '1' "no" """
MAPPINGS = [
    "{on: 1, 2: 2, 1.5: 3}",
    "{a: 1, a: 2}",
    "{base: &b {x: 1, z: 1}, after: {<<: *b, x: 2}, before: {x: 2, <<: *b}}",
    "{one: &p {x: 1}, two: &q {x: 2, z: 2}, both: {<<: [*p, *q]}}",
    "{a: &r 1, b: *r, c: &r 2, d: *r}",
    "{a: !!str 1, b: !!int '2', c: !Ref name, d: !!binary aGk=, e: <<, '<<': quoted}",
]


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize("path", [f"{ENTRY}/cycle.yml", ENTRY], ids=["as it is", "rendered"])
def test_a_file_reads_the_same_however_it_was_saved(repo, check, content, path):
    repo({f"{ENTRY}/cycle.yml": content})
    outcome = check(path)
    assert (outcome.status, outcome.edges("HelmRelease")) == (1, CYCLE_EDGES)
    assert (outcome.finding["rule"], outcome.finding["file"]) == ("cycle", f"{ENTRY}/cycle.yml")


@pytest.mark.parametrize("form", ["CRLF", "empty documents", "List", "JSON with tabs"])
def test_lines_are_those_of_the_saved_file(repo, check, form):
    repo({"cycle.yaml": SAVED[form]})
    steps = check("cycle.yaml").finding["path"]
    assert len({step["line"] for step in steps}) == 2
    assert {line_at(step) for step in steps} in ({"- name: a", "- name: b"}, {"{"})


def test_standard_input_takes_what_jq_prints(check):
    emoji = [obj | {"note": "\U0001f680"} for obj in CYCLE]
    outcome = check("-", stdin="\n".join(map(json.dumps, emoji)).encode())
    assert outcome.edges("HelmRelease") == CYCLE_EDGES
    assert {(step["file"], step["line"]) for step in outcome.finding["path"]} == {
        ("<stdin>", 1),
        ("<stdin>", 2),
    }


def test_scalars_and_mappings_read_as_kubectl_reads_them(kubectl):
    values = [*SCALARS.split(), *MAPPINGS]
    head = "apiVersion: example.com/v1\nkind: Sample\nmetadata:\n  name: a\nspec:\n"
    text = head + "".join(f"- {value}\n" for value in values)
    command = [kubectl, "label", "--local", "-f", "-", "a=b", "-o", "json"]
    theirs = json.loads(
        subprocess.run(command, input=text, text=True, capture_output=True, check=True).stdout
    )
    [ours] = sound_documents(text, "sample")
    for written, our_value, their_value in zip(values, ours.value["spec"], theirs["spec"], strict=True):
        assert json.dumps(our_value, sort_keys=True) == json.dumps(their_value, sort_keys=True), written


@given(
    st.lists(st.sampled_from([*"{}[]:,-?&*!|>'\"#%\n\n  \t\0a1", "---", "<<", "...", "kind: List\nitems: "]))
)
def test_any_text_gives_documents_or_lines_within_it(pieces):
    text = "".join(pieces)
    for item in read_documents(text, "sample"):
        line = item.line("a", 0) if isinstance(item, Document) else item.line
        assert 1 <= line <= text.count("\n") + 1


def test_a_utf16_file_that_flux_would_read_only_in_part_is_listed(repo, check):
    repo({f"{ENTRY}/cycle.yaml": SAVED["PowerShell"]})
    assert check(ENTRY).unchecked == ["encoding"]


def test_a_symlinked_file_is_read_once_and_a_loop_is_not_followed(repo, check):
    root = repo({"manifests/a.yaml": CYCLE[0], "elsewhere/b.yaml": CYCLE[1]})
    links = {"b.yaml": "../elsewhere/b.yaml", "again.yaml": "a.yaml", "up": "..", "self.yaml": "self.yaml"}
    for name, target in links.items():
        (root / "manifests" / name).symlink_to(target)
    outcome = check("manifests")
    assert outcome.edges("HelmRelease") == CYCLE_EDGES
    assert outcome.unchecked == ["symlink", "symlink"]
    assert "symlink loop" in check("manifests/self.yaml").err


def test_a_symlinked_base_finds_its_own_bases_from_where_it_really_is(repo, check):
    root = repo(
        {
            f"{ENTRY}/kustomization.yaml": {"resources": ["link"]},
            "lib/overlay/kustomization.yaml": {"resources": ["../cycle.yaml"]},
            "lib/cycle.yaml": CYCLE,
        }
    )
    (root / ENTRY / "link").symlink_to("../../lib/overlay")
    assert check(ENTRY).finding["file"] == "lib/cycle.yaml"


def test_a_symlink_loop_in_a_rendered_folder_ends(repo, check):
    root = repo(cluster(ks("apps", path="./apps")) | {"apps/cycle.yaml": CYCLE})
    (root / "apps/up").symlink_to("..")
    (root / "apps/here").symlink_to(".")
    outcome = check(".")
    assert (outcome.verdicts, outcome.unchecked) == ([("cycle", "error")], ["symlink", "symlink"])


BOMB = (
    as_yaml(hr("a"))
    + "x0: &x0 [a]\n"
    + "".join(f"x{n + 1}: &x{n + 1} [{f'*x{n},' * 9}]\n" for n in range(30))
)
PAST_A_LIMIT = {
    "alias bomb": (BOMB, "aliases expand past the limit"),
    "one long text, aliased often": (
        f"a: &a {'x' * 2**20}\nb: [{'*a,' * 100}]",
        "aliases expand past the limit",
    ),
    "nesting": ("a: " + "[" * 100_000, "nests deeper than the limit"),
    "JSON nesting": ('{"a":' * 100_000, "nests deeper than the limit"),
}


@pytest.mark.parametrize(("content", "words"), PAST_A_LIMIT.values(), ids=PAST_A_LIMIT)
def test_input_past_a_limit_is_refused_by_name(repo, check, content, words):
    repo({"bad.yaml": content})
    outcome = check("bad.yaml")
    assert outcome.status == 2
    assert "bad.yaml: refused" in outcome.err
    assert words in outcome.err


@pytest.mark.parametrize(
    "files",
    [
        {"apps/bad.yaml": BOMB},
        {"apps/kustomization.yaml": {"patches": [{"patch": BOMB}]}},
    ],
    ids=["resource", "inline patch"],
)
def test_an_alias_bomb_never_reaches_kustomize(repo, check, files):
    repo(cluster(ks("apps", path="./apps")) | files)
    outcome = check(ENTRY)
    assert outcome.status == 2
    assert f"{next(iter(files))}: refused: its aliases" in outcome.err


def test_an_oversized_file_is_refused(repo, check):
    with (repo({}) / "big.yaml").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    for outcome in (check("big.yaml"), check("."), check("-", stdin=bytes(MAX_FILE_BYTES + 1))):
        assert outcome.status == 2
        assert "larger than the limit of 32 MiB" in outcome.err
