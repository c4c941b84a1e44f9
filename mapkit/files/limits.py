"""Limits on input, well above what real maps need. docs/files.md lists them."""

MAX_MAP_BYTES = 256 * 2**20
MAX_YAML_BYTES = 16 * 2**20
MAX_YAML_VALUES = 1_000_000  # counted with every alias expanded
MAX_NESTING = 64
MAX_HEXES = 2_000_000
MAX_RUN_HEXES = 10_000

TOO_DEEP = f"values are nested over the limit of {MAX_NESTING} levels"
