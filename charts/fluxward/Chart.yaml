apiVersion: v2
name: fluxward
description: An admission webhook that makes Flux CD and grafana-operator safer, faster and quieter
type: application
version: 0.3.0
appVersion: 0.3.0
# The hooks' matchConditions use CEL's optional syntax, which a new expression may have from 1.29.
kubeVersion: ">=1.29.0-0"
