"""`fluxward why` walks down to the root blocker. The tests play Flux's part."""

import pytest

from tests.support.helpers import eventually
from tests.waits.states import (
    TEMPLATE,
    TIME,
    chart,
    condition,
    fetched,
    holder,
    no_values,
    ready,
    repository,
    running,
    stored,
    unready,
    view_of,
    waiting,
)
from webhook.cli.main import main
from webhook.cli.reports.root_causes import object_report
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.names import Mode
from webhook.rules.explain.root_causes import WaitDiagnosis
from webhook.rules.inject.modes import READY_EXPRS
from webhook.sandbox.samples import config_map, helm_release, kustomization, sample

FLEET = stored(repository("n/fleet"), fetched("r2"))
CHART = stored(sample("source.toolkit.fluxcd.io/v1", "OCIRepository", "n/chart", spec={}), fetched())
DB = kustomization("n/db")


def told(*objects):
    obj, context = view_of(*objects, FLEET, CHART)
    lines = object_report(WaitDiagnosis(context, [obj]).run(), obj, None)
    return "\n".join("".join(text for text, _ in line) for line in lines)


def layer(name, *dependencies, **spec):
    return stored(kustomization(f"n/{name}", *dependencies, **spec), waiting())


@pytest.mark.parametrize(
    ("db", "words"),
    [
        (
            stored(DB, unready("BuildFailed", "no such file")),
            ["failed (BuildFailed): no such file", "flux reconcile kustomization db -n n"],
        ),
        (stored(DB, running(history=[{"lastReconciledStatus": "HealthCheckFailed"}])), ["is trying again"]),
        (stored(DB, running()), ["is running: Running health checks"]),
        (
            stored(kustomization("n/db", suspend=True), ready()),
            ["suspended", "r2", "flux resume kustomization db -n n"],
        ),
        (stored(DB, ready("r1")), ["old revision", "applied r1", "GitRepository n/fleet is at r2"]),
        (stored(DB, running(), deletionTimestamp=TIME), ["is being deleted"]),
        (stored(DB), ["has not looked", "kustomize-controller"]),
        (layer("db", "absent"), ["missing", "n/absent, which does not exist"]),
        (layer("db"), ["seems to have all that it needs", "flux reconcile kustomization db -n n"]),
        (layer("db", sourceRef={"kind": "Bucket", "name": "b"}), ["Bucket n/b is missing"]),
        (layer("db", decryption={"secretRef": {"name": "age"}}), ["missing values", "Secret n/age"]),
    ],
    ids=[
        "failed",
        "retrying",
        "running",
        "suspended",
        "old revision",
        "terminating",
        "new",
        "missing dependency",
        "due",
        "missing source",
        "missing key Secret",
    ],
)
def test_the_root_blocker_is_named_with_the_way_down_to_it(db, words):
    text = told(
        layer("shop", "config", "fine"),
        layer("config", "db"),
        stored(kustomization("n/fine"), ready("r2")),
        db,
    )
    assert "n/shop -> n/config -> n/db\n" in text
    assert "fine" not in text
    assert text.count("\n\n") == 1
    for word in words:
        assert word in text


def test_a_ready_object_waits_for_nothing():
    assert "is ready, and waits for nothing" in told(stored(DB, ready("r2")))


def test_a_dependency_that_its_mode_lets_pass_is_not_blamed():
    once = {"name": "db", "readyExpr": READY_EXPRS[KUSTOMIZATION, Mode.ONCE]}
    text = told(layer("shop", once, "absent"), stored(DB, unready("BuildFailed", lastAppliedRevision="r2")))
    assert "n/absent" in text
    assert "n/db" not in text


def test_a_cycle_is_shown_whole():
    text = told(layer("shop", "a"), layer("a", "b"), layer("b", "a"))
    assert "cycle, so none of them can go first: n/a -> n/b -> n/a" in text


def test_a_parent_that_health_checks_its_dependent_is_a_deadlock():
    owned = {"kustomize.toolkit.fluxcd.io/name": "root", "kustomize.toolkit.fluxcd.io/namespace": "n"}
    text = told(layer("shop", "root", labels=owned), stored(kustomization("n/root", wait=True), running()))
    assert "n/shop depends on Kustomization n/root, which health-checks Kustomization n/shop" in text


def test_a_graph_with_a_trillion_paths_names_its_one_root_once():
    rungs = [
        layer(f"{side}{level}", f"a{level + 1}", f"b{level + 1}") for level in range(40) for side in "ab"
    ]
    bottom = [layer("a40", suspend=True), stored(kustomization("n/b40"), ready("r2"))]
    assert told(*rungs, *bottom).count("suspended") == 1


def test_a_release_is_traced_to_its_values_its_repository_or_its_spent_retries():
    release = helm_release("n/app", valuesFrom=[{"kind": "ConfigMap", "name": "v", "valuesKey": "prod.yaml"}])
    assert "has no key prod.yaml" in told(
        stored(release, no_values("n/v")), holder("ConfigMap", "n/v", "dev.yaml")
    )

    templated = stored(helm_release("n/app", chart=TEMPLATE), unready("SourceNotReady"))
    assert "HelmRepository n/charts is missing" in told(
        templated, stored(chart("n/n-app"), unready("SourceUnavailable"))
    )

    spent = unready("UpgradeFailed", "timed out", condition("Stalled", "True", "RetriesExceeded"))
    assert "flux reconcile helmrelease app -n n --reset" in told(stored(helm_release("n/app"), spent))


@pytest.fixture
def why(sandbox, capsys):
    def ask(*arguments):
        code = main(["why", *arguments, f"--kubeconfig={sandbox.plane.kubeconfig}"])
        captured = capsys.readouterr()
        return code, captured.out + captured.err

    return ask


def test_it_reads_the_chain_from_a_cluster(stage, why):
    stage.put(repository(f"{stage.ns}/fleet"), fetched("r2"))
    stage.layer("migrate", status=ready("r1"))
    stage.layer("app", "migrate", status=waiting())
    stage.layer("shop", "app", "migrat", status=waiting())
    for spelling in (
        ["ks/shop"],
        ["Kustomization", "shop"],
        ["kustomizations.kustomize.toolkit.fluxcd.io/shop"],
    ):
        code, text = why(*spelling, "-n", stage.ns)
        assert code == 0
        assert f"Kustomization {stage.ns}/migrate is on an old revision. It has applied r1" in text
        assert f"Did you mean {stage.ns}/migrate?" in text


def test_it_sees_keys_without_reading_values(stage, why):
    stage.put(config_map(f"{stage.ns}/v", {"dev.yaml": "password: hunter2"}))
    release = helm_release(f"{stage.ns}/app", valuesFrom=[{"kind": "ConfigMap", "name": "v"}])
    stage.put(release, no_values(f"{stage.ns}/v", problem="key not found"))
    _, text = why("hr/app", "-n", stage.ns)
    assert "has no key values.yaml" in text
    assert "hunter2" not in text


def test_a_tenant_is_told_what_they_may_not_read(stage, why):
    group = "rbac.authorization.k8s.io"
    rule = {"apiGroups": [KUSTOMIZATION.group], "resources": [KUSTOMIZATION.plural], "verbs": ["get"]}
    stage.put(sample(f"{group}/v1", "Role", f"{stage.ns}/read", rules=[rule]))
    binding = {
        "roleRef": {"apiGroup": group, "kind": "Role", "name": "read"},
        "subjects": [{"kind": "User", "name": "tenant"}],
    }
    stage.put(sample(f"{group}/v1", "RoleBinding", f"{stage.ns}/read", **binding))
    app = stage.layer("app", "infra/db", status=waiting("infra/db"))
    eventually(lambda: stage.api.as_user("tenant").get(app).ok)

    code, text = why("ks/app", "-n", stage.ns, "--as", "tenant")
    assert code == 0
    assert "needs Kustomization infra/db, which you may not read" in text
    assert "missing" not in text


def test_a_message_cannot_drive_the_terminal(stage, why):
    stage.layer("app", status=unready("BuildFailed", "first\n\x1b[2Jsecond"))
    assert "first\\n\\x1b[2Jsecond" in why("ks/app", "-n", stage.ns)[1]


@pytest.mark.parametrize(
    ("argument", "words"),
    [
        ("apps", "is not KIND/NAME"),
        ("pod/apps", "Use kustomization"),
        ("hr/apps", "default/apps does not exist"),
    ],
)
def test_a_bad_argument_gets_a_clear_error(why, argument, words):
    code, text = why(argument)
    assert code == 2
    assert words in text
