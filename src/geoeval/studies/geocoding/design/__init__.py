"""From the settings to what a run asks."""
