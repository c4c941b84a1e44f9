"""From a prose errata sheet to a first errata file."""
