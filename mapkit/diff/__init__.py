"""Comparing maps by meaning."""
