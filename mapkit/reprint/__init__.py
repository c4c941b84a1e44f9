"""Painting errata into the scan, with art taken from other places of the same scan."""
