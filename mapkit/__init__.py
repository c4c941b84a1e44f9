"""Turn the scan of a hex wargame map into validated JSON, and apply its errata."""
