"""Small repositories with random owners, dependencies, health checks and settings."""

import random
from pathlib import Path
from typing import NamedTuple

from webhook.sandbox import flux_samples, samples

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
    layers = [f"layer-{number}" for number in range(chance.randint(2, 4))]
    releases = [f"release-{number}" for number in range(chance.randint(0, 2))]
    folders = {name: [flux_samples.config_map(f"{ns}/{name}")] for name in layers} | {ENTRY: []}
    settings_reader = chance.choice(layers) if chance.random() < 0.3 else None
    if settings_reader:
        folders[chance.choice([ENTRY, *layers])].append(
            flux_samples.config_map(f"{ns}/settings", {"site": "north"})
        )
    objects, order = [], chance.sample(layers, len(layers))
    for at, name in enumerate(layers):
        dependencies = [other for other in order[: order.index(name)] if chance.random() < 0.5]
        spec = {"wait": chance.random() < 0.5}
        if name == settings_reader:
            spec["postBuild"] = {"substituteFrom": [{"kind": "ConfigMap", "name": "settings"}]}
        objects.append(_layer(f"{ns}/{name}", name, *dependencies, **spec))
        folders[chance.choice([ENTRY, ENTRY, *layers[:at]])].append(objects[-1])
    for at, name in enumerate(releases):
        objects.append(flux_samples.release(f"{ns}/{name}", *releases[:at]))
        folders[chance.choice(layers)].append(objects[-1])
    files = {f"{folder}/all.yaml": content for folder, content in folders.items()} | flux_samples.chart()
    return Fleet(files, _layer(f"{ns}/root", ENTRY), objects)


def _layer(ref, path, *dependencies, **spec):
    times = {"interval": "1h", "retryInterval": "10s", "timeout": "30s"}
    return samples.kustomization(ref, *dependencies, path=f"./{path}", **times, **spec)
