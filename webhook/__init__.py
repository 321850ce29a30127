"""fluxward: an admission webhook for Flux CD and grafana-operator."""

__version__ = "0.3.0"
