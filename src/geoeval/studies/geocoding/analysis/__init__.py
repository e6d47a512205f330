"""From stored scores to the figures of a test set. Only what reports imports it."""
