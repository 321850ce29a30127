"""Whether Kubernetes, Flux and the operators are new enough for each feature."""

import re
from collections.abc import AsyncIterator

from webhook.cli.doctor.diagnosis import Diagnosis, InstallUnderTest, fault, note, ok, unchecked
from webhook.kinds import FLUX_KINDS
from webhook.kinds.flux import supports_ready_expr
from webhook.kinds.grafana import DASHBOARD
from webhook.kinds.resourceset import PROVIDER
from webhook.model.kinds import CRD, DEPLOYMENT, Kind
from webhook.model.kube.raw import Json, dig, entries, ref_of, text

_OLDEST_KUBERNETES = (1, 29)
_ADDITIVE_GATE = re.compile(r"AdditiveCELDependencyCheck=(true|True|TRUE|t|T|1)\b")
_DASHBOARD_V4 = Kind("integreatly.org", DASHBOARD.name, DASHBOARD.plural)


async def check_kubernetes(install: InstallUnderTest) -> AsyncIterator[Diagnosis]:
    yield diagnose_kubernetes(text(await install.client.request("GET", "/version"), "gitVersion"))


def diagnose_kubernetes(version: str) -> Diagnosis:
    if (found := re.match(r"v(\d+)\.(\d+)", version)) is None:
        return unchecked(f"The version {version!r} cannot be read.", "Make sure that it is 1.29 or later.")
    if (int(found[1]), int(found[2])) < _OLDEST_KUBERNETES:
        return fault(
            f"Kubernetes {version} cannot use the hooks' matchConditions, so an outage can block Flux.",
            "Run `fluxward uninstall`, or upgrade Kubernetes to 1.29 or later.",
        )
    return ok(f"Kubernetes {version} is new enough.")


async def check_flux(install: InstallUnderTest) -> AsyncIterator[Diagnosis]:
    found = []
    for kind in FLUX_KINDS:
        if (crd := await _crd(install, kind)) is None:
            found.append(note(f"The cluster has no {kind} CRD. fluxward picks it up when it arrives."))
        elif not supports_ready_expr(crd):
            message = f"The {kind} CRD has no readyExpr, so the modes settled and once do nothing."
            found.append(note(message, "To use them, upgrade to Flux 2.7 or later."))
    selector = {"labelSelector": "app.kubernetes.io/part-of=flux"}
    async for deployment in install.client.list(DEPLOYMENT, query=selector):
        containers = entries(deployment, "spec", "template", "spec", "containers")
        if any(_ADDITIVE_GATE.search(word) for each in containers for word in each.get("args", [])):
            message = (
                f"{ref_of(deployment)} has the feature gate AdditiveCELDependencyCheck, "
                "so the modes settled and once do nothing."
            )
            found.append(note(message, "To use them, turn that gate off."))
    for diagnosis in found or [ok("Flux is new enough for every feature.")]:
        yield diagnosis


async def check_operators(install: InstallUnderTest) -> AsyncIterator[Diagnosis]:
    """Both are optional."""
    if (provider := await _crd(install, PROVIDER)) is None:
        yield ok("Flux Operator is not installed. Only windows on providers need it.")
    elif _has_schedule(provider):
        yield ok("Flux Operator is new enough for windows on providers.")
    else:
        message = f"The {PROVIDER} CRD has no spec.schedule, so a window on a provider does nothing."
        yield note(message, "To use one, upgrade Flux Operator.")
    if await _crd(install, DASHBOARD):
        yield ok("grafana-operator 5 is installed, so its needless status writes can be dropped.")
    elif await _crd(install, _DASHBOARD_V4):
        yield note(
            "grafana-operator 4 is installed, and fluxward leaves it alone.", "Upgrade it to version 5."
        )
    else:
        yield ok("grafana-operator is not installed. Only the features for dashboards need it.")


async def _crd(install: InstallUnderTest, kind: Kind) -> Json | None:
    return await install.client.get(CRD, f"/{kind.crd_name}")


def _has_schedule(crd: Json) -> bool:
    stored = next((version for version in entries(crd, "spec", "versions") if version.get("storage")), None)
    fields = dig(stored, "schema", "openAPIV3Schema", "properties", "spec", "properties")
    return fields is None or "schedule" in fields
