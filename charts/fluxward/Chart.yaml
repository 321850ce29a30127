apiVersion: v2
name: fluxward
description: An admission webhook that makes Flux CD and grafana-operator safer, faster and quieter
type: application
version: 0.3.0
appVersion: 0.3.0
# The hooks' matchConditions are on by default from 1.28. Without them a hook that fails closed would be
# called for every write.
kubeVersion: ">=1.28.0-0"
