"""The plan: what Flux will do to a cluster when a change is merged."""
