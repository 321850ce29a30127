"""Kubernetes' own formats: objects as JSON, selectors, reviews and durations."""
