# This adds nothing: fluxward uses MutatingAdmissionPolicy by itself wherever the cluster serves it.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: []
