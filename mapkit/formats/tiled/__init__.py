"""Maps of the Tiled editor, as TMX and as JSON. Both are handled in the shape of the JSON."""
