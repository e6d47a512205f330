"""What supplies the points of the places that a description mentions."""
