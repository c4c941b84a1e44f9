"""Limits on other programs' files, well above what real maps need. docs/formats.md lists them."""

MAX_XML_TAGS = 2_000_000
MAX_BUILD_FILE_BYTES = 64 * 2**20
MAX_ARCHIVED_IMAGE_BYTES = 256 * 2**20  # of all the images that one import unpacks
MAX_TILED_CELLS = 16_000_000  # of all layers together, empty cells included
MAX_TILED_TILES = 4_000_000
MAX_TRACED_HEXSIDES = 3_000_000
MAX_CSV_CELLS = 20_000_000
MAX_CSV_ROWS = 2_000_000
MAX_NUMBER = 10**9
MAX_LIKE_REMARKS = 20
MAX_LIKE_ERRORS = 1000
