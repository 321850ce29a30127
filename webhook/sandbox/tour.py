"""The demo's scenes. Each prints what kubectl really said, and stops the demo if that was not the point."""

import shlex
import subprocess
import sys
import time
from dataclasses import dataclass
from datetime import datetime, timedelta

import yaml
from rich.console import Console
from rich.table import Table

from webhook.errors import FluxwardError
from webhook.model import names
from webhook.model.cron import load_zone
from webhook.model.kube.duration import format_time
from webhook.model.kube.raw import Json, dig, text
from webhook.model.names import WINDOW_LABEL
from webhook.model.stored.hold import stored_hold
from webhook.sandbox import recordings, samples
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.flux import SOURCE_API, VARIABLE, Flux, install_graph, ready_condition
from webhook.sandbox.processes import wait_for
from webhook.sandbox.recordings import DEMO
from webhook.sandbox.storm import Storm

_ZONE = "Asia/Tokyo"
_NAMESPACE = "store"
_SOURCE, _SHOP = f"{_NAMESPACE}/fleet", f"{_NAMESPACE}/shop"
_OBJECT = samples.kustomization(_SHOP, path="shop", labels={WINDOW_LABEL: "night"})

CHAIN = {
    "bootstrap": [],
    "controllers": ["bootstrap"],
    "databases": ["controllers"],
    "post-config": ["databases"],
    "shop": ["post-config"],
    "blog": ["post-config"],
    "search": ["post-config"],
}
_DASHBOARDS, _DASHBOARD_SIZE, _MINUTES = 60, 100_000, 3


@dataclass
class HoldStory:
    """A commit that waits for a window. Without Flux's controllers, their status is replayed."""

    sandbox: Sandbox
    flux: Flux | None
    namespace: str = _NAMESPACE
    _revision: str = ""

    @property
    def introduction(self) -> str:
        played = "" if self.flux else " The demo plays Flux."
        return f"Kustomization {_SHOP} has the label {WINDOW_LABEL}: night, and then gets a commit.{played}"

    def policy(self, opens_in_hours: int) -> Json:
        hour = (datetime.now(load_zone(_ZONE)) + timedelta(hours=opens_in_hours)).hour
        return samples.policy(
            windows={"night": [{"cron": f"0 {hour} * * *", "timeZone": _ZONE, "window": "3h"}]}
        )

    def install(self) -> None:
        """A new object installs at any hour, and is held after that."""
        api = self.sandbox.api
        api.apply(samples.namespace(_NAMESPACE)).checked()
        self._publish(1)
        wait_for("the window to be known", lambda: api.apply(_OBJECT).ok)
        self._wait_applied()
        wait_for("the hold", lambda: stored_hold(api.get(_OBJECT).body))

    def commit(self) -> None:
        self._publish(2)

    def wait_shipped(self) -> None:
        wait_for("the release", lambda: not stored_hold(self.sandbox.api.get(_OBJECT).body))
        self._wait_applied()

    def _publish(self, version: int) -> None:
        if self.flux:
            self._revision = self.flux.commit(_SOURCE, samples.layers(_NAMESPACE, ["shop"], version))
            return
        self._revision = f"main@sha1:{str(version) * 40}"
        source = samples.sample(
            SOURCE_API, "GitRepository", _SOURCE, spec={"interval": "1h", "url": "https://example.com/fleet"}
        )
        artifact = {
            "revision": self._revision,
            "digest": f"sha256:{'0' * 64}",
            "path": "fleet",
            "url": "",
            "lastUpdateTime": recordings.TIME,
        }
        self.sandbox.api.apply(source).checked()
        self.sandbox.api.patch(source, {"status": {"artifact": artifact}}, subresource="status").checked()

    def _wait_applied(self) -> None:
        if self.flux:
            self.flux.wait_applied(self._revision, _SHOP)
            return
        name = "holds/kustomization-ready"
        revision = text(DEMO.recording(name), "status", "lastAppliedRevision")
        swaps = {recordings.NAMESPACE: _NAMESPACE, revision: self._revision}
        status = DEMO.recorded(name, swaps | {recordings.TIME: format_time(time.time())})
        self.sandbox.api.patch(_OBJECT, {"status": status}, subresource="status").checked()


def _annotation(name: str) -> str:
    return ".metadata.annotations." + name.replace(".", r"\.")


class Tour:
    def __init__(self, sandbox: Sandbox, console: Console) -> None:
        self._sandbox, self._console = sandbox, console

    def run(self, *, real_flux: bool) -> None:
        self._injection()
        self._denials()
        if not real_flux:
            self._recorded_incident()
        self._policy_and_window()
        self._storm()
        if real_flux:
            self._waking()
        else:
            self._scene("Waking needs Flux's controllers", f"Set {VARIABLE} to a folder of them to see it.")
            self._hold(HoldStory(self._sandbox, None))

    def _injection(self) -> None:
        self._scene(
            "A chain is admitted and annotated",
            "bootstrap <- controllers <- databases <- post-config <- shop, blog and search.",
        )
        chosen = {"blog": {names.DEPENDENCY_MODE: "settled"}}
        chain = [
            samples.kustomization(f"default/{name}", *CHAIN[name], annotations=chosen.get(name))
            for name in CHAIN
        ]
        self._apply("chain.yaml", chain)
        columns = {
            "NAME": ".metadata.name",
            "NEEDS": ".spec.dependsOn[*].name",
            "MODE": _annotation(names.DEPENDENCY_MODE),
            "REQUEUE-AFTER": _annotation(names.REQUEUE_AFTER),
        }
        self._get("kustomizations", columns)

    def _denials(self) -> None:
        self._scene("A cycle is denied before it is stored", "Here bootstrap comes to depend on shop.")
        self._apply("cycle.yaml", [samples.kustomization("default/bootstrap", "shop")], denied=True)
        self._scene("Dry runs get the same verdicts", "The same cycle, and then a typo.")
        self._apply("cycle.yaml", None, "--dry-run=server", denied=True)
        self._apply("typo.yaml", [samples.kustomization("default/reports", "databses")], "--dry-run=server")

    def _policy_and_window(self) -> None:
        self._scene(
            "One policy sets the cluster's rules",
            "This one limits chains to 5 objects, enforces a lint rule, and names a delivery window.",
        )
        window = [{"cron": "0 1 * * 1-5", "timeZone": "Asia/Tokyo", "window": "3h"}]
        policy = samples.policy(
            graph={"maxDepth": 5}, lint={"slow-retry": "enforce"}, windows={"out-of-hours": window}
        )
        self._apply("policy.yaml", [policy])
        wait_for("the policy", lambda: self._sandbox.metric("fluxward_policy_generation"))
        self._apply("too-deep.yaml", [samples.kustomization("default/checkout", "shop")], denied=True)
        self._apply("slow.yaml", [samples.kustomization("default/reports", interval="1h")], denied=True)
        self._scene(
            "A label gives a provider this cluster's window",
            f"{names.WINDOW_LABEL}: out-of-hours. It gets the window once it has exported its first inputs,\n"
            "so the demo replays the status that Flux Operator writes then.",
        )
        api = self._sandbox.api
        provider = samples.provider("default/upgrade", labels={names.WINDOW_LABEL: "out-of-hours"})
        self._apply("provider.yaml", [provider])
        api.patch(provider, {"status": DEMO.recorded("provider/exported")}, subresource="status").checked()
        wait_for("the provider's window", lambda: dig(api.get(provider).body, "spec", "schedule"))
        columns = {key.upper(): f".spec.schedule[*].{key}" for key in window[0]}
        self._get("resourcesetinputproviders", {"NAME": ".metadata.name", **columns})

    def _storm(self) -> None:
        self._scene(
            "Status writes that say nothing are not stored",
            f"The demo replays grafana-operator's writes: {_DASHBOARDS} dashboards "
            f"of {_DASHBOARD_SIZE // 1000} kB resync {_MINUTES} times, with one watcher.\n"
            "The run without fluxward is in the namespace that it exempts.",
        )
        table = Table("", "status writes", "stored", "watch events", "to the watcher", box=None)
        for label, namespace in (("without fluxward", names.NAMESPACE), ("with fluxward", "default")):
            toll = Storm(self._sandbox.api, namespace, _DASHBOARDS, _DASHBOARD_SIZE).run(_MINUTES, watchers=1)
            counts = (toll.writes, toll.stored, toll.watch_events)
            table.add_row(label, *map(str, counts), f"{toll.watch_bytes / 1e6:.1f} MB")
        self._console.print(table)

    def _waking(self) -> None:
        self._scene("Real Flux runs the chain with no sleeps", "Stock Flux waits up to 30 s at each level.")
        self._sandbox.api.delete(samples.policy()).checked()
        with Flux(self._sandbox) as flux:
            install_graph(flux, "fleet", CHAIN)
            began = time.monotonic()
            revision = flux.commit("fleet/fleet", samples.layers("fleet", CHAIN, "demo"))
            flux.wait_applied(revision, *(f"fleet/{name}" for name in CHAIN))
            took = time.monotonic() - began
            self._kubectl("get", "kustomizations", "--namespace=fleet")
            self._console.print(f"A new commit reached all five levels, in order, in {took:.1f} s.")
            self._fluxward("timeline", "--namespace=fleet")
            self._incident(flux)
            self._hold(HoldStory(self._sandbox, flux))

    def _incident(self, flux: Flux) -> None:
        self._scene("A stuck commit has one root cause", "This commit breaks a file of the layer databases.")
        flux.commit("fleet/fleet", {"databases/config.yaml": "kind: [unfinished"})
        stuck = {"databases": "BuildFailed"} | dict.fromkeys(list(CHAIN)[3:], "DependencyNotReady")

        def reason(name: str) -> object:
            return ready_condition(self._sandbox.api.get(samples.kustomization(f"fleet/{name}")).body).get(
                "reason"
            )

        wait_for("the commit to get stuck", lambda: all(reason(name) == stuck[name] for name in stuck))
        self._fluxward("why", "--namespace=fleet")

    def _recorded_incident(self) -> None:
        self._scene(
            "A stuck commit has one root cause",
            "A chart fails to render under a health check. These statuses were recorded from real Flux.",
        )
        self._sandbox.api.apply(samples.namespace("stuck")).checked()
        DEMO.replay(self._sandbox.api, "chart-fails", "stuck")
        self._fluxward("why", "--namespace=stuck")

    def _hold(self, story: HoldStory) -> None:
        self._scene("A commit waits for its window", story.introduction)
        self._apply("night.yaml", [story.policy(opens_in_hours=12)])
        story.install()
        story.commit()
        self._fluxward("windows", f"--namespace={story.namespace}")
        shop = ("kustomization/shop", f"--namespace={story.namespace}")
        self._kubectl("patch", *shop, "--type=merge", '--patch={"spec":{"suspend":false}}', denied=True)
        self._scene("The window opens, and the commit ships", "The demo cannot wait, so it moves the window.")
        self._apply("night.yaml", [story.policy(opens_in_hours=0)])
        story.wait_shipped()
        self._kubectl("get", *shop)

    def _fluxward(self, *arguments: str) -> None:
        self._console.print(f"$ fluxward {shlex.join(arguments)}", style="bold")
        command = [
            sys.executable,
            "-m",
            "webhook",
            *arguments,
            f"--kubeconfig={self._sandbox.plane.kubeconfig}",
        ]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode:
            raise FluxwardError(f"fluxward should have succeeded here, and said: {result.stderr}")
        self._console.print(result.stdout, end="")

    def _scene(self, title: str, explanation: str) -> None:
        self._console.print(f"\n{title}", style="bold cyan")
        self._console.print(explanation, style="dim")

    def _apply(self, name: str, objects: list[Json] | None, *flags: str, denied: bool = False) -> None:
        """With no objects, the file is the one written before."""
        if objects:
            (self._sandbox.state / name).write_text(yaml.safe_dump_all(objects))
        self._kubectl("apply", "--server-side", *flags, "-f", name, denied=denied)

    def _get(self, resource: str, columns: dict[str, str]) -> None:
        listed = ",".join(f"{title}:{path}" for title, path in columns.items())
        self._kubectl("get", resource, "-o", f"custom-columns={listed}")

    def _kubectl(self, *arguments: str, denied: bool = False) -> None:
        self._console.print(f"$ kubectl {shlex.join(arguments)}", style="bold")
        result = self._sandbox.plane.kubectl(*arguments)
        self._console.print(result.stderr, end="", style="red" if result.returncode else "yellow")
        self._console.print(result.stdout, end="")
        if ("(Forbidden)" not in result.stderr) if denied else result.returncode:
            raise FluxwardError(f"kubectl should have {'been denied' if denied else 'succeeded'} here")
