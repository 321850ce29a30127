"""The kinds of fault. Each says what `why` must name, what it must advise, and how a reader would do that."""

import copy
from collections.abc import Callable
from dataclasses import dataclass

from tests.support import causes, node
from tests.support.incidents import WIDGETS
from webhook.sandbox import samples

SHARD = "sharding.fluxcd.io/key"
FINALIZER = f"{WIDGETS}/cleanup"
KINDS = {}
"""By name: the file that the layer must have, `takes_a_minute`, and what makes the fault."""


def _nothing(_):
    pass


@dataclass(eq=False)
class Fault:
    causes: tuple[str, ...]
    """The root cause must be one of these, each as `Kind name`."""
    evidence: str
    """A pattern for its message."""
    advice: str
    """A pattern for its fix, which must ask for what `mend` and `repair` do."""
    edit: Callable = _nothing
    """Of the repository's files."""
    mend: Callable | None = _nothing
    """What takes the edit's place once the advice is followed. With None the edit stays."""
    act: Callable = _nothing
    """On the cluster, after the commit."""
    repair: Callable = _nothing
    prepare: Callable = _nothing
    """An edit that the healthy fleet has too."""
    needs_history: bool = False
    """It cannot be there from the first commit."""
    takes_a_minute: bool = False
    """Until then it looks just like a fleet that is coming up."""
    kind: str = ""


def kind(needs="config", *, takes_a_minute=False):
    def register(make):
        KINDS[make.__name__.replace("_", "-")] = needs, takes_a_minute, make
        return make

    return register


def _spec(path, /, **fields):
    return lambda files: files[path]["spec"].update(fields)


def _adding(path, content):
    return lambda files: files.update({path: copy.deepcopy(content)})


def _depending(path, entry):
    return lambda files: files[path]["spec"].setdefault("dependsOn", []).append(entry)


def _all(*edits):
    return lambda files: [edit(files) for edit in edits]


def _applying(*objects):
    return lambda site: [site.apply(obj) for obj in objects]


def _suspending(*words):
    return lambda site: site.cli("suspend", *words).check_returncode()


@kind()
def bad_yaml(_, layer):
    edit = _adding(f"{layer}/bad.yaml", "kind: [unfinished")
    return Fault((f"Kustomization {layer}",), "bad.yaml", "Commit a fix", edit)


@kind()
def wrong_path(_, layer):
    edit = _spec(f"root/{layer}.yaml", path="nowhere")
    return Fault((f"Kustomization {layer}",), "path not found", "Commit a fix", edit)


@kind()
def invalid_object(plan, layer):
    edit = _adding(f"{layer}/bad.yaml", samples.config_map(f"{plan.ns}/bad", {"no spaces": "x"}))
    return Fault((f"Kustomization {layer}",), "no spaces", "Commit a fix", edit)


@kind("web")
def immutable_field(_, layer):
    def edit(files):
        spec = files[f"{layer}/web.yaml"]["spec"]
        spec["selector"]["matchLabels"] = spec["template"]["metadata"]["labels"] = {"app": "other"}

    return Fault((f"Kustomization {layer}",), "immutable", "Commit a fix", edit, needs_history=True)


@kind()
def broken_root(*_):
    return Fault(("Kustomization root",), "bad.yaml", "Commit a fix", _adding("root/bad.yaml", "a: [b"))


@kind()
def no_crd(plan, layer):
    group = f"absent.{plan.ns}.test"
    edit = _adding(f"{layer}/widget.yaml", causes.widget(group, f"{plan.ns}/one"))

    def repair(site):
        site.flux.sandbox.add_crds([causes.widget_crd(group)])

    return Fault((f"Kustomization {layer}",), "Widget", "[Ii]nstall its CRD", edit, None, repair=repair)


@kind("release")
def removed_api_version(_, layer):
    def edit(files):
        files[f"{layer}/release.yaml"]["apiVersion"] = "helm.toolkit.fluxcd.io/v2beta1"

    return Fault((f"Kustomization {layer}",), "v2beta1", r"helm\.toolkit\.fluxcd\.io/v2\b", edit)


@kind()
def crd_beside_its_chart(plan, layer):
    group = f"chart.{plan.ns}.test"
    widget = causes.widget(group, f"{plan.ns}/one")
    operator = _adding(
        f"{layer}/operator.yaml", plan.release("operator", "operator", values={"group": group})
    )
    split = _all(
        operator,
        _spec(f"root/{layer}.yaml", wait=True),
        _adding("widgets/widget.yaml", widget),
        _adding("root/widgets.yaml", plan.layer("widgets", layer)),
    )
    edit = _all(operator, _adding(f"{layer}/gadget.yaml", widget))
    return Fault((f"Kustomization {layer}",), "Widget", "split", edit, split)


@kind()
def no_namespace(plan, layer):
    name = f"{plan.ns}-more"
    edit = _adding(f"{layer}/more.yaml", samples.config_map(f"{name}/more"))
    repair = _applying(samples.namespace(name))
    return Fault((f"Kustomization {layer}",), name, f"Create the namespace {name}", edit, None, repair=repair)


@kind()
def no_rights(plan, layer):
    edit = _all(
        _spec(f"root/{layer}.yaml", serviceAccountName="deployer"),
        _adding("root/account.yaml", causes.account(plan.ns)),
    )
    repair = _applying(causes.binding(plan.ns))
    return Fault((f"Kustomization {layer}",), "forbidden", "Let .*:deployer", edit, None, repair=repair)


@kind(takes_a_minute=True)
def mistyped_dependency(plan, layer):
    name = plan.chance.choice([other for other in plan.layers if other != layer]) + "x"
    edit = _depending(f"root/{layer}.yaml", {"name": name})
    return Fault((f"Kustomization {name}",), "does not exist", f"Did you mean {plan.ns}/{name[:-1]}", edit)


@kind(takes_a_minute=True)
def dependency_of_the_wrong_kind(plan, layer):
    prepare = _all(
        _adding("tools/release.yaml", plan.release("toolbox")),
        _adding("root/tools.yaml", plan.layer("tools")),
    )
    mend = _all(_depending(f"root/{layer}.yaml", {"name": "tools"}), _spec("root/tools.yaml", wait=True))
    edit = _depending(f"root/{layer}.yaml", {"name": "toolbox"})
    advice = f"Depend on Kustomization {plan.ns}/tools"
    return Fault(("Kustomization toolbox",), "is a HelmRelease", advice, edit, mend, prepare=prepare)


@kind()
def false_expression(plan, layer):
    prepare = _all(_adding("root/gate.yaml", plan.layer("gate")), lambda f: f.update(plan.config("gate")))
    edit = _depending(f"root/{layer}.yaml", {"name": "gate", "readyExpr": "dep.metadata.name == 'open'"})
    return Fault((f"Kustomization {layer}",), "readyExpr", "correct the expression", edit, prepare=prepare)


@kind(takes_a_minute=True)
def missing_variables(plan, layer):
    edit = _spec(f"root/{layer}.yaml", postBuild={"substituteFrom": [{"kind": "ConfigMap", "name": "vars"}]})
    repair = _applying(samples.config_map(f"{plan.ns}/vars", {"a": "b"}))
    return Fault(("ConfigMap vars",), "does not exist", "[Cc]reate it", edit, None, repair=repair)


@kind(takes_a_minute=True)
def missing_source(_, layer):
    edit = _spec(f"root/{layer}.yaml", sourceRef={"kind": "GitRepository", "name": "flet"})
    return Fault(("GitRepository flet",), "missing", "correct the reference", edit)


@kind("release", takes_a_minute=True)
def missing_values(plan, layer):
    edit = _spec(f"{layer}/release.yaml", valuesFrom=[{"kind": "Secret", "name": "values"}])
    repair = _applying(
        samples.sample("v1", "Secret", f"{plan.ns}/values", stringData={"values.yaml": "a: b"})
    )
    return Fault(("Secret values",), "does not exist", "[Cc]reate it", edit, None, repair=repair)


@kind("release", takes_a_minute=True)
def missing_key(plan, layer):
    def reading(key):
        return _spec(
            f"{layer}/release.yaml", valuesFrom=[{"kind": "ConfigMap", "name": "keys", "valuesKey": key}]
        )

    prepare = _adding("root/keys.yaml", samples.config_map(f"{plan.ns}/keys", {"dev.yaml": "a: b"}))
    edits = reading("prod.yaml"), reading("dev.yaml")
    return Fault(("ConfigMap keys",), "no key prod.yaml", "correct valuesKey", *edits, prepare=prepare)


@kind("release")
def chart_fails(_, layer):
    def edit(files):
        files[f"{layer}/release.yaml"]["spec"]["values"]["broken"] = True

    return Fault((f"HelmRelease {layer}-db",), "the values say broken", "Commit a fix", edit)


@kind("release")
def no_such_chart(plan, layer):
    def edit(files):
        files[f"{layer}/release.yaml"]["spec"]["chart"]["spec"]["chart"] = "absent"

    return Fault((f"HelmChart {plan.ns}-{layer}-db",), "InvalidChartReference", "chart's name", edit)


@kind("release")
def wrong_branch(*_):
    edit = _spec("root/charts.yaml", ref={"branch": "absent"})
    return Fault(("GitRepository charts",), "absent", "Check its .*reference", edit)


@kind()
def repository_gone(*_):
    """The Git server answers 404, and still takes commits."""

    def serving(is_served):
        def change(site):
            name, hidden = site.source.replace("/", "."), site.flux.git.hidden
            (hidden.discard if is_served else hidden.add)(name)

        return change

    act = _all(serving(False), lambda site: site.flux.fetch(site.source))
    return Fault(("GitRepository fleet",), "not found", "Check .*the server", act=act, repair=serving(True))


@kind()
def suspended_source(*_):
    return Fault(
        ("GitRepository fleet",), "suspended", "flux resume", act=_suspending("source", "git", "fleet")
    )


@kind()
def suspended_layer(_, layer):
    act = _suspending("kustomization", layer)
    return Fault((f"Kustomization {layer}",), "suspended", "flux resume", act=act, needs_history=True)


@kind("release")
def suspended_release(_, layer):
    act = _suspending("helmrelease", f"{layer}-db")
    return Fault((f"HelmRelease {layer}-db",), "suspended", "flux resume", act=act, needs_history=True)


@kind()
def unserved_shard(_, layer):
    def edit(files):
        files[f"root/{layer}.yaml"]["metadata"]["labels"] = {SHARD: "shard9"}
        files[f"root/{layer}.yaml"]["spec"]["interval"] = "2h"

    return Fault((f"Kustomization {layer}",), "shard9", "label", edit)


@kind()
def deadlock(plan, layer):
    edit = _all(
        _spec(f"root/{layer}.yaml", wait=True, timeout="30s"),
        _adding(f"{layer}/child.yaml", plan.layer("child", layer)),
        lambda files: files.update(plan.config("child")),
    )
    mend = _all(edit, _adding(f"{layer}/child.yaml", plan.layer("child")))
    return Fault(("Kustomization child",), "deadlock", "Remove a dependsOn entry", edit, mend)


@kind()
def denied_cycle(plan, layer):
    edit = _adding(f"{layer}/pair.yaml", [plan.layer("left", "right"), plan.layer("right", "left")])
    return Fault((f"Kustomization {layer}",), "cycle", "the change that the denial asks for", edit)


@kind(takes_a_minute=True)
def finalizer_without_operator(plan, layer):
    widget = causes.widget(WIDGETS, f"{plan.ns}/kept")
    widget["metadata"]["finalizers"] = [FINALIZER]

    def repair(site):
        site.api.patch(widget, {"metadata": {"finalizers": None}}).checked()

    path = f"{layer}/kept.yaml"
    return Fault(
        ("Widget kept",),
        FINALIZER,
        "remove the finalizer",
        lambda files: files.pop(path),
        None,
        repair=repair,
        prepare=_adding(path, widget),
        needs_history=True,
    )


@kind()
def uninstall_without_rights(plan, layer):
    subject = {"kind": "ServiceAccount", "name": "tenant", "namespace": plan.ns}
    binding = causes.binding(plan.ns, subject)
    binding["metadata"]["name"] = "tenant"
    prepare = _all(
        _adding("root/tenant.yaml", samples.sample("v1", "ServiceAccount", f"{plan.ns}/tenant")),
        _adding("root/rights.yaml", binding),
        _adding(f"{layer}/leaving.yaml", plan.release("leaving", serviceAccountName="tenant")),
    )

    def leaving(files):
        del files[f"{layer}/leaving.yaml"]

    # The layer waits for the root, so the rights go first. That root cannot also wait for the layer.
    plan.root_waits = False
    after_root = _depending(f"root/{layer}.yaml", {"name": "root"})
    edit = _all(leaving, lambda files: files.pop("root/rights.yaml"))
    cause, prepare = ("HelmRelease leaving",), _all(prepare, after_root)
    return Fault(cause, "forbidden", "Let .*:tenant", edit, leaving, prepare=prepare, needs_history=True)


def _pod_fault(plan, layer, pod, evidence, advice, secret=""):
    """In the layer's own Deployment, or in its release's."""
    own = f"{layer}/release.yaml" not in plan.files

    def edit(files):
        if own:
            files[f"{layer}/web.yaml"]["spec"]["template"]["spec"] = pod
            files[f"root/{layer}.yaml"]["spec"]["timeout"] = "30s"
        else:
            files[f"{layer}/release.yaml"]["spec"]["values"]["pod"] = pod
            files[f"{layer}/release.yaml"]["spec"]["timeout"] = "30s"

    def repair(site):
        site.apply(samples.sample("v1", "Secret", f"{plan.ns}/{secret}"))
        site.kubelet.sync(plan.ns)

    named = (f"Deployment {layer}-web",) if own else (f"HelmRelease {layer}-db", f"Deployment {layer}-db")
    return Fault(named, evidence, advice, edit, *((None, _nothing, repair) if secret else ()))


@kind("web")
def container_exits(plan, layer):
    return _pod_fault(plan, layer, node.pod_spec("crashes"), rf"\b3\b.*{node.LAST_LINE}", "[Cc]ommit a fix")


@kind("web")
def container_between_restarts(plan, layer):
    evidence = rf"\b3\b.*{node.TERMINATION_MESSAGE}"
    return _pod_fault(plan, layer, node.pod_spec("restarts"), evidence, "[Cc]ommit a fix")


@kind("web")
def out_of_memory(plan, layer):
    return _pod_fault(plan, layer, node.pod_spec("grows"), "OOMKilled", "memory")


@kind("web")
def image_absent(plan, layer):
    return _pod_fault(plan, layer, node.pod_spec("absent"), "images.invalid/absent", "image")


@kind("web")
def probe_fails(plan, layer):
    return _pod_fault(plan, layer, node.pod_spec("unready"), "Readiness probe failed", "probe")


@kind("web")
def unschedulable(plan, layer):
    pod = node.pod_spec(resources={"requests": {"cpu": "900"}})
    return _pod_fault(plan, layer, pod, "Insufficient cpu", "requests")


@kind("web")
def secret_of_a_container_absent(plan, layer):
    pod = node.pod_spec(envFrom=[{"secretRef": {"name": "env"}}])
    return _pod_fault(plan, layer, pod, 'secret "env" not found', "[Cc]reate", "env")


@kind("web")
def volume_absent(plan, layer):
    pod = node.pod_spec() | {"volumes": [{"name": "tls", "secret": {"secretName": "tls"}}]}
    return _pod_fault(plan, layer, pod, 'secret "tls" not found', "[Cc]reate", "tls")


@kind("web")
def job_fails(plan, layer):
    def job(name, behaviour):
        return _adding(
            f"{layer}/job.yaml", node.workload("Job", f"{plan.ns}/{name}", node.pod_spec(behaviour))
        )

    edits = job("migrate", "crashes"), job("migrate-2", "works")
    return Fault(("Job migrate",), rf"\b3\b.*{node.LAST_LINE}", "new name", *edits)
