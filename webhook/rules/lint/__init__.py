"""Rules that belong to no other feature. To add one, write its file: the registry finds it."""
