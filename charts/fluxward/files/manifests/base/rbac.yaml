apiVersion: v1
kind: ServiceAccount
metadata:
  name: fluxward
  namespace: fluxward-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fluxward
rules:
  # The graph: list and watch feed it, and get confirms a path before a denial. The waker patches
  # the requestedAt annotation, and resetAt on a HelmRelease that has stalled.
  - apiGroups: [kustomize.toolkit.fluxcd.io]
    resources: [kustomizations]
    verbs: [get, list, watch, patch]
  - apiGroups: [helm.toolkit.fluxcd.io]
    resources: [helmreleases]
    verbs: [get, list, watch, patch]
  # A deferred prune is taken out of its owner's inventory, and put back for Flux to delete. A renamed
  # HelmRelease forgets its release, so that deleting it uninstalls nothing.
  - apiGroups: [kustomize.toolkit.fluxcd.io]
    resources: [kustomizations/status]
    verbs: [patch]
  - apiGroups: [helm.toolkit.fluxcd.io]
    resources: [helmreleases/status]
    verbs: [patch]
  # The waker compares a source's revision with what a dependency has applied, and sees a missing one arrive.
  # An Event needs its object's uid.
  - apiGroups: [source.toolkit.fluxcd.io]
    resources: [buckets, externalartifacts, gitrepositories, helmcharts, helmrepositories, ocirepositories]
    verbs: [get, list, watch]
  # The tenant rules' audit and Events. These are read only while the policy turns such a rule on.
  - apiGroups: [notification.toolkit.fluxcd.io]
    resources: [alerts, receivers]
    verbs: [get, list, watch]
  - apiGroups: [image.toolkit.fluxcd.io]
    resources: [imagepolicies, imagerepositories, imageupdateautomations]
    verbs: [get, list, watch]
  - apiGroups: [source.extensions.fluxcd.io]
    resources: [artifactgenerators]
    verbs: [get, list, watch]
  # A HelmChart that waits for its repository is woken too: waking its HelmRelease would do nothing.
  - apiGroups: [source.toolkit.fluxcd.io]
    resources: [helmcharts]
    verbs: [patch]
  # The waker sees a valuesFrom or substituteFrom ConfigMap arrive. It asks for metadata only, but RBAC
  # cannot say so. The same right on Secrets is the opt-in component watch-secrets.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [list, watch]
  # The waker sees a missing namespace arrive. It asks for metadata only.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [list, watch]
  # Whether the sender of a review is a tenant's pod, by metadata only, and kustomize-controller's flags.
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
  # The waker asks whether a service account has gained the right that it lacked. This stores nothing.
  - apiGroups: [authorization.k8s.io]
    resources: [subjectaccessreviews]
    verbs: [create]
  # Whether Flux is installed, and new enough for readyExpr. The waker sees any missing CRD arrive.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [list, watch]
  # The policy in force, and the audit's report.
  - apiGroups: [fluxward.io]
    resources: [fluxwardpolicies]
    verbs: [get, list, watch]
  - apiGroups: [fluxward.io]
    resources: [fluxwardpolicies/status]
    resourceNames: [default]
    verbs: [patch]
  # A wait or a deadlock can run through a ResourceSet. An Event on one needs its uid. An empty patch gives
  # one its guards when the policy gains a window. One that failed on our outage or denial is woken.
  - apiGroups: [fluxcd.controlplane.io]
    resources: [resourcesets]
    verbs: [get, list, watch, patch]
  # Giving labelled providers their window, after their first export and when it is edited.
  - apiGroups: [fluxcd.controlplane.io]
    resources: [resourcesetinputproviders]
    verbs: [get, list, watch, patch]
  # The last-resync and stored-write metrics, the audit, and the uid for an Event.
  - apiGroups: [grafana.integreatly.org]
    resources: # generated: the resyncing kinds
      - grafanaalertrulegroups
      - grafanacontactpoints
      - grafanadashboards
      - grafanadatasources
      - grafanafolders
      - grafanalibrarypanels
      - grafanamanifests
      - grafanamutetimings
      - grafananotificationpolicies
      - grafananotificationtemplates
      - grafanaserviceaccounts
    verbs: [get, list, watch]
  # An empty patch updates our values on a dashboard that Helm applied.
  - apiGroups: [grafana.integreatly.org]
    resources: [grafanadashboards]
    verbs: [patch]
  # Warnings and audit findings, on the objects that they are about.
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  # Setting the CA bundle and arming the hooks, on our own two configurations only.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [fluxward]
    verbs: [get, list, watch, patch]
  # Dropping status writes inside the API server. Whoever may write a mutating policy can change any write
  # in the cluster, as the right above already allows. Without this rule, the webhook drops them.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingadmissionpolicies, mutatingadmissionpolicybindings]
    resourceNames: [fluxward-status, fluxward-status-whole, fluxward-status-owners]
    verbs: [get, create, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: fluxward
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: fluxward}
subjects:
  - {kind: ServiceAccount, name: fluxward, namespace: fluxward-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: fluxward
  namespace: fluxward-system
rules:
  # The ledger, the certificate and the lease are made on first start. RBAC cannot limit create by name.
  - apiGroups: [""]
    resources: [configmaps, secrets]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  # The ledger of admitted edges.
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [fluxward-ledger]
    verbs: [get, list, watch, update]
  # The CA and the serving certificate.
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [fluxward-tls]
    verbs: [get, list, watch, update]
  # The IP family over which the API server sends reviews.
  - apiGroups: [""]
    resources: [services]
    resourceNames: [fluxward]
    verbs: [get]
  # Leader election.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [fluxward-leader]
    verbs: [get, list, watch, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: fluxward
  namespace: fluxward-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: fluxward}
subjects:
  - {kind: ServiceAccount, name: fluxward, namespace: fluxward-system}
