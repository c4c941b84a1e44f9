"""Hex geometry and numbering."""
