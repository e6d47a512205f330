"""Metrics, health and bottlenecks, for Prometheus."""
