"""Holds under real Flux: what its controllers and its commands do to a suspended object, and our remedies.

This folder is a package so that its files share one sandbox, which stops after the last of them.
"""
