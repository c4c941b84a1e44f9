"""VASSAL modules: a board with a hex grid becomes a recipe."""
