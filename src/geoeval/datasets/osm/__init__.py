"""Resolving OpenStreetMap ids, such as "R165471", to boxes and points."""
