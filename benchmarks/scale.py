"""validate, patch and diff on a large map, each beside a yardstick. Needs `pip install '.[bench]'`.

python benchmarks/scale.py [HEXES]
"""

import json
import math
import random
import sys
import tempfile
from multiprocessing import get_context
from pathlib import Path

from timing import MAPKIT, Cost, measure, program

ROOT = Path(__file__).parents[1]
CHANGES = 1000
LOAD_AND_DUMP = "import json, sys; open(sys.argv[2], 'w').write(json.dumps(json.load(open(sys.argv[1]))))"


def write_files(folder: Path, hexes: int) -> None:
    """A map with a feature in every tenth hex and a road or river in every tenth column, and errata for it."""
    import mapkit

    chance, side = random.Random(1), math.ceil(math.sqrt(hexes))
    records, hexsides = {}, {}
    for column in range(1, side + 1):
        for row in range(1, side + 1):
            name, below = f"{column:04}{row:04}", f"{column:04}{row + 1:04}"
            center = [
                round(column * 52.0 + chance.random(), 1),
                round((row - column % 2 / 2) * 60 + chance.random(), 1),
            ]
            terrain = chance.choice(["clear", "forest", "rough"])
            records[name] = {"axial": [column, row - (column + 1) // 2], "center": center, "terrain": terrain}
            records[name] |= {"features": ["town"]} if chance.random() < 0.1 else {}
            if column % 10 == 1 and row < side:
                hexsides[f"{name}/{below}"] = {"routes": ["road"]}
            if column % 10 == 6 and column < side and row < side:
                hexsides |= {f"{name}/{direction}": {"barriers": ["river"]} for direction in ("NE", "SE")}
    legend = {
        "terrain": ["clear", "forest", "rough", "swamp"],
        "features": ["town"],
        "barriers": ["river"],
        "routes": ["road"],
    }
    data = {"format": "mapkit-map", "version": 1, "id": "large", "grid": {"orientation": "flat"}}
    data["legend"] = {layer: {name: {} for name in names} for layer, names in legend.items()}
    mapkit.save_map(mapkit.map_from_json(data | {"hexes": records, "hexsides": hexsides}), folder / "map.json")
    items = "".join(
        f"  - id: item-{name}\n    changes:\n      - at: {name}\n        set: {json.dumps({'terrain': 'swamp'})}\n"
        for name in chance.sample(sorted(records), CHANGES)
    )
    (folder / "errata.yaml").write_text(f"format: mapkit-errata\nversion: 1\nid: many\nmap: large\nitems:\n{items}")


def costs(folder: Path, hexes: int, repeats: int) -> dict[str, Cost]:
    # In a process of its own, as a child's peak memory starts from its parent's.
    writer = get_context("spawn").Process(target=write_files, args=(folder, hexes))
    writer.start()
    writer.join()
    map, patched = folder / "map.json", folder / "patched.json"
    return {
        "validate": measure(*MAPKIT, "validate", map, repeats=repeats),
        "patch": measure(*MAPKIT, "patch", map, folder / "errata.yaml", "-o", patched, repeats=repeats),
        "diff": measure(*MAPKIT, "diff", map, patched, repeats=repeats),
    }


def main(hexes: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        small, map = costs(folder, hexes, 3), folder / "map.json"
        bare = measure(sys.executable, "-c", LOAD_AND_DUMP, map, folder / "out.json")
        schema_only = measure(
            program("check-jsonschema"), "--schemafile", ROOT / "schemas/map.schema.json", map, repeats=1
        )
        print(f"on {hexes:,} hexes")
        print(f"  validate is {schema_only.seconds / small['validate'].seconds:.1f} times as fast as check-jsonschema")
        for name in ("patch", "diff"):
            print(f"  {name} takes {small[name].seconds / bare.seconds:.1f} times a JSON load and dump")
        print("at ten times the size")
        for name, cost in costs(folder, 10 * hexes, 2).items():
            time, memory = cost.seconds / small[name].seconds, cost.megabytes / small[name].megabytes
            print(f"  {name} takes {time:.1f} times the time and {memory:.1f} times the memory")
    nothing = measure(sys.executable, "-c", "pass", repeats=9).seconds
    print("beside python -c pass")
    for arguments in (["--help"], ["validate", ROOT / "maps/burma/burma.map.json"]):
        print(f"  {arguments[0]} takes {measure(*MAPKIT, *arguments, repeats=5).seconds / nothing:.0f} times as long")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
