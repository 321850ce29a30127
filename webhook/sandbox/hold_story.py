"""The demo's commit that waits for a window. Without Flux's controllers, their status is replayed."""

import time
from dataclasses import dataclass
from datetime import datetime, timedelta

from webhook.model.cron import load_zone
from webhook.model.kube.duration import format_time
from webhook.model.kube.raw import Json, text
from webhook.model.names import WINDOW_LABEL
from webhook.model.stored.hold import stored_hold
from webhook.sandbox import recordings, samples
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.flux import SOURCE_API, Flux
from webhook.sandbox.flux_samples import layers
from webhook.sandbox.processes import wait_for

_ZONE = "Asia/Tokyo"
_NAMESPACE = "store"
_SOURCE, _SHOP = f"{_NAMESPACE}/fleet", f"{_NAMESPACE}/shop"
_OBJECT = samples.kustomization(_SHOP, path="shop", labels={WINDOW_LABEL: "night"})


@dataclass
class HoldStory:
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
            self._revision = self.flux.commit(_SOURCE, layers(_NAMESPACE, ["shop"], version))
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
        revision = text(recordings.recording(name), "status", "lastAppliedRevision")
        swaps = {recordings.NAMESPACE: _NAMESPACE, revision: self._revision}
        status = recordings.recorded(name, swaps | {recordings.TIME: format_time(time.time())})
        self.sandbox.api.patch(_OBJECT, {"status": status}, subresource="status").checked()
