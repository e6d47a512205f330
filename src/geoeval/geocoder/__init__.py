"""`geoeval geocode`: boxes for a user's own texts."""
