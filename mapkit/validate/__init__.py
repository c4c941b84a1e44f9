"""Checks of maps, recipes and errata."""
