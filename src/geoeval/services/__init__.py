"""The outside services: how to ask each one, how to read its replies, and its keys."""
