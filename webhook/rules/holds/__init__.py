"""Holding Kustomizations and HelmReleases outside their windows and during freezes."""
