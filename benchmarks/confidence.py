"""How near the digitizer's estimate of its errors comes to the true count.

    python benchmarks/confidence.py LABELLED RECIPE...

Each recipe lies in a folder named for its map, and LABELLED/<name>/truth.json has that map's labels. Both counts are
over the places that have a label.
"""

import json
import math
import sys
from pathlib import Path
from typing import Any

import mapkit

SAME_HEX = 0.15  # hex spacings between a centre found and a labelled one
LABELS = {"terrain": "terrain", "features": "features", "barriers": "hexsides", "routes": "links"}


def labelled_places(truth: dict[str, Any], layer: str, ids: dict[str, str], map: mapkit.Map) -> dict[str, set[str]]:
    """The true classes of each labelled place, by its id on the digitized map."""
    scored, hexes = set(truth["scored"].get(LABELS[layer], ())), truth["hexes"]
    if layer == "terrain":
        return {
            ours: {hexes[theirs]["terrain"]} for ours, theirs in ids.items() if hexes[theirs].get("terrain") in scored
        }
    if layer == "features":
        return {ours: scored.intersection(hexes[theirs].get("features", ())) for ours, theirs in ids.items()}
    sides = {frozenset(side["between"]): side.get("features") or side["kinds"] for side in truth[LABELS[layer]]}
    pairs = ((a, b) for a in ids for b in map.neighbours(a).values() if a < b and b in ids)
    return {f"{a}/{b}": scored.intersection(sides.get(frozenset((ids[a], ids[b])), ())) for a, b in pairs}


def counts(recipe: Path, truth: dict[str, Any]) -> dict[str, tuple[float, int]]:
    """For each layer, the errors expected and the errors made."""
    result, reach = mapkit.Digitizer().read(recipe), SAME_HEX * truth["spacing"]
    ids = {
        ours: theirs
        for ours, found in result.map.hexes.items()
        for theirs, labelled in truth["hexes"].items()
        if math.dist(found["center"], labelled["center"]) <= reach
    }
    layers: dict[str, tuple[float, int]] = {}
    for layer, chances in result.confidence.items():
        places = labelled_places(truth, layer, ids, result.map)
        read = {place: result.map.record(place).get(layer, ()) for place in places}
        wrong = sum(
            ({read[place]} if layer == "terrain" else set(read[place])) != true for place, true in places.items()
        )
        layers[layer] = sum(1 - chances[place] for place in places), wrong
    return layers


def is_near(expected: float, made: int) -> bool:
    """Within a factor of two, with any count below one taken as one."""
    return 0.5 <= max(1, expected) / max(1, made) <= 2


def main(labelled: Path, recipes: list[Path]) -> None:
    layers, maps = [], []
    for recipe in recipes:
        found = counts(recipe, json.loads((labelled / recipe.parent.name / "truth.json").read_text(encoding="utf-8")))
        print(recipe.parent.name, *(f"{layer} {expected:.0f}:{made}" for layer, (expected, made) in found.items()))
        layers += [is_near(*pair) for pair in found.values()]
        if found:
            maps.append(is_near(*map(sum, zip(*found.values(), strict=True))))
    print(f"expected:made is within a factor of two for {sum(layers)} of {len(layers)} layers")
    print(f"and over all layers for {sum(maps)} of {len(maps)} maps")


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(argument) for argument in sys.argv[2:]])
