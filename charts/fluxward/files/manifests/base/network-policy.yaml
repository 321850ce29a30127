apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: fluxward
  namespace: fluxward-system
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: fluxward
  policyTypes: [Ingress, Egress]
  ingress:
    # Reviews. No selector names the API server on every cluster: add a `from` if you know its addresses.
    - ports:
        - {port: 9443, protocol: TCP}
    # Metrics hold the names of Grafana objects, so tenants do not get them. The kubelet's probes always pass.
    - ports:
        - {port: 8080, protocol: TCP}
      from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: monitoring
        - namespaceSelector:
            matchLabels:
              fluxward.io/scrape: "true"
        # The replicas tell each other of dry runs.
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: fluxward
  egress:
    # The API server, on its usual ports, and DNS for clusters that give pods its name and not its address.
    - ports:
        - {port: 443, protocol: TCP}
        - {port: 6443, protocol: TCP}
        - {port: 8443, protocol: TCP}
        - {port: 16443, protocol: TCP}
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
    # The other replicas.
    - to:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: fluxward
