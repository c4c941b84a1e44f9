"""Maps, recipes and errata, and the checks that make them well formed."""
