"""What an object asks of the cluster beyond its own namespace, whatever the policy makes of that.

The tenant rules judge these claims, and the tenant hooks' CEL is made from the same table of fields.
"""

import re
from collections.abc import Iterator
from enum import StrEnum, auto
from typing import Any, NamedTuple

from webhook.kinds import APPLIER_KINDS, FLUX_KINDS, KINDS_BY_NAME, RESYNCING_KINDS
from webhook.kinds.automation import ALERT, IMAGE_POLICY, IMAGE_REPOSITORY, IMAGE_UPDATE, RECEIVER
from webhook.kinds.grafana import GRAFANA_SERVICE_ACCOUNT
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.kinds.resourceset import PROVIDER, RESOURCE_SET
from webhook.kinds.sources import ARTIFACT_GENERATOR, EXTERNAL_ARTIFACT, HELM_CHART, HELM_REPOSITORY
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json, dig, namespace_of, text
from webhook.model.rule import Field


class Use(StrEnum):
    ACCOUNT = auto()
    """The controller's own rights, for lack of a service account."""
    NAMESPACE = auto()
    """The value is a namespace, or `namespace/name`."""
    CLUSTER = auto()
    EVERY_GRAFANA = auto()
    INTERVAL = auto()
    SCHEDULE = auto()
    """Only `@every` can run a provider more often than once a minute."""
    URL = auto()


EACH = "[]"
"""In a path: every entry of a list."""
TEMPLATE, EVERY = "<<", "@every "
READS_THE_CLUSTER = "ExternalArtifact"
"""The one type of provider that uses its account for requests to the cluster."""


class ClaimField(NamedTuple):
    use: Use
    path: tuple[str, ...]
    kinds: tuple[Kind, ...]

    @property
    def is_templated(self) -> bool:
        return RESOURCE_SET in self.kinds and "resources" in self.path


def _field(use: Use, path: str, *kinds: Kind, annotation: str = "") -> ClaimField:
    steps = path.replace(EACH, f".{EACH}").split(".")
    return ClaimField(use, (*steps, f"{RESOURCE_SET.group}/{annotation}") if annotation else (*steps,), kinds)


_BUCKET = KINDS_BY_NAME["Bucket"]
_REPOSITORIES = (KINDS_BY_NAME["GitRepository"], KINDS_BY_NAME["OCIRepository"], HELM_REPOSITORY)
_POLLERS = (*_REPOSITORIES, _BUCKET, HELM_CHART, RECEIVER, IMAGE_POLICY, IMAGE_REPOSITORY, IMAGE_UPDATE)
_IMPORTED = tuple(kind for kind in RESYNCING_KINDS if kind != GRAFANA_SERVICE_ACCOUNT)

# The targets of patches and of ignore rules have a namespace too, but only select within the object's build.
CLAIM_FIELDS = (
    _field(Use.ACCOUNT, "spec.serviceAccountName", *APPLIER_KINDS, PROVIDER),
    _field(Use.NAMESPACE, "spec.sourceRef.namespace", KUSTOMIZATION, EXTERNAL_ARTIFACT, IMAGE_UPDATE),
    _field(Use.NAMESPACE, "spec.dependsOn[].namespace", *APPLIER_KINDS),
    _field(Use.NAMESPACE, "spec.targetNamespace", *FLUX_KINDS),
    _field(Use.NAMESPACE, "spec.healthChecks[].namespace", KUSTOMIZATION),
    _field(Use.NAMESPACE, "spec.storageNamespace", HELM_RELEASE),
    _field(Use.NAMESPACE, "spec.chartRef.namespace", HELM_RELEASE),
    _field(Use.NAMESPACE, "spec.chart.spec.sourceRef.namespace", HELM_RELEASE),
    _field(Use.NAMESPACE, "spec.selectors[].namespace", PROVIDER),
    _field(Use.NAMESPACE, "spec.sources[].namespace", ARTIFACT_GENERATOR),
    _field(Use.NAMESPACE, "spec.eventSources[].namespace", ALERT),
    _field(Use.NAMESPACE, "spec.resources[].namespace", RECEIVER),
    _field(Use.NAMESPACE, "spec.imageRepositoryRef.namespace", IMAGE_POLICY),
    *(
        _field(Use.NAMESPACE, f"{resources}.metadata.{key}", RESOURCE_SET, annotation=annotation)
        for resources in ("spec.resources[]", "spec.steps[].resources[]")
        for key, annotation in (
            ("namespace", ""),
            ("annotations", "copyFrom"),
            ("annotations", "convertKubeConfigFrom"),
        )
    ),
    *(
        _field(Use.NAMESPACE, "spec.commonMetadata.annotations", RESOURCE_SET, annotation=annotation)
        for annotation in ("copyFrom", "convertKubeConfigFrom")
    ),
    _field(Use.CLUSTER, "spec.kubeConfig.secretRef.name", *FLUX_KINDS),
    _field(Use.CLUSTER, "spec.kubeConfig.configMapRef.name", *FLUX_KINDS),
    _field(Use.EVERY_GRAFANA, "spec.allowCrossNamespaceImport", *_IMPORTED),
    _field(Use.INTERVAL, "spec.interval", *FLUX_KINDS, *_POLLERS),
    _field(Use.INTERVAL, "spec.retryInterval", KUSTOMIZATION),
    _field(Use.INTERVAL, "spec.chart.spec.interval", HELM_RELEASE),
    _field(Use.INTERVAL, "spec.install.strategy.retryInterval", HELM_RELEASE),
    _field(Use.INTERVAL, "spec.upgrade.strategy.retryInterval", HELM_RELEASE),
    _field(Use.INTERVAL, "metadata.annotations", RESOURCE_SET, PROVIDER, annotation="reconcileEvery"),
    _field(Use.INTERVAL, "spec.resyncPeriod", *RESYNCING_KINDS),
    # Flux Operator joins these two before it parses them.
    *(_field(Use.SCHEDULE, f"spec.schedule[].{key}", PROVIDER) for key in ("cron", "timeZone")),
    _field(Use.URL, "spec.url", *_REPOSITORIES),
    _field(Use.URL, "spec.endpoint", _BUCKET),
)
TENANT_KINDS = tuple(dict.fromkeys(kind for field in CLAIM_FIELDS for kind in field.kinds))

_FIELDS = {kind: [field for field in CLAIM_FIELDS if kind in field.kinds] for kind in TENANT_KINDS}
_KINDS = {(kind.group, kind.name): kind for kind in TENANT_KINDS}
_PASSWORD = re.compile(r"^([^/]*//[^/:]*):([^/]*)@")


class Claim(NamedTuple):
    use: Use
    field: Field
    value: str
    name: str = ""
    """The kind and name of the object that it names in another namespace, as far as it gives them."""

    @property
    def path(self) -> tuple[str, ...]:
        """It survives the reordering of a list."""
        return tuple(step for step in self.field if isinstance(step, str))


def tenant_kind_of(obj: Json) -> Kind | None:
    return _KINDS.get((text(obj, "apiVersion").rpartition("/")[0], text(obj, "kind")))


def read_claims(kind: Kind, obj: Json) -> tuple[Claim, ...]:
    return tuple(claim for field in _FIELDS.get(kind, ()) for claim in _claims(field, kind, obj))


def _claims(field: ClaimField, kind: Kind, obj: Json) -> Iterator[Claim]:
    use, key = field.use, field.path[-1]
    if use is Use.ACCOUNT:
        if not text(obj, *field.path) and (
            kind != PROVIDER or text(obj, "spec", "type") == READS_THE_CLUSTER
        ):
            yield Claim(use, field.path, "local" if dig(obj, "spec", "kubeConfig") is None else "remote")
        return
    for place, holder in _holders(obj, field.path[:-1], ()):
        value = holder.get(key)
        if use is Use.EVERY_GRAFANA:
            if value is True:
                yield Claim(use, field.path, "true")
        elif not (value and isinstance(value, str)):
            continue
        elif use is Use.SCHEDULE:
            if EVERY.strip() in value:
                yield Claim(use, (*place, key), value)
        elif use is not Use.NAMESPACE:
            yield Claim(use, field.path, _without_password(value) if use is Use.URL else value)
        elif (namespace := namespace_of(value)) != text(obj, "metadata", "namespace") and not (
            field.is_templated and TEMPLATE in namespace
        ):
            yield Claim(use, (*place, key), value, f"{text(holder, 'kind')}/{text(holder, 'name')}")


def _without_password(url: str) -> str:
    """A `?` or a `#` ends the host, so what follows it is no host, and must not pass for an allowed one."""
    return _PASSWORD.sub(lambda found: f"{found[1]}{re.sub('[^?#]', '', found[2])}@", url)


def _holders(value: Any, path: tuple[str, ...], place: Field) -> Iterator[tuple[Field, Json]]:
    for index, step in enumerate(path):
        if step == EACH:
            for number, entry in enumerate(value if isinstance(value, list) else ()):
                yield from _holders(entry, path[index + 1 :], (*place, *path[:index], number))
            return
        value = value.get(step) if isinstance(value, dict) else None
    if isinstance(value, dict):
        yield (*place, *path), value
