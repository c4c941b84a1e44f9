"""From errata in prose to a first errata file."""
