"""Memory, time and errors of `mapkit digitize` on drawn scans of 12 and 120 megapixels.

python benchmarks/large_scan.py
"""

import json
import math
import os
import sys
import tempfile
from collections import Counter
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
    "widest": (240, 158, 120),
}


def write_scan(folder: Path, columns: int, rows: int, megapixels: int) -> None:
    """A JPEG, a recipe with examples of all four layers, and what is drawn."""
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
    ids = list(drawn.centers)
    anchors = {at: clicks([at])[0] for at in (ids[0], ids[1], ids[rows], ids[rows - 1], ids[-rows], ids[-1])}
    recipe = {"id": "scan", "image": "scan.jpg", "anchors": anchors, "examples": examples}
    (folder / "scan.yaml").write_text(json.dumps(recipe))
    drawn_on = {"city": drawn.cities, "river": drawn.rivers, "road": drawn.roads}
    facts = [*drawn.terrain.items(), *((at, name) for name, places in drawn_on.items() for at in places)]
    (folder / "drawn.json").write_text(json.dumps(facts))


def count_errors(folder: Path) -> Counter[str]:
    """For each class, the places where it is missing or wrongly found."""
    found, drawn = (json.loads((folder / name).read_text(encoding="utf-8")) for name in ("map.json", "drawn.json"))
    facts = {(at, record["terrain"]) for at, record in found["hexes"].items()}
    for at, record in (found["hexes"] | found["hexsides"]).items():
        facts |= {(at, name) for layer in ("features", "barriers", "routes") for name in record.get(layer, [])}
    return Counter(name for _, name in facts ^ {(at, name) for at, name in drawn})


def children_cpu() -> float:
    """Other work on the machine disturbs this less than it does the clock."""
    times = os.times()
    return times.children_user + times.children_system


def main() -> None:
    counts = f"{'':8}{'megapixels':>12}{'hexes':>8}{'found':>8}"
    print(f"{counts}{'peak MB':>10}{'seconds':>10}{'ratio':>8}{'CPU ratio':>12}  errors")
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
            errors = count_errors(folder)
        seconds.append(cost.seconds)
        figures = f"{cost.megabytes:10.0f}{cost.seconds:10.1f}{cost.seconds / seconds[0]:8.1f}{cpu[-1] / cpu[0]:12.1f}"
        print(f"{name:8}{megapixels:12}{columns * rows:8}{found:8}{figures}  {dict(errors)}", flush=True)
    print(f"targets: under {MAX_MEGABYTES} MB, and a time ratio of at most {MAX_TIME}")


if __name__ == "__main__":
    main()
