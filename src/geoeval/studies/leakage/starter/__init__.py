"""The run file and prompts that `geoeval init leakage` writes."""
