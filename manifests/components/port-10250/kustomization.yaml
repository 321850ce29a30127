# Serve reviews on port 10250, which the firewall of a private GKE cluster opens to the API server.
# Do not combine it with host-network: on the node itself, the kubelet has that port.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {kind: Deployment, name: fluxward}
    patch: |
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --port=10250}
      - {op: replace, path: /spec/template/spec/containers/0/ports/0/containerPort, value: 10250}
  - target: {kind: NetworkPolicy, name: fluxward}
    patch: |
      - {op: replace, path: /spec/ingress/0/ports/0/port, value: 10250}
