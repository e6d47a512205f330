"""Reading boxes, points and lists of places from a model's words."""
