"""Small repositories with random owners, dependencies, health checks, settings, CRDs and namespaces."""

import random
from pathlib import Path
from typing import NamedTuple

from tests.support import flux_samples
from webhook.sandbox import samples

SEEDS = range(32)
OUTCOMES = Path(__file__).with_name("fleet_outcomes.yaml")
ENTRY = "clusters/main"


class Fleet(NamedTuple):
    files: dict
    root: dict
    """The Kustomization that a bootstrap would make."""
    objects: list
    """Every Kustomization and HelmRelease that the files hold."""


def fleet(seed, ns):
    """No kind's `dependsOn` has a cycle, so whatever stops it is a deadlock that `cycle` does not see."""
    chance = random.Random(seed)
    names = [f"layer-{number}" for number in range(chance.randint(2, 4))]
    folders = {name: [samples.config_map(f"{ns}/{name}")] for name in names} | {ENTRY: []}
    layers, releases, order = [], [], chance.sample(names, len(names))
    for at, name in enumerate(names):
        dependencies = [other for other in order[: order.index(name)] if chance.random() < 0.4]
        layers.append(_layer(f"{ns}/{name}", name, *dependencies, wait=chance.random() < 0.4))
        folders[chance.choice([ENTRY, ENTRY, *names[:at]])].append(layers[-1])
    for number in range(chance.randint(0, 2)):
        earlier = [obj["metadata"]["name"] for obj in releases]
        releases.append(flux_samples.release(f"{ns}/release-{number}", *earlier))
        folders[chance.choice(names)].append(releases[-1])
    chance.choice([_add_settings, _add_health_check, _add_definitions])(chance, ns, layers, releases, folders)
    files = {f"{folder}/all.yaml": content for folder, content in folders.items()} | flux_samples.chart()
    return Fleet(files, _layer(f"{ns}/root", ENTRY), layers + releases)


def _add_settings(chance, ns, layers, releases, folders):
    """The label spares a HelmRelease its backoff."""
    watched = {"reconcile.fluxcd.io/watch": "Enabled"}
    settings = samples.config_map(f"{ns}/settings", {"site": "site: north"}, labels=watched)
    folders[chance.choice(list(folders))].append(settings)
    reader, entry = chance.choice(layers + releases), {"kind": "ConfigMap", "name": "settings"}
    if reader in layers:
        reader["spec"]["postBuild"] = {"substituteFrom": [entry]}
    else:
        reader["spec"]["valuesFrom"] = [entry | {"valuesKey": "site"}]


def _add_health_check(chance, _ns, layers, releases, _folders):
    checker = chance.choice(layers)
    checked = chance.choice([obj for obj in layers + releases if obj is not checker])
    entry = {"apiVersion": checked["apiVersion"], "kind": checked["kind"], **checked["metadata"]}
    checker["spec"] |= {"wait": False, "healthChecks": [entry]}


def _add_definitions(chance, ns, _layers, _releases, folders):
    """Two layers each apply an object whose CRD or namespace the other applies."""
    first, second = chance.sample([folder for folder in folders if folder != ENTRY], 2)
    version = {
        "name": "v1",
        "served": True,
        "storage": True,
        "schema": {"openAPIV3Schema": {"type": "object"}},
    }
    spec = {"group": f"{ns}.test", "scope": "Namespaced", "names": {"kind": "Widget", "plural": "widgets"}}
    folders[first] += [
        samples.sample(
            "apiextensions.k8s.io/v1",
            "CustomResourceDefinition",
            f"/widgets.{ns}.test",
            spec=spec | {"versions": [version]},
        ),
        samples.config_map(f"{ns}-other/one"),
    ]
    folders[second] += [
        samples.namespace(f"{ns}-other"),
        samples.sample(f"{ns}.test/v1", "Widget", f"{ns}/one"),
    ]


def _layer(ref, path, *dependencies, **spec):
    times = {"interval": "1h", "retryInterval": "10s", "timeout": "30s"}
    return samples.kustomization(ref, *dependencies, path=f"./{path}", **times, **spec)
