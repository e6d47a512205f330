"""The files that `geoeval init geocoding` writes."""
