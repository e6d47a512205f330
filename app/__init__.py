"""Measure how language models handle geography."""
