"""Stored replies, judged again: for reuse, for `rescore`, and in the light of later ones."""
