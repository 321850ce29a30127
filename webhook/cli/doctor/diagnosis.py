"""What a check is given, and what it says."""

from dataclasses import dataclass
from enum import StrEnum

from webhook.cluster.client import Client
from webhook.model.kinds import DEPLOYMENT, Kind
from webhook.model.kube.raw import Json, entries

REAPPLY = "Apply the manifests of this version again, or upgrade the chart."


class Health(StrEnum):
    OK = "ok"
    NOTE = "note"
    """Something is off by choice, or is not there to be used."""
    FAULT = "fault"
    UNCHECKED = "unchecked"


@dataclass(frozen=True)
class Diagnosis:
    health: Health
    message: str
    fix: str = ""


def ok(message: str) -> Diagnosis:
    return Diagnosis(Health.OK, message)


def note(message: str, fix: str = "") -> Diagnosis:
    return Diagnosis(Health.NOTE, message, fix)


def fault(message: str, fix: str) -> Diagnosis:
    return Diagnosis(Health.FAULT, message, fix)


def unchecked(message: str, fix: str) -> Diagnosis:
    return Diagnosis(Health.UNCHECKED, message, fix)


@dataclass
class InstallUnderTest:
    client: Client
    namespace: str
    configurations: dict[Kind, Json]

    @property
    def hooks(self) -> dict[str, Json]:
        stored = self.configurations.values()
        return {hook["name"]: hook for each in stored for hook in entries(each, "webhooks")}

    @property
    def read_logs(self) -> str:
        return f"kubectl -n {self.namespace} logs -l app.kubernetes.io/name=fluxward"

    async def deployment(self) -> Json | None:
        return await self.client.get(DEPLOYMENT, f"{self.namespace}/fluxward")

    async def container(self) -> Json:
        containers = entries(await self.deployment(), "spec", "template", "spec", "containers")
        return next((each for each in containers if each["name"] == "fluxward"), {})

    async def has_flag(self, flag: str) -> bool:
        """Whether the Deployment gives `fluxward serve` that flag."""
        return any(word.partition("=")[0] == flag for word in (await self.container()).get("args", []))
