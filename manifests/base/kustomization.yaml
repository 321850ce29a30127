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
