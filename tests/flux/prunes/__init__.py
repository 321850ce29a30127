"""Deferred prunes, with real Flux."""
