"""Making, storing and reloading certificates."""
