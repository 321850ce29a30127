"""What an applier needs in order to delete its objects: its account, that one's rights, its kubeConfig.

With no account, Flux's finalizers delete nothing and let the applier go. With no rights they fail for ever.
"""

from collections.abc import Iterator
from functools import cached_property

from webhook.kinds import APPLIER_KINDS, reconciler_of
from webhook.kinds.helmrelease import HELM_RELEASE
from webhook.model.kube.raw import entries, labels_of, namespace_of, text
from webhook.repository.plan.content import whole_object
from webhook.repository.plan.state import ClusterState, ObjectKey, Placed

_RBAC = "rbac.authorization.k8s.io"


class Accounts:
    def __init__(self, state: ClusterState) -> None:
        self._state = state

    def needed_by(self, applier: Placed) -> Iterator[ObjectKey]:
        """The account comes first. They need not be in the files."""
        manifest, namespace = applier.manifest, namespace_of(applier.key.ref)
        if manifest.kind not in APPLIER_KINDS or applier.key.remote:
            return
        secret = text(manifest.object, "spec", "kubeConfig", "secretRef", "name")
        name = text(manifest.object, "spec", "serviceAccountName") or self._default_account(applier)
        # kustomize-controller looks for the account here even if it acts on another cluster.
        if name and not (secret and manifest.kind == HELM_RELEASE):
            yield ObjectKey("", "", "ServiceAccount", f"{namespace}/{name}")
        if secret:
            yield ObjectKey("", "", "Secret", f"{namespace}/{secret}")
        elif name:
            yield from self._rights.get(f"{namespace}/{name}", ())
        if name or secret:
            yield ObjectKey("", "", "Namespace", f"/{namespace}")

    def _default_account(self, applier: Placed) -> str:
        program, labels = reconciler_of(applier.manifest.kind).name, labels_of(applier.manifest.object)
        controllers = self._state.cluster.flux.controllers.values()
        return next((it.account for it in controllers if it.program == program and it.serves(labels)), "")

    @cached_property
    def _rights(self) -> dict[str, list[ObjectKey]]:
        """The bindings of each account, and their roles."""
        found: dict[str, list[ObjectKey]] = {}
        for key, (item, *_) in self._state.objects.items():
            if key[:2] != ("", _RBAC) or not key.kind.endswith("Binding"):
                continue
            binding, home = whole_object(item), namespace_of(key.ref)
            kind, name = text(binding, "roleRef", "kind"), text(binding, "roleRef", "name")
            role = ObjectKey("", _RBAC, kind, f"{home if kind == 'Role' else ''}/{name}")
            for subject in entries(binding, "subjects"):
                if subject.get("kind") == "ServiceAccount":
                    account = f"{text(subject, 'namespace') or home}/{text(subject, 'name')}"
                    found.setdefault(account, []).extend((key, role))
        return found
