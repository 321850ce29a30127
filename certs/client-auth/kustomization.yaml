# Accept reviews only from a client with a certificate of the CA in the ConfigMap fluxward-client-ca.
# Set up the API server to present one first, as docs/install.md shows. This goes with any other choice.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {kind: Deployment, name: fluxward}
    patch: |
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --client-ca=/etc/fluxward/client-ca/ca.crt}
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: fluxward
        namespace: fluxward-system
      spec:
        template:
          spec:
            containers:
              - name: fluxward
                volumeMounts:
                  - {name: client-ca, mountPath: /etc/fluxward/client-ca, readOnly: true}
            volumes:
              - name: client-ca
                configMap: {name: fluxward-client-ca}
