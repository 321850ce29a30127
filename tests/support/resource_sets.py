"""ResourceSets that use each template feature that `check` renders, and what the operator made of them."""

from pathlib import Path

import yaml

from webhook.sandbox import samples

RECORDING = Path(__file__).with_suffix(".yaml")
# A set's own provider field gives its namespace, which differs from run to run.
HERE = "<< inputs.provider.namespace >>"

INPUTS = {
    "name": "Shop & Co/eu_1",
    "count": 3,
    "big": 12345678,
    "half": 0.5,
    "on": True,
    "none": "",
    "digits": "42",
    "items": ["b", "a", "c"],
    "nested": {
        "z": 1,
        "a10": "yes",
        "a9": "1.0",
        "list": [{"k": "v: w"}, []],
        "text": "two\nlines",
        "t": "22:00",
    },
}
EXPRESSIONS = r"""
    inputs.count
    inputs.big
    inputs.half
    inputs.on
    inputs.name | slugify
    inputs.name | len | lt 0
    printf "%s-%d-%v-%q-%t%%" "a" 1 inputs.on "q\"" false
    print "a" `b`
    inputs.name | lower | upper | trunc 4
    inputs.name | trunc -4
    inputs.name | replace " " "-" | trimPrefix "Shop" | trimSuffix "1" | trimAll "-_"
    trim "  x "
    inputs.none | default "fallback"
    inputs.count | default 7
    index inputs "absent" | default "fallback"
    index inputs.items 1
    index inputs "nested" "z"
    get inputs "absent" | empty
    hasKey inputs.nested "z"
    coalesce inputs.none "" "third"
    ternary "yes" "no" inputs.on
    inputs.digits | int | add 1 2
    sub (add1 inputs.count) (int64 "1")
    and inputs.on inputs.none | quote
    or inputs.none inputs.count inputs.absent
    not inputs.none
    eq inputs.count 1 3
    ne inputs.name "x"
    and (lt 1 2) (le 2 2) (gt 3 2) (ge 2 3)
    len inputs.items
    inputs.items | join ","
    splitList "/" inputs.name | last
    list 1 "a" | first
    has "a" inputs.items
    (dict "k" "v").k
    and (contains "&" inputs.name) (hasPrefix "S" inputs.name) (hasSuffix "x" inputs.name)
    inputs.name | b64enc
    inputs.name | sha256sum
    inputs.count | toString | squote
    inputs.nested | toJson
    inputs.name | toJson
    inputs.nested | toYaml | b64enc
    inputs.name | mustToYaml | b64enc
    inputs.nested.text | quote
    inputs.provider.kind
    "a-very-long-name-that-goes-on-and-on-until-it-is-longer-than-a-label-may-be" | slugify
"""

BLOCKS = """
<</* a comment */>>
<<- $last := "" >>
<<- range $index, $item := inputs.items >>
<<- if eq $item "a" >><< continue >><< end >>
<<- $last = $item >>
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: blocks-<< $item >>
  namespace: << inputs.provider.namespace >>
data:
  index: << $index | quote >>
  <<- if eq $item "x" >>
  branch: first
  <<- else if eq . "b" >>
  branch: second
  <<- else >>
  branch: third
  <<- end >>
  <<- with inputs.nested >>
  z: "<< .z >>"
  <<- end >>
  keys: "<< range $key, $_ := inputs.nested >><< $key >>,<< end >>"
  turns: "<< range until 5 >><< if eq . 2 >><< break >><< end >><< . ->>  ;<< end >>"
  nothing: "<< range list >>x<< else >>empty<< end >>"
  last: << $last >>
  yaml: |<< inputs.nested | toYaml | nindent 4 >>
<< "indented: x" | indent 2 >>
<<- end >>
"""


def config(name, namespace=HERE, annotations=None, **data):
    obj = samples.sample("v1", "ConfigMap", "x/x", annotations=annotations, data=data)
    return obj | {"metadata": obj["metadata"] | {"name": name, "namespace": namespace}}


def _expressions():
    lines = (line.strip() for line in EXPRESSIONS.strip().splitlines())
    data = "".join(f"  e{index}: |-\n    << {line} >>\n" for index, line in enumerate(lines))
    return (
        f"apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: functions\n  namespace: {HERE}\ndata:\n{data}"
    )


TWO = [{"app": "a", "use": "enabled"}, {"app": "b", "use": "disabled"}]
SWITCH = {"fluxcd.controlplane.io/reconcile": "<< inputs.use >>"}
SPECS = {
    "functions": {"inputs": [INPUTS], "resourcesTemplate": _expressions()},
    "blocks": {"inputs": [INPUTS], "resourcesTemplate": BLOCKS},
    "quoting": {
        "inputs": [INPUTS],
        "resources": [
            config(
                "quoting",
                quoted="<< inputs.count | quote >>",
                colon="a: << inputs.digits >>",
                hash='<< inputs.digits | quote >> # << inputs.none | default "x" >>',
                lines="one << inputs.count >>\ntwo\n",
                long="word " * 14 + "<< inputs.none | default inputs.digits | upper >> end",
            )
        ],
    },
    "first-stands": {
        "inputs": TWO,
        "commonMetadata": {"labels": {"team": "shop"}},
        "resources": [config("shared", app="<< inputs.app >>"), config("own-<< inputs.app >>", HERE, SWITCH)],
    },
    "by-name": {
        "inputs": [{"site": "inline"}],
        "inputsFrom": [{"name": "site-us"}, {"name": "site-eu"}],
        "resources": [config("named-<< inputs.site >>", by="<< inputs.provider.name >>")],
    },
    "by-selector": {
        "inputsFrom": [
            {"selector": {"matchExpressions": [{"key": "site", "operator": "NotIn", "values": ["us"]}]}}
        ],
        "resources": [config("selected-<< inputs.site >>")],
    },
    "permuted": {
        "inputStrategy": {"name": "Permute"},
        "inputs": TWO,
        "inputsFrom": [{"selector": {"matchLabels": {"site": "eu"}}}],
        "resources": [
            config(
                "<< inputs.permuted.app >>-<< inputs.site_eu.site >>-<< inputs.id >>",
                "<< inputs.permuted.provider.namespace >>",
            )
        ],
    },
    "steps": {
        "inputs": TWO,
        "steps": [
            {"name": name, "resources": [config(f"{name}-<< inputs.app >>")]} for name in ("one", "two")
        ],
    },
    "missing-input": {"inputs": [*TWO, {"ap": "c"}], "resources": [config("m-<< inputs.app >>")]},
    "broken-output": {"inputs": [{"app": "a: b"}], "resources": [config("broken", a="<< inputs.app >>")]},
    "in-two-steps": {
        "inputs": TWO,
        "steps": [{"name": name, "resources": [config("twice")]} for name in "ab"],
    },
}


def resource_set(name, namespace):
    return samples.resource_set(f"{namespace}/{name}", **SPECS[name])


def providers(namespace):
    return [
        samples.provider(f"{namespace}/site-{site}", labels={"site": site}, defaultValues={"site": site})
        for site in ("eu", "us")
    ]


def summary(config_maps):
    return {
        obj["metadata"]["name"]: {
            "data": obj.get("data") or {},
            "labels": {
                key: value for key, value in obj["metadata"]["labels"].items() if "namespace" not in key
            },
        }
        for obj in config_maps
    }


def recorded():
    return yaml.safe_load(RECORDING.read_text())
