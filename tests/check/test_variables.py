"""`postBuild` variables."""

import base64
import subprocess

import pytest

from tests.check.files import ENTRY, cluster, config_map, hr, ks, line_at
from webhook.repository.render.variables import Variables, substitute
from webhook.sandbox import samples, tools

VALUES = {"A": "eu-west-1.prod", "B": "Mixed", "EMPTY": ""}
EXPRESSIONS = r"""
    ${A} $A $$ $${A} $$${A} ${UNSET:=x} ${UNSET:-x} ${UNSET=x} ${EMPTY:=x} ${A:=x} ${A:+x} ${UNSET:?x}
    ${UNSET:=${B}-${A}} ${UNSET:=} ${#A} ${A^} ${A^^} ${B,} ${B,,} ${A:3} ${A:3:4} ${A:30} ${A:x} ${A#*-}
    ${A##*-} ${A%-*} ${A%%-*} ${A%.prod} ${A/-/_} ${A//-/_} ${A//-/} ${A/#eu/us} ${A/%prod/dev} ${A/./\/}
    ${A/-/${B}}
"""
FROM_SETTINGS = {"substituteFrom": [{"kind": "ConfigMap", "name": "settings"}]}
FROM_SECRET = {"substituteFrom": [{"kind": "Secret", "name": "settings"}]}
APPS = {"apps/all.yaml": [hr("shop", "${SITE}-base"), hr("eu-base"), hr("us-base")]}


def test_expressions_give_what_flux_envsubst_gives():
    text = "\n".join(EXPRESSIONS.split())
    flux = [tools.fetch("flux"), "envsubst"]
    theirs = subprocess.run(flux, input=text, env=VALUES, text=True, capture_output=True, check=True).stdout
    assert substitute(text, Variables(VALUES)).splitlines() == theirs.splitlines()


@pytest.mark.parametrize(
    "text", ["${UNSET}", "${HIDDEN:=x}", "${EMPTY:=${UNSET}}", "${a[@]}", "${A", "${" * 5000]
)
def test_what_cannot_be_worked_out_stays_as_it_is_written(text):
    assert substitute(text, Variables(VALUES | {"HIDDEN": None})) == text


def test_each_cluster_gets_its_own_graph_and_a_secret_leaves_a_variable_unresolved(repo, check):
    def site(name, post_build, *more):
        return cluster(ks("apps", path="./apps", postBuild=post_build), *more, entry=f"clusters/{name}")

    repo(
        site("eu", {"substitute": {"SITE": "eu"}})
        | site("us", FROM_SETTINGS, config_map("settings", SITE="us"))
        | site("vault", FROM_SECRET)
        | APPS
    )
    outcome = check(".")
    assert (outcome.status, outcome.verdicts) == (0, [])
    graphs = [outcome.edges("HelmRelease", index) for index in range(3)]
    assert graphs == [["apps/shop -> apps/eu-base"], ["apps/shop -> apps/us-base"], []]
    [gap] = outcome.report["unchecked"]
    assert (gap["cluster"], gap["reason"], line_at(gap)) == (
        "clusters/vault",
        "unresolved-variable",
        "- name: ${SITE}-base",
    )

    given = check(".", "--set", "SITE=eu")
    assert [given.edges("HelmRelease", index) for index in range(3)] == [*graphs[:2], graphs[0]]
    assert given.unchecked == []


@pytest.mark.parametrize("where", ["apps", "sibling", "nested"])
def test_a_config_map_counts_whichever_kustomization_applies_it(repo, check, where):
    repo(
        cluster(ks("apps", path="./apps", postBuild=FROM_SETTINGS), ks("sibling", path="./sibling"))
        | {"sibling/ks.yaml": ks("nested", path="./nested"), "nested/.keep": ""}
        | {f"{where}/settings.yaml": config_map("settings", SITE="us")}
        | APPS
    )
    assert check(ENTRY).edges("HelmRelease") == ["apps/shop -> apps/us-base"]


def test_the_spec_wins_over_a_config_map(repo, check):
    post_build = FROM_SETTINGS | {"substitute": {"SITE": "eu"}}
    repo(cluster(ks("apps", path="./apps", postBuild=post_build), config_map("settings", SITE="us")) | APPS)
    assert check(ENTRY).edges("HelmRelease") == ["apps/shop -> apps/eu-base"]


def test_a_secret_in_the_repository_is_never_printed(repo, check):
    data = {"SITE": base64.b64encode(b"hunter2").decode()}
    secret = samples.sample("v1", "Secret", "flux-system/settings", data=data)
    repo(cluster(ks("apps", path="./apps", postBuild=FROM_SECRET), secret) | APPS)
    outcome = check(ENTRY, "--show-mutations")
    assert outcome.unchecked == ["unresolved-variable"]
    assert "hunter2" not in outcome.out
    assert data["SITE"] not in outcome.out


@pytest.mark.parametrize(("optional", "edges"), [(True, ["apps/a -> apps/b"]), (False, [])])
def test_a_default_is_used_unless_something_unseen_may_set_the_variable(repo, check, optional, edges):
    post_build = {
        "substituteFrom": [{"kind": "Secret", "name": "absent", "optional": optional}],
        "substitute": {"X": "x"},
    }
    repo(
        cluster(ks("apps", path="./apps", postBuild=post_build))
        | {"apps/a.yaml": [hr("a", "${NEXT:=b}"), hr("b")]}
    )
    assert check(ENTRY).edges("HelmRelease") == edges


def test_an_object_can_opt_out_of_substitution(repo, check):
    release = hr("a", "${SITE}", annotations={"kustomize.toolkit.fluxcd.io/substitute": "disabled"})
    repo(
        cluster(ks("apps", path="./apps", postBuild={"substitute": {"SITE": "a"}})) | {"apps/a.yaml": release}
    )
    outcome = check(ENTRY)
    assert (outcome.verdicts, outcome.unchecked) == ([], ["unresolved-variable"])


def test_an_unresolved_path_name_or_value_is_unchecked_and_no_error(repo, check):
    objects = [
        ks("site", path="./sites/${SITE}"),
        hr("${SITE}-base"),
        hr("shop", "eu-base", annotations={"fluxward.io/requeue-after": "${GAP}"}),
        samples.dashboard("apps/d", resyncPeriod="${PERIOD}"),
        samples.provider("apps/p", schedule=[{"cron": "${CRON}", "window": "1h"}]),
    ]
    repo(cluster(ks("apps", path="./apps", postBuild=FROM_SECRET)) | {"apps/all.yaml": objects})
    outcome = check(ENTRY)
    assert outcome.verdicts == [("missing-dependency", "warning")]
    assert outcome.unchecked == ["unresolved-variable"] * 5


def test_a_value_between_quotes_that_are_unresolved_breaks_no_yaml(repo, check):
    post_build = FROM_SECRET | {"substitute": {"LIST": "[{name: a}]", "BAD": "a: b"}}
    quoted = config_map("quoted", list="${q:='}${LIST}${q:='}")
    repo(cluster(ks("apps", path="./apps", postBuild=post_build)) | {"apps/a.yaml": quoted})
    assert check().verdicts == []
    repo({"apps/a.yaml": quoted | {"data": quoted["data"] | {"other": "${BAD}"}}})
    assert check().verdicts == [("build-failed", "error")]


BETA = hr("old") | {"apiVersion": "helm.toolkit.fluxcd.io/v2beta2"}
POLICY = samples.sample("kyverno.io/v1", "ClusterPolicy", "/vars", spec={"rules": [{"mutate": "postBuild"}]})


@pytest.mark.parametrize(
    ("beside", "severity"),
    [(hr("new"), "error"), (BETA, "warning"), (POLICY, None), (hr("kustomize-mutating-webhook"), None)],
    ids=["nothing", "an API that Flux 2.8 dropped", "a mutating policy", "a mutating webhook"],
)
def test_the_rest_of_the_cluster_decides_whether_a_variable_is_surely_unset(repo, check, beside, severity):
    repo(
        cluster(ks("apps", path="./apps", postBuild={"substitute": {"A": "a"}}), ks("rest", path="./rest"))
        | {"apps/a.yaml": config_map("a", a="${B}"), "rest/a.yaml": beside}
    )
    assert check().verdicts == ([("unset-variable", severity)] if severity else [])


FLUX_2_4 = "https://example.invalid/fluxcd/flux2/releases/download/v2.4.0/install.yaml"
PLUGIN = samples.sample("example.com/v1", "kustomize-mutating-webhook", "/plugin")


@pytest.mark.parametrize(
    ("fields", "severity"),
    [({"resources": [FLUX_2_4]}, "warning"), ({"resources": [], "transformers": ["plugin.yaml"]}, "error")],
    ids=["an old Flux as a remote base", "a plugin with a webhook's name"],
)
def test_of_what_is_left_out_only_an_address_tells_how_flux_is_set_up(repo, check, fields, severity):
    repo(
        cluster(ks("apps", path="./apps", postBuild={"substitute": {"A": "a"}}), ks("rest", path="./rest"))
        | {
            "apps/a.yaml": config_map("a", a="${B}"),
            "rest/kustomization.yaml": fields,
            "rest/plugin.yaml": PLUGIN,
        }
    )
    assert check().verdicts == [("unset-variable", severity)]
