"""Comparing the files with a Git revision: what a change adds, removes and breaks."""
