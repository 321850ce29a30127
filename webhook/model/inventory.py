"""What the Kustomizations and ResourceSets of a repository would apply, as far as rendering shows."""

from typing import NamedTuple

from webhook.model.objects import Target


class ApiKind(NamedTuple):
    """Any kind, also one that fluxward knows nothing else about."""

    group: str
    name: str


class AppliedObject(NamedTuple):
    """One object, and the Kustomization or ResourceSet that applies it."""

    owner: Target
    group: str
    kind: str
    ref: str
    """`/name` for an object with no namespace. It may hold an unresolved `${variable}`."""
    step: int = 0
    """The index of its step in a ResourceSet that has steps."""
    defines: ApiKind | None = None
    """The kind that a CustomResourceDefinition adds."""
    prunable: bool = True
    """False if a label or an annotation keeps its owner from deleting it."""
    overwrites: bool = True
    """False if a label or an annotation makes its owner leave an existing object as it is."""

    @property
    def target(self) -> Target:
        return Target(self.kind, self.ref)

    @property
    def group_kind(self) -> ApiKind:
        return ApiKind(self.group, self.kind)

    @property
    def identity(self) -> tuple[str, str, str]:
        """Equal for one object, whoever applies it."""
        return self.group, self.kind, self.ref
