"""Delivery windows."""
