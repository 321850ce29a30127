"""Taking what each Kustomization and ResourceSet applies into one cluster."""

from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import cached_property

from webhook.kinds import kind_of
from webhook.kinds.kustomization import KUSTOMIZATION
from webhook.model.findings import quote
from webhook.model.kube.raw import Json, dig, mapping, name_of, ref_of
from webhook.model.objects import Target
from webhook.repository.contents import Cluster, Delivery, Fault, FileRule, Reason, Skip, Unchecked
from webhook.repository.render.builds import Build, Rendered, spec_in_build
from webhook.repository.render.checkout import clean
from webhook.repository.render.output import Built, any_kind_of, owner_labels, with_marks
from webhook.repository.render.postbuild import VariableStore
from webhook.repository.render.variables import Variables, unresolved_in
from webhook.repository.yaml.places import Manifest, Place

_MOST_NAMED = 5
_ESCAPE_IT = "If it is not meant for Flux, write $${ for ${"


@dataclass(eq=False)
class BuildJob:
    """A Kustomization whose folder is being built."""

    applier: Manifest
    folder: str
    future: Future[Build]
    level: int
    partial_source: bool = False
    assumed: bool = False
    """No file holds this Kustomization as it is in the cluster, so it may have more variables."""

    @property
    def objects(self) -> list[Built]:
        return self.future.result().objects

    @cached_property
    def has_variables(self) -> bool:
        return any(built.has_variables for built in self.objects)

    @property
    def owner(self) -> Target:
        return Target(self.applier.kind.name, self.applier.ref)

    def manifest(self, built: Built, obj: Json) -> Manifest:
        build, kind, name = self.future.result(), any_kind_of(obj), name_of(ref_of(built.object))
        file = build.file_of(clean(self.folder, built.origin), kind.name, name) or self.applier.file
        editors = (*build.editors, self.applier.file, *self.applier.editors)
        return Manifest(kind, obj, file, built_name=name, editors=editors)


class Collector:
    def __init__(self, cluster: Cluster, store: VariableStore, skipped: dict[str, Skip]) -> None:
        self._cluster, self._store, self._skipped = cluster, store, skipped

    def collect(self, job: BuildJob) -> list[Manifest]:
        """Record what went wrong in a build, and give the objects that it applies to this cluster."""
        build, cluster, applier = job.future.result(), self._cluster, job.applier
        is_remote = bool(mapping(applier.object, "spec", "kubeConfig"))
        cluster.gaps += (
            item._replace(hides=item.hides and not is_remote, applier=applier.ref) for item in build.gaps
        )
        (cluster.remote_files if is_remote else cluster.files).update(build.paths)
        self._skipped |= build.skipped
        known_faults = len(cluster.faults)
        for fault in build.faults:
            self.fail(fault._replace(ref="" if job.assumed else applier.ref), partial=job.partial_source)
        if build.complete and (cluster.whole or job.level):
            cluster.rendered.add(applier.ref)
        for content in (*(built.text for built in job.objects), *(item.address for item in build.gaps)):
            cluster.flux.learn("" if is_remote else content)
        manifests = list(self._substitute(job))
        if failed := any(fault.hides for fault in cluster.faults[known_faults:]):
            cluster.failed_files |= build.paths
        unseen = sum(item.hides for item in build.gaps)
        broken = failed or bool(build.faults)
        cluster.deliveries[job.owner] = Delivery(applier, manifests, job.assumed, broken, unseen)
        if is_remote and any(kind_of(manifest.object) for manifest in manifests):
            cluster.gaps.append(in_other_cluster(applier))
        return [] if is_remote else manifests

    def fail(self, fault: Fault, *, partial: bool = False) -> None:
        """A fault's `ref` is the Kustomization whose build it fails."""
        applier = self._cluster.manifests.get((KUSTOMIZATION, fault.ref))
        if applier and dig(applier.object, "spec", "suspend") is True:
            message = (
                f"{fault.message.removesuffix('.')}. Flux will fail on this once {fault.ref} is resumed."
            )
            fault = fault._replace(message=message, suspended=True)
        if partial and fault.rule is FileRule.BUILD_FAILED:
            message = f"its source includes other repositories: {fault.message}"
            self._cluster.gaps.append(Unchecked(Reason.OTHER_SOURCE, message, fault.place))
        else:
            self._cluster.faults.append(fault)

    def _substitute(self, job: BuildJob) -> Iterator[Manifest]:
        applier, variables = job.applier, self._variables(job)
        common = mapping(applier.object, "spec", "commonMetadata")
        labels = mapping(common, "labels") | owner_labels(job.owner)
        if not all(built.opts_out for built in job.objects):
            self._check_names(applier)
        build = job.future.result()
        for position, built in enumerate(job.objects):
            obj, expansion = built.substituted(variables)
            manifest = job.manifest(
                built, with_marks(obj or built.object, labels, mapping(common, "annotations"))
            )
            manifest.rendered = Rendered(build, position, variables)
            manifest.final = variables is None and not built.opts_out
            name = f"{manifest.kind} {manifest.ref.removeprefix('/')}"
            if variables and variables.certain and expansion.malformed:
                # The text is never quoted, since it may be a Secret's or part of Helm values.
                message = f"{name}: postBuild of {applier.ref} cannot read the ${{...}} here. {_ESCAPE_IT}."
                place = _place_of(expansion.malformed, manifest)
                self.fail(Fault(FileRule.BUILD_FAILED, message, place, applier.ref, hides=False))
            if expansion.unset:
                self._unset(name, expansion.unset, manifest, applier)
            if obj is None:
                message = (
                    f"postBuild of {applier.ref} makes {name} invalid YAML. Put the variables in quotes."
                )
                self.fail(Fault(FileRule.BUILD_FAILED, message, manifest.place(), applier.ref))
            else:
                yield manifest

    def _variables(self, job: BuildJob) -> Variables | None:
        """None only where it is sure that Flux substitutes nothing."""
        cluster, applier = self._cluster, job.applier
        variables = self._store.variables(applier.object)
        if job.assumed or cluster.flux.injects_variables or not (cluster.whole or cluster.topmost):
            # What applies or mutates this Kustomization is not in view, and may add more variables.
            unknown = Variables(self._store.given, complete=False, certain=False)
            return replace(variables, closed=False) if variables else unknown
        if variables is None:
            return None
        # A variable that is left in the Kustomization's own patches is for its parent to fill in.
        inherited = dict.fromkeys(
            () if applier.final else unresolved_in(spec_in_build(applier.object["spec"]))
        )
        return replace(
            variables, values={**inherited, **variables.values}, unset_is_empty=not cluster.flux.strict
        )

    def _check_names(self, applier: Manifest) -> None:
        for name, holder, field in self._store.invalid_names(applier.object):
            message = (
                f"{applier.kind} {applier.ref}: Flux refuses the variable name {quote(name)}"
                f"{f' in {holder}' if holder else ''}. Use only letters, digits and _, with no digit first."
            )
            self.fail(Fault(FileRule.BUILD_FAILED, message, applier.place(*field), applier.ref, hides=False))

    def _unset(self, name: str, unset: tuple[str, ...], manifest: Manifest, applier: Manifest) -> None:
        listed = ", ".join(unset[:_MOST_NAMED]) + (" and more" if len(unset) > _MOST_NAMED else "")
        message = (
            f"{name} uses {listed}, which postBuild of {applier.ref} does not set. Flux 2.9 fails the build, "
            f"and older ones put in nothing. Set it, or give it a default. {_ESCAPE_IT}."
        )
        place = _place_of(f"${{{unset[0]}", manifest)
        self.fail(Fault(FileRule.UNSET_VARIABLE, message, place, applier.ref, hides=False))


def in_other_cluster(applier: Manifest) -> Unchecked:
    message = f"{applier.kind} {applier.ref} applies its objects to another cluster"
    return Unchecked(Reason.OTHER_CLUSTER, message, applier.place("spec", "kubeConfig"), hides=False)


def _place_of(expression: str, manifest: Manifest) -> Place:
    """kustomize may have folded or quoted the text, so shorter and shorter starts of it are looked for."""
    for length in (len(expression), 12, 6, 3):
        if place := manifest.place_of_expression(expression[:length]):
            return place
    return manifest.place()
