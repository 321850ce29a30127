"""The plan of `check --base`, and the findings in it."""

import json

import pytest

from tests.check.files import ENTRY, cluster, config_map, hr, ks, line_at, source
from webhook.sandbox import samples

KEPT = {"kustomize.toolkit.fluxcd.io/prune": "disabled"}
REMOTE = {"kubeConfig": {"secretRef": {"name": "edge"}}}
LOSES, DELETES = ("loses-data", "error"), ("deletes-data", "warning")


def claim(ref="shop/orders", size="1Gi", annotations=None, **spec):
    spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": size}}} | spec
    return samples.sample("v1", "PersistentVolumeClaim", ref, spec=spec, annotations=annotations)


def workload(kind, api_version, **spec):
    pod = {"containers": [{"name": "run", "image": "shop:1"}]}
    return samples.sample(api_version, kind, "shop/run", spec={"template": {"spec": pod}} | spec)


def with_claims(size, **more):
    return workload("StatefulSet", "apps/v1", volumeClaimTemplates=[claim("/data", size) | more])


def fleet(*others, one=(), two=(), first=None, second=None):
    """Two Kustomizations, with their objects and their specs."""
    owners = ks("one", **{"path": "./one"} | (first or {})), ks("two", **{"path": "./two"} | (second or {}))
    folders = {"one/all.yaml": [config_map("one"), *one], "two/all.yaml": [config_map("two"), *two]}
    return cluster(*owners, *others) | folders


def steps(outcome, key="plan"):
    return [f"{step['action']} {step['kind']} {step['object']}" for step in outcome.report[key]]


def said(outcome):
    return " ".join(finding["message"] for finding in outcome.report["findings"])


def test_deletions_come_first_in_every_output(review, fluxward):
    base = fleet(one=[claim(), config_map("edited", a="1"), config_map("same")])
    outcome = review(base, fleet(one=[config_map("added"), config_map("edited", a="2"), config_map("same")]))
    assert steps(outcome) == [
        "delete PersistentVolumeClaim shop/orders",
        "change ConfigMap flux-system/edited",
        "create ConfigMap flux-system/added",
    ]
    assert outcome.report["plan"][0] == {
        "cluster": ENTRY,
        "action": "delete",
        "kind": "PersistentVolumeClaim",
        "object": "shop/orders",
        "owner": "Kustomization flux-system/one",
        "reason": "it leaves Kustomization flux-system/one",
    }
    assert (outcome.status, outcome.verdicts, outcome.finding["file"]) == (0, [DELETES], "one/all.yaml")
    for output in ("text", "markdown"):
        out = fluxward("check", "--base", "HEAD", "-o", output).out
        assert "Plan: 1 to delete, 1 to change, 1 to create." in out
        assert out.index("shop/orders") < out.index("flux-system/edited") < out.index("flux-system/added")


def test_moving_a_manifest_to_another_file_changes_nothing(review):
    outcome = review(fleet(one=[claim()]), fleet() | {"one/deeper/claim.yaml": claim()})
    assert (outcome.report["plan"], outcome.verdicts) == ([], [])


AFTER_ONE, AFTER_TWO = {"dependsOn": [{"name": "one"}]}, {"dependsOn": [{"name": "two"}]}
RELAXED = AFTER_TWO | {"annotations": {"fluxward.io/dependency-mode": "once"}}


@pytest.mark.parametrize(
    ("before", "after", "action", "words"),
    [
        ({}, {}, "recreate", "can be deleted"),
        ({"second": AFTER_ONE}, {"second": AFTER_ONE}, "recreate", "will be deleted"),
        ({"first": AFTER_TWO}, {"first": AFTER_TWO}, "move", ""),
        ({}, {"first": AFTER_TWO}, "recreate", "can be deleted"),
        ({"first": RELAXED}, {"first": RELAXED}, "recreate", "can be deleted"),
        ({"first": {"prune": False}}, {"first": {"prune": False}}, "move", ""),
        ({}, {"first": {"prune": False}}, "recreate", "can be deleted"),
        ({"second": {"suspend": True}}, {"second": {"suspend": True}}, "delete", "is suspended"),
    ],
)
def test_a_move_is_safe_only_if_the_order_or_prune_was_set_before(review, before, after, action, words):
    outcome = review(fleet(one=[claim()], **before), fleet(two=[claim()], **after))
    assert steps(outcome)[0] == f"{action} PersistentVolumeClaim shop/orders"
    assert (outcome.verdicts, words in said(outcome)) == ([LOSES] * bool(words), True)


def test_the_annotation_that_the_message_names_has_to_be_merged_first(review):
    outcome = review(fleet(one=[claim()]), fleet(two=[claim(annotations=KEPT)]))
    assert "first merge the annotation kustomize.toolkit.fluxcd.io/prune: disabled on it" in said(outcome)
    assert review(fleet(one=[claim(annotations=KEPT)]), fleet(two=[claim(annotations=KEPT)])).verdicts == []


@pytest.mark.parametrize(
    ("left", "verdicts"),
    [({}, []), ({"one/README.md": "Moved."}, [LOSES]), ({"one/all.yaml": [config_map("one"), claim()]}, [])],
    ids=["gone", "emptied", "kept"],
)
def test_a_new_path_can_prune_from_the_old_folder_first(review, left, verdicts):
    after = fleet(one=[claim()], first={"path": "./new"})
    after["new/all.yaml"] = after.pop("one/all.yaml")
    assert review(fleet(one=[claim()]), after | left).verdicts == verdicts


def guard(level="moves", **prune):
    return samples.policy(prune={"guard": level, **prune})


def test_the_guard_keeps_a_move_and_a_rename_once_it_is_in_force(review):
    base = fleet(guard(), one=[claim(), hr("db")])
    outcome = review(base, fleet(guard(), one=[hr("database", releaseName="db")], two=[claim()]))
    assert steps(outcome) == ["move HelmRelease apps/database", "move PersistentVolumeClaim shop/orders"]
    assert outcome.verdicts == []
    renamed = review(base, base | cluster(guard(), ks("first", path="./one"), ks("two", path="./two")))
    assert ([step.split()[0] for step in steps(renamed)], renamed.verdicts) == (
        ["delete", *["move"] * 3, "create"],
        [],
    )
    assert review(fleet(one=[claim()]), fleet(guard(), two=[claim()])).verdicts == [LOSES]


def test_the_guard_does_not_reach_other_sources_other_clusters_force_or_resource_sets(review):
    url = "https://git.invalid/fleet"
    sources = source("flux-system", url), source("twin", url)
    twin = {"second": {"sourceRef": {"kind": "GitRepository", "name": "twin"}}}
    for spec in (twin, {"first": REMOTE, "second": REMOTE}, {"first": {"force": True}}):
        outcome = review(
            fleet(guard(), *sources, one=[claim()], **spec), fleet(guard(), *sources, two=[claim()], **spec)
        )
        assert (steps(outcome), outcome.verdicts) == (["recreate PersistentVolumeClaim shop/orders"], [LOSES])
        assert "prune.guard" not in said(outcome)
    full, empty = (
        samples.resource_set("shop/set", resources=held) for held in ([claim(annotations=KEPT)], [])
    )
    outcome = review(fleet(guard(), full), fleet(guard(), empty, two=[claim()]))
    assert (outcome.verdicts, "fluxcd.controlplane.io/prune" in said(outcome)) == ([LOSES], True)


def test_the_guard_does_not_wait_for_an_owner_behind_a_suspended_one(review):
    others, spec = (guard(), ks("paused", suspend=True)), {"second": {"dependsOn": [{"name": "paused"}]}}
    outcome = review(fleet(*others, one=[claim()], **spec), fleet(*others, two=[claim()], **spec))
    assert (steps(outcome), outcome.verdicts) == (["delete PersistentVolumeClaim shop/orders"], [LOSES])


def test_what_holds_data_follows_the_policy_and_the_annotation(review):
    policy = guard("confirm", kinds=["postgresql.cnpg.io/Cluster"])
    objects = [
        samples.sample("postgresql.cnpg.io/v1", "Cluster", "shop/db"),
        samples.sample("example.com/v1", "Cluster", "shop/other"),
        samples.config_map("shop/precious", annotations={"fluxward.io/prune": "confirm"}),
        claim(annotations={"fluxward.io/prune": "allow"}),
    ]
    outcome = review(fleet(policy, one=objects), fleet(policy))
    waiting = {step["object"] for step in outcome.report["plan"] if "prunes approve" in step["reason"]}
    assert (
        {finding["object"] for finding in outcome.report["findings"]}
        == waiting
        == {"shop/db", "shop/precious"}
    )
    allowed = claim(annotations={"fluxward.io/prune": "allow"})
    assert review(fleet(one=[claim()]), fleet(two=[allowed])).verdicts == []


def test_a_custom_kind_that_is_called_namespace_follows_the_override_of_the_one_that_it_lies_in(review):
    prune = {"kinds": ["servicebus.azure.com/Namespace"]}
    policy = samples.policy(overrides=[{"match": {"namespaces": ["bank"]}, "prune": prune}])
    bus = samples.sample("servicebus.azure.com/v1", "Namespace", "bank/orders")
    assert review(fleet(policy, one=[bus]), fleet(policy)).verdicts == [DELETES]


def chart(name):
    return {"chart": {"spec": {"chart": name, "sourceRef": {"kind": "HelmRepository", "name": "charts"}}}}


@pytest.mark.parametrize(
    ("spec", "fix"),
    [
        ({"targetNamespace": "apps"}, "Set spec.releaseName to db."),
        ({"storageNamespace": "helm"}, "Set spec.storageNamespace to apps."),
        ({"targetNamespace": "shop", "releaseName": "db"}, "Install a second HelmRelease"),
        (chart("mysql"), "chartNameChangeStrategy"),
        ({"targetNamespace": "apps", "releaseName": "db"}, ""),
        (chart("mysql") | {"upgrade": {"chartNameChangeStrategy": "InPlaceUpdate"}}, ""),
    ],
)
def test_a_release_with_a_new_identity_is_reinstalled_whatever_the_guard(review, spec, fix):
    outcome = review(
        fleet(guard(), one=[hr("db", **chart("pg"))]), fleet(guard(), one=[hr("db", **chart("pg") | spec)])
    )
    assert steps(outcome) == [f"{'recreate' if fix else 'change'} HelmRelease apps/db"]
    assert (outcome.verdicts, fix in said(outcome)) == ([LOSES] * bool(fix), True)


def test_another_chart_behind_a_chart_ref_is_only_a_warning(review):
    def files(url):
        origin = samples.sample(
            "source.toolkit.fluxcd.io/v1", "OCIRepository", "apps/chart", spec={"url": url}
        )
        return fleet(one=[hr("db"), origin])

    assert review(files("oci://a.invalid/pg"), files("oci://mirror.invalid/pg")).verdicts == []
    assert review(files("oci://a.invalid/pg"), files("oci://a.invalid/mysql")).verdicts == [
        ("loses-data", "warning")
    ]


def test_a_renamed_release_is_kept_if_the_old_one_was_suspended(review):
    renamed = fleet(one=[hr("database", releaseName="db")])
    assert "first merge spec.suspend: true" in said(review(fleet(one=[hr("db")]), renamed))
    outcome = review(fleet(one=[hr("db", suspend=True)]), renamed)
    assert (steps(outcome), outcome.verdicts) == (["move HelmRelease apps/database"], [])


def test_removing_what_is_suspended_orphans_what_it_applied(review):
    base = fleet(one=[hr("db", suspend=True)], two=[claim()], second={"suspend": True})
    outcome = review(base, fleet() | cluster(ks("one", path="./one")))
    assert steps(outcome) == [
        "delete Kustomization flux-system/two",
        "orphan ConfigMap flux-system/two",
        "orphan HelmRelease apps/db",
        "orphan PersistentVolumeClaim shop/orders",
    ]
    assert outcome.verdicts == [("orphans-workload", "warning")] * 2


@pytest.mark.parametrize(
    ("spec", "deletes"),
    [
        ({}, True),
        ({"deletionPolicy": "Orphan"}, False),
        ({"prune": False}, False),
        ({"prune": False, "deletionPolicy": "Delete"}, True),
    ],
)
def test_the_deletion_policy_decides_when_the_owner_itself_goes(review, spec, deletes):
    after = cluster(ks("two", path="./two")) | {"two/all.yaml": [config_map("two"), claim()]}
    outcome = review(fleet(one=[claim()], first=spec), after)
    gone, moved = ("delete", "recreate") if deletes else ("orphan", "move")
    assert {f"{gone} ConfigMap flux-system/one", f"{moved} PersistentVolumeClaim shop/orders"} < set(
        steps(outcome)
    )
    assert outcome.verdicts == [LOSES] * deletes


def test_a_kustomization_that_is_only_unlisted_is_deleted(review):
    files = {
        "apps/db.yaml": ks("db", path="./db"),
        "apps/web.yaml": ks("web"),
        "db/claim.yaml": claim(),
    } | cluster(ks("apps", path="./apps"))
    both, one = (
        {"apps/kustomization.yaml": {"resources": names}} for names in (["db.yaml", "web.yaml"], ["web.yaml"])
    )
    outcome = review(files | both, files | one)
    assert steps(outcome) == [
        "delete Kustomization flux-system/db",
        "delete PersistentVolumeClaim shop/orders",
    ]
    assert outcome.verdicts == [DELETES]


@pytest.mark.parametrize("spec", [{"targetNamespace": "store"}, {"namePrefix": "new-"}])
def test_a_new_namespace_or_prefix_loses_what_stays_in_git(review, spec):
    outcome = review(fleet(one=[claim()]), fleet(one=[claim()], first=spec))
    assert (outcome.verdicts, "copy its data to PersistentVolumeClaim" in said(outcome)) == ([LOSES], True)


def test_a_kind_with_no_namespaces_is_the_same_object_in_any(review):
    spec = {"group": "example.com", "scope": "Cluster", "names": {"kind": "Zone", "plural": "zones"}}
    definition = samples.sample(
        "apiextensions.k8s.io/v1", "CustomResourceDefinition", "/zones.example.com", spec=spec
    )
    held = [
        samples.sample("example.com/v1", "Zone", "/eu"),
        samples.sample("cert-manager.io/v1", "ClusterIssuer", "/ca"),
    ]
    base, after = (fleet(definition, one=held, first={"targetNamespace": name}) for name in "ab")
    assert steps(review(base, after)) == [
        "delete ConfigMap a/one",
        "change Kustomization flux-system/one",
        "create ConfigMap b/one",
    ]


def test_a_namespace_takes_what_is_protected_and_what_is_released_into_it(review):
    held = [claim(annotations=KEPT), hr("db", targetNamespace="shop")]
    outcome = review(fleet(samples.namespace("shop"), one=held), fleet(one=held))
    assert steps(outcome) == [
        "delete HelmRelease apps/db",
        "delete Namespace shop",
        "delete PersistentVolumeClaim shop/orders",
    ]
    assert outcome.verdicts == [LOSES, LOSES, DELETES]
    assert "prune: disabled on Namespace shop" in outcome.report["findings"][0]["message"]


@pytest.mark.parametrize(
    ("old", "new", "severity"),
    [
        (claim(storageClassName="slow"), claim(storageClassName="fast"), "error"),
        (claim(size="1Gi"), claim(size="900Mi"), "error"),
        (claim(size="900Mi"), claim(size="1G"), ""),
        (claim(), claim(storageClassName="default", volumeMode="Filesystem"), ""),
        (*(workload("Deployment", "apps/v1", selector={"matchLabels": {"a": it}}) for it in "bc"), "error"),
        (with_claims("1Gi"), with_claims("1024Mi", status={"phase": "Pending"}), ""),
        (with_claims("1Gi"), with_claims("2Gi"), "error"),
        (workload("Job", "batch/v1"), workload("Job", "batch/v1", backoffLimit=2), ""),
        (config_map("c", a="1") | {"immutable": True}, config_map("c", a="2") | {"immutable": True}, "error"),
    ],
)
def test_an_immutable_field_stops_the_whole_kustomization(review, old, new, severity):
    outcome = review(fleet(one=[old, config_map("x")]), fleet(one=[new]))
    assert outcome.verdicts == [("immutable-field", severity)] * bool(severity)
    assert "delete ConfigMap flux-system/x" in steps(outcome, "later" if severity else "plan")


def test_force_recreates_a_claim_whatever_protects_it(review):
    base, after = (
        fleet(guard(), one=[claim(annotations=KEPT, storageClassName=name)], first={"force": True})
        for name in "ab"
    )
    outcome = review(base, after)
    assert (steps(outcome), outcome.verdicts) == (["recreate PersistentVolumeClaim shop/orders"], [LOSES])


def test_a_change_is_seen_through_images_patches_and_variables(review):
    def files(tag="1", command="a", zone="eu"):
        job = workload("Job", "batch/v1")
        job["spec"]["template"]["spec"]["containers"][0] |= {"command": [command], "args": ["${ZONE}"]}
        patch = workload("Job", "batch/v1")
        patch["spec"]["template"]["spec"]["containers"] = [{"name": "run", "workingDir": "/tmp"}]
        spec = {
            "images": [{"name": "shop", "newTag": tag}],
            "patches": [{"patch": json.dumps(patch)}],
            "postBuild": {"substitute": {"ZONE": zone}},
        }
        return fleet(one=[job], first=spec)

    for change in ({"tag": "2"}, {"command": "b"}, {"zone": "us"}):
        outcome = review(files(), files(**change))
        assert (outcome.verdicts, "change Job shop/run" in steps(outcome)) == (
            [("immutable-field", "warning")],
            True,
        )


def test_a_suspended_owner_deletes_later_and_the_finding_is_not_put_off(review):
    specs = {"first": {"suspend": True}, "second": AFTER_ONE}
    outcome = review(fleet(two=[claim()], **specs), fleet(**specs))
    assert (steps(outcome), steps(outcome, "later")) == ([], ["delete PersistentVolumeClaim shop/orders"])
    assert outcome.verdicts == [DELETES]
    assert "waits for Kustomization flux-system/one" in outcome.report["plan_notes"][0]["message"]


@pytest.mark.parametrize(
    "files",
    [
        {"one/all.yaml": "a: ["},
        {"one/kustomization.yaml": {"resources": ["https://git.invalid/base"]}},
        {"one/all.yaml": [config_map("one"), claim("shop/${NAME}")]},
    ],
    ids=["broken", "remote-base", "variable"],
)
def test_what_cannot_be_seen_is_not_taken_for_deleted(review, files):
    secret = {"first": {"postBuild": {"substituteFrom": [{"kind": "Secret", "name": "settings"}]}}}
    outcome = review(fleet(one=[claim()], **secret), fleet(**secret) | files)
    assert [step for step in steps(outcome) if step.startswith("delete")] == []
    assert "flux-system/one" in outcome.report["plan_notes"][0]["message"]


def test_an_overlay_with_no_cluster_around_it_has_a_plan_too(review):
    listed = {"kustomization.yaml": {"resources": ["db.yaml"]}}
    outcome = review(listed | {"db.yaml": hr("db")}, listed | {"db.yaml": hr("db", releaseName="pg")})
    assert (outcome.verdicts, line_at(outcome.finding)) == ([LOSES], "releaseName: pg")


def test_the_comment_on_a_large_change_keeps_its_errors_and_deletions(review, fluxward):
    many = [claim(f"shop/{'x' * 40}-{index}") for index in range(250)]
    added = [config_map(f"c{index}", text="``` @all " * 20) for index in range(250)]
    review(fleet(one=[*many, config_map("gone")]), fleet(one=added, two=many))
    out = fluxward("check", "--base", "HEAD", "--diff", "-o", "markdown").out
    assert len(out.encode()) < 65_536
    assert (
        out.index("[loses-data]")
        < out.index("**delete** `ConfigMap flux-system/gone`")
        < out.index("**recreate**")
    )
    assert (out.count("<details>") == out.count("</details>") > 0, "more steps did not fit" in out) == (
        True,
        True,
    )
