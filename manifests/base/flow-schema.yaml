# A write that adds a dependency holds a seat in the API server while it waits for our review, and the review
# waits for our ledger write. By default every service account shares the priority level workload-low, so a
# burst of Flux's writes could take all of its seats and leave none for the requests that they wait for.
# Our patches to Flux's objects stay in workload-low, because they wait for webhooks too.
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata:
  name: fluxward
spec:
  priorityLevelConfiguration: {name: workload-high}
  # Ahead of the built-in schema service-accounts, at 9000.
  matchingPrecedence: 1000
  distinguisherMethod: {type: ByUser}
  rules:
    - subjects:
        - kind: ServiceAccount
          serviceAccount: {name: fluxward, namespace: fluxward-system}
      resourceRules:
        # The ledger, and the leader's lease.
        - apiGroups: ["", coordination.k8s.io]
          resources: [configmaps, leases]
          verbs: ["*"]
          namespaces: [fluxward-system]
        # Who sent a review.
        - apiGroups: [""]
          resources: [pods, services]
          verbs: [get, list]
          namespaces: [fluxward-system]
          clusterScope: true
        # What a review reads.
        - apiGroups: [kustomize.toolkit.fluxcd.io, helm.toolkit.fluxcd.io]
          resources: [kustomizations, helmreleases]
          verbs: [get, list, watch]
          namespaces: ["*"]
          clusterScope: true
