"""The three detectors: `paper`, and `strict` and `broad`, which read each name in its sentence."""

DETECTORS = ("paper", "strict", "broad")
