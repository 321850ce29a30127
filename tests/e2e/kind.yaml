# Two workers, so that the replicas are on different nodes from each other and from the API server.
apiVersion: kind.x-k8s.io/v1alpha4
kind: Cluster
nodes:
  - role: control-plane
  - role: worker
  - role: worker
