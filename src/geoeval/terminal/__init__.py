"""Printing to a terminal, and its progress bars."""
