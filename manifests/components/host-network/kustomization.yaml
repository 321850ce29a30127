# For clusters whose API server cannot reach pod addresses, such as EKS with an overlay network.
# Ports 9443 and 8080 must be free on the nodes, and the NetworkPolicy no longer guards them.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: fluxward
        namespace: fluxward-system
      spec:
        # A new pod needs the ports of an old one, unless there is a spare node.
        strategy:
          rollingUpdate: {maxUnavailable: 1, maxSurge: 0}
        template:
          spec:
            hostNetwork: true
            dnsPolicy: ClusterFirstWithHostNet
  # Only the privileged Pod Security profile allows hostNetwork.
  - patch: |
      apiVersion: v1
      kind: Namespace
      metadata:
        name: fluxward-system
        labels:
          pod-security.kubernetes.io/enforce: privileged
          pod-security.kubernetes.io/warn: privileged
