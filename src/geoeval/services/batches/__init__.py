"""The providers' batch APIs."""

from geoeval.services.batches.base import BatchApi

BATCH_APIS: dict[str, type[BatchApi]] = {}
"""By the provider's name in run files."""
