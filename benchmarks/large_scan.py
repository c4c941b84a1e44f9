"""Memory and time of `mapkit digitize` on drawn scans of 12 and 120 megapixels.

python benchmarks/large_scan.py
"""

import json
import math
import os
import sys
import tempfile
from multiprocessing import get_context
from pathlib import Path

from timing import MAPKIT, measure

DRAWN_SPACING = 50  # the drawing is then enlarged to the scan's size
EXAMPLES = 5
MAX_MEGABYTES, MAX_TIME = 1500, 12
SCANS = {  # columns, rows, megapixels
    "small": (38, 25, 12),
    "finer": (38, 25, 120),
    "wider": (120, 79, 120),
}


def write_scan(folder: Path, columns: int, rows: int, megapixels: int) -> None:
    """A JPEG, and a recipe with examples of all four layers."""
    sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
    from support.drawn import draw_map

    drawn = draw_map(columns, rows, spacing=DRAWN_SPACING, numbers=True)
    zoom = math.sqrt(megapixels * 1e6 / math.prod(drawn.image.size))
    drawn.image.resize([round(length * zoom) for length in drawn.image.size]).save(folder / "scan.jpg", quality=90)

    def clicks(places):
        spread = sorted(places)[:: max(1, len(places) // EXAMPLES)][:EXAMPLES]
        return [[round(value * zoom) for value in drawn.middle(place)] for place in spread]

    def with_none(name, places, every):
        return {name: clicks(places), "none": clicks(set(every) - places)}

    kinds = sorted(set(drawn.terrain.values()))
    examples = {
        "terrain": {kind: clicks([at for at, terrain in drawn.terrain.items() if terrain == kind]) for kind in kinds},
        "features": with_none("city", drawn.cities, drawn.centers),
        "barriers": with_none("river", drawn.rivers, drawn.hexsides),
        "routes": with_none("road", drawn.roads, drawn.hexsides),
    }
    (folder / "scan.yaml").write_text(json.dumps({"id": "scan", "image": "scan.jpg", "examples": examples}))


def children_cpu() -> float:
    """Other work on the machine disturbs this less than it does the clock."""
    times = os.times()
    return times.children_user + times.children_system


def main() -> None:
    print(
        f"{'':8}{'megapixels':>12}{'hexes':>8}{'found':>8}{'peak MB':>10}{'seconds':>10}{'ratio':>8}{'CPU ratio':>12}"
    )
    seconds, cpu = [], []
    for name, (columns, rows, megapixels) in SCANS.items():
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            # In a process of its own, or the drawing's memory would be counted as the command's.
            with get_context("spawn").Pool(1) as pool:
                pool.apply(write_scan, (folder, columns, rows, megapixels))
            before = children_cpu()
            cost = measure(*MAPKIT, "digitize", folder / "scan.yaml", "-o", folder / "map.json", repeats=1)
            cpu.append(children_cpu() - before)
            found = len(json.loads((folder / "map.json").read_text(encoding="utf-8"))["hexes"])
        seconds.append(cost.seconds)
        figures = f"{cost.megabytes:10.0f}{cost.seconds:10.1f}{cost.seconds / seconds[0]:8.1f}{cpu[-1] / cpu[0]:12.1f}"
        print(f"{name:8}{megapixels:12}{columns * rows:8}{found:8}{figures}", flush=True)
    print(f"targets: under {MAX_MEGABYTES} MB, and a time ratio of at most {MAX_TIME}")


if __name__ == "__main__":
    main()
