"""Raced writes and faults. This folder is a package so that its sandbox stops after its last test."""
