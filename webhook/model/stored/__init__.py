"""What fluxward stores in a cluster. Each format must open in every later release."""
