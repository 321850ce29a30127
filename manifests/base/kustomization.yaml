apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - crd.yaml
  - rbac.yaml
  - deployment.yaml
  - service.yaml
  - disruption-budget.yaml
  - network-policy.yaml
  - flow-schema.yaml
  - webhooks.yaml
labels:
  - pairs:
      app.kubernetes.io/name: fluxward
patches:
  # Pruning fluxward would leave each held object suspended. `fluxward uninstall` removes it instead.
  # What a component adds has no such mark, so Flux prunes a component that you switch off.
  - target: {name: .*}
    patch: |
      kind: Any
      metadata:
        name: any
        annotations:
          kustomize.toolkit.fluxcd.io/prune: disabled
          fluxcd.controlplane.io/prune: disabled
