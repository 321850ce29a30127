"""fluxward: an admission webhook for Flux CD and grafana-operator."""

from webhook import compat

__version__ = "0.2.0"

compat.install()
