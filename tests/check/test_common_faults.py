"""Mistakes that pass a build and fail in the cluster, each beside the near misses that work."""

import pytest

from tests.check.files import ENTRY, OWN, cluster, hr, ks, line_at, source
from webhook.sandbox import samples

SEALED = "ENC[AES256_GCM,data:Zm9v,iv:Zm9v,tag:Zm9v,type:str]"
DECRYPTS = {"decryption": {"provider": "sops", "secretRef": {"name": "key"}}}
LOCK, SHARD = "--no-cross-namespace-refs", "sharding.fluxcd.io/key"


def applying(*objects, **spec):
    return cluster(ks("apps", path="./apps", **spec)) | {"apps/all.yaml": list(objects)}


def controller(*args, name="kustomize-controller", program="kustomize-controller", tag="v1.8.1"):
    container = {"name": "manager", "image": f"example.com/flux/{program}:{tag}", "args": list(args)}
    spec = {"template": {"spec": {"containers": [container]}}}
    return samples.sample("apps/v1", "Deployment", f"flux-system/{name}", spec=spec)


def instance(**spec):
    spec = {"distribution": {"version": "2.x"}} | spec
    return samples.sample("fluxcd.controlplane.io/v1", "FluxInstance", "flux-system/flux", spec=spec)


def crd(scope="Namespaced"):
    spec = {"group": "example.com", "scope": scope, "names": {"kind": "Queue", "plural": "queues"}}
    return samples.sample(
        "apiextensions.k8s.io/v1", "CustomResourceDefinition", "/queues.example.com", spec=spec
    )


QUEUE = samples.sample("example.com/v1", "Queue", "/jobs")
ROLE = samples.sample("rbac.authorization.k8s.io/v1", "Role", "/reader")
MUTATOR = samples.sample(
    "kyverno.io/v1", "ClusterPolicy", "/p", spec={"rules": [{"mutate": "kustomize.toolkit.fluxcd.io"}]}
)
BARE = {
    "a built-in kind": (applying(ROLE), "error"),
    "one of Flux's": (applying(hr("/shop")), "error"),
    "a kind whose CRD says so": (applying(crd(), QUEUE), "error"),
    "in a ResourceSet": (cluster(samples.resource_set("apps/s", resources=[ROLE])), "error"),
    "a suspended owner": (applying(ROLE, suspend=True), "warning"),
    "a policy that may add one": (applying(ROLE, MUTATOR), "warning"),
    "targetNamespace": (applying(ROLE, targetNamespace="shop"), None),
    "a cluster-wide kind": (applying(crd("Cluster"), QUEUE), None),
    "an unknown kind": (applying(QUEUE), None),
}


@pytest.mark.parametrize(("files", "severity"), BARE.values(), ids=BARE)
def test_an_object_with_no_namespace(repo, check, files, severity):
    repo(files)
    assert check().verdicts == [("missing-namespace", severity)] * bool(severity)


def test_a_generated_object_is_reported_in_its_kustomization(repo, check):
    repo(
        applying() | {"apps/kustomization.yaml": {"configMapGenerator": [{"name": "a", "literals": ["b=c"]}]}}
    )
    assert check().finding["file"] == "apps/kustomization.yaml"


def sealed(kind="Secret", version="v1", **more):
    return samples.sample(version, kind, "shop/db", data={"key": SEALED}, sops={"mac": SEALED}, **more)


GENERATED = {
    "apps/kustomization.yaml": {
        "namespace": "shop",
        "secretGenerator": [{"name": "db", "files": ["db.env"]}],
    },
    "apps/db.env": f"KEY={SEALED}\n",
}
ENCRYPTED = {
    "a Secret": (applying(sealed()), "error"),
    "only the parent decrypts": (
        applying(ks("db", path="./db"), **DECRYPTS) | {"db/a.yaml": sealed("ConfigMap")},
        "error",
    ),
    "a generator's file": (applying() | GENERATED, "warning"),
    "decryption": (applying(sealed(), **DECRYPTS), None),
    "it opts out": (applying(sealed(annotations={"kustomize.toolkit.fluxcd.io/decrypt": "disabled"})), None),
    "an operator's kind": (applying(sealed("SopsSecret", "example.com/v1")), None),
    "a root that no file holds": (cluster(ks("apps"), sealed()), None),
}


@pytest.mark.parametrize(("files", "severity"), ENCRYPTED.values(), ids=ENCRYPTED)
def test_what_sops_has_encrypted(repo, check, files, severity):
    repo(files)
    outcome = check()
    assert outcome.verdicts == [("sops-not-decrypted", severity)] * bool(severity)
    assert "Zm9v" not in outcome.out


FOLLOWS = {"kind": "Secret", "fieldSpecs": [{"kind": "HelmRelease", "path": "spec/valuesFrom/name"}]}
VALUES = {"kind": "Secret", "name": "extra"}


@pytest.mark.parametrize(
    ("reader", "fields", "severity"),
    [
        (hr("shop", valuesFrom=[VALUES]), {}, "error"),
        (ks("apps/more", postBuild={"substituteFrom": [VALUES]}), {}, "error"),
        (hr("shop", valuesFrom=[VALUES | {"optional": True}]), {}, "warning"),
        (hr("shop", valuesFrom=[VALUES]), {"generatorOptions": {"disableNameSuffixHash": True}}, None),
        (hr("shop", valuesFrom=[VALUES]), {"configurations": ["names.yaml"]}, None),
    ],
)
def test_a_reference_to_a_generated_name(repo, check, reader, fields, severity):
    generator = {"name": "extra", "namespace": "apps", "literals": ["a=b"]}
    built = {"resources": ["all.yaml"], "secretGenerator": [generator]} | fields
    repo(
        applying(reader) | {"apps/kustomization.yaml": built, "apps/names.yaml": {"nameReference": [FOLLOWS]}}
    )
    outcome = check()
    assert outcome.verdicts == [("hashed-name", severity)] * bool(severity)
    assert ("calls it extra-" in outcome.out) == bool(severity)


@pytest.mark.parametrize(
    ("kind", "ref", "severity", "words"),
    [
        ("HelmRelease", "apps/cahce", "error", "Did you mean apps/cache?"),
        ("HelmRelease", "web/cache", "error", "Did you mean apps/cache?"),
        ("HelmRelease", "apps/from-a-chart", "warning", "Create it"),
        ("Deployment", "flux-system/wroker", "warning", "Did you mean flux-system/worker?"),
        ("Deployment", "flux-system/from-a-chart", None, ""),
        ("HelmRelease", "apps/cache", None, ""),
    ],
)
def test_a_health_check_of_what_is_not_there(repo, check, kind, ref, severity, words):
    entry = dict(zip(("kind", "namespace", "name"), (kind, *ref.split("/")), strict=True))
    repo(applying(hr("cache"), controller(name="worker", program="worker"), healthChecks=[entry]))
    outcome = check()
    assert outcome.verdicts == [("missing-health-check", severity)] * bool(severity)
    assert words in outcome.out


def patching(target, flag):
    return {"patches": [{"target": {"name": target}, "patch": f"- {{op: add, path: /a/-, value: {flag}}}"}]}


LOCKS = {
    "the flag": ([controller(LOCK)], True),
    "turned off again": ([controller(f"{LOCK}=true", f"{LOCK}=false")], False),
    "only on helm-controller": ([controller(), controller(LOCK, name="h", program="helm-controller")], False),
    "only on another shard": ([controller(LOCK, f"--watch-label-selector={SHARD}=a")], False),
    "a multitenant FluxInstance": ([instance(cluster={"multitenant": True})], True),
    "a FluxInstance's patch": ([instance(kustomize=patching("(kustomize-controller|x)", LOCK))], True),
    "a plain FluxInstance": ([instance()], False),
}


@pytest.mark.parametrize(("flux", "denied"), LOCKS.values(), ids=LOCKS)
def test_a_source_in_another_namespace(repo, check, flux, denied):
    repo(cluster(*flux, ks("own"), ks("team/web")))
    found = [(item["rule"], item["object"], line_at(item)) for item in check().report["findings"]]
    assert found == [("source-denied", "team/web", "namespace: flux-system")] * denied


def test_a_merge_patch_does_not_hide_a_controller_s_flags(repo, check):
    patch = controller()
    patch["spec"]["template"]["spec"]["containers"] = [{"name": "manager", "workingDir": "/tmp"}]
    overlay = {"resources": ["sync.yaml"], "patches": [{"path": "patch.yaml"}]}
    files = {f"{ENTRY}/kustomization.yaml": overlay, f"{ENTRY}/patch.yaml": patch}
    repo(cluster(controller(LOCK), ks("team/web")) | files)
    assert check().verdicts == [("source-denied", "error")]


SHARDED = [
    controller(f"--watch-label-selector=!{SHARD}"),
    controller("--watch-label-selector", f"{SHARD} in (red, blue)", name="second"),
]


@pytest.mark.parametrize(
    ("flux", "shard", "warns"),
    [
        (SHARDED, "green", True),
        (SHARDED, "blue", False),
        (SHARDED[1:], None, False),
        ([controller()], "green", False),
        ([], "green", False),
        ([instance(sharding={"shards": ["red"]})], "green", True),
        ([instance(sharding={"shards": ["red"]})], "red", False),
    ],
)
def test_a_shard_that_no_controller_selects(repo, check, flux, shard, warns):
    repo(cluster(*flux, ks("web", labels={SHARD: shard} if shard else {})))
    assert check().verdicts == [("no-such-shard", "warning")] * warns


@pytest.mark.parametrize(
    ("tag", "flags", "written", "instead"),
    [
        ("v1.8.0", [], "source.toolkit.fluxcd.io/v1beta2 OCIRepository", "v1"),
        ("v1.7.3", [], "source.toolkit.fluxcd.io/v1beta2 OCIRepository", ""),
        ("v1.7.3", ["--flux-version", "2.8"], "source.toolkit.fluxcd.io/v1beta2 OCIRepository", "v1"),
        ("v1.5.0", [], "source.toolkit.fluxcd.io/v1 OCIRepository", "v1beta2"),
        ("v1.9.0", [], "notification.toolkit.fluxcd.io/v1 Alert", "v1beta3"),
        ("v1.30.0", [], "notification.toolkit.fluxcd.io/v1 Alert", ""),
        ("latest", [], "source.toolkit.fluxcd.io/v1beta1 Bucket", ""),
    ],
)
def test_an_api_version_that_the_pinned_flux_does_not_serve(repo, check, tag, flags, written, instead):
    repo(applying(controller(tag=tag), samples.sample(*written.split(), "apps/a")))
    outcome = check(*flags)
    assert outcome.verdicts == [("unserved-version", "error")] * bool(instead)
    assert (f"Use {written.partition('/')[0]}/{instead}." in outcome.out) == bool(instead)


@pytest.mark.parametrize(("tag", "rules"), [("v1.10.0", ["wait-deadlock"]), ("v1.9.0", ["invalid-file"] * 4)])
def test_entries_across_kinds_are_judged_from_the_release_that_is_to_have_them(repo, check, tag, rules):
    def on(obj):
        return {key: obj[key] for key in ("apiVersion", "kind")} | obj["metadata"]

    repo(cluster(controller(tag=tag), ks("web", on(hr("db"))), hr("db", on(ks("web")))))
    assert [rule for rule, _ in check().verdicts] == rules


@pytest.mark.parametrize(
    ("folder", "apart", "install", "warns"),
    [
        ("crds", False, {}, True),
        ("templates", False, {}, True),
        ("crds", True, {}, False),
        ("crds", False, {"crds": "Skip"}, False),
    ],
)
def test_a_chart_s_crd_beside_an_object_of_that_kind(repo, check, folder, apart, install, warns):
    release = hr("broker", chart={"spec": {"chart": "./broker", "sourceRef": OWN}}, install=install)
    queue = samples.sample("example.com/v1", "Queue", "apps/jobs")
    files = applying(queue) | {f"{ENTRY}/hr.yaml" if apart else "apps/hr.yaml": release}
    repo(files | {f"broker/{folder}/queue.yaml": crd()})
    outcome = check()
    assert outcome.verdicts == [("wait-deadlock", "warning")] * warns
    assert ("Apply HelmRelease apps/broker earlier" in outcome.out) == warns


def generating(*copy, name="web", **spec):
    spec |= {"sources": [OWN | {"alias": "git"}], "artifacts": [{"name": name, "copy": list(copy)}]}
    generator = samples.sample(
        "source.extensions.fluxcd.io/v1beta1", "ArtifactGenerator", "flux-system/g", spec=spec
    )
    return cluster(generator, ks("web", path=".", sourceRef={"kind": "ExternalArtifact", "name": "web"}))


@pytest.mark.parametrize(
    ("pattern", "excludes"),
    [
        ("old/*.yaml", False),
        ("*/*.yaml", False),
        ("deep/old/*.yaml", True),
        ("apps/deep/**", True),
        ("**/old/**", True),
        ("old", True),
        ("*.{yml,yaml}", True),
    ],
)
def test_a_generator_s_exclude_is_anchored_if_it_has_a_slash(repo, check, pattern, excludes):
    copy = {"from": "@git/apps/**", "to": "@artifact/", "exclude": [pattern]}
    repo(generating(copy) | {"apps/deep/old/a.yaml": hr("a", "a"), "apps/notes.txt": ""})
    assert check(ENTRY).verdicts == [("cycle", "error")] * (not excludes)


def test_a_generator_s_path_pattern_makes_an_artifact_of_each_folder(repo, check):
    copy = {"from": "@git/teams/{team}/live/**", "to": "@artifact/"}
    files = {"teams/Web/live/a.yaml": hr("a", "a"), "teams/db/live/a.yaml": hr("b", "b")}
    repo(generating(copy, name="{team}", pathPattern="@git/teams/{team}/live") | files)
    repo({f"{ENTRY}/near.yaml": source("web", "https://example.com/web")})
    assert check(ENTRY).finding["file"] == "teams/Web/live/a.yaml"


@pytest.mark.parametrize("is_made", [False, True])
def test_a_secret_that_an_operator_makes_needs_no_hash(repo, check, is_made):
    release = hr("web", valuesFrom=[{"kind": "Secret", "name": "login"}])
    maker = samples.sample("external-secrets.io/v1", "ExternalSecret", "apps/login")
    fields = {"namespace": "apps", "resources": ["all.yaml"], "secretGenerator": [{"name": "login"}]}
    files = {"apps/kustomization.yaml": fields, "apps/all.yaml": [release, *[maker] * is_made]}
    repo(cluster(ks("apps", path="./apps")) | files)
    assert check().verdicts == [("hashed-name", "error")] * (not is_made)
