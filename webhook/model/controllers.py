"""A Deployment of one of Flux's controllers, as far as its arguments decide what it reconciles."""

from typing import NamedTuple

from webhook.model.kube.raw import Json
from webhook.model.kube.selectors import parse_selector, selects

SHARD = "sharding.fluxcd.io/key"


class FluxController(NamedTuple):
    program: str
    """Such as kustomize-controller, whatever a shard's Deployment is called."""
    selector: str = ""
    """Its `--watch-label-selector`."""
    locked: bool = False
    """It has `--no-cross-namespace-refs`."""
    account: str = ""
    """Its `--default-service-account`."""

    def serves(self, labels: Json) -> bool:
        return "${" in self.selector or selects(parse_selector(self.selector), labels)

    @property
    def label_keys(self) -> list[str]:
        return [item["key"] for item in parse_selector(self.selector)["matchExpressions"]]
