"""Peak memory of `mapkit reprint` on a drawn scan, against the decoded image and against reading that scan.

python benchmarks/reprint_memory.py [MEGAPIXELS]
"""

import json
import sys
import tempfile
from multiprocessing import get_context
from pathlib import Path

from large_scan import write_scan
from timing import MAPKIT, measure

CHANGED_HEXES = 8


def main() -> None:
    megapixels = int(sys.argv[1]) if sys.argv[1:] else 60
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        with get_context("spawn").Pool(1) as pool:  # or the drawing's memory would be counted as the command's
            pool.apply(write_scan, (folder, 76, 50, megapixels))
        recipe = folder / "scan.yaml"
        reading = measure(*MAPKIT, "build", recipe, repeats=1).megabytes
        hexes = json.loads((folder / "scan.map.json").read_text(encoding="utf-8"))["hexes"]
        clear = [name for name, record in hexes.items() if record["terrain"] == "clear"]
        change = {
            "at": clear[:: len(clear) // CHANGED_HEXES],
            "set": {"terrain": "forest"},
            "add": {"features": "city"},
        }
        errata = {"format": "mapkit-errata", "version": 1, "id": "fixes", "map": "scan"}
        (folder / "errata.yaml").write_text(json.dumps(errata | {"items": [{"id": "woods", "changes": [change]}]}))
        recipe.write_text(json.dumps(json.loads(recipe.read_text()) | {"errata": ["errata.yaml"]}))
        call = ["reprint", recipe, "-o", folder / "out.png", "--stickers", folder / "out.pdf"]
        painting = measure(*MAPKIT, *call, repeats=1).megabytes
    decoded = megapixels * 1e6 * 3 / 2**20
    print(f"decoded image {decoded:.0f} MB, reading {reading:.0f} MB, reprint {painting:.0f} MB")
    print(f"reprint / (2 x decoded + reading) = {painting / (2 * decoded + reading):.2f}; the target is under 1")


if __name__ == "__main__":
    main()
