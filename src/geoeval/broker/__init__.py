"""All Redis: tickets, limits, streams and the Celery settings."""
