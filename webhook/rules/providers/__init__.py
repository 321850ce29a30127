"""Windows for Flux Operator's providers."""
