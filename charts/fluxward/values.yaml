# With these values the chart makes what `kubectl apply -k manifests` makes, less the namespace. It also has
# a Job that releases every hold when the release is uninstalled.

image:
  repository: fluxward
  # Empty means the chart's appVersion. A digest wins over a tag.
  tag: ""
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Warn, audit and count, but deny nothing and change nothing. Implies failOpen.
auditOnly: false
# Let every write pass while no replica answers.
failOpen: false
# Wake an object when the Secret that it waits for appears. Grants list and watch on every Secret.
watchSecrets: false
# Wake an object when the workloads that failed its health check are ready. Grants get on every Deployment,
# StatefulSet, DaemonSet and Job.
readWorkloads: false
# Also drop the no-op status writes of Kustomizations and HelmReleases.
fluxStatus: false

certificates:
  # self-managed, cert-manager or bring-your-own. The last two use the Secret fluxward-serving-cert.
  source: self-managed
  # For cert-manager: an issuer to use instead of a self-signed one, as {kind: ClusterIssuer, name: ours}.
  issuerRef: {}
# Accept only clients with a certificate of the CA in the ConfigMap fluxward-client-ca.
clientAuth: false
# Reviews from pods are refused, except from kube-system. Name any other namespace in which the API server's
# proxy runs.
proxyNamespaces: []

monitoring:
  # A PodMonitor, a PrometheusRule, and a ConfigMap with the dashboard.
  enabled: false
  # More labels for the first two, if your Prometheus selects by label.
  labels: {}

networkPolicy:
  enabled: true

# Run the pods on the nodes' network, where the API server cannot reach pod addresses (EKS with an overlay).
# The namespace must then allow the privileged Pod Security profile, and both ports must be free on the nodes.
hostNetwork: false
ports:
  # Reviews. The firewall of a private GKE cluster opens 10250 to the API server.
  https: 9443
  # Probes and metrics.
  metrics: 8080
# The container's environment variables, such as [{name: NO_PROXY, value: 10.0.0.0/8}].
env: []

replicas: 2
# More flags for `fluxward serve`.
extraArgs: []
podAnnotations: {}
# The next four are merged into the pod of files/manifests/base/deployment.yaml, which has the defaults.
resources: {}
nodeSelector: {}
tolerations: []
priorityClassName: ""
