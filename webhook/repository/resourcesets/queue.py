"""A cluster's ResourceSets, each rendered as soon as its providers are known."""

import json
import re
from collections.abc import Container, Iterator

from webhook.kinds import kind_of, spec_of
from webhook.model.kube.raw import entries, ref_of, text
from webhook.model.objects import Target
from webhook.repository.contents import Cluster, Fault, FileRule, Reason, Unchecked
from webhook.repository.render.inventory import applied_object
from webhook.repository.render.unrendered import kinds_made_by, kinds_named
from webhook.repository.resourcesets.children import Child, children_of, templates_of
from webhook.repository.resourcesets.input_sets import combine_inputs, providers_of
from webhook.repository.resourcesets.syntax import Unsupported
from webhook.repository.resourcesets.template import TemplateError
from webhook.repository.yaml.places import Manifest

_ACTION = re.compile(r"<<.*>>", re.DOTALL)


class ResourceSetQueue:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._providers: dict[str, Manifest] = {}
        self._seen: set[str] = set()
        self._waiting: list[Manifest] = []
        self._rendered: dict[Manifest, list[str]] = {}

    def add(self, manifest: Manifest) -> None:
        rendering = spec_of(manifest.kind).rendering
        if rendering.gives_inputs:
            self._providers[manifest.ref] = manifest
        elif rendering.has_templates and manifest.ref not in self._seen:
            self._seen.add(manifest.ref)
            self._waiting.append(manifest)

    def render_ready(self, *, last: bool) -> Iterator[tuple[Manifest, list[Child]]]:
        """A selector can match providers that are yet to come, so it waits until nothing else is left."""
        for resource_set in list(self._waiting):
            selects = not all(
                text(item, "name") for item in entries(resource_set.object, "spec", "inputsFrom")
            )
            if selects and not last:
                continue
            try:
                providers = providers_of(resource_set, self._providers.values())
            except Unsupported:
                continue
            self._waiting.remove(resource_set)
            try:
                children = children_of(resource_set, combine_inputs(resource_set, providers))
            except Unsupported as reason:
                self._leave_unchecked(resource_set, f"it uses {reason}")
            except RecursionError:
                self._leave_unchecked(resource_set, "its values nest too deeply")
            except TemplateError as error:
                message = (
                    f"{resource_set.kind} {resource_set.ref}: {error}. Correct the template or the input."
                )
                place = resource_set.place("spec")
                self._cluster.faults.append(Fault(FileRule.BUILD_FAILED, message, place, resource_set.ref))
            else:
                self._rendered[resource_set] = [provider.ref for provider in providers]
                yield resource_set, children
                if selects:
                    return

    def finish(self) -> None:
        for resource_set in (*self._waiting, *self._rendered):
            try:
                providers = providers_of(resource_set, self._providers.values())
            except Unsupported as reason:
                self._leave_unchecked(resource_set, f"it uses {reason}")
                continue
            if [provider.ref for provider in providers] != self._rendered.get(resource_set):
                self._leave_unchecked(
                    resource_set, "it selects providers that come from other sets' selectors"
                )

    def _leave_unchecked(self, resource_set: Manifest, reason: str) -> None:
        contents = [template.content for template in templates_of(resource_set.object)]
        named = kinds_named(json.dumps(contents))
        kinds, refs = kinds_made_by(named), []
        if kinds and not any(isinstance(content, str) for content in contents):
            written = (ref_of(item) for item in contents if isinstance(item, dict) and kind_of(item) in kinds)
            refs = [_ACTION.sub("${}", ref) for ref in written]
        message = f"{resource_set.kind} {resource_set.ref} is not rendered: {reason}"
        self._cluster.gaps.append(
            Unchecked(
                Reason.GENERATED, message, resource_set.place(), bool(named), kinds=kinds, refs=tuple(refs)
            )
        )


def render_loose_sets(cluster: Cluster, rendered: Container[Manifest]) -> None:
    """Add what the ResourceSets among loose files apply. `rendered` came from builds, which did that."""
    queue = ResourceSetQueue(cluster)
    for manifest in cluster.manifests.values():
        if manifest not in rendered or spec_of(manifest.kind).rendering.gives_inputs:
            queue.add(manifest)
    while ready := list(queue.render_ready(last=True)):
        for resource_set, children in ready:
            for step, child in children:
                if kind_of(child.object):
                    cluster.add(child)
                cluster.inventory[
                    applied_object(Target(resource_set.kind.name, resource_set.ref), child, step)
                ] = child
                queue.add(child)
    queue.finish()
