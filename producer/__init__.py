"""Reads run files and data, plans jobs and keeps the workers fed."""
