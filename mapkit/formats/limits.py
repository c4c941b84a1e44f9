"""Limits on other programs' files, well above what real maps need. docs/formats.md lists them."""

MOST_XML_TAGS = 2_000_000
MOST_BUILD_FILE_BYTES = 64 * 2**20
MOST_ARCHIVED_IMAGE_BYTES = 256 * 2**20  # of all the images that one import unpacks
MOST_TILED_CELLS = 16_000_000  # of all layers together, empty cells included
MOST_TILED_TILES = 4_000_000
MOST_TRACED_HEXSIDES = 3_000_000
MOST_CSV_CELLS = 20_000_000
MOST_CSV_ROWS = 2_000_000
LARGEST_NUMBER = 10**9
MOST_LIKE_REMARKS = 20
MOST_LIKE_ERRORS = 1000
