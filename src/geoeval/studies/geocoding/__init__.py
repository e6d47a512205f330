"""Geocoding of places that are described but not named."""
