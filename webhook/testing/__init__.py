"""Released helpers for tests and benchmarks. The product itself never imports them."""
