"""CSV of hexes and hexsides, as spreadsheets save it and people type it."""
