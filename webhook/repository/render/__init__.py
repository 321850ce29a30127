"""Rendering a cluster's files as Flux would."""
