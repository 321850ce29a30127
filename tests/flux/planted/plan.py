"""A fleet's repository and its faults, from a seed."""

import copy
import random
from dataclasses import replace

from tests.flux.planted.faults import KINDS
from tests.support import causes, flux_samples, node
from webhook.sandbox import samples
from webhook.sandbox.flux import SOURCE_API

RECORDED = (6, 7, 11, 24, 28, 29, 32, 33, 34, 37, 48, 65, 68)
"""The seeds that tests/waits/test_recorded_fleets.py replays."""
_NAMES = ("network", "storage", "identity", "billing", "search", "mailer", "gateway", "reports")
_PATIENT = "3m"
_DEPLOYMENT = """\
apiVersion: apps/v1
kind: Deployment
metadata: {name: "{{ .Release.Name }}"}
spec:
  selector: {matchLabels: {app: "{{ .Release.Name }}"}}
  template:
    metadata: {labels: {app: "{{ .Release.Name }}"}}
    spec: {{ .Values.pod | toJson }}
"""
CHARTS = (
    flux_samples.chart("app")
    | {"app/templates/deployment.yaml": _DEPLOYMENT}
    | causes.chart_of("operator", causes.widget_crd("{{ .Values.group }}"))
)


class Plan:
    """A root applies three or four layers. Some have a Deployment that they check, and some a release."""

    def __init__(self, seed, charts_url="", *, healthy=False):
        self.seed, self.ns, self.chance = seed, f"fleet-{seed}", random.Random(seed)
        self.layers = self.chance.sample(_NAMES, self.chance.randint(3, 4))
        self.root_waits = self.chance.random() < 0.25
        charts = {"interval": "1h", "url": charts_url, "ref": {"branch": "main"}}
        self.files = {
            "root/charts.yaml": samples.sample(SOURCE_API, "GitRepository", f"{self.ns}/charts", spec=charts)
        }
        kinds = [] if healthy else self._choose_kinds()
        places = dict(zip(self.chance.sample(self.layers, len(kinds)), kinds, strict=True))
        self._add_layers({name: KINDS[kind][0] for name, kind in places.items()})
        self.faults = [self._fault(kind, layer) for layer, kind in places.items()]
        self.begins_healthy = self.chance.random() < 0.3 or any(fault.needs_history for fault in self.faults)

    def layer(self, name, *dependencies, **spec):
        spec = {"path": name, "interval": "1h", "timeout": _PATIENT} | spec
        return samples.kustomization(f"{self.ns}/{name}", *dependencies, **spec)

    def release(self, name, chart="app", **spec):
        template = {"spec": {"chart": chart, "sourceRef": {"kind": "GitRepository", "name": "charts"}}}
        spec = {"chart": template, "timeout": _PATIENT, "values": {"pod": node.pod_spec()}} | spec
        return flux_samples.release(f"{self.ns}/{name}", **spec)

    def config(self, layer):
        return samples.layers(self.ns, [layer], 0)

    def root(self):
        return self.layer("root", wait=self.root_waits)

    def commit(self, planted=(), mended=()):
        """Every file, with those faults in them."""
        files = copy.deepcopy(self.files)
        edits = [fault.prepare for fault in self.faults]
        edits += [fault.mend if fault in mended and fault.mend else fault.edit for fault in planted]
        for edit in edits:
            edit(files)
        return files

    def _add_layers(self, wanted):
        """`wanted` has what some layers need for their faults."""
        chance, releases = self.chance, []
        with_web, with_release = (
            [name for name in self.layers if wanted.get(name) == part or chance.random() < 0.25]
            for part in ("web", "release")
        )
        for at, name in enumerate(self.layers):
            needs = chance.sample(self.layers[:at], min(at, chance.randint(0, 2)))
            waits = name in with_web or chance.random() < 0.5
            self.files |= self.config(name) | {f"root/{name}.yaml": self.layer(name, *needs, wait=waits)}
            if name in with_web:
                web = node.workload("Deployment", f"{self.ns}/{name}-web", node.pod_spec())
                self.files[f"{name}/web.yaml"] = web
            if name in with_release:
                after = [{"name": other} for other in releases if chance.random() < 0.6]
                self.files[f"{name}/release.yaml"] = self.release(f"{name}-db", dependsOn=after)
                releases.append(f"{name}-db")

    def _choose_kinds(self):
        """The seeds take the kinds in turn. Two in five have a second fault, of any other kind."""
        kinds = list(KINDS)
        first = kinds.pop(self.seed % len(kinds))
        return [first, self.chance.choice(kinds)][: 1 + (self.chance.random() < 0.4)]

    def _fault(self, kind, layer):
        _, takes_a_minute, make = KINDS[kind]
        return replace(make(self, layer), kind=kind, takes_a_minute=takes_a_minute)
