"""`--diff` shows what changes, and never a Secret's data, Helm values or a dashboard."""

import base64
import json

import pytest

from tests.check.files import as_yaml, cluster, config_map, hr, ks
from webhook.sandbox import samples


def secret(name, **fields):
    return samples.sample("v1", "Secret", f"apps/{name}", **fields)


def hiding_places(word):
    """Each place has its own word, so that none is hidden only because a Secret holds it too."""
    words = (f"{word}{number}" for number in range(100))

    def values():
        return {"password": next(words)}

    def copy_of(obj):
        return {"kubectl.kubernetes.io/last-applied-configuration": json.dumps(obj), "copy": as_yaml(obj)}

    copied = next(words)
    patches = [
        {"patch": as_yaml(hr("db", values=values())), "target": {"kind": "HelmRelease", "name": "db"}},
        {"patch": f"- {{op: add, path: /stringData/x, value: {next(words)}}}", "target": {"name": "plain"}},
    ]
    inputs = [{"kind": "ConfigMap", "name": name} for name in ("generated", "one-value", "of-${SITE}")]
    objects = [
        secret("plain", stringData=values()),
        secret("encoded", data={"key": base64.b64encode(copied.encode()).decode()}),
        secret("misspelt", stringdata=values()),
        secret("no-space", stringData={f"password:{next(words)}": "x"}),
        secret("stray-line", stringData={next(words): ""}),
        secret("short", stringData={"pin": word[2:]}),
        samples.sample("v1", "Service", "apps/short", spec={"externalName": word[2:]}),
        samples.config_map("apps/of-north", values()),
        samples.sample(
            "argoproj.io/v1alpha1", "ApplicationSet", "apps/a", spec={"helm": {"parameters": [values()]}}
        ),
        hr("misindented", auth=values()) | {"auth": values()},
        secret("filled", stringData={"key": "${TOKEN}"}),
        samples.sample("v1", "Service", "apps/copied", spec={"externalName": f"user:{copied}@db"}),
        samples.sample("v1", "Service", "apps/url", spec={"externalName": f"https://me:{next(words)}@db/"}),
        samples.sample("v1", "Service", "apps/given", spec={"externalName": "${GIVEN}", "type": word[:3]}),
        samples.sample("v1", "Service", "apps/noted", annotations=copy_of(secret("x", stringData=values()))),
        hr("db", values=values(), valuesFrom=inputs, postRenderers=[{"kustomize": {"patches": patches}}]),
        samples.config_map("apps/one-value", values()),
        samples.config_map("apps/for-another-repository", {"prod": as_yaml(values())}),
        samples.config_map("apps/board", {"shop": json.dumps({"title": next(words)}, indent=1)}),
        samples.dashboard("apps/shop", json=json.dumps({"title": next(words)}), gzipJson=next(words)),
        samples.sample("perses.dev/v1alpha1", "PersesDashboard", "apps/shop", spec={"display": values()}),
        samples.sample(
            "helm.cattle.io/v1", "HelmChart", "apps/k3s", spec={"valuesContent": next(words), "set": values()}
        ),
        samples.sample(
            "example.com/v1", "Wrapper", "apps/w", spec={"manifest": secret("inner", data=values())}
        ),
        samples.provider("apps/defaults", defaultValues=values()),
        samples.resource_set(
            "apps/set",
            inputs=[values()],
            resources=[hr("made", values=values() | {"input": "<< inputs.password >>"})],
            resourcesTemplate=as_yaml(secret("made", stringData=values())),
        ),
    ]
    generators = {
        "namespace": "apps",
        "resources": ["all.yaml"],
        "configMapGenerator": [{"name": "generated", "literals": [f"password={next(words)}"]}],
        "secretGenerator": [{"name": "generated", "literals": [f"password={next(words)}"]}],
    }
    variables = {
        "substitute": {"TOKEN": next(words)},
        "substituteFrom": [{"kind": "ConfigMap", "name": "vars"}],
    }
    variables["substituteFrom"].append({"kind": "Secret", "name": "only-in-the-cluster"})
    files = cluster(
        ks("apps", path="./apps", patches=patches, postBuild=variables), config_map("vars", **values())
    )
    return files | {"apps/all.yaml": objects, "apps/kustomization.yaml": generators}


def test_nothing_confidential_is_shown_when_it_is_created_changed_or_deleted(review, fluxward):
    empty, old, new = cluster(ks("apps")), hiding_places("oldhush"), hiding_places("newhush")
    for base, after in ((empty, old), (old, new), (new, empty)):
        words = ("--diff", "--set", "GIVEN=sethush")
        outcome = review(base, after, *words)
        shown = {step["object"] for step in outcome.report["plan"] if "(hidden" in step.get("diff", "")}
        assert {"apps/plain", "apps/db", "apps/made", "apps/set", "apps/shop", "flux-system/apps"} <= shown
        for out in (
            outcome.out,
            *(fluxward("check", "--base=HEAD", *words, "-o", it).out for it in ("text", "markdown")),
        ):
            assert [
                line for line in out.replace("\\n", "\n").splitlines() if "hush" in line or "odXNo" in line
            ] == []


def test_a_difference_has_its_context_and_says_which_hidden_value_changed(review, fluxward):
    def files(level, password):
        objects = [
            config_map("log", level=level),
            secret("db", stringData={"user": "a", "password": password}),
        ]
        return cluster(ks("apps", path="./apps")) | {"apps/all.yaml": objects}

    settings, login = review(files("info", "a"), files("debug", "b"), "--diff").report["plan"]
    assert " data:\n-  level: info\n+  level: debug\n" in settings["diff"]
    assert login["diff"].endswith("-  password: (hidden)\n+  password: (hidden, changed)\n   user: (hidden)")
    assert "      +  level: debug\n" in fluxward("check", "--base=HEAD", "--diff").out
    assert "```diff\n" in fluxward("check", "--base=HEAD", "--diff", "-o", "markdown").out
    assert "level" not in fluxward("check", "--base=HEAD").out
    assert fluxward("check", "--diff").status == 2


LOGIN = secret("login", stringData={"password": "hush"})
COPY = {"select": {"kind": "Secret"}, "fieldPaths": ["stringData.password"]}


def copying(**source):
    return {"replacements": [{"source": {"kind": "Secret", **source}, "targets": [COPY]}]}


@pytest.mark.parametrize(
    ("fields", "written", "cause"),
    [
        ({"secretGenerator": [{"name": "s", "literals": ["a=hush", "hush"]}]}, LOGIN, "expected key=value"),
        ({"secretGenerator": [{"name": "s", "envs": ["env"]}]}, LOGIN, "invalid utf8"),
        ({}, as_yaml(LOGIN).replace("hush", "*hush"), "quote it"),
        ({}, as_yaml(LOGIN).replace("hush", "!!int hush"), "as a !!int"),
        ({"patches": [{"patch": as_yaml(LOGIN | {"stringData": ["hush"]})}]}, LOGIN, "wrong node kind"),
        (
            {"patches": [{"patch": as_yaml(hr("a", values={"b": "hush"}))}]},
            hr("a", values={"b": {"c": 1}}),
            "wrong node",
        ),
        (copying(fieldPath="stringData.password.deeper"), LOGIN, "wrong node kind"),
        (
            copying(fieldPath="stringData.password", options={"delimiter": ":", "index": 3}),
            LOGIN,
            "out of bounds",
        ),
    ],
)
def test_the_error_of_a_build_gives_the_cause_and_no_value(repo, check, fields, written, cause):
    listed = {"apps/kustomization.yaml": {"resources": ["all.yaml"]} | fields}
    repo(cluster(ks("apps", path="./apps")) | listed | {"apps/all.yaml": written, "apps/env": b"A=hush\xff"})
    message = check().finding["message"]
    assert cause in message
    assert "hush" not in message
    assert "104 117" not in message
