"""Small sources that Flux either applies or fails on. Real Flux and `check` are both held to each verdict."""

import random
from pathlib import Path
from typing import NamedTuple

from tests.check.files import write_files
from webhook.sandbox import samples


class Link(NamedTuple):
    to: str


class BuildCase(NamedTuple):
    files: dict
    error: str = ""
    """Words in the error that `check` gives. Empty where Flux applies it."""
    spec: dict | None = None
    source: dict | None = None


def config(name="a", annotations=None, **data):
    return samples.sample("v1", "ConfigMap", f"/{name}", annotations=annotations, data=data or {"a": "b"})


def generating(file):
    return {"app/kustomization.yaml": {"configMapGenerator": [{"name": "g", "files": [file]}]}}


def variables(**values):
    return {"postBuild": {"substitute": values or {"A": "x"}}}


def using(expression):
    return {"app/a.yaml": config(a=expression)}


def workload(value="x", image="shop"):
    container = {"name": "c", "image": image, "env": [{"name": "PORT", "value": value}]}
    template = {"metadata": {"labels": {"a": "b"}}, "spec": {"containers": [container]}}
    spec = {"selector": {"matchLabels": {"a": "b"}}, "template": template}
    return {"app/a.yaml": samples.sample("apps/v1", "Deployment", "/shop", spec=spec)}


def child(*entries, **spec):
    obj = samples.kustomization("/child", suspend=True, **spec)
    return {"app/a.yaml": obj | {"spec": obj["spec"] | {"dependsOn": list(entries)}}}


PLAIN = {"app/a.yaml": config()}
PICTURE = generating("logo.png") | {"app/logo.png": b"\x89PNG\r\n\x1a\n\0\xff"}
BASE = {
    "app/kustomization.yaml": {"resources": ["../base"]},
    "base/kustomization.yaml": {"resources": ["a.yaml"]},
    "base/a.yaml": config(),
}
LISTED = {"app/kustomization.yaml": {"resources": ["a.yaml"]}}
HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n"
OPTIONAL = {"substituteFrom": [{"kind": "ConfigMap", "name": "absent", "optional": True}]}
OPTS_OUT = {"kustomize.toolkit.fluxcd.io/substitute": "disabled"}

CASES = {
    "a picture": BuildCase(PICTURE, "no ignore rules"),
    "a picture, with a rule": BuildCase(PICTURE | {".sourceignore": "*.md\n"}),
    "a picture, with a rule far away": BuildCase(PICTURE | {"docs/.sourceignore": "*.md\n"}),
    "a picture, with a rule in the spec": BuildCase(PICTURE, source={"ignore": "*.md\n"}),
    "a picture, with only a comment": BuildCase(PICTURE | {".sourceignore": "# none\n"}, "no ignore rules"),
    "a binary file": BuildCase(generating("a.ico") | {"app/a.ico": b"\0\0\1\0\xff\xfe\r\n"}),
    "a file of Git's": BuildCase(generating(".gitignore") | {"app/.gitignore": "x\n"}, "Git's own files"),
    "SOPS settings": BuildCase(PLAIN | {"app/.sops.yaml": "creation_rules: []\n"}),
    "SOPS settings, with a rule": BuildCase(
        PLAIN | {"app/.sops.yaml": "creation_rules: []\n", ".sourceignore": "*.md\n"}, "Flux would apply"
    ),
    "an ignored path": BuildCase(PLAIN | {".sourceignore": "/*\n!/docs\n"}, ".sourceignore leaves it out"),
    "a path of ignored files": BuildCase(PLAIN | {".sourceignore": "*.yaml\n"}),
    "a file taken back": BuildCase(PLAIN | {".sourceignore": "/app/\n!/app/a.yaml\n"}),
    "an ignored base": BuildCase(BASE, "spec.ignore leaves it out", source={"ignore": "base/\n"}),
    "an empty base": BuildCase(BASE | {"base/kustomization.yaml": "kind: Kustomization\n"}, "is empty"),
    "a base with an empty list": BuildCase(BASE | {"base/kustomization.yaml": {"resources": []}}),
    "an empty kustomization at the path": BuildCase({"app/kustomization.yaml": "resources:\n"}),
    "a sparse checkout": BuildCase(BASE, source={"sparseCheckout": ["./app", "base"]}),
    "a base outside a sparse checkout": BuildCase(BASE, "sparseCheckout", source={"sparseCheckout": ["app"]}),
    "a sparse folder that is not there": BuildCase(
        PLAIN, "does not exist", source={"sparseCheckout": ["app", "gone"]}
    ),
    "a listed link": BuildCase(LISTED | {"app/a.yaml": Link("../b.yaml"), "b.yaml": config()}, "symlink"),
    "a link to a base": BuildCase(
        BASE | {"app/kustomization.yaml": {"resources": ["near"]}, "app/near": Link("../base")}, "symlink"
    ),
    "an unlisted link": BuildCase(PLAIN | {"app/b.yaml": Link("../junk.yaml"), "junk.yaml": "- 1\n"}),
    "an unset variable": BuildCase(using("x${B}"), "uses B", variables()),
    "an unset variable with an operator": BuildCase(using("x${B^^}"), "uses B", variables()),
    "an unset variable in an unused default": BuildCase(using("${A:=${B}}"), "uses B", variables()),
    "a default": BuildCase(using("${B:=b}"), spec=variables()),
    "an escape": BuildCase(using("$${B} $B $${c[@]}"), spec=variables()),
    "no variables at all": BuildCase(using("${B} ${c[@]}"), spec={"postBuild": {"substitute": {}}}),
    "only an optional ConfigMap": BuildCase(using("${B} ${c[@]}"), spec={"postBuild": OPTIONAL}),
    "opting out": BuildCase({"app/a.yaml": config("a", OPTS_OUT, a="${c[@]}")}, spec=variables()),
    "a shell array": BuildCase(using("${c[@]}"), "cannot read", variables()),
    "a Grafana format": BuildCase(using("${__field.name}"), "cannot read", variables()),
    "a default with no colon": BuildCase(using("${B-b}"), "cannot read", variables()),
    "a name with a dash": BuildCase(PLAIN, "variable name", variables(**{"my-site": "x"})),
    "a number": BuildCase(using("${A}"), "not a number", variables(A="80")),
    "a number in quotes": BuildCase(using("${Q}${A}${Q}"), spec=variables(A="80", Q='"')),
    "a boolean annotation": BuildCase(
        {"app/a.yaml": config("a", {"a": "${A}"})}, "not a boolean", variables(A="true")
    ),
    "a boolean label": BuildCase(
        {"app/a.yaml": HEAD + "  name: a\n  labels:\n    a: ${A}\n"}, spec=variables(A="true")
    ),
    "an annotation with no quotes": BuildCase({"app/a.yaml": HEAD + "  name: a\n  annotations: {a: true}\n"}),
    "a number in the environment": BuildCase(workload("${A}"), "not a number", variables(A="80")),
    "a value that breaks the YAML": BuildCase(workload(image="${A}"), "invalid YAML", variables(A="a: b")),
    "an image that brings a variable": BuildCase(
        workload()
        | {
            "app/kustomization.yaml": {
                "resources": ["a.yaml"],
                "images": [{"name": "shop", "newTag": "${TAG}"}],
            }
        },
        "uses TAG",
        variables(),
    ),
    "a name in capitals": BuildCase({"app/a.yaml": config("Shop")}, "not a valid name"),
    "a name that a variable spoils": BuildCase(
        {"app/a.yaml": config("${A}-db")}, "not a valid name", variables(A="eu_west")
    ),
    "a variable that nothing fills in": BuildCase({"app/a.yaml": config("${A}")}, "nothing fills in"),
    "a role with a colon": BuildCase(
        {"app/a.yaml": samples.sample("rbac.authorization.k8s.io/v1", "Role", "/system:Reader")}
    ),
    "a kind in dependsOn": BuildCase(child({"name": "a", "kind": "HelmRelease"}), "not a field"),
    "a misspelt dependsOn": BuildCase(child(dependOn=[{"name": "a"}]), "Did you mean spec.dependsOn"),
    "a misspelt kind": BuildCase(
        {"app/a.yaml": samples.helm_release("/a") | {"kind": "Helmrelease"}}, "Did you mean HelmRelease"
    ),
    "a misspelt group": BuildCase(
        {"app/a.yaml": samples.helm_release("/a") | {"apiVersion": "helm.tolkit.fluxcd.io/v2"}},
        "in helm.toolkit.fluxcd.io",
    ),
    "a tab": BuildCase({"app/a.yaml": HEAD + "\tname: a\n"}, "a tab"),
    "a no-break space": BuildCase({"app/a.yaml": HEAD + "\u00a0\u00a0name: a\n"}, "a no-break space"),
    "a no-break space after a colon": BuildCase(
        {"app/a.yaml": HEAD + "  name:\u00a0a\n"}, "a no-break space"
    ),
    "a no-break space in a list": BuildCase(
        PLAIN | {"app/kustomization.yaml": "resources:\n- a.yaml\u00a0\n"}, "a no-break space"
    ),
}

_RULES = [
    "*.md",
    "/*",
    "!/app",
    "!/base/",
    "base/",
    "*.yaml",
    "!a.yaml",
    "/app/*.png",
    "**/deep/",
    "!*.png",
    "base/**",
]
_EXPRESSIONS = ["${A}", "x${B}", "${B:=b}", "$${B}", "${N}", "n${N}", "${A:1:1}", "${A B}", "$A"]


def generated_case(seed):
    """A random mix of bases, generators, links, ignore rules and variables. Its verdict is not known."""
    pick = random.Random(seed)
    files = {
        "app/a.yaml": config("a", a=pick.choice(_EXPRESSIONS)),
        "app/deep/b.yaml": Link("../../base/a.yaml") if pick.random() < 0.2 else config("b"),
        "app/logo.png": b"\x89PNG\0",
        "base/kustomization.yaml": {"resources": ["a.yaml"]},
        "base/a.yaml": config("base"),
    }
    if pick.random() < 0.7:
        generators = [{"name": "g", "files": ["logo.png"]}] * (pick.random() < 0.4)
        resources = pick.sample(["a.yaml", "deep/b.yaml", "../base"], pick.randint(1, 3))
        files["app/kustomization.yaml"] = {"resources": resources, "configMapGenerator": generators}
    rules, source = "\n".join(pick.sample(_RULES, pick.randint(0, 3))), {}
    if place := pick.choice([".sourceignore", "app/.sourceignore", ""]):
        files[place] = rules
    else:
        source["ignore"] = rules
    if pick.random() < 0.2:
        source["sparseCheckout"] = pick.choice([["app"], ["app", "base"]])
    return BuildCase(files, spec=variables(A="eu", N="1") if pick.random() < 0.5 else {}, source=source)


def write_case(root: Path, case):
    write_files(
        root, {name: content for name, content in case.files.items() if not isinstance(content, Link)}
    )
    for name, content in case.files.items():
        if isinstance(content, Link):
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).symlink_to(content.to)


def objects_of(case, ref, url):
    """The GitRepository and the Kustomization that apply it."""
    namespace, name = ref.split("/")
    spec = {"interval": "1h", "url": url, "ref": {"branch": "main"}} | (case.source or {})
    own = {
        "path": "./app",
        "targetNamespace": namespace,
        "sourceRef": {"kind": "GitRepository", "name": name},
    }
    return [
        samples.sample("source.toolkit.fluxcd.io/v1", "GitRepository", ref, spec=spec),
        samples.kustomization(ref, **own | (case.spec or {})),
    ]


def errors_of(check, repo, case, ref="apps/shop"):
    """The messages of the errors that `check` gives."""
    root = repo({"clusters/prod/sync.yaml": objects_of(case, ref, "https://example.com/shop")})
    write_case(folder := root.parent / ref.replace("/", "."), case)
    findings = check("clusters/prod", "--source", f"GitRepository/{ref}={folder}").report["findings"]
    return [item["message"] for item in findings if item["severity"] == "error"]
