"""Celery workers: they make the calls and judge the replies."""
