"""Helpers for tests and benchmarks. The product itself never imports them."""
