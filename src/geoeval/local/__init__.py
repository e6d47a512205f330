"""What `geoeval run` starts on one machine: Redis, child processes and local models."""
