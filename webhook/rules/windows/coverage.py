"""Whether the hooks protect a held object. Without them, deleting it would orphan its workload."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from webhook.model import names
from webhook.model.kube.raw import Json, entries, labels_of, mapping, namespace_of, text
from webhook.model.kube.selectors import selects
from webhook.model.objects import FluxObject, Target, owners_of

_NAME_LABEL = "kubernetes.io/metadata.name"
_HOOKS = (names.HOLD_HOOK, names.HOLD_GUARD_HOOK)


@dataclass
class Coverage:
    hooks: list[Json]
    """Those of the hold hook and the hold guard that are registered."""
    appliers: tuple[Target, ...] = ()
    """What applies fluxward, by the labels on its webhook configurations."""
    namespace_labels: Mapping[str, Json] = field(default_factory=dict)
    """Needed only if `selects_by_label`."""
    fenced: bool = False
    """The fence is registered, so an object need not be suspended to be kept from running."""

    @classmethod
    def of(cls, configurations: Iterable[Json]) -> "Coverage":
        listed = list(configurations)
        hooks = [hook for item in listed for hook in entries(item, "webhooks")]
        return cls(
            [hook for hook in hooks if hook.get("name") in _HOOKS],
            tuple({owner: None for item in listed for owner in owners_of(labels_of(item))}),
            fenced=any(hook.get("name") == names.FENCE_HOOK for hook in hooks),
        )

    @property
    def armed(self) -> bool:
        active = [hook for hook in self.hooks if hook.get("rules") and text(hook, "clientConfig", "caBundle")]
        return len(active) == len(_HOOKS)

    @property
    def selects_by_label(self) -> bool:
        """The shipped selectors need only a namespace's name."""
        selectors = [mapping(hook, "namespaceSelector") for hook in self.hooks]
        keys = {key for selector in selectors for key in mapping(selector, "matchLabels")}
        keys |= {
            text(item, "key") for selector in selectors for item in entries(selector, "matchExpressions")
        }
        return bool(keys - {_NAME_LABEL})

    def skips(self, obj: FluxObject) -> bool:
        namespace = namespace_of(obj.ref)
        labels = {**self.namespace_labels.get(namespace, {}), _NAME_LABEL: namespace}
        return not all(
            selects(mapping(hook, "namespaceSelector"), labels)
            and selects(mapping(hook, "objectSelector"), obj.labels)
            for hook in self.hooks
        )
