"""The change language."""
