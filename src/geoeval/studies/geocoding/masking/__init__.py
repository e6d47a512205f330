"""Hiding the target's name in a description."""
