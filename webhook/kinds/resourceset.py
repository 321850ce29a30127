"""Flux Operator's ResourceSet, and the provider of its inputs."""

from webhook.kinds.spec import Injection, KindSpec
from webhook.model.kinds import Kind

RESOURCE_SET = Kind("fluxcd.controlplane.io", "ResourceSet", "resourcesets")
PROVIDER = Kind("fluxcd.controlplane.io", "ResourceSetInputProvider", "resourcesetinputproviders")

SPECS = (KindSpec(kind=RESOURCE_SET), KindSpec(kind=PROVIDER, judged=True, injections=(Injection.SCHEDULE,)))
