# Wake an object when the Deployments, StatefulSets, DaemonSets and Jobs that failed its health check are ready.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {kind: Deployment, name: fluxward}
    patch: |
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --read-workloads}
  # fluxward reads only those that a failed health check names, but this rule can read any, with its environment.
  - target: {kind: ClusterRole, name: fluxward}
    patch: |
      - op: add
        path: /rules/-
        value: {apiGroups: [apps], resources: [daemonsets, deployments, statefulsets], verbs: [get]}
      - {op: add, path: /rules/-, value: {apiGroups: [batch], resources: [jobs], verbs: [get]}}
