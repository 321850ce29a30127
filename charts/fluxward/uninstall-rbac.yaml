# The account of the Job in templates/uninstall.yaml, which runs `fluxward uninstall --pre-delete`.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: fluxward-uninstall
  namespace: fluxward-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fluxward-uninstall
rules:
  # Releasing holds, and taking back what was injected.
  - apiGroups: [kustomize.toolkit.fluxcd.io]
    resources: [kustomizations]
    verbs: [get, list, patch]
  - apiGroups: [helm.toolkit.fluxcd.io]
    resources: [helmreleases]
    verbs: [get, list, patch]
  - apiGroups: [source.toolkit.fluxcd.io]
    resources: [helmcharts]
    verbs: [get, list, patch]
  - apiGroups: [fluxcd.controlplane.io]
    resources: [resourcesets, resourcesetinputproviders]
    verbs: [get, list, patch]
  - apiGroups: [grafana.integreatly.org]
    resources: [grafanadashboards]
    verbs: [get, list, patch]
  # Putting a deferred prune back in its owner's inventory, and sparing what another owner has adopted.
  - apiGroups: [kustomize.toolkit.fluxcd.io]
    resources: [kustomizations/status]
    verbs: [patch]
  - apiGroups: [helm.toolkit.fluxcd.io]
    resources: [helmreleases/status]
    verbs: [patch]
  # The hook that guards a hold lets only such a writer release it.
  - apiGroups: [fluxward.io]
    resources: [fluxwardpolicies]
    resourceNames: [default]
    verbs: [bypass]
  # Stopping fluxward, so that nothing is held or injected again.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [fluxward]
    verbs: [get, patch, delete]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingadmissionpolicies, mutatingadmissionpolicybindings]
    resourceNames: [fluxward-status, fluxward-status-whole, fluxward-status-owners]
    verbs: [delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterrolebindings]
    resourceNames: [fluxward]
    verbs: [delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: fluxward-uninstall
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: fluxward-uninstall}
subjects:
  - {kind: ServiceAccount, name: fluxward-uninstall, namespace: fluxward-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: fluxward-uninstall
  namespace: fluxward-system
rules:
  - apiGroups: [apps]
    resources: [deployments]
    resourceNames: [fluxward]
    verbs: [delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [rolebindings]
    resourceNames: [fluxward]
    verbs: [delete]
  # The replicas made these, so Helm would leave them behind.
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [fluxward-tls]
    verbs: [delete]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [fluxward-ledger]
    verbs: [delete]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [fluxward-leader]
    verbs: [delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: fluxward-uninstall
  namespace: fluxward-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: fluxward-uninstall}
subjects:
  - {kind: ServiceAccount, name: fluxward-uninstall, namespace: fluxward-system}
