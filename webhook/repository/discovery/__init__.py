"""Finding the clusters in a repository, and the sources that stand for it."""
