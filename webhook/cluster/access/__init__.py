"""Reaching the cluster that kubectl would reach, as the same user."""
