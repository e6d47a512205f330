"""Moves results from the Redis stream into SQL, and serves metrics."""
