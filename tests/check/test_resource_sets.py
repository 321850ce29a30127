"""ResourceSets whose inputs are in the files are rendered, and no other is guessed at."""

import pytest

from tests.check.files import ENTRY, cluster, config_map, hr, ks, line_at
from tests.support import resource_sets
from webhook.kinds import kind_of
from webhook.repository.contents import Cluster
from webhook.repository.resourcesets.children import render_loose_sets
from webhook.repository.yaml.places import Manifest, SourceFile
from webhook.sandbox import samples

RELEASE = hr("<< inputs.app >>", "<< inputs.after >>")
CYCLE = [{"app": "a", "after": "b"}, {"app": "b", "after": "a"}]


def render(*objects):
    found = Cluster("")
    for obj in objects:
        found.add(Manifest(kind_of(obj), obj, SourceFile(None)))
    render_loose_sets(found, ())
    return found


@pytest.mark.parametrize("name", resource_sets.SPECS)
def test_a_set_yields_what_the_real_operator_made(name):
    found = render(resource_sets.resource_set(name, "apps"), *resource_sets.providers("apps"))
    made = resource_sets.summary(manifest.object for manifest in found.inventory.values())
    assert ("BuildFailed" if found.faults else made, found.gaps) == (resource_sets.recorded()[name], [])


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        ("inputs.app | semverCompare", "the function semverCompare"),
        ("inputs.hidden | lower", "a variable that is unresolved"),
        ("if inputs.hidden >>a<< end", "a variable that is unresolved"),
        ('printf "%05d" 1', "printf with unusual arguments"),
        ('"é" | upper', "upper with unusual arguments"),
        ("list 1", "a list, a mapping"),
        ("if true", "with no end"),
        ("(inputs.app", "not closed"),
        ('define "a" >><< end', "closes nothing"),
        ("range until 9999 >><< range until 9999 >><< end >><< end", "the limit"),
        ('$a := "xx" >><< range until 99 >><< $a = print $a $a >><< end', "the limit"),
        ("$a := 1 >><< range until 99 >><< $a = list $a $a >><< end >><< toJson $a", "toJson with unusual"),
    ],
)
def test_what_cannot_be_rendered_exactly_is_unchecked(monkeypatch, action, reason):
    monkeypatch.setattr("webhook.repository.resourcesets.template.MAX_STEPS", 5000)
    inputs = [{"app": "a", "hidden": "${FROM_A_SECRET}"}]
    found = render(samples.resource_set("apps/s", inputs=inputs, resourcesTemplate=f"<< {action} >>"))
    [unchecked] = found.gaps
    assert (found.inventory, found.faults) == ({}, [])
    assert reason in unchecked.message


def test_a_cycle_among_a_set_s_objects_stands_on_the_template_s_line(repo, check):
    repo(cluster(samples.resource_set("apps/s", inputs=CYCLE, resources=[config_map("x"), RELEASE])))
    for outcome in (check(), check(f"{ENTRY}/sync.yaml")):
        assert (outcome.verdicts, outcome.unchecked) == ([("cycle", "error")], [])
        assert line_at(outcome.finding) == "dependsOn:"


def test_a_set_s_kustomizations_are_followed_with_a_late_provider_and_a_copied_config_map(repo, check):
    copy = {"fluxcd.controlplane.io/copyFrom": "flux-system/settings"}
    post_build = {"substituteFrom": [{"kind": "ConfigMap", "name": "copy"}]}
    resources = [
        samples.sample("v1", "ConfigMap", "apps/copy", annotations=copy),
        ks("apps/site", path="./sites/<< inputs.site >>", postBuild=post_build),
    ]
    tenant = samples.resource_set("apps/s", inputsFrom=[{"name": "site"}], resources=resources)
    repo(
        cluster(tenant, config_map("settings", DB="db"), ks("later", path="./later"))
        | {"later/p.yaml": samples.provider("apps/site", defaultValues={"site": "eu"})}
        | {"sites/eu/all.yaml": [hr("shop", "${DB}"), hr("db")]}
    )
    outcome = check()
    assert (outcome.verdicts, outcome.unchecked) == ([], [])
    assert outcome.edges("HelmRelease") == ["apps/shop -> apps/db"]


@pytest.mark.parametrize(
    ("provider", "name", "reason"),
    [
        (samples.provider("apps/p", type="GitHubBranch"), "a", "come from outside"),
        (samples.provider("apps/other"), "a", "not in the files"),
        (samples.provider("apps/p"), "a-<< inputs.id >>", "only the cluster knows"),
    ],
)
def test_inputs_that_only_the_cluster_has_leave_the_set_unchecked(provider, name, reason):
    found = render(provider, samples.resource_set("apps/s", inputsFrom=[{"name": "p"}], resources=[hr(name)]))
    assert [reason in item.message for item in found.gaps] == [True]
    assert found.inventory == {}
