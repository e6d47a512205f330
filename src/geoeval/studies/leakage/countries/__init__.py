"""The countries, and tables of figures about them."""
