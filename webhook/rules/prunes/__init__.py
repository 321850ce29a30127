"""Which of Flux's prunes wait, for what, and in which order they then go."""
