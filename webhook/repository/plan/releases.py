"""When helm-controller uninstalls the release of a HelmRelease that stays."""

import posixpath

from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.kinds.sources import SOURCE_GROUP
from webhook.model.helm import record_of
from webhook.model.kube.raw import Json, mapping, name_of, namespace_of, text
from webhook.model.objects import Target
from webhook.repository.plan.state import ClusterState, ObjectKey, Placed, remote_of
from webhook.repository.plan.steps import Deletion
from webhook.repository.render.checkout import confined
from webhook.repository.yaml.places import SourceFile

_MIGRATE = (
    "A release cannot change its namespace. Install a second HelmRelease there, copy the data, "
    "and then remove this one."
)


def is_release(item: Placed) -> bool:
    return item.manifest.kind == HELM_RELEASE


def release_of(item: Placed) -> tuple[str, str, str]:
    """Equal for two HelmReleases that manage one release."""
    obj = item.manifest.object
    return item.key.remote + remote_of(obj), record_of(obj), target_namespace(obj)


def target_namespace(obj: Json) -> str:
    return text(obj, "spec", "targetNamespace") or text(obj, "metadata", "namespace")


def reinstall(old: Placed, new: Placed, before: ClusterState, after: ClusterState) -> Deletion | None:
    (_, was, was_in), (_, now, now_in) = release_of(old), release_of(new)
    guessed = "${" in f"{was}{was_in}{now}{now_in}"
    if was_in != now_in:
        what, safe_way = f"namespace changes from {was_in} to {now_in}", _MIGRATE
    elif namespace_of(was) != namespace_of(now):
        what = f"storage namespace changes from {namespace_of(was)} to {namespace_of(now)}"
        safe_way = f"Set spec.storageNamespace to {namespace_of(was)}."
    elif was != now:
        what = f"name changes from {name_of(was)} to {name_of(now)}"
        safe_way = f"Set spec.releaseName to {name_of(was)}."
    else:
        return _other_chart(old, new, before, after)
    return Deletion(f"its release's {what}, so Helm uninstalls it", safe_way, guessed=guessed)


def _other_chart(old: Placed, new: Placed, before: ClusterState, after: ClusterState) -> Deletion | None:
    if text(new.manifest.object, "spec", "upgrade", "chartNameChangeStrategy") == "InPlaceUpdate":
        return None
    (was, knew), (now, knows) = _chart_name(old, before), _chart_name(new, after)
    if not was or not now or was == now:
        return None
    sure = knew and knows and "${" not in was + now
    outcome = (
        "so Helm uninstalls it" if sure else "so Helm may uninstall it, if Chart.yaml has another name too"
    )
    safe_way = "From Flux 2.9 on, set spec.upgrade.chartNameChangeStrategy to InPlaceUpdate."
    return Deletion(f"its chart changes from {was} to {now}, {outcome}", safe_way, sure, guessed=not sure)


def _chart_name(item: Placed, state: ClusterState) -> tuple[str, bool]:
    """The name, and whether it is known to be the one in Chart.yaml. A path usually ends in that name."""
    spec, namespace = mapping(item.manifest.object, "spec"), namespace_of(item.key.ref)
    template = mapping(spec, "chart", "spec")
    if reference := mapping(spec, "chartRef"):
        kind, ref = _named(reference, namespace)
        sources = state.objects.get(ObjectKey(item.key.remote, SOURCE_GROUP, kind, ref))
        template, namespace = (
            mapping(sources[0].manifest.object, "spec") if sources else {},
            namespace_of(ref),
        )
    path, source = (
        text(template, "chart") or text(template, "url"),
        _named(mapping(template, "sourceRef"), namespace),
    )
    if state.cluster.root and source in state.cluster.own_sources:
        file = state.cluster.root / confined(path) / "Chart.yaml"
        if file.is_file() and (documents := SourceFile(file).documents):
            return text(documents[0].value, "name"), True
    return posixpath.basename(path.rstrip("/")), source.kind == "HelmRepository"


def _named(reference: Json, namespace: str) -> Target:
    return Target(
        text(reference, "kind"), f"{text(reference, 'namespace') or namespace}/{text(reference, 'name')}"
    )
